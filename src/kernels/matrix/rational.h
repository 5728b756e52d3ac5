/* A proposal for the root of a definite matrix, found without eigenvectors. */
#ifndef ANISO_KERNELS_MATRIX_RATIONAL_H
#define ANISO_KERNELS_MATRIX_RATIONAL_H

#include "linalg/index.h"

/*@ logic integer proposal_work(integer d) = 2 * ix(d, d, 0) + 240 * d; */

/* Proposes an x with XᵀX = A^½, from the lower triangle of a. Returns false if it has none, which
   for a matrix that does not suit the method takes O(d²) steps. */
/*@ requires order(d) && d >= 16 && \valid_read(SQUARE(a, d)) && \valid(SQUARE(x, d));
    requires \valid(SPAN(work, proposal_work(d)));
    requires \separated(SQUARE(a, d), SQUARE(x, d), SPAN(work, proposal_work(d)));
    assigns *SQUARE(x, d), *SPAN(work, proposal_work(d)); */
bool aniso_propose_root(size_t d, const double *a, double *x, double *work);

#endif
