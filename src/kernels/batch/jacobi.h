/* Proposes the roots of a group. Nothing is assumed of the result. */
#ifndef ANISO_KERNELS_BATCH_JACOBI_H
#define ANISO_KERNELS_BATCH_JACOBI_H

#include "kernels/batch/lanes.h"

/* Stores B, for Bᵀ B to be the root. It is of no use for a matrix that is not plainly definite. */
/*@ requires READABLE_GROUP(a) && \valid(GROUP(b));
    requires \separated(SPAN(a, MATRICES(LANES, d)), GROUP(b));
    assigns *GROUP(b); */
void aniso_propose_roots(size_t d, const double *a, double asymmetry, double *b);

#endif
