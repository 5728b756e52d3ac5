#include "kernels/spectrum/pivoted.h"

#include "kernels/common/arrays.h"
#include "kernels/common/givens.h"

/* How often the noise is lowered before the rank gives way. */
#define MOST_RETRIES 5
/* Below any step, and with a square above 0. */
#define LEAST_PIVOT 0x1p-520

samples aniso_staircase_source(size_t n, size_t d, size_t m, samples x, const double *room) {
  return n < d ? x : double_samples(TRIANGLE, d);
}

/* The R of the rows from `top` to `end` into MATRIX. */
/*@ requires ARE_SAMPLES && m == d && top <= end <= n && \valid(WHOLE_ROOM);
    assigns *WHOLE_ROOM; */
static void fold_batch(size_t n, size_t d, size_t m, samples x, size_t top, size_t end,
                       double *room) {
  double *triangle = MATRIX;
  aniso_fill(cells(m, m), 0, triangle);
  /*@ loop invariant top <= first <= end;
      loop assigns first, *WHOLE_ROOM;
      loop variant end - first; */
  for (size_t first = top; first < end;) {
    size_t count = block_length(end - first);
    //@ assert fits_block(m, count);
    aniso_load_block(n, d, x, room, first, count, 0, m, BLOCKS);
    aniso_fold_rows(count, m, BLOCKS, triangle);
    first += count;
  }
}

/* Tall samples give way to their R, and the frame to one that reads it as it is. Each row that is
   folded in rounds the whole triangle, so batches are folded apart. */
/*@ requires ARE_SAMPLES && m == d && \valid(WHOLE_ROOM);
    assigns *WHOLE_ROOM; */
static void fold_samples(size_t n, size_t d, size_t m, samples x, double *room) {
  aniso_fill(cells(m, m), 0, TRIANGLE);
  /*@ loop invariant 0 <= top <= n;
      loop assigns top, *WHOLE_ROOM;
      loop variant n - top; */
  for (size_t top = 0; top < n;) {
    size_t end = n - top > BLOCK * m ? top + BLOCK * m : n;
    fold_batch(n, d, m, x, top, end, room);
    aniso_fold_rows(m, m, MATRIX, TRIANGLE);
    top = end;
  }
  aniso_fill(d, 0, ORIGINS);
  aniso_fill(d, 0, SHIFTS);
  aniso_fill(d, 1 / QUARTER, SCALES);
}

/* With each column in units of its noise, the user's units play no part. */
/*@ requires CAN_CLIMB && most <= m;
    assigns *WHOLE_ROOM;
    ensures \result <= most; */
static size_t count_steps(size_t m, size_t d, samples source, size_t most, double *room) {
  double *weights = WEIGHTS, *noise = NOISE;
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, *SPAN(weights, d);
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) weights[j] = 1 / noise[j];
  return aniso_build_staircase(m, d, source, most, 1, room);
}

/*@ requires \valid(SPAN(noise, d));
    assigns *SPAN(noise, d); */
static void lower_noise(size_t d, double *noise) {
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, *SPAN(noise, d);
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) noise[j] /= 2;
}

size_t aniso_grade_steps(size_t m, size_t d, samples source, size_t rank, size_t most,
                         double *room) {
  size_t steps = aniso_build_staircase(m, d, source, most, 1, room);
  /* With other pivots, a step near the noise may seem to be within it. */
  double caution = 0x1p-4;
  /*@ loop invariant 0 <= retry <= MOST_RETRIES && steps <= most;
      loop assigns retry, steps, caution, *WHOLE_ROOM;
      loop variant MOST_RETRIES - retry; */
  for (int retry = 0; retry < MOST_RETRIES && steps < rank; retry++) {
    lower_noise(d, NOISE);
    caution *= caution;
    steps = aniso_build_staircase(m, d, source, most, caution, room);
  }
  return steps;
}

