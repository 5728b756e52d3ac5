/* A cheaper candidate for a certificate of definiteness, of whose values nothing is promised. */
#ifndef ANISO_KERNELS_CANDIDATE_ROUGH_SHIFT_H
#define ANISO_KERNELS_CANDIDATE_ROUGH_SHIFT_H

#include "kernels/candidate/shift.h"

/* As aniso_guess_shift, for a symmetric matrix. The shift may miss the least eigenvalue by half,
   and by 2^-36 of the largest cell. */
/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid(SQUARE(l, n));
    requires \valid(SPAN(work, shift_work(n)));
    requires \separated(SQUARE(a, n), SQUARE(l, n), SPAN(work, shift_work(n)));
    assigns l[CELLS(n, n)], work[0 .. shift_work(n) - 1]; */
double aniso_guess_rough_shift(size_t n, const double *a, double *l, double *work);

#endif
