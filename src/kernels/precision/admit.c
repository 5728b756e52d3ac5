#include "kernels/precision/admit.h"

#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/precision/repair.acsl"
#endif

aniso_status aniso_check_precision(aniso_status status, aniso_precision precision) {
  bool valid = precision.rounding >= 0 && precision.rounding < 1 && precision.leeway >= 0 &&
               precision.leeway < 1 && precision.absolute >= 0 && is_finite(precision.absolute);
  return status != ANISO_OK || valid ? status : ANISO_BAD_ARGUMENT;
}

aniso_status aniso_check_square(size_t d, const double *a, const double *work, size_t work_size,
                                size_t needed) {
  if (!order_fits(d)) return ANISO_TOO_LARGE;
  if (!work || is_missing(a, d)) return ANISO_NULL_POINTER;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  aniso_status status = unless_directed_rounding(aniso_check_finite(cells(d, d), a));
  return unless_overlapping(status, a, cells(d, d), work, needed);
}

aniso_status aniso_check_matrix(size_t d, const double *a, double tolerance, const double *result,
                                const double *work, size_t work_size, size_t needed) {
  aniso_status status = aniso_check_square(d, a, work, work_size, needed);
  if (status != ANISO_OK) return status;
  if (is_missing(result, d)) return ANISO_NULL_POINTER;
  return unless_overlapping(aniso_check_scalar(tolerance), result, cells(d, d), work, needed);
}

aniso_mending aniso_admit(size_t d, const double *a, aniso_precision precision, double tolerance,
                          mend_depth depth, aniso_finding *finding, double *mended, double *work) {
  if (tolerance >= 0) {
    aniso_status status = aniso_is_symmetric(d, a, tolerance) ? ANISO_OK : ANISO_ASYMMETRIC;
    aniso_mending unjudged = {status, unflawed(0), tolerance};
    return unjudged;
  }
  if (finding && depth == MEND_ONLY) depth = MEND_RANKED;
  aniso_mending mending = aniso_mend(d, a, precision, depth, mended, work);
  //@ ghost Mended:;
  if (finding) *finding = mending.finding;
  //@ assert kept: both_unchanged{Mended, Here}(mended, a, d);
  return mending;
}
