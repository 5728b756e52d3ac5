/* Functions of a symmetric positive semidefinite matrix (d×d), which aniso/precision.h judges and
   repairs. The small cells of a matrix in mixed units keep their digits. A result may overwrite an
   input.

   With a `tolerance` of your own, a matrix is ANISO_ASYMMETRIC if some |a_ij - a_ji| exceeds
   tolerance·√|a_ii a_jj|; otherwise its lower triangle is used. It is ANISO_INDEFINITE if an
   eigenvalue is below -tolerance times the largest; other negative eigenvalues count as zero. */
#ifndef ANISO_ROOT_H
#define ANISO_ROOT_H

#include "aniso/precision.h"
#ifdef __FRAMAC__
#include "spec/distance.acsl"
#include "spec/power_support.acsl"
#endif

/* Serves roots and powers: about 4 d² doubles. */
ANISO_API size_t aniso_power_workspace(size_t d);

/* The symmetric positive semidefinite square root. It never overflows. Whatever the precision and
   the tolerance, it drops no positive eigenvalue beyond (4 + √d)·ε of the largest. Under the
   default tolerance, a definite matrix whose variances are alike takes a faster route, whose result
   is checked cell by cell. */
/*@ behavior promise:
    ensures symmetric: \result == ANISO_OK ==> symmetric(root, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_form(root, d);
    ensures square: \result == ANISO_OK && taken_as_given{Pre}(a, d, tolerance) ==>
      squares_to(root, a, d, tolerance_for(tolerance, d));
    ensures tight: \result == ANISO_OK && taken_as_given{Pre}(a, d, tolerance) &&
      no_negative_form(a, d) ==> squares_to(root, a, d, root_rounding(d));
    ensures repaired: \result == ANISO_OK ==> squares_to(root, a, d, tolerance_for(tolerance, d)) ||
      squares_to_repair(root, a, d, 0.0); */
ANISO_API aniso_status aniso_sqrt(size_t d, const double *a, double tolerance, double *root,
                                  double *work, size_t work_size);

/*@ behavior promise:
    ensures symmetric: \result == ANISO_OK ==> symmetric(root, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_form(root, d);
    ensures square: \result == ANISO_OK && taken_as_given{Pre}(a, d, tolerance) ==>
      squares_to(root, a, d, tolerance_for(tolerance, d));
    ensures tight: \result == ANISO_OK && taken_as_given{Pre}(a, d, tolerance) &&
      no_negative_form(a, d) ==> squares_to(root, a, d, root_rounding(d));
    ensures repaired: \result == ANISO_OK ==> squares_to(root, a, d, tolerance_for(tolerance, d)) ||
      squares_to_repair(root, a, d, precision.rounding + precision.leeway); */
ANISO_API aniso_status aniso_sqrt_rounded(size_t d, const double *a, aniso_precision precision,
                                          double tolerance, double *root, aniso_finding *finding,
                                          double *work, size_t work_size);

/* Any real power. One that is not positive acts on the support, as a pseudo-inverse does, and the
   power 0 is the projector on it. diag(1, 1e-30) has an inverse. For a singular or nearly singular
   matrix, only the form of such a power is proved: the contract lets a zero eigenvalue pass for a
   tiny one, so the value is only tested. ANISO_OVERFLOW is proved to need (ε·a_ii)^power > 2^1000.

   With a tolerance of your own, an eigenvalue with direction u is outside the support if it is at
   most tolerance·largest·Σ u_i² a_ii / max a_ii. Unless the positive diagonal cells span more than
   2^10, so is one that is at most min(tolerance, 16·d·ε) times the largest. */
/*@ behavior promise:
    ensures symmetric: \result == ANISO_OK ==> symmetric(result, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_form(result, d);
    ensures value: \result == ANISO_OK &&
      raised_as_given{Pre}(a, d, power, tolerance, 0.0) ==>
      is_power(result, a, d, power, tolerance_for(tolerance, d));
    ensures overflow: \result == ANISO_OVERFLOW &&
      raised_as_given{Pre}(a, d, power, tolerance, 0.0) ==>
      power_overflows(a, d, power, tolerance_for(tolerance, d));
    ensures repaired: \result == ANISO_OK && power > 0 ==>
      is_power(result, a, d, power, tolerance_for(tolerance, d)) ||
      is_power_of_repair(result, a, d, power, 0.0);
    ensures repair_overflows: \result == ANISO_OVERFLOW && power > 0 ==>
      power_overflows(a, d, power, tolerance_for(tolerance, d)) ||
      power_of_repair_overflows(a, d, power, 0.0);
    ensures support: \result == ANISO_OK && power <= 0 && tolerance < 0 ==>
      is_pseudo_power{Pre, Post}(result, a, d, power, 0.0, (aniso_finding *)\null);
    ensures support_overflows: \result == ANISO_OVERFLOW && power <= 0 && tolerance < 0 ==>
      support_can_overflow{Pre}(a, d, power) &&
      pseudo_power_overflows{Pre, Post}(a, d, power, 0.0, (aniso_finding *)\null); */
ANISO_API aniso_status aniso_power(size_t d, const double *a, double power, double tolerance,
                                   double *result, double *work, size_t work_size);

