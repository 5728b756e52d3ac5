/* The covariance, by the corrected two-pass algorithm (Chan, Golub and LeVeque, "Algorithms for
   computing the sample variance", 1983).

   1. samples.c finds each column's approximate mean, and a power of two near its spread.
   2. scatter.c centres and scales the rows a block at a time, and sums their products.
   3. summary.c moves those sums to the exact mean. The result is a summary of the rows.
   4. readout.c divides, and undoes the scales.

   A stream keeps one summary, and merge.c adds that of each new block to it. */
#include "kernels/covariance/batch.h"

#include "aniso/covariance.h"
#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/covariance/batch.acsl"
#include "proofs/lemmas/covariance/semidefinite.acsl"
#endif

size_t aniso_covariance_workspace(size_t n, size_t d) {
  return order_fits(d) && aniso_fits(n, d) ? summary_size(d) + SUMMARY_WORK(d) : 0;
}

aniso_status aniso_summarise_batch(size_t n, size_t d, const double *x, const double *weights,
                                   size_t ddof, const double *cov, double *work, size_t work_size) {
  size_t needed = aniso_covariance_workspace(n, d);
  if (needed == 0) return ANISO_TOO_LARGE;
  if (!work || is_missing(cov, d) || is_missing(x, cells(n, d))) return ANISO_NULL_POINTER;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  aniso_status status = aniso_check_samples(n, d, x, weights);
  status = aniso_unless_samples_misused(status, n, d, x, weights, work, needed);
  status = unless_overlapping(status, cov, cells(d, d), work, needed);
  if (status != ANISO_OK) return status;
  if (n <= ddof) return ANISO_TOO_FEW_SAMPLES;
  double *rest = work + summary_size(d);
  return aniso_summarise(n, d, x, weights, work, rest) ? ANISO_OK : ANISO_BAD_WEIGHTS;
}

aniso_status aniso_covariance_weighted(size_t n, size_t d, const double *x, const double *weights,
                                       size_t ddof, double *cov, double *work, size_t work_size) {
  aniso_status status = aniso_summarise_batch(n, d, x, weights, ddof, cov, work, work_size);
  if (status != ANISO_OK) return status;
  status = aniso_read_covariance(d, work, ddof, cov);
  //@ assert defined: status == ANISO_OK ==> is_covariance{Pre, Here}(cov, x, weights, n, d, ddof);
  /*@ assert overflow: status == ANISO_OVERFLOW ==>
        covariance_overflows{Pre}(x, weights, n, d, ddof); */
  return status;
}

aniso_status aniso_covariance(size_t n, size_t d, const double *x, size_t ddof, double *cov,
                              double *work, size_t work_size) {
  return aniso_covariance_weighted(n, d, x, NULL, ddof, cov, work, work_size);
}
