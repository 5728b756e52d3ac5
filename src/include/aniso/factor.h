/* The Cholesky factor, the determinant and the correlations of a covariance (d×d), singular or not.
   aniso/precision.h judges and repairs it, and gives its rank. No coordinate's unit costs digits.
   A result may overwrite the matrix, and a finding may be null.

   With a `tolerance` of your own:
   - A matrix is ANISO_ASYMMETRIC if some |a_ij - a_ji| exceeds tolerance·√|a_ii a_jj|. Otherwise
     its lower triangle is used.
   - Its rank is the number of pivots above `tolerance` in the pivoted Cholesky factorisation of
     its correlations.
   - It is ANISO_INDEFINITE if those pivots leave more than 64·(tolerance + d·ε) of a correlation,
     or if a variance that is not positive has anything but zeros in its row. */
#ifndef ANISO_FACTOR_H
#define ANISO_FACTOR_H

#include "aniso/precision.h"
#ifdef __FRAMAC__
#include "spec/factor.acsl"
#endif

/* Serves the three kernels below, and aniso_gaussian_fit: about 4 d² doubles. */
ANISO_API size_t aniso_factor_workspace(size_t d);

/* A lower triangular l (d×d) with L Lᵀ = A and no negative cell on its diagonal. As many columns as
   the rank are not zero. */
/*@ behavior promise:
    ensures lower: \result == ANISO_OK ==> lower_triangular(l, d);
    ensures product: \result == ANISO_OK && taken_as_given{Pre}(a, d, tolerance) ==>
      is_cholesky_within(l, a, d, factor_limit(d, precision.rounding, tolerance)) &&
      zero_at_constants(l, a, d);
    ensures definite: \result == ANISO_OK &&
      exactly_definite{Pre}(a, d, precision.rounding, tolerance) ==>
      is_cholesky_within(l, a, d, 0.0) && positive_diagonal(l, d); */
ANISO_API aniso_status aniso_cholesky_factor(size_t d, const double *a, aniso_precision precision,
                                             double tolerance, double *l, aniso_finding *finding,
                                             double *work, size_t work_size);

/* ln det A. For a singular matrix it is the log of the pseudo-determinant, the product of the
   eigenvalues that are not zero: the finding has their number. It never overflows. */
/*@ behavior promise:
    ensures value: \result == ANISO_OK &&
      exactly_definite{Pre}(a, d, precision.rounding, tolerance) ==>
      is_log_determinant(*log_determinant, a, d); */
ANISO_API aniso_status aniso_log_determinant(size_t d, const double *a, aniso_precision precision,
                                             double tolerance, double *log_determinant,
                                             aniso_finding *finding, double *work,
                                             size_t work_size);

/* r (d×d), with ones on its diagonal and no cell beyond ±1. A constant is uncorrelated with every
   other coordinate, so the result is again a covariance. */
/*@ behavior promise:
    ensures symmetric: \result == ANISO_OK ==> symmetric(r, d);
    ensures value: \result == ANISO_OK && taken_as_given{Pre}(a, d, tolerance) ==>
      \forall integer i, j; 0 <= j <= i < d ==>
        AT(r, d, i, j) == clamped(shifted_correlation{Pre}(a, d, 0.0, i, j)); */
ANISO_API aniso_status aniso_correlation(size_t d, const double *a, aniso_precision precision,
                                         double tolerance, double *r, aniso_finding *finding,
                                         double *work, size_t work_size);

#ifdef __FRAMAC__
#include "spec/calls/factor.h"
#endif

#endif
