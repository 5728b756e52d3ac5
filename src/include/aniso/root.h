/* Functions of a symmetric positive semidefinite matrix (d×d).

   `tolerance` is 16·d·ε by default. A matrix is refused as ANISO_ASYMMETRIC if some |a_ij - a_ji|
   exceeds tolerance·√|a_ii a_jj|; otherwise its lower triangle is used. It is refused as
   ANISO_INDEFINITE if an eigenvalue is below -tolerance times the largest; other negative
   eigenvalues count as zero. So do positive ones of rounding size, at most (4 + √d)·ε of the
   largest, unless the matrix is graded and its cells determine them.

   The small cells of a graded matrix keep their digits, at the price of Jacobi's slower method.
   OpenBLAS builds pay it only if the diagonal spans more than 2^10, or 2^26 when d > 256; below
   that, errors are relative to the largest cell. */
#ifndef ANISO_ROOT_H
#define ANISO_ROOT_H

#include "aniso/status.h"
#ifdef __FRAMAC__
#include "spec/root.acsl"
#endif

/* Serves aniso_sqrt and aniso_power. */
/*@ assigns \nothing;
    ensures order(d) ? \result == 3 * ix(d, d, 0) + 65 * d + 1 : \result == 0; */
ANISO_API size_t aniso_power_workspace(size_t d);

/* The symmetric positive semidefinite square root. It never overflows. */
/*@ requires a == \null || \valid_read(a + CELLS(d, d));
    requires root == \null || \valid(root + CELLS(d, d));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(a + CELLS(d, d), root + CELLS(d, d), work + (0 .. work_size - 1));
    assigns root[CELLS(d, d)], work[0 .. work_size - 1];
    ensures symmetric: \result == ANISO_OK ==> symmetric(root, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_form(root, d);
    ensures square: \result == ANISO_OK ==> squares_to(root, a, d, tolerance_for(tolerance, d));
    ensures accepted: \result == ANISO_OK ==> all_finite{Pre}(a, ix(d, d, 0)) &&
      nearly_symmetric{Pre}(a, d, tolerance_for(tolerance, d));
    ensures untouched: \result != ANISO_OK ==> preserved{Pre, Post}(root, ix(d, d, 0));
    ensures refusals: \result == ANISO_OK || \result == ANISO_NOT_CONVERGED ||
      (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER &&
       (work == \null || (d > 0 && (a == \null || root == \null)))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < 3 * ix(d, d, 0) + 65 * d + 1) ||
      (not_finite_status(\result) && !finite(tolerance)) ||
      (not_finite_status(\result) && !all_finite{Pre}(a, ix(d, d, 0))) ||
      (\result == ANISO_ASYMMETRIC && !nearly_symmetric{Pre}(a, d, tolerance_for(tolerance, d))) ||
      (\result == ANISO_INDEFINITE && indefinite_beyond(a, d, tolerance_for(tolerance, d))); */
ANISO_API aniso_status aniso_sqrt(size_t d, const double *a, double tolerance, double *root,
                                  double *work, size_t work_size);

/* Any real power. One that is not positive acts on the support, as a pseudo-inverse does, and the
   power 0 is the projector on it.

   An eigenvalue with direction u is outside the support if it is at most
   tolerance·largest·Σ u_i² a_ii / max a_ii, which is what errors of that relative size in the cells
   could make of a zero. So diag(1, 1e-30) has an inverse. Unless the positive diagonal cells span
   more than 2^26, so is one that is at most min(tolerance, 16·d·ε) times the largest. */
