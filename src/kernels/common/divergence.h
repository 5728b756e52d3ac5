/* Scalar terms and input checks that the KL and bound kernels share. */
#ifndef ANISO_KERNELS_COMMON_DIVERGENCE_H
#define ANISO_KERNELS_COMMON_DIVERGENCE_H

#include "kernels/common/guards.h"
#ifdef __FRAMAC__
#include "spec/divergence.acsl"
#endif

/* p/q - 1 - log(p/q) to a few ulps, from nearly equal variances to a quotient that underflows. */
/*@ requires p > 0 && q > 0;
    assigns \nothing;
    ensures value: \result == variance_term(p, q);
    ensures nonnegative: \result >= 0; */
double aniso_variance_term(double p, double q);

/* ANISO_OK for a null mean. */
/*@ requires NULL_OR_READABLE(mean, d);
    assigns \nothing;
    ensures \result == ANISO_OK || not_finite_status(\result);
    ensures \result == ANISO_OK <==> finite_mean(mean, d); */
aniso_status aniso_check_mean(size_t d, const double *mean);

/*@ requires \valid_read(x + (0 .. count - 1));
    assigns \nothing;
    ensures \result <==> no_negative(x, count); */
bool aniso_no_negative(size_t count, const double *x);

/*@ requires \valid_read(x + (0 .. count - 1));
    assigns \nothing;
    ensures \result <==> no_zero(x, count); */
bool aniso_no_zero(size_t count, const double *x);

/* Stores a result, unless it has overflowed. */
/*@ requires \valid(out);
    assigns *out;
    ensures accepted: \result == ANISO_OK ==> in_range(value) && *out == value;
    ensures cause: \result != ANISO_OK ==> \result == ANISO_OVERFLOW && !in_range(value);
    ensures untouched: \result != ANISO_OK ==> *out == \old(*out); */
aniso_status aniso_store_finite(double value, double *out);

/*@ requires \valid(out);
    assigns *out;
    ensures \result == ANISO_OK && is_plus_infinity(*out); */
ANISO_INLINE aniso_status store_infinity(double *out) {
  *out = plus_infinity();
  return ANISO_OK;
}

/*@ requires mean == \null || \valid_read(mean + i);
    assigns \nothing;
    ensures \result == mean_at(mean, i); */
ANISO_INLINE double read_mean(const double *mean, size_t i) { return mean == NULL ? 0 : mean[i]; }

/*@ requires order(n) && i < n && j < n && \valid_read(a + CELLS(n, n));
    assigns \nothing; */
ANISO_INLINE double read_lower(size_t n, const double *a, size_t i, size_t j) {
  return j <= i ? a[idx(n, n, i, j)] : a[idx(n, n, j, i)];
}

/*@ assigns \nothing;
    ensures \result <==> same_line(gap, p, q); */
ANISO_INLINE bool is_same_line(double gap, double p, double q) {
  return q > 0 ? p > 0 : p <= 0 && real_abs(gap) <= 0;
}

/* The sum of the squares of the first `count` cells in row i of a (m×n). */
/*@ requires shape(m, n) && i < m && count <= n && \valid_read(a + CELLS(m, n));
    assigns \nothing;
    ensures value: \result == row_dot(a, a, n, i, i, count);
    ensures nonnegative: \result >= 0; */
double aniso_row_squares(size_t m, size_t n, const double *a, size_t i, size_t count);

#endif
