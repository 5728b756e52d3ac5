#include "aniso/spectrum.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/covariance/summary.h"
#include "kernels/spectrum/gram.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/spectrum/spectrum.acsl"
#endif

#define SCRATCH(m) ANISO_EIGENVALUES_WORK(m)

size_t aniso_spectrum_workspace(size_t n, size_t d, size_t k) {
  size_t m = n < d ? n : d;
  if (!order_fits(m) || !aniso_fits(n, d) || !aniso_fits(k, d)) return 0;
  return summary_size(m) + m + 2 * d + SCRATCH(m) + (k > 0 ? 2 * cells(m, m) : 0);
}

/* `room` is the size of `vectors`: m×m, or 0 for the eigenvalues alone. */
/*@ requires order(m) && (room == 0 || room == ix(m, m, 0)) && \valid(matrix + CELLS(m, m));
    requires \valid(eigenvalues + (0 .. m - 1)) && \valid(vectors + (0 .. room - 1));
    requires \valid(work + (0 .. SCRATCH(m) + room - 1));
    requires \separated(matrix + CELLS(m, m), eigenvalues + (0 .. m - 1), vectors + (0 .. room - 1),
                        work + (0 .. SCRATCH(m) + room - 1));
    assigns matrix[CELLS(m, m)], eigenvalues[0 .. m - 1], vectors[0 .. room - 1],
            work[0 .. SCRATCH(m) + room - 1];
    ensures sorted: \result ==> descending(eigenvalues, m); */
static bool decompose(size_t m, size_t room, double *matrix, double *eigenvalues, double *vectors,
                      double *work) {
  if (room == 0) return aniso_eigenvalues(m, matrix, eigenvalues, work);
  aniso_mirror_lower(m, matrix);
  if (!aniso_eigen(m, matrix, false, vectors, work)) return false;
  /*@ loop invariant 0 <= i <= m;
      loop invariant \forall integer p; 0 <= p < i ==>
        eigenvalues[p] == \at(AT(matrix, m, p, p), LoopEntry);
      loop assigns i, eigenvalues[0 .. m - 1];
      loop variant m - i; */
  for (size_t i = 0; i < m; i++) eigenvalues[i] = matrix[idx(m, m, i, i)];
  return true;
}

/*@ requires m > 0 && most <= m && \valid_read(eigenvalues + (0 .. m - 1));
    assigns \nothing;
    ensures \result <= most; */
static size_t count_rank(size_t m, size_t most, const double *eigenvalues, double tolerance) {
  double threshold = tolerance * eigenvalues[0], noise = -eigenvalues[m - 1];
  size_t rank = 0;
  /*@ loop invariant rank <= most;
      loop assigns rank;
      loop variant most - rank; */
  while (rank < most && eigenvalues[rank] > threshold && eigenvalues[rank] > noise) rank++;
  return rank;
}

#define MAGNITUDE(q) unscaled(\abs(\at(eigenvalues[q], Pre)), divisor, unit, unit)

/* The magnitudes fall from both ends of the list, so a merge sorts them. */
/*@ requires divisor > 0 && \valid_read(eigenvalues + (0 .. m - 1)) && descending(eigenvalues, m);
    requires \valid(values + (0 .. m - 1));
    requires \separated(eigenvalues + (0 .. m - 1), values + (0 .. m - 1));
    assigns values[0 .. m - 1];
    ensures sorted: descending(values, m);
    ensures nonnegative: \forall integer i; 0 <= i < m ==> is_nonnegative(values[i]); */
static void write_magnitudes(size_t m, const double *eigenvalues, double divisor, double unit,
                             double *values) {
  size_t top = 0, bottom = m;
  /*@ loop invariant top <= bottom <= m && bottom - top == m - i;
      loop invariant sorted: descending(values, i);
      loop invariant nonnegative: \forall integer p; 0 <= p < i ==> is_nonnegative(values[p]);
      loop invariant ahead: \forall integer p, q; 0 <= p < i && top <= q < bottom ==>
        values[p] >= MAGNITUDE(q);
      loop assigns i, top, bottom, values[0 .. m - 1];
      loop variant m - i; */
  for (size_t i = 0; i < m; i++) {
    size_t next = eigenvalues[top] >= -eigenvalues[bottom - 1] ? top++ : --bottom;
    double value = unscaled(real_abs(eigenvalues[next]), divisor, unit, unit);
    //@ assert \let q = next; value == MAGNITUDE(q);
    /*@ assert largest: \let r = next; \forall integer q; top <= q < bottom ==>
          \at(\abs(eigenvalues[q]) <= \abs(eigenvalues[r]), Pre); */
    values[i] = value;
  }
}

