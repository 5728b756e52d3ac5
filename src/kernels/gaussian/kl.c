/* The KL of two dense Gaussians (Kullback, Information Theory and Statistics, 1959). With
   P = L_p L_pᵀ, Q = L_q L_qᵀ, M = L_q⁻¹ L_p and z = L_q⁻¹ δ, 2 KL = ‖M‖² + ‖z‖² - d - Σ ln M_ii²,
   which is summed in terms that are not negative. A close pair is found again from P - Q. A pair
   whose factors leave the ranks in doubt is judged by the rule, and a singular one is taken on the
   coordinates that span its support. */
#include "aniso/kl.h"

#include "kernels/common/guards.h"
#include "kernels/gaussian/full_rank.h"
#include "kernels/gaussian/singular.h"
#include "kernels/precision/allowance.h"
#include "kernels/precision/ceiling.h"
#include "kernels/precision/cells.h"
#include "kernels/precision/correlations.h"
#include "kernels/precision/pair.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/gaussian/kept.acsl"
#include "proofs/lemmas/precision/repair.acsl"
#endif

#define GAUSSIANS PAIR_CELLS(d, mean_p, cov_p, mean_q, cov_q)
#define ARRAYS(size) \
  (order(d) && READABLE_PAIR(d, mean_p, cov_p, mean_q, cov_q) && \valid(kl) && \
   \valid(SPAN(work, size)) && \separated(kl, SPAN(work, size), GAUSSIANS))
#define ARGUMENTS(size) (ARRAYS(size) && (supports == \null || \valid(supports)))
#define PROVED_PAIR(tolerance) full_rank_pair{Pre}(cov_p, cov_q, d, tolerance)
#define ON_SUPPORT(p, q, tolerance, limit) \
  kl_on_support(\result, *kl, d, mean_p, p, mean_q, q, tolerance, limit)
#define ROUNDING \max(precision_p.rounding, precision_q.rounding)
#define ABSOLUTE \max(precision_p.absolute, precision_q.absolute)
#define COARSENESS(precision) ((precision).rounding + (precision).leeway)
#define EXACT (precision_p.rounding == 0 && precision_q.rounding == 0)

size_t aniso_kl_workspace(size_t d) { return order_fits(d) ? 9 * cells(d, d) + 515 * d + 1 : 0; }

/*@ requires tolerance >= 0;
    assigns \nothing;
    ensures \result == \sqrt(tolerance); */
static double pivot_margin(double tolerance) { return real_sqrt(tolerance); }

/* Whether a is semidefinite up to the rounding of doubles. The pivots need not show it: under a
   tolerance near 0 the last ones may be rounding, and dividing by them magnifies the remainder. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SPAN(work, mend_work(d)));
    requires \separated(SQUARE(a, d), SPAN(work, mend_work(d)));
    assigns *SPAN(work, mend_work(d));
    ensures plain_covariance{Pre}(a, d) ==> \result; */
static bool is_semidefinite(size_t d, const double *a, double *work) {
  return aniso_has_sound_variances(d, a) &&
         aniso_correlations_are_definite(d, a, noise_of_doubles(d) / 2, work);
}

/*@ requires ARGUMENTS(route_work(d)) && tolerance >= 0;
    assigns *kl, *SPAN(work, route_work(d)), *supports;
    ensures value: \result == ANISO_OK && PROVED_PAIR(tolerance) ==>
      is_kl(*kl, d, mean_p, cov_p, mean_q, cov_q);
    ensures overflow: \result == ANISO_OVERFLOW && PROVED_PAIR(tolerance) ==>
      kl_overflows(d, mean_p, cov_p, mean_q, cov_q);
    ensures singular: ON_SUPPORT(cov_p, cov_q, tolerance, tolerance);
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl);
    ensures accepted: \result == ANISO_OK ==>
      nearly_symmetric{Pre}(cov_p, d, tolerance) && nearly_symmetric{Pre}(cov_q, d, tolerance);
    ensures cause: \result != ANISO_OK ==> kl_refused{Pre}(\result, cov_p, cov_q, d, tolerance);
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl); */
static aniso_status by_tolerance(size_t d, const double *mean_p, const double *cov_p,
                                 const double *mean_q, const double *cov_q, double tolerance,
                                 double *kl, aniso_supports *supports, double *work) {
  if (!aniso_is_symmetric(d, cov_p, tolerance) || !aniso_is_symmetric(d, cov_q, tolerance))
    return ANISO_ASYMMETRIC;
  double margin = pivot_margin(tolerance);
  aniso_status status = aniso_kl_full_rank(d, mean_p, cov_p, mean_q, cov_q, margin, 0, kl, work);
  if (status != ANISO_INDEFINITE) return status;
  //@ assert declined: pair_unchanged{Pre, Here}(cov_p, cov_q, d);
  bool accepted = is_semidefinite(d, cov_p, work);
  //@ assert tried: pair_unchanged{Pre, Here}(cov_p, cov_q, d);
  accepted = accepted && is_semidefinite(d, cov_q, work);
  return aniso_kl_singular(d, mean_p, cov_p, d, mean_q, cov_q, d,
                           margins_by_tolerance(d, tolerance, accepted), kl, supports, work);
}

