/* KL(P‖Q) of two Gaussians, in nats. A null mean is zero. The result is never negative. It is +inf,
   with ANISO_OK, unless P and Q have the same support. A finite KL is ANISO_OVERFLOW if it is
   beyond the largest double, and may be if twice the KL is, since that is what is summed. */
#ifndef ANISO_KL_H
#define ANISO_KL_H

#include "aniso/status.h"
#ifdef __FRAMAC__
#include "spec/kl.acsl"
#endif

/* 7d² + 7d + 1 doubles. */
/*@ assigns \nothing;
    ensures order(d) ? \result == kl_work(d) : \result == 0; */
ANISO_API size_t aniso_kl_workspace(size_t d);

/* Dense covariances (d×d). The relative error is of order d·ε·κ however nearly equal the two are,
   κ being the condition number of Q with its diagonal scaled to 1, or P's where that is worse.
   Digits are lost where a coordinate's two variances are more than 2^2030 apart.

   `tolerance` is 16·d·ε by default, and no rule but the last depends on a coordinate's units:
   - A matrix is ANISO_ASYMMETRIC if some |a_ij - a_ji| exceeds tolerance·√|a_ii a_jj|. Otherwise
     its lower triangle is used.
   - Its rank is full if each Cholesky pivot exceeds √tolerance times its diagonal cell. Unless both
     matrices pass that test, a rank is the number of pivots above `tolerance` in the pivoted
     Cholesky factorisation of the correlation matrix.
   - It is ANISO_INDEFINITE if a correlation exceeds 1, or a cell of what those pivots leave exceeds
     0, by more than 64·(tolerance + d·ε) in magnitude.
   - Two supports are the same if the ranks are, and the gap of the means and each covariance lie in
     the other's span as closely as errors of that size allow. A coordinate without variance must
     match exactly. The KL is then taken within the support.
   - A variance that is not positive has no unit, so its row is judged in that of the largest one:
     diag(1e20, -5) passes for singular.

   The value is proved, over the reals, for pairs that pass the first test of rank. With a tolerance
   of 0, those are all positive definite pairs. For the others it is tested. */
/*@ requires order(d) ==> NULL_OR_READABLE(mean_p, d) && NULL_OR_READABLE(cov_p, ix(d, d, 0));
    requires order(d) ==> NULL_OR_READABLE(mean_q, d) && NULL_OR_READABLE(cov_q, ix(d, d, 0));
    requires (kl == \null || \valid(kl)) && NULL_OR_WRITABLE(work, work_size);
    requires \separated(kl, SPAN(work, work_size), PAIR_CELLS(d, mean_p, cov_p, mean_q, cov_q));
    assigns *kl, work[0 .. work_size - 1];
    ensures value: \result == ANISO_OK &&
      clearly_definite{Pre}(cov_p, cov_q, d, tolerance_for(tolerance, d)) ==>
      is_kl(*kl, d, mean_p, cov_p, mean_q, cov_q);
    ensures overflow: \result == ANISO_OVERFLOW &&
      clearly_definite{Pre}(cov_p, cov_q, d, tolerance_for(tolerance, d)) ==>
      kl_overflows(d, mean_p, cov_p, mean_q, cov_q);
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl);
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl);
    ensures status:
      !order(d) ? \result == ANISO_TOO_LARGE :
      kl == \null || work == \null || missing(cov_p, d) || missing(cov_q, d)
        ? \result == ANISO_NULL_POINTER :
      work_size < kl_work(d) ? \result == ANISO_WORKSPACE_TOO_SMALL :
      !(finite(tolerance) && finite_gaussian{Pre}(d, mean_p, cov_p, ix(d, d, 0)) &&
        finite_gaussian{Pre}(d, mean_q, cov_q, ix(d, d, 0))) ? says_not_finite(\result) :
      !(nearly_symmetric{Pre}(cov_p, d, tolerance_for(tolerance, d)) &&
        nearly_symmetric{Pre}(cov_q, d, tolerance_for(tolerance, d)))
        ? \result == ANISO_ASYMMETRIC :
      \result == ANISO_OK || \result == ANISO_OVERFLOW ||
      (\result == ANISO_INDEFINITE &&
       !clearly_definite{Pre}(cov_p, cov_q, d, tolerance_for(tolerance, d))); */
ANISO_API aniso_status aniso_kl(size_t d, const double *mean_p, const double *cov_p,
                                const double *mean_q, const double *cov_q, double tolerance,
                                double *kl, double *work, size_t work_size);

