/* The covariance of n samples of dimension d, held one a row in x (n×d).

   Cell (i, j) is accurate relative to √(c_ii c_jj), whatever the offsets and scales of the columns.
   A constant column gives exact zeros, and the result is exactly symmetric. Refusals: ANISO_NAN and
   ANISO_INFINITE for a sample or weight, ANISO_TOO_FEW_SAMPLES when the divisor is not positive,
   and ANISO_OVERFLOW when the covariance itself does not fit in a double.

   Every output may overlap the weights, and samples that are doubles. */
#ifndef ANISO_COVARIANCE_H
#define ANISO_COVARIANCE_H

#include "aniso/status.h"
#ifdef __FRAMAC__
#include "spec/strided.acsl"
#endif

/* Serves the five kernels below: about d² + 260 d doubles, whatever n is. */
ANISO_API size_t aniso_covariance_workspace(size_t n, size_t d);

/* cov (d×d), with divisor n - ddof. */
/*@ behavior promise:
    ensures definition: \result == ANISO_OK ==> is_covariance{Pre, Post}(cov, x, \null, n, d, ddof);
    ensures divisor: n > 0 ==> \old(sample_divisor(\null, n, ddof)) == n - ddof;
    ensures symmetric: \result == ANISO_OK ==> symmetric(cov, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_variance(cov, d); */
ANISO_API aniso_status aniso_covariance(size_t n, size_t d, const double *x, size_t ddof,
                                        double *cov, double *work, size_t work_size);

/* With one weight a sample, as NumPy's `aweights`: the divisor is Σw - ddof·Σw²/Σw. Null stands for
   weights of 1. Only their ratios matter, and a sample of weight 0 has no effect. A negative
   weight, or none that is positive, is ANISO_BAD_WEIGHTS. With ddof = 1, samples that weigh under
   1e-300 of the heaviest may be too few: the call is refused if there is no other. */
/*@ behavior promise:
    ensures definition: \result == ANISO_OK ==>
      is_covariance{Pre, Post}(cov, x, weights, n, d, ddof);
    ensures symmetric: \result == ANISO_OK ==> symmetric(cov, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_variance(cov, d); */
ANISO_API aniso_status aniso_covariance_weighted(size_t n, size_t d, const double *x,
                                                 const double *weights, size_t ddof, double *cov,
                                                 double *work, size_t work_size);

/* The same for rows that start `stride` cells apart, such as some columns of a table. No cell
   between two rows is read. A stride below d is ANISO_BAD_ARGUMENT. */
/*@ behavior promise:
    ensures definition: \result == ANISO_OK ==>
      is_strided_covariance{Pre, Post}(cov, DOUBLES(x, stride), weights, n, d, ddof);
    ensures symmetric: \result == ANISO_OK ==> symmetric(cov, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_variance(cov, d); */
ANISO_API aniso_status aniso_covariance_strided(size_t n, size_t d, const double *x, size_t stride,
                                                const double *weights, size_t ddof, double *cov,
                                                double *work, size_t work_size);

/* The same for floats, which are widened as they are read: all arithmetic is in double, and the
   result is that for the same numbers as doubles. Here cov may not overlap x. */
/*@ behavior promise:
    ensures definition: \result == ANISO_OK ==>
      is_strided_covariance{Pre, Post}(cov, FLOATS(x, stride), weights, n, d, ddof);
    ensures symmetric: \result == ANISO_OK ==> symmetric(cov, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_variance(cov, d); */
ANISO_API aniso_status aniso_covariance_f32(size_t n, size_t d, const float *x, size_t stride,
                                            const double *weights, size_t ddof, double *cov,
                                            double *work, size_t work_size);

typedef enum { ANISO_LEDOIT_WOLF = 0, ANISO_OAS = 1 } aniso_shrinkage;

#ifdef __FRAMAC__
#include "spec/shrinkage.acsl"
#endif

/* (1 - s) C + s · tr C / d · I, where C has divisor n and the intensity s is that of scikit-learn's
   `ledoit_wolf` or `oas`. `intensity` receives s, and may be null. */
/*@ behavior promise:
    ensures blend: \result == ANISO_OK ==> \exists real s;
      is_intensity{Pre}(s, method, x, \null, n, d) &&
      is_shrunk{Pre, Post}(cov, x, \null, n, d, s) && (intensity != \null ==> *intensity == s);
    ensures symmetric: \result == ANISO_OK ==> symmetric(cov, d); */
ANISO_API aniso_status aniso_covariance_shrunk(size_t n, size_t d, const double *x,
                                               aniso_shrinkage method, double *cov,
                                               double *intensity, double *work, size_t work_size);

/* Serves the two kernels below, which never form d×d and take any d. */
ANISO_API size_t aniso_variances_workspace(size_t d);

/* The diagonal of the covariance (d). */
/*@ behavior promise:
    ensures definition: \result == ANISO_OK ==> \forall integer j; 0 <= j < d ==>
      variances[j] == sample_covariance{Pre}(x, \null, n, d, ddof, j, j); */
ANISO_API aniso_status aniso_variances(size_t n, size_t d, const double *x, size_t ddof,
                                       double *variances, double *work, size_t work_size);

/* The trace of the covariance. */
/*@ behavior promise:
    ensures definition: \result == ANISO_OK ==> *trace == variance_sum{Pre}(x, n, d, ddof, d); */
ANISO_API aniso_status aniso_total_variance(size_t n, size_t d, const double *x, size_t ddof,
                                            double *trace, double *work, size_t work_size);

#ifdef __FRAMAC__
#include "spec/calls/covariance.h"
#endif

#endif
