/* Residuals in long double, whose extra digits and range keep the measuring out of the measure. */
#ifndef TESTS_SUPPORT_WIDE_H
#define TESTS_SUPPORT_WIDE_H

#include <float.h>
#include <math.h>

#include "support/trial.h"

typedef long double wide;
_Static_assert(LDBL_MANT_DIG >= 64 && LDBL_MAX_EXP >= 16384, "the tests need a wide long double");

#define EPS ((wide)DBL_EPSILON)
/* The spacing of subnormals: the least error that rounding a result can promise. */
#define TINY ((wide)DBL_TRUE_MIN)

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t larger(size_t a, size_t b) { return a > b ? a : b; }
/* A size as a factor in a tolerance: at least 1. */
static inline wide order(size_t n) { return (wide)larger(n, 1); }
/* Unlike fmaxl, it keeps a NaN. */
static inline wide worse(wide a, wide b) { return a > b || a != a ? a : b; }

wide *wide_zeros(trial *t, size_t count);
wide *wide_identity(trial *t, size_t d);
wide *widen(trial *t, size_t count, const double *x);
double *narrow(trial *t, size_t count, const wide *x);
/* x / *unit, where *unit is the power of two that brings the largest cell near 1. */
double *narrow_scaled(trial *t, size_t count, const wide *x, wide *unit);

wide *transposed(trial *t, size_t rows, size_t columns, const wide *a);
/* a (m×k) times b (k×n). */
wide *product(trial *t, size_t m, size_t k, size_t n, const wide *a, const wide *b);
/* a (m×k) times the transpose of b (n×k). */
wide *row_products(trial *t, size_t m, size_t k, size_t n, const wide *a, const wide *b);
/* Σ weights[i] · rowᵢᵀ rowᵢ over the k rows of length d. Null weights are 1. */
wide *outer_sum(trial *t, size_t k, size_t d, const wide *rows, const wide *weights);

wide trace_of(size_t d, const wide *a);
wide sum_of(size_t count, const double *x);
wide largest_of(size_t count, const wide *x);
/* Frobenius norms, of x and of x - y. */
wide norm_of(size_t count, const wide *x);
wide gap_between(size_t count, const wide *x, const wide *y);
wide error_of(trial *t, size_t count, const double *got, const wide *wanted);
/* The worst cell of got - wanted (d×d), in units of √(wantedᵢᵢ wantedⱼⱼ), after an allowance for
   results that round to subnormals. */
wide graded_error(size_t d, const wide *got, const wide *wanted);
/* ‖U Uᵀ - I‖ for k rows of length d. */
wide orthogonality_error(trial *t, size_t k, size_t d, const double *rows);

bool is_symmetric(size_t d, const double *a);
bool same_bits(size_t count, const double *x, const double *y);
bool all_equal(size_t count, const double *x, double value);

/* Checks the status of a call whose largest true result is `largest`: success if that fits in a
   double, and otherwise ANISO_OVERFLOW with `output` still blank. Returns whether it succeeded. */
bool expect_ok_if_it_fits(trial *t, aniso_status status, wide largest, size_t count,
                          const double *output);

#endif
