/* The covariance of n samples of dimension d, held one a row in x (n×d).

   Cell (i, j) is accurate relative to √(c_ii c_jj), whatever the offsets and scales of the columns.
   A constant column gives exact zeros, and the result is exactly symmetric. Refusals: ANISO_NAN and
   ANISO_INFINITE for a sample or weight, ANISO_TOO_FEW_SAMPLES when the divisor is not positive,
   and ANISO_OVERFLOW only when the result itself does not fit in a double. */
#ifndef ANISO_COVARIANCE_H
#define ANISO_COVARIANCE_H

#include "aniso/status.h"
#ifdef __FRAMAC__
#include "spec/covariance.acsl"
#endif

/* Serves the three kernels below: about d² + 256 d doubles, whatever n is. */
/*@ assigns \nothing;
    ensures order(d) && shape(n, d) ? \result == covariance_work(d) : \result == 0; */
ANISO_API size_t aniso_covariance_workspace(size_t n, size_t d);

/* cov (d×d), with divisor n - ddof. */
/*@ requires x == \null || \valid_read(x + CELLS(n, d));
    requires cov == \null || \valid(cov + CELLS(d, d));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(x + CELLS(n, d), cov + CELLS(d, d), work + (0 .. work_size - 1));
    assigns cov[CELLS(d, d)], work[0 .. work_size - 1];
    ensures definition: \result == ANISO_OK ==> is_covariance{Pre, Post}(cov, x, \null, n, d, ddof);
    ensures divisor: n > 0 ==> \old(sample_divisor(\null, n, ddof)) == n - ddof;
    ensures symmetric: \result == ANISO_OK ==> symmetric(cov, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_variance(cov, d);
    ensures accepted: \result == ANISO_OK ==>
      order(d) && shape(n, d) && n > ddof && all_finite{Pre}(x, ix(d, n, 0)) &&
      work != \null && work_size >= covariance_work(d) &&
      (d > 0 ==> cov != \null) && (ix(d, n, 0) > 0 ==> x != \null);
    ensures cause: \result != ANISO_OK ==>
      covariance_refused{Pre}(\result, n, d, x, \null, ddof, cov, work, work_size);
    ensures untouched: \result != ANISO_OK ==> untouched{Pre, Post}(cov, ix(d, d, 0)); */
ANISO_API aniso_status aniso_covariance(size_t n, size_t d, const double *x, size_t ddof,
                                        double *cov, double *work, size_t work_size);

/* With one weight a sample, as NumPy's `aweights`: the divisor is Σw - ddof·Σw²/Σw. Null stands for
   weights of 1. Only their ratios matter, and a sample of weight 0 has no effect. A negative
   weight, or none that is positive, is ANISO_BAD_WEIGHTS. With ddof = 1, a second sample must weigh
   at least 1e-300 of the heaviest, or the divisor underflows. */
/*@ requires x == \null || \valid_read(x + CELLS(n, d));
    requires weights_readable(weights, n);
    requires cov == \null || \valid(cov + CELLS(d, d));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires clear_of_samples(work, work_size, x, weights, n, d);
    requires \separated(cov + CELLS(d, d), work + (0 .. work_size - 1));
    assigns cov[CELLS(d, d)], work[0 .. work_size - 1];
    ensures definition: \result == ANISO_OK ==>
      is_covariance{Pre, Post}(cov, x, weights, n, d, ddof);
    ensures symmetric: \result == ANISO_OK ==> symmetric(cov, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_variance(cov, d);
    ensures accepted: \result == ANISO_OK ==>
      order(d) && shape(n, d) && n > ddof && rows_finite{Pre}(x, weights, n, d) &&
      weights_nonnegative{Pre}(weights, n) && sample_divisor{Pre}(weights, n, ddof) > 0 &&
      work != \null && work_size >= covariance_work(d) &&
      (d > 0 ==> cov != \null) && (ix(d, n, 0) > 0 ==> x != \null);
    ensures cause: \result != ANISO_OK ==>
      covariance_refused{Pre}(\result, n, d, x, weights, ddof, cov, work, work_size);
    ensures untouched: \result != ANISO_OK ==> untouched{Pre, Post}(cov, ix(d, d, 0)); */
ANISO_API aniso_status aniso_covariance_weighted(size_t n, size_t d, const double *x,
                                                 const double *weights, size_t ddof, double *cov,
                                                 double *work, size_t work_size);

