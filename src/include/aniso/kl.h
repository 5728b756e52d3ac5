/* KL(P‖Q) of two Gaussians, in nats. A null mean is zero. The result is never negative. It is +inf,
   with ANISO_OK, unless P and Q have the same support. A finite KL is ANISO_OVERFLOW if it is
   beyond the largest double, and may be if twice the KL is, since that is what is summed. */
#ifndef ANISO_KL_H
#define ANISO_KL_H

#include "aniso/kl_low_rank.h"
#include "aniso/status.h"
#ifdef __FRAMAC__
#include "spec/kl.acsl"
#endif

/* 7d² + 7d + 1 doubles. */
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
/*@ behavior promise:
    ensures value: \result == ANISO_OK &&
      clearly_definite{Pre}(cov_p, cov_q, d, tolerance_for(tolerance, d)) ==>
      is_kl(*kl, d, mean_p, cov_p, mean_q, cov_q);
    ensures overflow: \result == ANISO_OVERFLOW &&
      clearly_definite{Pre}(cov_p, cov_q, d, tolerance_for(tolerance, d)) ==>
      kl_overflows(d, mean_p, cov_p, mean_q, cov_q);
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl); */
ANISO_API aniso_status aniso_kl(size_t d, const double *mean_p, const double *cov_p,
                                const double *mean_q, const double *cov_q, double tolerance,
                                double *kl, double *work, size_t work_size);

/* Diagonal covariances, given as variances (d). A negative one is ANISO_INDEFINITE. The supports
   are the same if both have their zeros in the same places, and the means agree there. */
/*@ behavior promise:
    ensures value: \result == ANISO_OK ==>
      (same_lines{Pre}(mean_p, variances_p, mean_q, variances_q, d)
         ? *kl == line_terms{Pre}(mean_p, variances_p, mean_q, variances_q, d) / 2
         : is_plus_infinity(*kl));
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl); */
ANISO_API aniso_status aniso_kl_diagonal(size_t d, const double *mean_p, const double *variances_p,
                                         const double *mean_q, const double *variances_q,
                                         double *kl);

#ifdef __FRAMAC__
#include "spec/calls/kl.h"
#endif

#endif