/* Diagonal covariances, given as variances (d). A negative one is ANISO_INDEFINITE. The supports
   are the same if both have their zeros in the same places, and the means agree there. */
/*@ requires d <= ANISO_MAX_CELLS ==>
      NULL_OR_READABLE(mean_p, d) && NULL_OR_READABLE(variances_p, d) &&
      NULL_OR_READABLE(mean_q, d) && NULL_OR_READABLE(variances_q, d);
    requires kl == \null || \valid(kl);
    assigns *kl;
    ensures value: \result == ANISO_OK ==>
      (same_lines{Pre}(mean_p, variances_p, mean_q, variances_q, d)
         ? *kl == line_terms{Pre}(mean_p, variances_p, mean_q, variances_q, d) / 2
         : is_plus_infinity(*kl));
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl);
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl);
    ensures status:
      d > ANISO_MAX_CELLS ? \result == ANISO_TOO_LARGE :
      kl == \null || missing(variances_p, d) || missing(variances_q, d)
        ? \result == ANISO_NULL_POINTER :
      !(finite_gaussian{Pre}(d, mean_p, variances_p, d) &&
        finite_gaussian{Pre}(d, mean_q, variances_q, d)) ? says_not_finite(\result) :
      !(no_negative{Pre}(variances_p, d) && no_negative{Pre}(variances_q, d))
        ? \result == ANISO_INDEFINITE :
      !same_lines{Pre}(mean_p, variances_p, mean_q, variances_q, d) ? \result == ANISO_OK :
      stored(\result, line_terms{Pre}(mean_p, variances_p, mean_q, variances_q, d) / 2); */
ANISO_API aniso_status aniso_kl_diagonal(size_t d, const double *mean_p, const double *variances_p,
                                         const double *mean_q, const double *variances_q,
                                         double *kl);

/* 8n² + 513n doubles for n = k_p + k_q + 1, whatever d is. */
/*@ assigns \nothing;
    ensures low_rank_fits(d, k_p, k_q) ? \result == low_rank_work(k_p + k_q + 1) : \result == 0; */
ANISO_API size_t aniso_kl_low_rank_workspace(size_t d, size_t k_p, size_t k_q);

/* Covariances FᵀF + floor·I, with F any k×d factor and floor > 0, in O(d k²). The relative error is
   of order d·ε·(1 + ‖F‖² / floor). For nearly equal Gaussians, that holds if the factors, row by
   row and up to sign, are about as close as the covariances. Otherwise it grows by 1/√KL if
   k_p = k_q, as for swapped or rotated rows, and by 1/KL if the counts differ.

   A zero floor is ANISO_BAD_ARGUMENT. A negative one is ANISO_INDEFINITE, and so may be one that is
   lost in the rounding of FᵀF. One below about 2^-2000 of the largest square in the input is
   ANISO_OVERFLOW. The value is tested, not proved. */
/*@ requires low_rank_fits(d, k_p, k_q) ==>
      NULL_OR_READABLE(mean_p, d) && NULL_OR_READABLE(factor_p, ix(d, k_p, 0)) &&
      NULL_OR_READABLE(mean_q, d) && NULL_OR_READABLE(factor_q, ix(d, k_q, 0));
    requires (kl == \null || \valid(kl)) && NULL_OR_WRITABLE(work, work_size);
    requires \separated(kl, SPAN(work, work_size));
    assigns *kl, work[0 .. work_size - 1];
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl);
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl);
    ensures status:
      !low_rank_fits(d, k_p, k_q) ? \result == ANISO_TOO_LARGE :
      kl == \null || work == \null ? \result == ANISO_NULL_POINTER :
      work_size < low_rank_work(k_p + k_q + 1) ? \result == ANISO_WORKSPACE_TOO_SMALL :
      !valid_low_rank{Pre}(d, mean_p, k_p, factor_p, floor_p)
        ? low_rank_fault{Pre}(\result, d, mean_p, k_p, factor_p, floor_p) :
      !valid_low_rank{Pre}(d, mean_q, k_q, factor_q, floor_q)
        ? low_rank_fault{Pre}(\result, d, mean_q, k_q, factor_q, floor_q) :
      \result == ANISO_OK || \result == ANISO_OVERFLOW || \result == ANISO_INDEFINITE; */
ANISO_API aniso_status aniso_kl_low_rank(size_t d, const double *mean_p, size_t k_p,
                                         const double *factor_p, double floor_p,
                                         const double *mean_q, size_t k_q, const double *factor_q,
                                         double floor_q, double *kl, double *work,
                                         size_t work_size);

#endif