/* For two matrices that the rule has admitted, and their ranks. */
/*@ requires ARGUMENTS(route_work(d)) && are_margins(within, d) && within.tolerance < 0;
    requires within.accepted;
    assigns *kl, *SPAN(work, route_work(d)), *supports;
    ensures value: \result == ANISO_OK && rank_p == rank_q == d && PROVED_PAIR(within.tolerance) ==>
      is_kl(*kl, d, mean_p, cov_p, mean_q, cov_q);
    ensures overflow: \result == ANISO_OVERFLOW && rank_p == rank_q == d &&
      PROVED_PAIR(within.tolerance) ==> kl_overflows(d, mean_p, cov_p, mean_q, cov_q);
    ensures singular: ON_SUPPORT(cov_p, cov_q, within.tolerance, within.remainder);
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl);
    ensures cause: \result != ANISO_OK ==> \result == ANISO_OVERFLOW;
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl); */
static aniso_status by_ranks(size_t d, const double *mean_p, const double *cov_p, size_t rank_p,
                             const double *mean_q, const double *cov_q, size_t rank_q,
                             support_margins within, double *kl, aniso_supports *supports,
                             double *work) {
  aniso_status status = ANISO_INDEFINITE;
  if (rank_p == d && rank_q == d)
    status = aniso_kl_full_rank(d, mean_p, cov_p, mean_q, cov_q, 0, 0, kl, work);
  if (status != ANISO_INDEFINITE) return status;
  return aniso_kl_singular(d, mean_p, cov_p, rank_p, mean_q, cov_q, rank_q, within, kl, supports,
                           work);
}

/* No threshold of rank is higher, unless a matrix is repaired. */
/*@ requires order(d);
    assigns \nothing;
    ensures \result == noise_limit(d, ROUNDING) >= 0; */
static double highest_noise(size_t d, aniso_precision precision_p, aniso_precision precision_q) {
  double rounding = greater(precision_p.rounding, precision_q.rounding);
  return greater(noise_of_doubles(d), 2 * rounding * real_sqrt((double)d));
}

/* The margins for an admitted pair. No repair raises the threshold beyond what the rule excuses, and
   holding it to that lets the contracts name a limit. */
/*@ requires order(d) && \valid_read(SQUARE(cov_p, d)) && \valid_read(SQUARE(cov_q, d));
    requires tolerance < 0;
    assigns \nothing;
    ensures are_margins(\result, d) && \result.tolerance == tolerance && \result.accepted;
    ensures given: !repaired ==> \result.remainder == support_limit(d, tolerance, ROUNDING);
    ensures limit: is_limit(\result.remainder, cov_p, cov_q, d, tolerance, ROUNDING, ABSOLUTE); */
static support_margins admitted_margins(size_t d, const double *cov_p, aniso_precision precision_p,
                                        const double *cov_q, aniso_precision precision_q,
                                        double tolerance, bool repaired, bool same_rank,
                                        double noise) {
  double rounding = greater(precision_p.rounding, precision_q.rounding);
  double absolute = greater(precision_p.absolute, precision_q.absolute);
  double ceiling = highest_noise(d, precision_p, precision_q);
  if (!repaired) return margins_by_rule(d, tolerance, noise, ceiling, absolute);
  double most = greater(aniso_repair_noise(d, cov_p, rounding, absolute),
                        aniso_repair_noise(d, cov_q, rounding, absolute));
  support_margins within =
      margins_by_rule(d, tolerance, noise, greater(ceiling, lesser(noise, most)), absolute);
  within.remainder = remainder_for(d, greater(ceiling, most));
  /* Unequal ranks may yet meet, if the lower is raised for what a cut has left. */
  if (same_rank) within.leeway = greater(precision_p.leeway, precision_q.leeway);
  return within;
}

