/* KL(P‖Q) of two Gaussians, in nats. A null mean is zero. The result is never negative. It is +inf,
   with ANISO_OK, unless P and Q have the same support. A finite KL is ANISO_OVERFLOW if it is
   beyond the largest double. */
#ifndef ANISO_KL_H
#define ANISO_KL_H

#include "aniso/kl_low_rank.h"
#include "aniso/precision.h"
#ifdef __FRAMAC__
#include "spec/kl_singular.acsl"
#endif

/* Why a KL is infinite. */
typedef enum {
  ANISO_SUPPORTS_SAME,
  ANISO_RANKS_DIFFER,
  ANISO_SPANS_DIFFER,
  ANISO_MEANS_APART /* the gap of the means leaves the support */
} aniso_supports;

/* About 9 d² doubles. */
ANISO_API size_t aniso_kl_workspace(size_t d);

/* Dense covariances (d×d). The relative error is of order d·ε·κ however nearly equal the two are,
   κ being the condition number of Q with its diagonal scaled to 1, or P's where that is worse.
   Digits are lost where a coordinate's two variances are more than 2^2030 apart.

   aniso/precision.h judges both matrices, and gives their ranks. With t its threshold of rank, a
   rank is raised until as many coordinates leave at most √t + 16·d·t of any variance unexplained.
   In a repaired pair of equal ranks, a variance that was cut may leave 2√d times its error more.
   Two supports of equal rank are the same if they, and the means, agree within √t, in units of
   correlation. A matrix may miss the other's span by what it leaves unexplained as well. The KL is
   then that of the coordinates that span the support. Where cells were rounded, the choice of those
   shows in the KL: it prefers the ones that kept most digits, and does not hang on last bits.

   With a `tolerance` of your own:
   - A matrix is ANISO_ASYMMETRIC if some |a_ij - a_ji| exceeds tolerance·√|a_ii a_jj|. Otherwise
     its lower triangle is used.
   - Both ranks are full if each Cholesky pivot exceeds √tolerance times its diagonal cell.
     Otherwise a pivoted Cholesky factorisation of the correlations runs until no pivot is above
     `tolerance`, and gives the rank. A variance that is not positive has the largest's unit.
   - Correlations may exceed 1, the remainder 0 and the supports differ by 64·(tolerance + d·ε).
     Two matrices that are semidefinite up to the rounding of doubles are never ANISO_INDEFINITE.

   The value is proved over the reals for a pair that is plainly of full rank. For another, a finite
   value is proved to be 0 for equal Gaussians, or that of coordinates which leave no more than the
   share above unexplained, and without the last of which more than `tolerance`, or 16·ε, is left.
   An infinite one has a proved cause: two such sets of coordinates of unequal size, a miss of a
   span or a constant, or a singular marginal. After a repair this is proved only of some two
   matrices within a repair's distance, with t at most four times what the rule excuses. That does
   not fix the KL of a singular or nearly singular pair, whose null directions they may lift apart.
   Only tested are that KL, that the rank is that of the eigenvalues, that supports which differ
   never pass for the same, and pairs in which one variance of a coordinate is over 2^2000 times the
   other, which may be 0. */
/*@ behavior promise:
    ensures value: \result == ANISO_OK && full_rank_pair{Pre}(cov_p, cov_q, d, tolerance) ==>
      is_kl(*kl, d, mean_p, cov_p, mean_q, cov_q);
    ensures overflow: \result == ANISO_OVERFLOW && full_rank_pair{Pre}(cov_p, cov_q, d, tolerance) ==>
      kl_overflows(d, mean_p, cov_p, mean_q, cov_q);
    ensures singular: pair_as_given{Pre}(cov_p, cov_q, d, tolerance) ==>
      kl_on_support(\result, *kl, d, mean_p, cov_p, mean_q, cov_q, tolerance,
                    support_limit(d, tolerance, 0.0));
    ensures repaired:
      kl_of_admitted(\result, *kl, d, mean_p, cov_p, 0.0, mean_q, cov_q, 0.0, tolerance, 0.0, 0.0);
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl); */
ANISO_API aniso_status aniso_kl(size_t d, const double *mean_p, const double *cov_p,
                                const double *mean_q, const double *cov_q, double tolerance,
                                double *kl, double *work, size_t work_size);

/* Q's finding is of no use if P is refused. `supports` may be null, like the findings. */
/*@ behavior promise:
    ensures value: \result == ANISO_OK && precision_p.rounding == 0 && precision_q.rounding == 0 &&
      full_rank_pair{Pre}(cov_p, cov_q, d, tolerance) ==>
      is_kl(*kl, d, mean_p, cov_p, mean_q, cov_q);
    ensures overflow: \result == ANISO_OVERFLOW && precision_p.rounding == 0 &&
      precision_q.rounding == 0 && full_rank_pair{Pre}(cov_p, cov_q, d, tolerance) ==>
      kl_overflows(d, mean_p, cov_p, mean_q, cov_q);
    ensures singular: pair_as_given{Pre}(cov_p, cov_q, d, tolerance) ==>
      kl_on_support(\result, *kl, d, mean_p, cov_p, mean_q, cov_q, tolerance,
                    support_limit(d, tolerance, \max(precision_p.rounding, precision_q.rounding)));
    ensures repaired: kl_of_admitted(\result, *kl, d,
      mean_p, cov_p, precision_p.rounding + precision_p.leeway,
      mean_q, cov_q, precision_q.rounding + precision_q.leeway, tolerance,
      \max(precision_p.rounding, precision_q.rounding),
      \max(precision_p.absolute, precision_q.absolute));
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl); */
ANISO_API aniso_status aniso_kl_rounded(size_t d, const double *mean_p, const double *cov_p,
                                        aniso_precision precision_p, const double *mean_q,
                                        const double *cov_q, aniso_precision precision_q,
                                        double tolerance, double *kl, aniso_finding *finding_p,
                                        aniso_finding *finding_q, aniso_supports *supports,
                                        double *work, size_t work_size);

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
