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
ANISO_API size_t aniso_power_workspace(size_t d);

/* The symmetric positive semidefinite square root. It never overflows. */
/*@ behavior promise:
    ensures symmetric: \result == ANISO_OK ==> symmetric(root, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_form(root, d);
    ensures square: \result == ANISO_OK ==> squares_to(root, a, d, tolerance_for(tolerance, d)); */
ANISO_API aniso_status aniso_sqrt(size_t d, const double *a, double tolerance, double *root,
                                  double *work, size_t work_size);

/* Any real power. One that is not positive acts on the support, as a pseudo-inverse does, and the
   power 0 is the projector on it.

   An eigenvalue with direction u is outside the support if it is at most
   tolerance·largest·Σ u_i² a_ii / max a_ii, which is what errors of that relative size in the cells
   could make of a zero. So diag(1, 1e-30) has an inverse. Unless the positive diagonal cells span
   more than 2^26, so is one that is at most min(tolerance, 16·d·ε) times the largest. */
/*@ behavior promise:
    ensures symmetric: \result == ANISO_OK ==> symmetric(result, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_form(result, d); */
ANISO_API aniso_status aniso_power(size_t d, const double *a, double power, double tolerance,
                                   double *result, double *work, size_t work_size);

ANISO_API size_t aniso_distance_workspace(size_t d);

/* The Bures-Wasserstein distance of N(mean_p, cov_p) and N(mean_q, cov_q). Its square is the
   Fréchet distance of FID. A null mean is zero. Equal Gaussians are at distance 0 exactly, and
   for nearly equal ones the error is relative to the distance, times the conditioning. */
/*@ behavior promise:
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*distance) && finite(*distance); */
ANISO_API aniso_status aniso_distance(size_t d, const double *mean_p, const double *cov_p,
                                      const double *mean_q, const double *cov_q, double tolerance,
                                      double *distance, double *work, size_t work_size);

#ifdef __FRAMAC__
#include "spec/calls/root.h"
#endif

#endif
