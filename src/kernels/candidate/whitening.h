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

/* ln(x / y), if both are positive. */
/*@ assigns \nothing; */
double aniso_guess_log_ratio(double x, double y);

#endif
