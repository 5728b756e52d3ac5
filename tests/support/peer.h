/* The usual way to compute each result with CBLAS and LAPACKE, for the accuracy report. A routine
   that fails gives NaN. */
#ifndef TESTS_SUPPORT_PEER_H
#define TESTS_SUPPORT_PEER_H

#include "support/wide.h"

/* Two passes and dsyrk. Null weights are 1. */
double *peer_covariance(trial *t, size_t n, size_t d, const double *x, const double *weights,
                        size_t ddof);
/* dsyevd: the values, largest first, and the vectors as rows. */
double *peer_eigen(trial *t, size_t d, const double *a, double **vectors);
/* dsyevd, with eigenvalues under d·ε of the largest left out of a power that is not positive. */
double *peer_power(trial *t, size_t d, const double *a, double power);
/* dpotrf: the lower factor. */
double *peer_cholesky(trial *t, size_t d, const double *a);
/* dtrsm: L⁻¹B, for b d×columns. */
double *peer_solve(trial *t, size_t d, size_t columns, const double *l, const double *b);
/* The textbook formula through Cholesky factors. Means may be null. */
double peer_kl(trial *t, size_t d, const double *mean_p, const double *p, const double *mean_q,
               const double *q);
/* √(tr P + tr Q - 2 tr (P^½ Q P^½)^½). */
double peer_distance(trial *t, size_t d, const double *p, const double *q);

#endif
