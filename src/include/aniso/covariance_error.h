/* Bounds on the error of an unweighted covariance, proved in floating point, underflow and overflow
   included. The samples are the n rows of x (n×d), with d below ANISO_MAX_ORDER, and the divisor is
   n - ddof. No cell of `cov` (d×d) is further than that of `error` (d×d) from the exact covariance
   of those doubles. ANISO_NO_BOUND if the covariance or its bound overflows. */
#ifndef ANISO_COVARIANCE_ERROR_H
#define ANISO_COVARIANCE_ERROR_H

#include "aniso/status.h"
#ifdef __FRAMAC__
#include "spec/errors.acsl"
#endif

/* Serves both kernels: about 3 d² + 259 d doubles, whatever n is. */
ANISO_API size_t aniso_covariance_error_workspace(size_t n, size_t d);

/* The covariance and its bound together, for O(d²) more than aniso_covariance costs. The bound is
   about (0.6 n + 6)·ε of √(c_ii c_jj), whatever the offsets and scales of the columns. */
/*@ behavior promise:
    ensures bound: \result == ANISO_OK ==> bounds_covariance{Pre, Post}(cov, error, x, n, d, ddof);
      */
ANISO_API aniso_status aniso_covariance_bounded(size_t n, size_t d, const double *x, size_t ddof,
                                                double *cov, double *error, double *work,
                                                size_t work_size);

/* The bound for a covariance that came from anywhere, such as a stream. It costs as much as the
   kernel above. */
/*@ behavior promise:
    ensures bound: \result == ANISO_OK ==> bounds_covariance{Pre, Post}(cov, error, x, n, d, ddof);
      */
ANISO_API aniso_status aniso_covariance_error(size_t n, size_t d, const double *x, size_t ddof,
                                              const double *cov, double *error, double *work,
                                              size_t work_size);

#ifdef __FRAMAC__
#include "spec/calls/covariance_error.h"
#endif

#endif
