/* The KL of two dense Gaussians, if their Cholesky factors show both to have full rank. */
#ifndef ANISO_KERNELS_GAUSSIAN_FULL_RANK_H
#define ANISO_KERNELS_GAUSSIAN_FULL_RANK_H

#include "aniso/kl.h"
#include "linalg/index.h"

/* Declines with ANISO_INDEFINITE at a pivot that does not exceed `margin` times its diagonal cell,
   or if the correlations may have an eigenvalue as small as `noise`. */
/*@ requires order(d) && READABLE_PAIR(d, mean_p, p, mean_q, q);
    requires \valid(kl) && \valid(SPAN(work, route_work(d)));
    requires \separated(kl, SPAN(work, route_work(d)), PAIR_CELLS(d, mean_p, p, mean_q, q));
    assigns *kl, *SPAN(work, route_work(d));
    ensures value: \result == ANISO_OK ==>
      is_kl(*kl, d, mean_p, p, mean_q, q) && is_nonnegative(*kl) && in_range(*kl);
    ensures overflow: \result == ANISO_OVERFLOW ==> kl_overflows(d, mean_p, p, mean_q, q);
    ensures cause: \result != ANISO_OK ==> \result == ANISO_OVERFLOW ||
      (\result == ANISO_INDEFINITE &&
       !(noise <= 0 && definite{Pre}(p, d, margin) && definite{Pre}(q, d, margin)));
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl); */
aniso_status aniso_kl_full_rank(size_t d, const double *mean_p, const double *p,
                                const double *mean_q, const double *q, double margin, double noise,
                                double *kl, double *work);

#endif
