/* The root of a tridiagonal matrix, as a sum of shifted inverses. */
#ifndef ANISO_KERNELS_MATRIX_POLES_H
#define ANISO_KERNELS_MATRIX_POLES_H

#include "linalg/index.h"

/*@ logic integer poles_work(integer d) = 170 * d; */

/* Proposes the lower triangle of J T^½ J, where J reverses the coordinates. `bands` holds d cells
   of T's diagonal, and then those beside it. Returns false if T is too near a singular matrix. */
/*@ requires order(d) && d >= 8 && \valid_read(SPAN(bands, 2 * d)) && \valid(SQUARE(root, d));
    requires \valid(SPAN(work, poles_work(d)));
    requires \separated(SQUARE(root, d), SPAN(work, poles_work(d)));
    assigns *SQUARE(root, d), *SPAN(work, poles_work(d)); */
bool aniso_tridiagonal_root(size_t d, const double *bands, double *root, double *work);

#endif