size_t aniso_reveal_rank(size_t n, size_t d, size_t m, samples x, double precision, size_t most,
                         double *room) {
  aniso_equilibrate_frame(d, room);
  aniso_measure_noise(n, d, m, x, precision, room, NOISE, WEIGHTS);
  if (n >= d) fold_samples(n, d, m, x, room);
  return count_steps(m, d, aniso_staircase_source(n, d, m, x, room), most, room);
}

/* The Gram matrix of the steps into MATRIX, or with `by_rotations` the R of their transpose. */
/*@ requires CAN_CLIMB && steps <= m;
    assigns *WHOLE_ROOM; */
static void reduce_steps(size_t m, size_t d, samples source, size_t steps, bool by_rotations,
                         double *room) {
  //@ assert lies_within(steps, steps, m, m);
  double *matrix = MATRIX;
  aniso_fill(cells(steps, steps), 0, matrix);
  /*@ loop invariant 0 <= left <= d;
      loop assigns left, *WHOLE_ROOM;
      loop variant d - left; */
  for (size_t left = 0; left < d;) {
    size_t count = block_length(d - left);
    //@ assert fits_block(steps, count);
    aniso_load_steps(m, d, source, steps, left, count, room);
    if (by_rotations) {
      aniso_transpose(steps, count, SECOND_BLOCK, BLOCKS);
      aniso_fold_rows(count, steps, BLOCKS, matrix);
    } else {
      aniso_syrk_rows(steps, count, SECOND_BLOCK, ANISO_ADD, matrix);
    }
    left += count;
  }
}

/* The trace of the inverse of A's correlations, from A and the inverse of its Cholesky factor. */
/*@ requires order(r) && \valid_read(SQUARE(a, r)) && \valid_read(SQUARE(inverse, r));
    assigns \nothing; */
static double dependence(size_t r, const double *a, const double *inverse) {
  double sum = 0;
  /*@ loop invariant 0 <= i <= r;
      loop assigns i, sum;
      loop variant r - i; */
  for (size_t i = 0; i < r; i++)
    /*@ loop invariant 0 <= j <= r;
        loop assigns j, sum;
        loop variant r - j; */
    for (size_t j = 0; j < r; j++)
      sum += a[idx(r, r, j, j)] * inverse[idx(r, r, i, j)] * inverse[idx(r, r, i, j)];
  return sum;
}

/* L and L⁻¹ from what reduce_steps left in a. Returns whether a Gram matrix was good enough. */
/*@ requires order(r) && \valid(SQUARE(a, r)) && \valid(SQUARE(l, r)) && \valid(SQUARE(inverse, r));
    requires \separated(SQUARE(a, r), SQUARE(l, r), SQUARE(inverse, r));
    assigns *SQUARE(l, r), *SQUARE(inverse, r); */
static bool find_factor(size_t r, const double *a, bool by_rotations, double *l, double *inverse) {
  aniso_scaled_identity(r, 1, inverse);
  if (by_rotations) aniso_lower_factor(r, a, LEAST_PIVOT, l);
  if (!by_rotations && !aniso_cholesky(r, a, l)) return false;
  aniso_solve(r, r, l, inverse);
  return by_rotations || dependence(r, a, inverse) <= 64 * (double)r * (double)r;
}

void aniso_factor_steps(size_t m, size_t d, samples source, size_t steps, double *room) {
  //@ assert lies_within(steps, steps, m, m);
  double *matrix = MATRIX, *l = VECTORS, *inverse = UNDO_STEPS;
  reduce_steps(m, d, source, steps, false, room);
  /* Pivoting leaves the steps far from dependent, but for rare samples such as Kahan's matrix. */
  if (!find_factor(steps, matrix, false, l, inverse)) {
    reduce_steps(m, d, source, steps, true, room);
    find_factor(steps, matrix, true, l, inverse);
  }
  aniso_syrk_columns(steps, steps, l, ANISO_STORE, matrix);
}
