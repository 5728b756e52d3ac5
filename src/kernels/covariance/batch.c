#include "aniso/covariance.h"

#include "aniso/stream.h"
#include "kernels/common/guards.h"
#include "kernels/covariance/samples.h"
#include "kernels/covariance/summary.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/covariance/batch.acsl"
#include "proofs/lemmas/covariance/semidefinite.acsl"
#endif

size_t aniso_covariance_workspace(size_t n, size_t d) {
  return order_fits(d) && aniso_fits(n, d) ? summary_size(d) + SUMMARY_WORK(d) : 0;
}

aniso_status aniso_covariance_weighted(size_t n, size_t d, const double *x, const double *weights,
                                       size_t ddof, double *cov, double *work, size_t work_size) {
  size_t needed = aniso_covariance_workspace(n, d);
  if (needed == 0) return ANISO_TOO_LARGE;
  if (!work || is_missing(cov, d) || is_missing(x, cells(n, d))) return ANISO_NULL_POINTER;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  aniso_status status = aniso_check_samples(n, d, x, weights);
  if (status != ANISO_OK) return status;
  if (n <= ddof) return ANISO_TOO_FEW_SAMPLES;
  double *rest = work + summary_size(d);
  if (!aniso_summarise(n, d, x, weights, work, rest)) return ANISO_BAD_WEIGHTS;
  //@ assert summarised: stream_holds{Pre, Here}(work, x, weights, n, d);
  //@ assert same_divisor: stream_divisor(work, ddof) == sample_divisor{Pre}(weights, n, ddof);
  /*@ assert same_cells: \forall integer i, j; 0 <= j <= i < d ==>
        stream_covariance(work, d, ddof, i, j) ==
        sample_covariance{Pre}(x, weights, n, d, ddof, i, j); */
  status = aniso_stream_covariance(d, work, ddof, cov);
  //@ assert defined: status == ANISO_OK ==> is_covariance{Pre, Here}(cov, x, weights, n, d, ddof);
  /*@ assert overflow: status == ANISO_OVERFLOW ==>
        covariance_overflows{Pre}(x, weights, n, d, ddof); */
  return status;
}

aniso_status aniso_covariance(size_t n, size_t d, const double *x, size_t ddof, double *cov,
                              double *work, size_t work_size) {
  return aniso_covariance_weighted(n, d, x, NULL, ddof, cov, work, work_size);
}
