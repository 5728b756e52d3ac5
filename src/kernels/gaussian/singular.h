/* The KL of two dense Gaussians that may be singular. */
#ifndef ANISO_KERNELS_GAUSSIAN_SINGULAR_H
#define ANISO_KERNELS_GAUSSIAN_SINGULAR_H

#include "aniso/kl.h"
#include "kernels/common/divergence.h"

/* aniso_kl for checked input and a resolved tolerance, by the rule of pivoted ranks. */
/*@ requires order(d) && READABLE_PAIR(d, mean_p, cov_p, mean_q, cov_q) && tolerance >= 0 &&
      \valid(kl) && \valid(SPAN(work, kl_work(d))) && \separated(kl, SPAN(work, kl_work(d)));
    assigns *kl, *SPAN(work, kl_work(d));
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl);
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl);
    ensures status:
      \result == ANISO_OK || \result == ANISO_OVERFLOW || \result == ANISO_INDEFINITE; */
aniso_status aniso_kl_singular(size_t d, const double *mean_p, const double *cov_p,
                               const double *mean_q, const double *cov_q, double tolerance,
                               double *kl, double *work);

#endif
