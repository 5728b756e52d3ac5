/* Checks of sizes and input that the kernels share. */
#ifndef ANISO_KERNELS_COMMON_GUARDS_H
#define ANISO_KERNELS_COMMON_GUARDS_H

#include "linalg/scalar.h"

/* Whether an m×n array, or a dense n×n matrix, is within the limits. */
/*@ assigns \nothing;
    ensures \result <==> shape(m, n); */
bool aniso_fits(size_t m, size_t n);

/*@ assigns \nothing;
    ensures \result <==> order(n);
    ensures \result <==> n <= ANISO_MAX_ORDER;
    ensures \result ==> ix(n, n, 0) <= ANISO_MAX_ORDER * ANISO_MAX_ORDER; */
static inline bool order_fits(size_t n) { return n <= ANISO_MAX_ORDER; }

/*@ assigns \nothing;
    ensures \result == (x > y ? x : y); */
ANISO_INLINE double greater(double x, double y) { return x > y ? x : y; }

/*@ assigns \nothing;
    ensures \result == (x < y ? x : y); */
ANISO_INLINE double lesser(double x, double y) { return x < y ? x : y; }

/*@ assigns \nothing;
    ensures \result == (first != ANISO_OK ? first : second); */
ANISO_INLINE aniso_status first_fault(aniso_status first, aniso_status second) {
  return first != ANISO_OK ? first : second;
}

/* An array may be null only if it is empty. */
/*@ assigns \nothing;
    ensures \result <==> missing(x, count); */
ANISO_INLINE bool is_missing(const double *x, size_t count) { return count > 0 && x == NULL; }

/* How many of the two ends of the range of doubles x respects: a NaN compares with neither. */
/*@ assigns \nothing;
    ensures 0 <= \result <= 2;
    ensures finite: \result == 2 <==> finite(x);
    ensures nan: \result == 0 <==> \is_NaN(x); */
ANISO_INLINE size_t limits_met(double x) {
  return (size_t)(x >= -ANISO_MAX_DOUBLE) + (size_t)(x <= ANISO_MAX_DOUBLE);
}

/*@ assigns \nothing;
    ensures \result <==> finite(x); */
ANISO_INLINE bool is_finite(double x) { return limits_met(x) == 2; }

/* ANISO_NAN if any cell is a NaN, or else ANISO_INFINITE if any is infinite. There is no NaN over
   the reals, so a caller that branched on ANISO_NAN would hold dead code. */
/*@ requires \valid_read(x + (0 .. count - 1));
    assigns \nothing;
    ensures statuses: \result == ANISO_OK || not_finite_status(\result);
    ensures finite: \result == ANISO_OK <==> all_finite(x, count);
    ensures nan: \result == ANISO_NAN <==> has_nan(x, count); */
aniso_status aniso_check_finite(size_t count, const double *x);

/*@ assigns \nothing;
    ensures statuses: \result == ANISO_OK || not_finite_status(\result);
    ensures finite: \result == ANISO_OK <==> finite(x);
    ensures nan: \result == ANISO_NAN <==> \is_NaN(x); */
aniso_status aniso_check_scalar(double x);

/* The caller's tolerance, or 16·n·ε for a negative one. Check it with is_finite first. */
/*@ requires n <= ANISO_MAX_CELLS;
    assigns \nothing;
    ensures \result == tolerance_for(tolerance, n) && \result >= 0; */
static inline double resolve_tolerance(double tolerance, size_t n) {
  return tolerance < 0 ? (double)n * 0x1p-48 : tolerance;
}

/* Whether |a_ij - a_ji| ≤ tolerance · √|a_ii| · √|a_jj| throughout, for finite cells. */
/*@ requires order(n) && \valid_read(a + CELLS(n, n)) && tolerance >= 0;
    assigns \nothing;
    ensures \result <==> nearly_symmetric(a, n, tolerance); */
bool aniso_is_symmetric(size_t n, const double *a, double tolerance);

#endif