/*@ requires a == \null || \valid_read(a + CELLS(d, d));
    requires result == \null || \valid(result + CELLS(d, d));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(a + CELLS(d, d), result + CELLS(d, d), work + (0 .. work_size - 1));
    assigns result[CELLS(d, d)], work[0 .. work_size - 1];
    ensures symmetric: \result == ANISO_OK ==> symmetric(result, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_form(result, d);
    ensures accepted: \result == ANISO_OK ==> finite(power) && all_finite{Pre}(a, ix(d, d, 0)) &&
      nearly_symmetric{Pre}(a, d, tolerance_for(tolerance, d));
    ensures untouched: \result != ANISO_OK ==> preserved{Pre, Post}(result, ix(d, d, 0));
    ensures refusals: \result == ANISO_OK ||
      \result == ANISO_NOT_CONVERGED || \result == ANISO_OVERFLOW ||
      (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER &&
       (work == \null || (d > 0 && (a == \null || result == \null)))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < 3 * ix(d, d, 0) + 65 * d + 1) ||
      (not_finite_status(\result) && !finite(tolerance)) ||
      (not_finite_status(\result) && !(finite(power) && all_finite{Pre}(a, ix(d, d, 0)))) ||
      (\result == ANISO_ASYMMETRIC && !nearly_symmetric{Pre}(a, d, tolerance_for(tolerance, d))) ||
      (\result == ANISO_INDEFINITE && indefinite_beyond(a, d, tolerance_for(tolerance, d))); */
ANISO_API aniso_status aniso_power(size_t d, const double *a, double power, double tolerance,
                                   double *result, double *work, size_t work_size);

/*@ assigns \nothing;
    ensures order(d) ? \result == 9 * ix(d, d, 0) + 82 * d + 1 : \result == 0; */
ANISO_API size_t aniso_distance_workspace(size_t d);

/* The Bures-Wasserstein distance of N(mean_p, cov_p) and N(mean_q, cov_q). Its square is the
   Fréchet distance of FID. A null mean is zero. Equal Gaussians are at distance 0 exactly, and
   for nearly equal ones the error is relative to the distance, times the conditioning. */
/*@ requires mean_p == \null || \valid_read(mean_p + (0 .. d - 1));
    requires mean_q == \null || \valid_read(mean_q + (0 .. d - 1));
    requires cov_p == \null || \valid_read(cov_p + CELLS(d, d));
    requires cov_q == \null || \valid_read(cov_q + CELLS(d, d));
    requires distance == \null || \valid(distance);
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(distance, work + (0 .. work_size - 1), cov_p + CELLS(d, d));
    requires \separated(distance, work + (0 .. work_size - 1), cov_q + CELLS(d, d));
    requires \separated(distance, work + (0 .. work_size - 1), mean_p + (0 .. d - 1));
    requires \separated(distance, work + (0 .. work_size - 1), mean_q + (0 .. d - 1));
    assigns *distance, work[0 .. work_size - 1];
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*distance) && finite(*distance);
    ensures untouched: \result != ANISO_OK ==> *distance == \old(*distance);
    ensures refusals: \let applied = tolerance_for(tolerance, d); \result == ANISO_OK ||
      \result == ANISO_NOT_CONVERGED || \result == ANISO_OVERFLOW ||
      (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER &&
       (work == \null || distance == \null || (d > 0 && (cov_p == \null || cov_q == \null)))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < 9 * ix(d, d, 0) + 82 * d + 1) ||
      (not_finite_status(\result) && !finite(tolerance)) ||
      (not_finite_status(\result) &&
       !(all_finite{Pre}(cov_p, ix(d, d, 0)) && (mean_p == \null || all_finite{Pre}(mean_p, d)) &&
         all_finite{Pre}(cov_q, ix(d, d, 0)) && (mean_q == \null || all_finite{Pre}(mean_q, d)))) ||
      (\result == ANISO_ASYMMETRIC &&
       !(nearly_symmetric{Pre}(cov_p, d, applied) && nearly_symmetric{Pre}(cov_q, d, applied))) ||
      (\result == ANISO_INDEFINITE &&
       (indefinite_beyond(cov_p, d, applied) || indefinite_beyond(cov_q, d, applied))); */
ANISO_API aniso_status aniso_distance(size_t d, const double *mean_p, const double *cov_p,
                                      const double *mean_q, const double *cov_q, double tolerance,
                                      double *distance, double *work, size_t work_size);

#endif
