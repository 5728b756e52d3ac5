#include "kernels/spectrum/frame.h"

#include "kernels/common/arrays.h"

/* A column further below the widest is taken to be this far below it. */
#define LEAST_UNIT 0x1p-900
/* Keeps a constant column's noise, and its square, above 0. */
#define LEAST_NOISE 0x1p-400

double aniso_survey_frame(size_t n, size_t d, const double *x, double *room) {
  aniso_survey(n, d, x, NULL, 0, 1, (double)n, SHIFTS, SPREADS);
  double scale = unit_scale(aniso_largest_magnitude(d, SPREADS));
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, *FRAME;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    ORIGINS[j] = QUARTER * x[idx(n, d, 0, j)];
    SCALES[j] = scale;
    if (SPREADS[j] + real_abs(SHIFTS[j]) <= LEAST_SPREAD) SPREADS[j] = 0;
  }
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
    assigns \nothing; */
ANISO_INLINE double framed(double cell, size_t d, const double *room, size_t j) {
  return (QUARTER * cell - ORIGINS[j] - SHIFTS[j]) * SCALES[j];
}

/*@ requires left + count <= d <= ANISO_MAX_CELLS && \valid_read(SPAN(row, d));
    requires \valid_read(FRAME) && \valid(SPAN(to, count));
    assigns *SPAN(to, count); */
ANISO_VECTORIZED static void load_row(size_t d, const double *row, const double *room, size_t left,
                                      size_t count, double *to) {
  /*@ loop invariant 0 <= j <= count;
      loop assigns j, *SPAN(to, count);
      loop variant count - j; */
  for (size_t j = 0; j < count; j++) to[j] = framed(row[left + j], d, room, left + j);
}

void aniso_load_block(size_t n, size_t d, const double *x, const double *room, size_t top,
                      size_t rows, size_t left, size_t count, double *block) {
  /*@ loop invariant 0 <= i <= rows;
      loop assigns i, block[CELLS(rows, count)];
      loop variant rows - i; */
  for (size_t i = 0; i < rows; i++)
    load_row(d, x + row_start(n, d, top + i), room, left, count, block + row_start(rows, count, i));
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

/*@ requires d <= ANISO_MAX_CELLS && \valid_read(SPAN(row, d)) && \valid_read(FRAME);
    requires \valid(SPAN(sums, d)) && \valid(SPAN(squares, d));
    assigns *SPAN(sums, d), *SPAN(squares, d); */
ANISO_VECTORIZED static void add_moments(size_t d, const double *row, const double *room,
                                         double *sums, double *squares) {
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, *SPAN(sums, d), *SPAN(squares, d);
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    double y = framed(row[j], d, room, j);
    sums[j] += y;
    squares[j] += y * y;
  }
}

void aniso_measure_noise(size_t n, size_t d, size_t m, const double *x, double precision,
                         double *room, double *noise, double *sums) {
  aniso_fill(d, 0, sums);
  aniso_fill(d, 0, noise);
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, *SPAN(sums, d), *SPAN(noise, d);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) add_moments(d, x + row_start(n, d, i), room, sums, noise);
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
