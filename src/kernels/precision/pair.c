#include "kernels/precision/pair.h"

#include "kernels/common/divergence.h"
#include "kernels/common/misuse.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/precision/kept.acsl"
#include "proofs/lemmas/precision/repair.acsl"
#endif

aniso_status aniso_check_pair(size_t d, const double *mean_p, const double *cov_p,
                              const double *mean_q, const double *cov_q, double tolerance,
                              const double *result, const double *work, size_t work_size,
                              size_t needed) {
  aniso_status status = aniso_check_square(d, cov_p, work, work_size, needed);
  if (status == ANISO_OK) status = aniso_check_square(d, cov_q, work, work_size, needed);
  if (status != ANISO_OK) return status;
  if (!result) return ANISO_NULL_POINTER;
  status = first_fault(aniso_check_mean(d, mean_p), aniso_check_mean(d, mean_q));
  status = first_fault(status, aniso_check_scalar(tolerance));
  status = unless_overlapping(status, mean_p, d, work, needed);
  return unless_overlapping(status, mean_q, d, work, needed);
}

aniso_pair_mending aniso_admit_pair(size_t d, const double *p, aniso_precision precision_p,
                                    const double *q, aniso_precision precision_q, double tolerance,
                                    mend_depth depth, aniso_finding *finding_p,
                                    aniso_finding *finding_q, double *mended_p, double *mended_q,
                                    double *work) {
  aniso_mending first = aniso_admit(d, p, precision_p, tolerance, depth, finding_p, mended_p, work);
  //@ ghost First:;
  aniso_mending second = {first.status, unflawed(0), 0};
  //@ assert cells: unchanged{Pre, Here}(q, d, d);
  //@ assert verdict: verdict_kept{Pre, Here}(q, d, tolerance);
  if (first.status == ANISO_OK)
    second = aniso_admit(d, q, precision_q, tolerance, depth, finding_q, mended_q, work);
  //@ assert mended_kept: unchanged{First, Here}(mended_p, ix(d, d, 0));
  //@ assert given_kept: unchanged{First, Here}(p, ix(d, d, 0));
  //@ assert first_kept: both_unchanged{First, Here}(mended_p, p, d);
  aniso_pair_mending both = {second.status,           first.finding.repaired,
                             second.finding.repaired, first.finding.rank,
                             second.finding.rank,     greater(first.noise, second.noise)};
  return both;
}
