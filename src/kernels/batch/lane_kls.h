/* The KLs of a group of pairs. */
#ifndef ANISO_KERNELS_BATCH_LANE_KLS_H
#define ANISO_KERNELS_BATCH_LANE_KLS_H

#include "kernels/batch/lanes.h"

/* Two factors, and the lanes' slack. */
#define LANE_KL_WORK 4360

#ifdef __FRAMAC__
#define LANE_PAIR(l) \
  d, mean_of(mean_p, d, l), LANE_MATRIX(p, l), mean_of(mean_q, d, l), LANE_MATRIX(q, l)
#define GROUP_PAIRS                                                  \
  \union(SPAN(mean_p, ix(d, LANES, 0)), SPAN(p, MATRICES(LANES, d)), \
         SPAN(mean_q, ix(d, LANES, 0)), SPAN(q, MATRICES(LANES, d)))
#define READABLE_PAIRS                                                                    \
  (READABLE_GROUP(p) && READABLE_GROUP(q) && NULL_OR_READABLE(mean_p, ix(d, LANES, 0)) && \
   NULL_OR_READABLE(mean_q, ix(d, LANES, 0)))
#endif

/* A KL is negative if the lanes cannot vouch for it: if a matrix is not well inside the limits, or
   the pair is so near that the formula cancels. The cells must be checked for NaN and infinity. */
/*@ requires READABLE_PAIRS && \valid(SPAN(kls, LANES)) && \valid(SPAN(work, LANE_KL_WORK));
    requires \separated(GROUP_PAIRS, SPAN(kls, LANES), SPAN(work, LANE_KL_WORK));
    assigns *SPAN(kls, LANES), *SPAN(work, LANE_KL_WORK);
    ensures \forall integer l; IS_LANE(l) && is_nonnegative(kls[l]) ==>
      is_formula{Pre}(kls[l], LANE_PAIR(l)); */
void aniso_kl_lanes(size_t d, const double *mean_p, const double *p, const double *mean_q,
                    const double *q, lane_limits limits, double *kls, double *work);

#endif