/*@ requires finding == \null || \valid(finding);
    assigns *finding; */
static void presume_full_rank(size_t d, aniso_finding *finding) {
  if (finding) *finding = unflawed(d);
}

/* The factors that the KL needs anyway mostly show that the rule has nothing to find. Declines with
   ANISO_INDEFINITE if they do not. */
/*@ requires ARRAYS(kl_work(d)) && FINDINGS_BESIDE(\union(kl, SPAN(work, kl_work(d)), GAUSSIANS));
    assigns *kl, *SPAN(work, kl_work(d)), *finding_p, *finding_q;
    ensures value: \result == ANISO_OK ==>
      is_kl(*kl, d, mean_p, cov_p, mean_q, cov_q) && is_nonnegative(*kl) && in_range(*kl);
    ensures cause: \result != ANISO_OK ==> *kl == \old(*kl) && (\result == ANISO_INDEFINITE ||
      (\result == ANISO_OVERFLOW && kl_overflows(d, mean_p, cov_p, mean_q, cov_q)));
    ensures kept: pair_unchanged{Pre, Post}(cov_p, cov_q, d); */
static aniso_status without_judging(size_t d, const double *mean_p, const double *cov_p,
                                    const double *mean_q, const double *cov_q, double noise,
                                    double *kl, aniso_finding *finding_p, aniso_finding *finding_q,
                                    double *work) {
  double exact = noise_of_doubles(d);
  bool symmetric = aniso_is_symmetric(d, cov_p, exact) && aniso_is_symmetric(d, cov_q, exact);
  presume_full_rank(d, finding_p);
  presume_full_rank(d, finding_q);
  aniso_status status = ANISO_INDEFINITE;
  if (symmetric) status = aniso_kl_full_rank(d, mean_p, cov_p, mean_q, cov_q, 0, noise, kl, work);
  //@ assert p_kept: unchanged{Pre, Here}(cov_p, ix(d, d, 0));
  //@ assert q_kept: unchanged{Pre, Here}(cov_q, ix(d, d, 0));
  return status;
}

