/* Oracles by LAPACKE routes that the library does not use: QR, SVD, LU and bisection. */
#ifndef TESTS_SUPPORT_ORACLE_H
#define TESTS_SUPPORT_ORACLE_H

#include "support/wide.h"

/* The min(m, n) singular values of a (m×n), largest first. `right` may be null, or receives the
   right singular vectors as rows. */
wide *singular_values(trial *t, size_t m, size_t n, const wide *a, wide **right);
/* Largest first. */
wide *eigenvalues_by_bisection(trial *t, size_t d, const double *a);
/* λ₁ / λ_rank of a semidefinite matrix, once its diagonal is scaled to 1. */
wide equilibrated_condition(trial *t, size_t d, const double *a, size_t rank);

/* From the QR factors of x with a column of ones before it. */
wide *covariance_by_qr(trial *t, size_t n, size_t d, const double *x, size_t ddof);
/* The power of a semidefinite matrix on its `rank` leading directions. */
wide *power_by_svd(trial *t, size_t d, const double *a, size_t rank, double power);
/* Overwrites b (d×columns) with a⁻¹b, and returns ln |det a|. */
wide solve_by_lu(trial *t, size_t d, const double *a, size_t columns, double *b);
/* δᵀC⁻¹δ. */
wide quadratic_form_by_lu(trial *t, size_t d, const double *c, const double *gap);
/* tr(C⁻¹Σ). */
wide cost_by_lu(trial *t, size_t d, const double *c, const double *sigma);
/* The textbook KL(P‖Q), which is accurate only for a pair that is far apart. `gap` may be null. */
wide kl_by_lu(trial *t, size_t d, const double *gap, const double *p, const double *q);

#endif
