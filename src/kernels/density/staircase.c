/* Each step picks a coordinate, and rotates what is left of it into one column. A coordinate of
   which only rounding is left is finished, and its remainder zeroed. Taking the coordinates in
   their own order gives a triangle. Taking the largest first gives a graded factor, in which the
   rounding of a wide coordinate cannot pass for a narrow direction. The factor is held transposed,
   as u. */
#include "kernels/density/staircase.h"

#include "kernels/common/arrays.h"
#include "kernels/common/givens.h"
#include "kernels/common/guards.h"
#include "linalg/linalg.h"

/*@ requires order(d) && top <= rank <= d && \valid_read(SQUARE(u, d)) && \valid(SPAN(left, d));
    assigns *SPAN(left, d); */
static void measure_remainders(size_t d, size_t top, size_t rank, const double *u, double *left) {
  aniso_fill(d, 0, left);
  /*@ loop invariant top <= t <= rank;
      loop assigns t, *SPAN(left, d);
      loop variant rank - t; */
  for (size_t t = top; t < rank; t++)
    /*@ loop invariant 0 <= i <= d;
        loop assigns i, *SPAN(left, d);
        loop variant d - i; */
    for (size_t i = 0; i < d; i++) left[i] += u[idx(d, d, t, i)] * u[idx(d, d, t, i)];
}

/*@ requires order(d) && top <= rank <= d && i < d && \valid(SQUARE(u, d));
    assigns *SQUARE(u, d); */
static void finish_coordinate(size_t d, size_t top, size_t rank, size_t i, double *u) {
  /*@ loop invariant top <= t <= rank;
      loop assigns t, *SQUARE(u, d);
      loop variant rank - t; */
  for (size_t t = top; t < rank; t++) u[idx(d, d, t, i)] = 0;
}

/* Finishes the coordinates whose remainder is within `faint`. Returns the first of the others or,
   if they are `graded`, the largest out of its unit. */
/*@ requires order(d) && top < rank <= d && \valid(SQUARE(u, d)) && \valid(SPAN(left, d));
    requires \valid_read(SPAN(units, d));
    assigns *SQUARE(u, d), *SPAN(left, d);
    ensures \result < d; */
