/* A proposal for the root of a definite matrix, found without eigenvectors. */
#ifndef ANISO_KERNELS_MATRIX_RATIONAL_H
#define ANISO_KERNELS_MATRIX_RATIONAL_H

#include "linalg/index.h"

/*@ logic integer proposal_work(integer d) = 3 * ix(d, d, 0) + 203 * d; */

/* What the first two squares of the workspace hold. */
typedef enum {
  NO_PROPOSAL,
  PROPOSED_FACTOR, /* the first: an X with XᵀX = A^½ */
  PROPOSED_ROOT    /* the second: the lower triangle of A^½ */
} proposal;

/* Reads the lower triangle of a. Declining a matrix that does not suit the method takes O(d²)
   steps. */
/*@ requires order(d) && d >= 8 && \valid_read(SQUARE(a, d));
    requires \valid(SPAN(work, proposal_work(d)));
    requires \separated(SQUARE(a, d), SPAN(work, proposal_work(d)));
    assigns *SPAN(work, proposal_work(d)); */
proposal aniso_propose_root(size_t d, const double *a, double *work);

#endif
