#include "kernels/spectrum/frame.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/inside.acsl"
#include "proofs/lemmas/spectrum/mean.acsl"
#endif

/* A column further below the widest is taken to be this far below it. */
#define LEAST_UNIT 0x1p-900
/* Keeps a constant column's noise, and its square, above 0. */
#define LEAST_NOISE 0x1p-400

#define GAPS(q, rows) gap_sum{Pre}(VIEW(x), q, share, rows)
#define SAMPLE(p, q) sample_at{Pre}(VIEW(x), p, q)
#define MEAN(q) strided_mean{Pre}(VIEW(x), \null, n, q)

/* Measures each column from the first row, in quarters: the mean gap, and the largest. */
/*@ requires n > 0 && samples_readable(VIEW(x), n, d);
    requires \valid(SPAN(shift, d)) && \valid(SPAN(spread, d));
    requires OFF_SAMPLES(shift, d) && OFF_SAMPLES(spread, d) && APART(shift, d, spread, d);
    assigns *SPAN(shift, d), *SPAN(spread, d);
    ensures mean: \forall integer q; 0 <= q < d ==>
      0.25 * SAMPLE(0, q) + shift[q] == 0.25 * MEAN(q); */
ANISO_VECTORIZED static void measure_gaps(size_t n, size_t d, samples x, double *restrict shift,
                                          double *restrict spread) {
  double share = 1 / (double)n;
  aniso_fill(d, 0, shift);
  aniso_fill(d, LEAST_SPREAD, spread);
  /*@ loop invariant 0 <= k <= n;
      loop invariant summed: \forall integer q; 0 <= q < d ==> shift[q] == GAPS(q, k);
      loop assigns k, *SPAN(shift, d), *SPAN(spread, d);
      loop variant n - k; */
  for (size_t k = 0; k < n; k++)
    /*@ loop invariant 0 <= j <= d;
        loop invariant added: \forall integer q; 0 <= q < j ==> shift[q] == GAPS(q, k + 1);
        loop invariant waiting: \forall integer q; j <= q < d ==> shift[q] == GAPS(q, k);
        loop assigns j, *SPAN(shift, d), *SPAN(spread, d);
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) {
      double gap = QUARTER * sample_at(x, n, d, k, j) - QUARTER * sample_at(x, n, d, 0, j);
      //@ assert gap == 0.25 * SAMPLE(k, j) - 0.25 * SAMPLE(0, j);
      double sum = shift[j] + share * gap;
      //@ assert sum == GAPS(j, k + 1);
      spread[j] = greater(real_abs(gap), spread[j]);
      shift[j] = sum;
    }
}

/* A constant column is one whose gaps all vanish. */
/*@ requires \valid_read(SPAN(shift, d)) && \valid(SPAN(spread, d));
    assigns *SPAN(spread, d); */
static void mark_constants(size_t d, const double *shift, double *spread) {
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, *SPAN(spread, d);
      loop variant d - j; */
  for (size_t j = 0; j < d; j++)
    if (spread[j] + real_abs(shift[j]) <= LEAST_SPREAD) spread[j] = 0;
}

/*@ requires n > 0 && samples_readable(VIEW(x), n, d) && \valid(SPAN(origin, d));
    requires OFF_SAMPLES(origin, d);
    assigns *SPAN(origin, d);
    ensures \forall integer q; 0 <= q < d ==> origin[q] == 0.25 * SAMPLE(0, q); */
static void read_origin(size_t n, size_t d, samples x, double *origin) {
  /*@ loop invariant 0 <= j <= d;
      loop invariant \forall integer q; 0 <= q < j ==> origin[q] == 0.25 * SAMPLE(0, q);
      loop assigns j, *SPAN(origin, d);
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) origin[j] = QUARTER * sample_at(x, n, d, 0, j);
}

double aniso_survey_frame(size_t n, size_t d, samples x, double *room) {
  measure_gaps(n, d, x, SHIFTS, SPREADS);
  double scale = unit_scale(aniso_largest_magnitude(d, SPREADS));
  mark_constants(d, SHIFTS, SPREADS);
  //@ assert samples: samples_kept{Pre, Here}(VIEW(x), n, d);
  read_origin(n, d, x, ORIGINS);
  aniso_fill(d, scale, SCALES);
  //@ assert scales: \forall integer q; 0 <= q < d ==> is_same(room[3 * d + q], scale);
  //@ assert origin: \forall integer q; 0 <= q < d ==> room[q] == 0.25 * SAMPLE(0, q);
  /*@ assert mean: \forall integer q; 0 <= q < d ==>
        0.25 * SAMPLE(0, q) + room[d + q] == 0.25 * MEAN(q); */
  /*@ assert centre: \forall integer q; 0 <= q < d ==>
        is_same(room[3 * d + q], scale) && room[q] + room[d + q] == 0.25 * MEAN(q); */
  return scale;
}

void aniso_equilibrate_frame(size_t d, double *room) {
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, *FRAME;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) SCALES[j] = unit_scale(SPREADS[j]);
}

