/* The KL of two dense Gaussians that may be singular. */
#ifndef ANISO_KERNELS_GAUSSIAN_SINGULAR_H
#define ANISO_KERNELS_GAUSSIAN_SINGULAR_H

#include "aniso/kl.h"
#include "kernels/common/divergence.h"
#include "kernels/gaussian/margins.h"

/* The ranks and the margins are those of aniso_compare_supports. */
/*@ requires order(d) && READABLE_PAIR(d, mean_p, cov_p, mean_q, cov_q) && are_margins(within, d);
    requires \valid(kl) && \valid(SPAN(work, route_work(d))) && (supports == \null || \valid(supports));
    requires \separated(kl, SPAN(work, route_work(d)), PAIR_CELLS(d, mean_p, cov_p, mean_q, cov_q));
    assigns *kl, *supports, *SPAN(work, route_work(d));
    ensures value: kl_on_support(\result, *kl, d, mean_p, cov_p, mean_q, cov_q, within.tolerance,
                                 within.remainder);
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl);
    ensures cause: \result != ANISO_OK ==>
      \result == ANISO_OVERFLOW || (\result == ANISO_INDEFINITE && !within.accepted);
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl); */
aniso_status aniso_kl_singular(size_t d, const double *mean_p, const double *cov_p, size_t rank_p,
                               const double *mean_q, const double *cov_q, size_t rank_q,
                               support_margins within, double *kl, aniso_supports *supports,
                               double *work);

#endif
