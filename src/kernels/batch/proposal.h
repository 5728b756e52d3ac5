/* Proposes the roots of a group. Nothing is assumed of the result. */
#ifndef ANISO_KERNELS_BATCH_PROPOSAL_H
#define ANISO_KERNELS_BATCH_PROPOSAL_H

#include "kernels/batch/lanes.h"

/* Stores B, for Bᵀ B to be the root. It is of no use for a matrix that is not plainly definite.
   The two groups after b are scratch. */
/*@ requires READABLE_GROUP(a) && \valid(SPAN(b, 3 * GROUP_CELLS));
    requires \separated(SPAN(a, MATRICES(LANES, d)), GROUP(b));
    assigns *SPAN(b, 3 * GROUP_CELLS); */
void aniso_propose_roots(size_t d, const double *a, double asymmetry, double *b);

#endif