/* Leaves the smaller matrix where a summary keeps its scatter, and returns the samples' scale. */
/*@ requires m == smaller_side(n, d) && n > 0 && order(m) && shape(n, d);
    requires \valid_read(x + CELLS(n, d)) && \valid(state + (0 .. stream_size(m) - 1));
    requires \valid(shift + (0 .. 2 * d - 1)) && \valid(work + (0 .. BLOCK * m - 1));
    requires \separated(x + CELLS(n, d), state + (0 .. stream_size(m) - 1),
                        shift + (0 .. 2 * d - 1), work + (0 .. BLOCK * m - 1));
    assigns state[0 .. stream_size(m) - 1], shift[0 .. 2 * d - 1], work[0 .. BLOCK * m - 1]; */
static double form_matrix(size_t n, size_t d, size_t m, const double *x, double *state,
                          double *shift, double *work) {
  if (n < d) return aniso_centred_gram(n, d, x, shift, shift + d, SCATTER(state, m), work);
  aniso_summarise(n, d, x, NULL, state, work);
  return aniso_share_one_unit(d, UNIT(state, d), SCATTER(state, d));
}

/*@ requires shape(n, d);
    assigns \nothing; */
static double rank_tolerance(size_t n, size_t d, double tolerance) {
  double least = n < d ? (double)(n + 16) * ANISO_EPSILON : 0;
  if (tolerance < 0) return (double)(n + d + 16) * ANISO_EPSILON;
  return tolerance > least ? tolerance : least;
}

/* Turns the first `wanted` eigenvectors of the Gram matrix into directions, and returns how many of
   them are independent. `matrix` and `vectors` end as scratch. */
/*@ requires order(n) && 0 < wanted <= n && shape(n, d) && shape(wanted, d);
    requires \valid_read(x + CELLS(n, d)) && \valid_read(shift + (0 .. d - 1));
    requires \valid_read(eigenvalues + (0 .. n - 1)) && \valid(directions + CELLS(wanted, d));
    requires \valid(vectors + CELLS(n, n)) && \valid(matrix + CELLS(n, n));
    requires \valid(work + (0 .. SCRATCH(n) - 1));
    requires \separated(directions + CELLS(wanted, d), vectors + CELLS(n, n), matrix + CELLS(n, n),
                        work + (0 .. SCRATCH(n) - 1));
    assigns directions[CELLS(wanted, d)], vectors[CELLS(n, n)], matrix[CELLS(n, n)],
            work[0 .. SCRATCH(n) - 1];
    ensures \result <= wanted; */
static size_t lift_directions(size_t n, size_t d, const double *x, const double *shift,
                              double scale, const double *eigenvalues, size_t wanted,
                              double *vectors, double *directions, double *matrix, double *work) {
  //@ assert lies_within(wanted, n, n, n);
  aniso_combine_samples(n, d, x, shift, scale, wanted, vectors, directions, work);
  size_t count = wanted;
  /*@ loop invariant 0 <= count <= wanted;
      loop assigns count, directions[CELLS(wanted, d)], vectors[CELLS(n, n)], matrix[CELLS(n, n)];
      loop variant count; */
  for (; count > 0; count--) {
    //@ assert lies_within(count, count, n, n) && lies_within(count, d, wanted, d);
    if (!aniso_orthonormalise(count, d, directions, matrix, vectors)) continue;
    /* One pass loses orthogonality in step with the range of the eigenvalues. */
    if (eigenvalues[count - 1] < 0x1p-36 * eigenvalues[0])
      aniso_orthonormalise(count, d, directions, matrix, vectors);
    break;
  }
  return count;
}

/* Writes the k directions, zero past the rank, and returns the rank, which lifting may lower. */
/*@ requires order(m) && rank <= m <= d && shape(k, d);
    requires m < d ==> shape(m, d) && \valid_read(x + CELLS(m, d));
    requires \valid_read(shift + (0 .. d - 1));
    requires \valid_read(eigenvalues + (0 .. m - 1)) && \valid(directions + CELLS(k, d));
    requires \valid(vectors + CELLS(m, m)) && \valid(matrix + CELLS(m, m));
    requires \valid(work + (0 .. SCRATCH(m) - 1));
    requires \separated(directions + CELLS(k, d), vectors + CELLS(m, m), matrix + CELLS(m, m),
                        work + (0 .. SCRATCH(m) - 1));
    assigns directions[CELLS(k, d)], vectors[CELLS(m, m)], matrix[CELLS(m, m)],
            work[0 .. SCRATCH(m) - 1];
    ensures \result <= rank; */
