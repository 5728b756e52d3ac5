/* Guesses for the bound of a KL. Their contracts promise nothing of the value. */
#ifndef ANISO_KERNELS_CANDIDATE_WHITENING_H
#define ANISO_KERNELS_CANDIDATE_WHITENING_H

#include "linalg/index.h"

/* The inverse of a's Cholesky factor, or I if there is none. */
/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid(SQUARE(w, n));
    requires \valid(SQUARE(scratch, n));
    requires \separated(SQUARE(a, n), SQUARE(w, n), SQUARE(scratch, n));
    assigns *SQUARE(w, n), *SQUARE(scratch, n); */
void aniso_guess_whitening(size_t n, const double *a, double *w, double *scratch);

/* G with G + Gᵀ + G Gᵀ = W (P - Q) Wᵀ, in the lower triangle of g. */
/*@ requires order(n) && \valid_read(SQUARE(w, n)) && \valid_read(SQUARE(p, n));
    requires \valid_read(SQUARE(q, n)) && \valid(SQUARE(g, n)) && \valid(SQUARE(scratch, n));
    requires \separated(\union(SQUARE(w, n), SQUARE(p, n), SQUARE(q, n)), SQUARE(g, n),
                        SQUARE(scratch, n));
    assigns *SQUARE(g, n), *SQUARE(scratch, n); */
void aniso_guess_ratio(size_t n, const double *w, const double *p, const double *q, double *g,
                       double *scratch);

/* ln(1 + x), if x > -1. */
/*@ assigns \nothing; */
double aniso_guess_log1p(double x);

/* ln(x / y), if both are positive. */
/*@ assigns \nothing; */
double aniso_guess_log_ratio(double x, double y);

#endif
