/* The check of a proposed root. */
#ifndef ANISO_KERNELS_MATRIX_RESIDUAL_H
#define ANISO_KERNELS_MATRIX_RESIDUAL_H

#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "spec/root.acsl"
#endif

/* Whether each cell of S² - A is within min(d, 16)·d·ε·√(aᵢᵢ aⱼⱼ), and so within what the
   eigenvectors promise with no tolerance. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid_read(SQUARE(s, d));
    requires \valid(SPAN(work, ix(d, d, 0) + d)) && symmetric(s, d);
    requires \separated(\union(SQUARE(a, d), SQUARE(s, d)), SPAN(work, ix(d, d, 0) + d));
    assigns *SPAN(work, ix(d, d, 0) + d);
    ensures \result ==> squares_to{Pre}(s, a, d, 0.0); */
bool aniso_squares_back(size_t d, const double *a, const double *s, double *work);

#endif