static size_t write_directions(size_t m, size_t d, const double *x, const double *shift,
                               double scale, const double *eigenvalues, size_t rank, size_t k,
                               double *vectors, double *directions, double *matrix, double *work) {
  size_t wanted = k < rank ? k : rank, count = wanted;
  //@ assert lies_within(wanted, d, k, d) && lies_within(wanted, m, m, m);
  if (m == d)
    aniso_copy(cells(wanted, d), vectors, directions);
  else if (wanted > 0)
    count = lift_directions(m, d, x, shift, scale, eigenvalues, wanted, vectors, directions, matrix,
                            work);
  //@ assert lies_within(count, d, k, d);
  aniso_fill(cells(k - count, d), 0, directions + cells(count, d));
  return count < wanted ? count : rank;
}

/*@ requires m == smaller_side(n, d) && n > ddof && d > 0 && spectrum_fits(n, d, k);
    requires \valid_read(x + CELLS(n, d)) && \valid(values + (0 .. m - 1)) && \valid(rank);
    requires \valid(directions + CELLS(k, d)) && \valid(work + (0 .. spectrum_work(n, d, k) - 1));
    requires \separated(x + CELLS(n, d), values + (0 .. m - 1), directions + CELLS(k, d),
                        work + (0 .. spectrum_work(n, d, k) - 1));
    assigns values[0 .. m - 1], directions[CELLS(k, d)], *rank,
            work[0 .. spectrum_work(n, d, k) - 1];
    ensures sorted: \result == ANISO_OK ==> descending(values, m);
    ensures nonnegative: \result == ANISO_OK ==>
      \forall integer i; 0 <= i < m ==> is_nonnegative(values[i]);
    ensures rank: \result == ANISO_OK ==> *rank < n && *rank <= d;
    ensures statuses: \result == ANISO_OK || \result == ANISO_OVERFLOW ||
      \result == ANISO_NOT_CONVERGED;
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(values, m) &&
      unchanged{Pre, Post}(directions, ix(d, k, 0)) && *rank == \old(*rank); */
static aniso_status find_spectrum(size_t n, size_t d, size_t m, const double *x, size_t ddof,
                                  size_t k, double tolerance, double *values, double *directions,
                                  size_t *rank, double *work) {
  size_t square = k > 0 ? cells(m, m) : 0;
  double *matrix = SCATTER(work, m), *eigenvalues = work + summary_size(m);
  double *shift = eigenvalues + m, *vectors = shift + 2 * d, *scratch = vectors + square;
  double scale = form_matrix(n, d, m, x, work, shift, scratch);
  if (!decompose(m, square, matrix, eigenvalues, vectors, scratch)) return ANISO_NOT_CONVERGED;
  double divisor = (double)(n - ddof) * (QUARTER * QUARTER), unit = 1 / scale;
  if (!is_finite(unscaled(eigenvalues[0], divisor, unit, unit))) return ANISO_OVERFLOW;
  size_t found = count_rank(m, m < n ? m : n - 1, eigenvalues, rank_tolerance(n, d, tolerance));
  write_magnitudes(m, eigenvalues, divisor, unit, values);
  if (k > 0)
    found = write_directions(m, d, x, shift, scale, eigenvalues, found, k, vectors, directions,
                             matrix, scratch);
  *rank = found;
  return ANISO_OK;
}

aniso_status aniso_spectrum(size_t n, size_t d, const double *x, size_t ddof, size_t k,
                            double tolerance, double *values, double *directions, size_t *rank,
                            double *work, size_t work_size) {
  size_t m = n < d ? n : d, needed = aniso_spectrum_workspace(n, d, k);
  if (needed == 0) return ANISO_TOO_LARGE;
  if (!work || !rank || is_missing(values, m)) return ANISO_NULL_POINTER;
  if (is_missing(x, cells(n, d)) || is_missing(directions, cells(k, d))) return ANISO_NULL_POINTER;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  aniso_status status = aniso_check_scalar(tolerance);
  if (status != ANISO_OK) return status;
  status = aniso_check_finite(cells(n, d), x);
  if (status != ANISO_OK) return status;
  if (n <= ddof) return ANISO_TOO_FEW_SAMPLES;
  if (d > 0) return find_spectrum(n, d, m, x, ddof, k, tolerance, values, directions, rank, work);
  *rank = 0;
  return ANISO_OK;
}
