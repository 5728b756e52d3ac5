/* The kernels for packed doubles, whose stride is d. */
#include <stddef.h>

#include "aniso/covariance.h"
#include "aniso/stream.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/covariance/batch.acsl"
#include "proofs/lemmas/covariance/packed.acsl"
#endif

aniso_status aniso_covariance_weighted(size_t n, size_t d, const double *x, const double *weights,
                                       size_t ddof, double *cov, double *work, size_t work_size) {
  return aniso_covariance_strided(n, d, x, d, weights, ddof, cov, work, work_size);
}

aniso_status aniso_covariance(size_t n, size_t d, const double *x, size_t ddof, double *cov,
                              double *work, size_t work_size) {
  return aniso_covariance_weighted(n, d, x, NULL, ddof, cov, work, work_size);
}

aniso_status aniso_stream_update(size_t n, size_t d, const double *x, const double *weights,
                                 double *state, double *work, size_t work_size) {
  return aniso_stream_update_strided(n, d, x, d, weights, state, work, work_size);
}
