/* KL(P‖Q) of two Gaussians whose covariances are of low rank plus a floor, in nats. */
#ifndef ANISO_KL_LOW_RANK_H
#define ANISO_KL_LOW_RANK_H

#include "aniso/status.h"
#ifdef __FRAMAC__
#include "spec/kl_low_rank.acsl"
#endif

/* 8n² + 513n doubles for n = k_p + k_q + 1, whatever d is. */
ANISO_API size_t aniso_kl_low_rank_workspace(size_t d, size_t k_p, size_t k_q);

/* Covariances FᵀF + floor·I, with F any k×d factor and floor > 0, in O(d k²). The relative error is
   of order d·ε·(1 + ‖F‖² / floor). For nearly equal Gaussians, that holds if the factors, row by
   row and up to sign, are about as close as the covariances. Otherwise it grows by 1/√KL if
   k_p = k_q, as for swapped or rotated rows, and by 1/KL if the counts differ.

   A zero floor is ANISO_BAD_ARGUMENT. A negative one is ANISO_INDEFINITE, and so may be one that is
   lost in the rounding of FᵀF. One below about 2^-2000 of the largest square in the input is
   ANISO_OVERFLOW. The value is tested, not proved. */
/*@ behavior promise:
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl); */
ANISO_API aniso_status aniso_kl_low_rank(size_t d, const double *mean_p, size_t k_p,
                                         const double *factor_p, double floor_p,
                                         const double *mean_q, size_t k_q, const double *factor_q,
                                         double floor_q, double *kl, double *work,
                                         size_t work_size);

#ifdef __FRAMAC__
#include "spec/calls/kl_low_rank.h"
#endif

#endif
