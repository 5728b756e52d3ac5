/* kernels/precision/admit.h for two Gaussians. */
#ifndef ANISO_KERNELS_PRECISION_PAIR_H
#define ANISO_KERNELS_PRECISION_PAIR_H

#include "kernels/precision/admit.h"
#ifdef __FRAMAC__
#include "spec/pair.acsl"
#endif

typedef struct {
  aniso_status status;
  bool repaired_p, repaired_q;
  size_t rank_p, rank_q;
  double noise; /* the larger of the two */
} aniso_pair_mending;

/* The result is written last, so it may lie anywhere. */
/*@ requires PAIR_CALL(result);
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==>
      pair_accepted(d, mean_p, cov_p, mean_q, cov_q, tolerance, result, work, work_size, needed);
    ensures cause: \result != ANISO_OK ==> pair_refused(\result, d, mean_p, cov_p, mean_q, cov_q,
      tolerance, result, work, work_size, needed); */
aniso_status aniso_check_pair(size_t d, const double *mean_p, const double *cov_p,
                              const double *mean_q, const double *cov_q, double tolerance,
                              const double *result, const double *work, size_t work_size,
                              size_t needed);

/* Q is judged, and its finding stored, only if P is accepted. */
/*@ requires order(d) && \valid_read(SQUARE(p, d)) && \valid_read(SQUARE(q, d));
    requires \valid(SQUARE(mended_p, d)) && \valid(SQUARE(mended_q, d));
    requires \valid(SPAN(work, mend_work(d))) && depth != MEND_SUPPORT;
    requires \separated(\union(SQUARE(p, d), SQUARE(q, d)), SQUARE(mended_p, d),
                        SQUARE(mended_q, d), SPAN(work, mend_work(d)));
    requires FINDINGS_BESIDE(\union(SQUARE(p, d), SQUARE(q, d), SQUARE(mended_p, d),
                                    SQUARE(mended_q, d), SPAN(work, mend_work(d))));
    assigns *SQUARE(mended_p, d), *SQUARE(mended_q, d), *SPAN(work, mend_work(d)), *finding_p,
      *finding_q;
    ensures rank: \result.status == ANISO_OK ==> \result.rank_p <= d && \result.rank_q <= d;
    ensures full_rank: tolerance < 0 && precision_p.rounding == 0 && precision_q.rounding == 0 &&
      plainly_definite{Pre}(p, d) && plainly_definite{Pre}(q, d) ==> \result.status == ANISO_OK &&
      \result.rank_p == d && \result.rank_q == d && !\result.repaired_p && !\result.repaired_q;
    ensures as_given: (taken_as_given{Pre}(p, d, tolerance) ==> !\result.repaired_p) &&
      (taken_as_given{Pre}(q, d, tolerance) ==> !\result.repaired_q);
    ensures close: \result.status == ANISO_OK ==>
      (\result.repaired_p ==> is_repair(mended_p, p, d, precision_p.rounding + precision_p.leeway)) &&
      (\result.repaired_q ==> is_repair(mended_q, q, d, precision_q.rounding + precision_q.leeway));
    ensures cause: \result.status != ANISO_OK ==>
      not_admitted{Pre}(\result.status, p, d, tolerance) ||
      not_admitted{Pre}(\result.status, q, d, tolerance); */
aniso_pair_mending aniso_admit_pair(size_t d, const double *p, aniso_precision precision_p,
                                    const double *q, aniso_precision precision_q, double tolerance,
                                    mend_depth depth, aniso_finding *finding_p,
                                    aniso_finding *finding_q, double *mended_p, double *mended_q,
                                    double *work);

#endif
