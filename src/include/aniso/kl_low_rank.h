/* KL(P‖Q) of two Gaussians whose covariances are of low rank plus a floor, in nats. */
#ifndef ANISO_KL_LOW_RANK_H
#define ANISO_KL_LOW_RANK_H

#include "aniso/status.h"
#ifdef __FRAMAC__
#include "spec/kl_low_rank.acsl"
#endif

/* 7n² + 513n doubles for n = k_p + k_q + 1, whatever d is. */
ANISO_API size_t aniso_kl_low_rank_workspace(size_t d, size_t k_p, size_t k_q);

/* Covariances FᵀF + floor·I, with F any k×d factor and floor > 0, in O(d k²). A null mean is zero.
   The result is never negative, and may lie in an input.

   The error is what a relative change of about d·ε in the factors can cause: with δ = d·ε·√κ and
   κ = 1 + ‖F‖² / floor, about δ·(KL + √KL + δ). Rows that nearly agree, place by place and up to
   sign, are subtracted first. So a KL near 0 also keeps a relative error of d·ε·κ, as long as the
   factors are about as close as the covariances.

   A zero floor is ANISO_BAD_ARGUMENT, and a negative one ANISO_INDEFINITE. ANISO_OVERFLOW is a KL
   beyond the largest double, or a floor below about 2^-2000 of the largest square in the input. */
/*@ behavior promise:
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl);
    ensures value: \result == ANISO_OK ==>
      is_low_rank_kl{Pre}(*kl, LOW_RANK_ROWS, floor_p, floor_q); */
ANISO_API aniso_status aniso_kl_low_rank(size_t d, const double *mean_p, size_t k_p,
                                         const double *factor_p, double floor_p,
                                         const double *mean_q, size_t k_q, const double *factor_q,
                                         double floor_q, double *kl, double *work,
                                         size_t work_size);

#ifdef __FRAMAC__
#include "spec/calls/kl_low_rank.h"
#endif

#endif