/*@ behavior promise:
    ensures symmetric: \result == ANISO_OK ==> symmetric(result, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_form(result, d);
    ensures value: \result == ANISO_OK &&
      raised_as_given{Pre}(a, d, power, tolerance, precision.rounding) ==>
      is_power(result, a, d, power, tolerance_for(tolerance, d));
    ensures overflow: \result == ANISO_OVERFLOW &&
      raised_as_given{Pre}(a, d, power, tolerance, precision.rounding) ==>
      power_overflows(a, d, power, tolerance_for(tolerance, d));
    ensures repaired: \result == ANISO_OK && power > 0 ==>
      is_power(result, a, d, power, tolerance_for(tolerance, d)) ||
      is_power_of_repair(result, a, d, power, precision.rounding + precision.leeway);
    ensures repair_overflows: \result == ANISO_OVERFLOW && power > 0 ==>
      power_overflows(a, d, power, tolerance_for(tolerance, d)) ||
      power_of_repair_overflows(a, d, power, precision.rounding + precision.leeway);
    ensures support: \result == ANISO_OK && power <= 0 && tolerance < 0 ==>
      is_pseudo_power{Pre, Post}(result, a, d, power, precision.rounding + precision.leeway,
        finding);
    ensures support_overflows: \result == ANISO_OVERFLOW && power <= 0 && tolerance < 0 ==>
      support_can_overflow{Pre}(a, d, power) &&
      pseudo_power_overflows{Pre, Post}(a, d, power, precision.rounding + precision.leeway,
        finding); */
ANISO_API aniso_status aniso_power_rounded(size_t d, const double *a, aniso_precision precision,
                                           double power, double tolerance, double *result,
                                           aniso_finding *finding, double *work, size_t work_size);

/* About 11 d² doubles. */
ANISO_API size_t aniso_distance_workspace(size_t d);

/* The Bures-Wasserstein distance of N(mean_p, cov_p) and N(mean_q, cov_q). Its square is the
   Fréchet distance of FID. A null mean is zero. Equal Gaussians are at distance 0 exactly, and
   for nearly equal ones the error is relative to the distance, times the conditioning. A far
   pair from d = 48 takes a quicker route, which errs by 1e-15 as a rule and at times by 1e-14. */
/*@ behavior promise:
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*distance) && finite(*distance);
    ensures value: \result == ANISO_OK && pair_as_given{Pre}(cov_p, cov_q, d, tolerance) ==>
      is_distance(*distance, d, mean_p, cov_p, mean_q, cov_q, tolerance_for(tolerance, d));
    ensures overflow: \result == ANISO_OVERFLOW &&
      pair_as_given{Pre}(cov_p, cov_q, d, tolerance) ==>
      distance_overflows(d, mean_p, cov_p, mean_q, cov_q, tolerance_for(tolerance, d));
    ensures repaired: \result == ANISO_OK ==>
      is_distance_of_repairs(*distance, d, mean_p, cov_p, 0.0, mean_q, cov_q, 0.0,
        tolerance_for(tolerance, d));
    ensures repairs_overflow: \result == ANISO_OVERFLOW ==>
      distance_of_repairs_overflows(d, mean_p, cov_p, 0.0, mean_q, cov_q, 0.0,
        tolerance_for(tolerance, d)); */
ANISO_API aniso_status aniso_distance(size_t d, const double *mean_p, const double *cov_p,
                                      const double *mean_q, const double *cov_q, double tolerance,
                                      double *distance, double *work, size_t work_size);

/* Q is judged, and its finding written, only if P is accepted. */
/*@ behavior promise:
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*distance) && finite(*distance);
    ensures value: \result == ANISO_OK && pair_as_given{Pre}(cov_p, cov_q, d, tolerance) ==>
      is_distance(*distance, d, mean_p, cov_p, mean_q, cov_q, tolerance_for(tolerance, d));
    ensures overflow: \result == ANISO_OVERFLOW &&
      pair_as_given{Pre}(cov_p, cov_q, d, tolerance) ==>
      distance_overflows(d, mean_p, cov_p, mean_q, cov_q, tolerance_for(tolerance, d));
    ensures repaired: \result == ANISO_OK ==>
      is_distance_of_repairs(*distance, d, mean_p, cov_p, precision_p.rounding + precision_p.leeway,
        mean_q, cov_q, precision_q.rounding + precision_q.leeway, tolerance_for(tolerance, d));
    ensures repairs_overflow: \result == ANISO_OVERFLOW ==>
      distance_of_repairs_overflows(d, mean_p, cov_p, precision_p.rounding + precision_p.leeway,
        mean_q, cov_q, precision_q.rounding + precision_q.leeway, tolerance_for(tolerance, d)); */
ANISO_API aniso_status aniso_distance_rounded(size_t d, const double *mean_p, const double *cov_p,
                                              aniso_precision precision_p, const double *mean_q,
                                              const double *cov_q, aniso_precision precision_q,
                                              double tolerance, double *distance,
                                              aniso_finding *finding_p, aniso_finding *finding_q,
                                              double *work, size_t work_size);

#ifdef __FRAMAC__
#include "spec/calls/root.h"
#endif

#endif