/*@ requires ARGUMENTS(kl_work(d)) && FINDINGS_BESIDE(\union(kl, SPAN(work, kl_work(d)), GAUSSIANS));
    requires tolerance < 0;
    assigns *kl, *SPAN(work, kl_work(d)), *finding_p, *finding_q, *supports;
    ensures value: \result == ANISO_OK && EXACT && PROVED_PAIR(tolerance) ==>
      is_kl(*kl, d, mean_p, cov_p, mean_q, cov_q);
    ensures overflow: \result == ANISO_OVERFLOW && EXACT && PROVED_PAIR(tolerance) ==>
      kl_overflows(d, mean_p, cov_p, mean_q, cov_q);
    ensures singular: pair_as_given{Pre}(cov_p, cov_q, d, tolerance) ==>
      ON_SUPPORT(cov_p, cov_q, tolerance, support_limit(d, tolerance, ROUNDING));
    ensures repaired: kl_of_admitted(\result, *kl, d, mean_p, cov_p, COARSENESS(precision_p),
                                     mean_q, cov_q, COARSENESS(precision_q), tolerance, ROUNDING,
                                     ABSOLUTE);
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl);
    ensures cause: \result != ANISO_OK ==> kl_refused{Pre}(\result, cov_p, cov_q, d, tolerance);
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl); */
static aniso_status by_rule(size_t d, const double *mean_p, const double *cov_p,
                            aniso_precision precision_p, const double *mean_q, const double *cov_q,
                            aniso_precision precision_q, double tolerance, double *kl,
                            aniso_finding *finding_p, aniso_finding *finding_q,
                            aniso_supports *supports, double *work) {
  double ceiling = highest_noise(d, precision_p, precision_q);
  aniso_status status =
      without_judging(d, mean_p, cov_p, mean_q, cov_q, ceiling, kl, finding_p, finding_q, work);
  /*@ assert plain: status != ANISO_INDEFINITE ==>
        kl_on_support(status, *kl, d, mean_p, cov_p, mean_q, cov_q, tolerance,
                      support_limit(d, tolerance, ROUNDING)); */
  if (status != ANISO_INDEFINITE) return status;
  //@ assert declined: route_kept{Pre, Here}(cov_p, cov_q, d, tolerance);
  //@ ghost Declined:;
  double *mended_p = work, *mended_q = mended_p + cells(d, d), *rest = mended_q + cells(d, d);
  aniso_pair_mending admitted =
      aniso_admit_pair(d, cov_p, precision_p, cov_q, precision_q, tolerance, MEND_RANKED, finding_p,
                       finding_q, mended_p, mended_q, rest);
  if (admitted.status != ANISO_OK) return admitted.status;
  //@ ghost Admitted:;
  //@ assert p_judged: unchanged{Declined, Here}(cov_p, ix(d, d, 0));
  //@ assert q_judged: unchanged{Declined, Here}(cov_q, ix(d, d, 0));
  //@ assert cells: pair_unchanged{Declined, Here}(cov_p, cov_q, d);
  //@ assert route: route_kept{Declined, Here}(cov_p, cov_q, d, tolerance);
  support_margins within = admitted_margins(d, cov_p, precision_p, cov_q, precision_q, tolerance,
                                            admitted.repaired_p || admitted.repaired_q,
                                            admitted.rank_p == admitted.rank_q, admitted.noise);
  status =
      by_ranks(d, mean_p, admitted.repaired_p ? mended_p : cov_p, admitted.rank_p, mean_q,
               admitted.repaired_q ? mended_q : cov_q, admitted.rank_q, within, kl, supports, rest);
  //@ assert given_p: unchanged{Admitted, Here}(cov_p, ix(d, d, 0));
  //@ assert given_q: unchanged{Admitted, Here}(cov_q, ix(d, d, 0));
  //@ assert mended_p: unchanged{Admitted, Here}(mended_p, ix(d, d, 0));
  //@ assert mended_q: unchanged{Admitted, Here}(mended_q, ix(d, d, 0));
  //@ assert p_kept: both_unchanged{Admitted, Here}(mended_p, cov_p, d);
  //@ assert q_kept: both_unchanged{Admitted, Here}(mended_q, cov_q, d);
  //@ assert pair: pair_unchanged{Admitted, Here}(cov_p, cov_q, d);
  //@ assert limit: is_limit(within.remainder, cov_p, cov_q, d, tolerance, ROUNDING, ABSOLUTE);
  /*@ assert p_admitted:
        stands_for(admitted.repaired_p ? mended_p : cov_p, cov_p, d, COARSENESS(precision_p)); */
  /*@ assert q_admitted:
        stands_for(admitted.repaired_q ? mended_q : cov_q, cov_q, d, COARSENESS(precision_q)); */
  return status;
}

aniso_status aniso_kl_rounded(size_t d, const double *mean_p, const double *cov_p,
                              aniso_precision precision_p, const double *mean_q,
                              const double *cov_q, aniso_precision precision_q, double tolerance,
                              double *kl, aniso_finding *finding_p, aniso_finding *finding_q,
                              aniso_supports *supports, double *work, size_t work_size) {
  aniso_status status = aniso_check_pair(d, mean_p, cov_p, mean_q, cov_q, tolerance, kl, work,
                                         work_size, aniso_kl_workspace(d));
  status = aniso_check_precision(aniso_check_precision(status, precision_p), precision_q);
  if (status != ANISO_OK) return status;
  if (supports) *supports = ANISO_SUPPORTS_SAME;
  if (tolerance >= 0)
    return by_tolerance(d, mean_p, cov_p, mean_q, cov_q, tolerance, kl, supports, work);
  return by_rule(d, mean_p, cov_p, precision_p, mean_q, cov_q, precision_q, tolerance, kl,
                 finding_p, finding_q, supports, work);
}

aniso_status aniso_kl(size_t d, const double *mean_p, const double *cov_p, const double *mean_q,
                      const double *cov_q, double tolerance, double *kl, double *work,
                      size_t work_size) {
  return aniso_kl_rounded(d, mean_p, cov_p, exact_doubles(), mean_q, cov_q, exact_doubles(),
                          tolerance, kl, NULL, NULL, NULL, work, work_size);
}