static size_t next_lead(size_t d, size_t top, size_t rank, double faint, bool graded,
                        const double *units, double *u, double *left) {
  measure_remainders(d, top, rank, u, left);
  double least = lesser(faint * faint, aniso_largest_magnitude(d, left) / 4), best = 0;
  size_t lead = 0;
  /*@ loop invariant 0 <= i <= d && lead < d;
      loop assigns i, lead, best, *SQUARE(u, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double size = graded ? real_sqrt(real_abs(left[i])) * spread(units[i]) : 1;
    if (left[i] <= least) {
      finish_coordinate(d, top, rank, i, u);
    } else if (size > best) {
      best = size;
      lead = i;
    }
  }
  return lead;
}

/* Leaves the staircase of f in u. */
/*@ requires order(d) && rank <= d && \valid_read(SQUARE(f, d)) && \valid_read(SPAN(units, d));
    requires \valid(SQUARE(u, d)) && \valid(SQUARE(unused, d)) && \valid(SPAN(left, d));
    requires \separated(SQUARE(f, d), SQUARE(u, d));
    assigns *SQUARE(u, d), *SQUARE(unused, d), *SPAN(left, d); */
static void climb(size_t d, size_t rank, double faint, bool graded, const double *units,
                  const double *f, double *u, double *unused, double *left) {
  aniso_transpose(d, d, f, u);
  aniso_fill(cells(d, d), 0, unused);
  /*@ loop invariant 0 <= top <= rank;
      loop assigns top, *SQUARE(u, d), *SQUARE(unused, d), *SPAN(left, d);
      loop variant rank - top; */
  for (size_t top = 0; top < rank; top++)
    aniso_clear_column(d, top, next_lead(d, top, rank, faint, graded, units, u, left), u, unused);
}

/* Stores row t of u as the column of f whose diagonal its first cell is on, made positive. */
/*@ requires order(d) && t < d && \valid_read(SQUARE(u, d)) && \valid(SQUARE(f, d));
    requires lower_triangular(f, d);
    assigns *SQUARE(f, d);
    ensures lower_triangular(f, d); */
static void place_step(size_t d, size_t t, const double *u, double *f) {
  size_t lead = 0;
  /*@ loop invariant 0 <= lead < d;
      loop assigns lead;
      loop variant d - lead; */
  while (lead + 1 < d && real_abs(u[idx(d, d, t, lead)]) <= 0) lead++;
  double sign = u[idx(d, d, t, lead)] < 0 ? -1 : 1;
  /*@ loop invariant lead <= i <= d && lower_triangular(f, d);
      loop assigns i, *SQUARE(f, d);
      loop variant d - i; */
  for (size_t i = lead; i < d; i++) f[idx(d, d, i, lead)] += sign * u[idx(d, d, t, i)];
}

void aniso_lower_staircase(size_t d, size_t rank, double noise, const double *units, double *f,
                           double *spare) {
  size_t square = cells(d, d);
  /* A remainder that is dropped changes the correlations by as much, and not by its square. */
  climb(d, rank, noise, false, units, f, spare, spare + square, spare + 2 * square);
  aniso_fill(square, 0, f);
  /*@ loop invariant 0 <= t <= rank && lower_triangular(f, d);
      loop assigns t, *SQUARE(f, d);
      loop variant rank - t; */
  for (size_t t = 0; t < rank; t++) place_step(d, t, spare, f);
}

/*@ requires order(d) && \valid_read(SQUARE(u, d)) && \valid_read(SPAN(units, d));
    requires \valid(SQUARE(g, d));
    assigns *SQUARE(g, d); */
static void leave_units(size_t d, const double *u, const double *units, double *g) {
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, *SQUARE(g, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++)
    /*@ loop invariant 0 <= t <= d;
        loop assigns t, *SQUARE(g, d);
        loop variant d - t; */
    for (size_t t = 0; t < d; t++) g[idx(d, d, i, t)] = u[idx(d, d, t, i)] * spread(units[i]);
}

/* The noise in the correlations reaches the factor divided by its last pivot. What is dropped must
   also stay well under the weakest direction that counts. */
/*@ requires order(d) && \valid_read(SQUARE(f, d)) && \valid_read(SPAN(pivots, d));
    requires rank > 0 && has_pivots(f, pivots, rank, d);
    assigns \nothing; */
static double factor_noise(size_t d, size_t rank, double noise, const double *pivots,
                           const double *f) {
  double last = f[idx(d, d, to_index(pivots[rank - 1], d), rank - 1)];
  return lesser(noise / last, real_sqrt(real_abs(noise)) / 32);
}

/*@ requires order(d) && rank <= d && \valid_read(SQUARE(upper, d));
    assigns \nothing; */
static double log_diagonal(size_t d, size_t rank, const double *upper) {
  double sum = 0;
  /*@ loop invariant 0 <= t <= rank;
      loop assigns t, sum;
      loop variant rank - t; */
  for (size_t t = 0; t < rank; t++)
    sum += real_log(greater(real_abs(upper[idx(d, d, t, t)]), 0x1p-1074));
  return sum;
}

double aniso_log_volume(size_t d, size_t rank, double noise, const double *units,
                        const double *pivots, const double *f, double *spare) {
  size_t square = cells(d, d);
  double *u = spare, *g = spare + square;
  double faint = rank > 0 ? factor_noise(d, rank, noise, pivots, f) : noise;
  climb(d, rank, faint, true, units, f, u, g, g + square);
  leave_units(d, u, units, g);
  aniso_fill(square, 0, u);
  aniso_fold_rows(d, d, g, u);
  return 2 * log_diagonal(d, rank, u);
}