typedef enum { ANISO_LEDOIT_WOLF = 0, ANISO_OAS = 1 } aniso_shrinkage;

/* (1 - s) C + s · tr C / d · I, where C has divisor n and the intensity s is that of scikit-learn's
   `ledoit_wolf` or `oas`. `intensity` receives s, and may be null. C must fit in doubles too. */
/*@ requires x == \null || \valid_read(x + CELLS(n, d));
    requires cov == \null || \valid(cov + CELLS(d, d));
    requires intensity == \null || \valid(intensity);
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(x + CELLS(n, d), cov + CELLS(d, d), work + (0 .. work_size - 1));
    requires intensity != \null ==>
      \separated(intensity, cov + CELLS(d, d), work + (0 .. work_size - 1));
    assigns cov[CELLS(d, d)], *intensity, work[0 .. work_size - 1];
    ensures blend: \result == ANISO_OK && intensity != \null ==>
      is_shrunk{Pre, Post}(cov, x, n, d, *intensity);
    ensures symmetric: \result == ANISO_OK ==> symmetric(cov, d);
    ensures cause: \result != ANISO_OK ==>
      (\result == ANISO_BAD_ARGUMENT && method != ANISO_LEDOIT_WOLF && method != ANISO_OAS) ||
      covariance_refused{Pre}(\result, n, d, x, \null, 0, cov, work, work_size);
    ensures untouched: \result != ANISO_OK ==> untouched{Pre, Post}(cov, ix(d, d, 0)) &&
      (intensity != \null ==> *intensity == \old(*intensity)); */
ANISO_API aniso_status aniso_covariance_shrunk(size_t n, size_t d, const double *x,
                                               aniso_shrinkage method, double *cov,
                                               double *intensity, double *work, size_t work_size);

/* Serves the two kernels below, which never form d×d and take any d. */
/*@ assigns \nothing;
    ensures \result == (d <= ANISO_MAX_CELLS ? 4 * d + 1 : 0); */
ANISO_API size_t aniso_variances_workspace(size_t d);

/* The diagonal of the covariance (d). */
/*@ requires x == \null || \valid_read(x + CELLS(n, d));
    requires variances == \null || \valid(variances + (0 .. d - 1));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(x + CELLS(n, d), variances + (0 .. d - 1), work + (0 .. work_size - 1));
    assigns variances[0 .. d - 1], work[0 .. work_size - 1];
    ensures definition: \result == ANISO_OK ==> \forall integer j; 0 <= j < d ==>
      variances[j] == sample_covariance{Pre}(x, \null, n, d, ddof, j, j);
    ensures accepted: \result == ANISO_OK ==> n > ddof && all_finite{Pre}(x, ix(d, n, 0));
    ensures cause: \result != ANISO_OK ==>
      unweighted_refused{Pre}(\result, n, d, x, ddof, work, work_size, 4 * d + 1) ||
      (\result == ANISO_NULL_POINTER && variances == \null && d > 0) ||
      (\result == ANISO_OVERFLOW && covariance_overflows{Pre}(x, \null, n, d, ddof));
    ensures untouched: \result != ANISO_OK ==> untouched{Pre, Post}(variances, d); */
ANISO_API aniso_status aniso_variances(size_t n, size_t d, const double *x, size_t ddof,
                                       double *variances, double *work, size_t work_size);

/* The trace of the covariance. */
/*@ requires x == \null || \valid_read(x + CELLS(n, d));
    requires trace == \null || \valid(trace);
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(x + CELLS(n, d), trace, work + (0 .. work_size - 1));
    assigns *trace, work[0 .. work_size - 1];
    ensures definition: \result == ANISO_OK ==> *trace == variance_sum{Pre}(x, n, d, ddof, d);
    ensures accepted: \result == ANISO_OK ==> n > ddof && all_finite{Pre}(x, ix(d, n, 0));
    ensures cause: \result != ANISO_OK ==>
      unweighted_refused{Pre}(\result, n, d, x, ddof, work, work_size, 4 * d + 1) ||
      (\result == ANISO_NULL_POINTER && trace == \null) ||
      (\result == ANISO_OVERFLOW && !in_range(variance_sum{Pre}(x, n, d, ddof, d)));
    ensures untouched: \result != ANISO_OK && trace != \null ==> *trace == \old(*trace); */
ANISO_API aniso_status aniso_total_variance(size_t n, size_t d, const double *x, size_t ddof,
                                            double *trace, double *work, size_t work_size);

#endif