double aniso_frame_units(size_t d, const double *room, double *units) {
  double scale = unit_scale(aniso_largest_magnitude(d, SPREADS)), least = 1;
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, least, *SPAN(units, d);
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    double unit = SPREADS[j] > 0 ? scale / unit_scale(SPREADS[j]) : 1;
    units[j] = unit > LEAST_UNIT ? unit : LEAST_UNIT;
    if (units[j] < least) least = units[j];
  }
  double lift = unit_root_scale(least);
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, *SPAN(units, d);
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) units[j] *= lift;
  return scale * lift;
}

/*@ requires j < d <= ANISO_MAX_CELLS && \valid_read(FRAME);
    assigns \nothing;
    ensures \result == framed(cell, room[j], room[d + j], room[3 * d + j]); */
ANISO_INLINE double framed(double cell, size_t d, const double *room, size_t j) {
  return (QUARTER * cell - ORIGINS[j] - SHIFTS[j]) * SCALES[j];
}

#define FRAMED(row, column) framed_at{Pre}(VIEW(x), d, room, row, column)

/*@ requires shape(rows, count) && top + rows <= n && left + count <= d;
    requires samples_readable(VIEW(x), n, d) && \valid_read(FRAME);
    requires \valid(block + CELLS(rows, count));
    assigns block[CELLS(rows, count)];
    ensures CLEAR_BLOCK ==>
      holds_framed{Pre, Post}(block, VIEW(x), d, room, top, rows, left, count); */
ANISO_VECTORIZED static void load_rows(size_t n, size_t d, samples x, const double *room,
                                       size_t top, size_t rows, size_t left, size_t count,
                                       double *block) {
  /*@ loop invariant 0 <= i <= rows;
      loop invariant CLEAR_BLOCK ==>
        holds_framed{Pre, Here}(block, VIEW(x), d, room, top, i, left, count);
      loop assigns i, block[CELLS(rows, count)];
      loop variant rows - i; */
  for (size_t i = 0; i < rows; i++)
    /*@ loop invariant 0 <= j <= count;
        loop invariant earlier: \forall integer p, q; 0 <= p < i && 0 <= q < count ==>
          AT(block, count, p, q) == \at(AT(block, count, p, q), LoopEntry);
        loop invariant current: CLEAR_BLOCK ==> \let p = i; \forall integer q; 0 <= q < j ==>
          AT(block, count, p, q) == FRAMED(top + p, left + q);
        loop assigns j, block[CELLS(rows, count)];
        loop variant count - j; */
    for (size_t j = 0; j < count; j++) {
      double y = framed(sample_at(x, n, d, top + i, left + j), d, room, left + j);
      //@ assert CLEAR_BLOCK ==> y == FRAMED(top + i, left + j);
      block[idx(rows, count, i, j)] = y;
    }
}

void aniso_load_block(size_t n, size_t d, samples x, const double *room, size_t top, size_t rows,
                      size_t left, size_t count, double *block) {
  load_rows(n, d, x, room, top, rows, left, count, block);
}

double aniso_rounding_noise(size_t n, size_t m, double precision, double length, double offset) {
  double roundings = 8 + real_sqrt((double)m) + real_sqrt((double)n);
  double arithmetic = roundings * ANISO_EPSILON * length;
  /* A cell that was computed from others has been rounded more than once. */
  double stored = 4 * precision * (length + offset);
  /* A column that varies only in its last digits holds counts or times, which are exact. */
  double most = real_sqrt(real_sqrt(real_abs(precision))) * length;
  return arithmetic + (stored < most ? stored : most);
}

/*@ requires samples_readable(VIEW(x), n, d) && i < n && \valid_read(FRAME);
    requires \valid(SPAN(sums, d)) && \valid(SPAN(squares, d));
    assigns *SPAN(sums, d), *SPAN(squares, d); */
ANISO_VECTORIZED static void add_moments(size_t n, size_t d, samples x, size_t i,
                                         const double *room, double *sums, double *squares) {
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, *SPAN(sums, d), *SPAN(squares, d);
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    double y = framed(sample_at(x, n, d, i, j), d, room, j);
    sums[j] += y;
    squares[j] += y * y;
  }
}

void aniso_measure_noise(size_t n, size_t d, size_t m, samples x, double precision, double *room,
                         double *noise, double *sums) {
  aniso_fill(d, 0, sums);
  aniso_fill(d, 0, noise);
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, *SPAN(sums, d), *SPAN(noise, d);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) add_moments(n, d, x, i, room, sums, noise);
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, *FRAME, *SPAN(noise, d);
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    SHIFTS[j] += sums[j] / (double)n / SCALES[j];
    double length = real_sqrt(real_abs(noise[j]));
    double offset = real_abs(ORIGINS[j] + SHIFTS[j]) * SCALES[j] * real_sqrt((double)n);
    noise[j] = aniso_rounding_noise(n, m, precision, length, offset) + LEAST_NOISE;
  }
}
