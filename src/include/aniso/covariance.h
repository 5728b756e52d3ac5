/* The covariance of n samples of dimension d, held one a row in x (n×d). */
#ifndef ANISO_COVARIANCE_H
#define ANISO_COVARIANCE_H

#include "aniso/status.h"

/* Serves every kernel of this header. */
ANISO_API size_t aniso_covariance_workspace(size_t n, size_t d);

/* cov (d×d), with divisor n - ddof. */
ANISO_API aniso_status aniso_covariance(size_t n, size_t d, const double *x, size_t ddof,
                                        double *cov, double *work, size_t work_size);

/* With one weight a sample, as NumPy's `aweights`: the divisor is Σw - ddof·Σw²/Σw. */
ANISO_API aniso_status aniso_covariance_weighted(size_t n, size_t d, const double *x,
                                                 const double *weights, size_t ddof, double *cov,
                                                 double *work, size_t work_size);

typedef enum { ANISO_LEDOIT_WOLF = 0, ANISO_OAS = 1 } aniso_shrinkage;

/* Shrunk toward a multiple of the identity, as scikit-learn defines it (divisor n). `intensity`
   receives the weight of the identity, and may be null. */
ANISO_API aniso_status aniso_covariance_shrunk(size_t n, size_t d, const double *x,
                                               aniso_shrinkage method, double *cov,
                                               double *intensity, double *work, size_t work_size);

/* Serves the two kernels below, which never form d×d and take any d. */
ANISO_API size_t aniso_variances_workspace(size_t d);

/* The diagonal of the covariance (d). */
ANISO_API aniso_status aniso_variances(size_t n, size_t d, const double *x, size_t ddof,
                                       double *variances, double *work, size_t work_size);

/* The trace of the covariance. */
ANISO_API aniso_status aniso_total_variance(size_t n, size_t d, const double *x, size_t ddof,
                                            double *trace, double *work, size_t work_size);

#endif
