/* The factors of two definite covariances, by Cholesky's method. */
#ifndef ANISO_KERNELS_MATRIX_TRIANGULAR_H
#define ANISO_KERNELS_MATRIX_TRIANGULAR_H

#include "aniso/root.h"

/* Leaves them in the first two squares of `work`, and returns the unit that they share, or 0 if the
   pair does not suit the method. */
/*@ requires order(d) && tolerance >= 0 && \valid_read(SQUARE(p, d)) && \valid_read(SQUARE(q, d));
    requires \valid(SPAN(work, 3 * ix(d, d, 0)));
    requires \separated(\union(SQUARE(p, d), SQUARE(q, d)), SPAN(work, 3 * ix(d, d, 0)));
    assigns *SPAN(work, 3 * ix(d, d, 0));
    ensures \result > 0 ==> is_scaled_factor(work, \result, p, d, tolerance) &&
      is_scaled_factor(work + ix(d, d, 0), \result, q, d, tolerance); */
double aniso_triangular_factors(size_t d, const double *p, const double *q, double *work)
    /*@ ghost (double tolerance) */;

#endif
