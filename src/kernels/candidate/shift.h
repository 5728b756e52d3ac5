/* The candidate for a certificate of definiteness. Its contract promises nothing of the values. */
#ifndef ANISO_KERNELS_CANDIDATE_SHIFT_H
#define ANISO_KERNELS_CANDIDATE_SHIFT_H

#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "spec/root_error.acsl"
#endif

/* Returns a shift c just below the least eigenvalue of H = (A + Aᵀ) / 2, with H - c·I ≈ L Lᵀ. */
/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid(SQUARE(l, n));
    requires \valid(SPAN(work, shift_work(n)));
    requires \separated(SQUARE(l, n), SPAN(work, shift_work(n)));
    assigns l[CELLS(n, n)], work[0 .. shift_work(n) - 1]; */
double aniso_guess_shift(size_t n, const double *a, double *l, double *work);

#endif
