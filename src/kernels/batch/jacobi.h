/* Proposes the roots of a group by rotations. Nothing is assumed of the result. */
#ifndef ANISO_KERNELS_BATCH_JACOBI_H
#define ANISO_KERNELS_BATCH_JACOBI_H

#include "kernels/batch/lane_rows.h"

/* Turns the factors of aniso_factor_lanes into B, for Bᵀ B to be the root. A lane that is not
   chosen gets a B that fails the check. */
/*@ requires 0 < d <= LANE_ORDER && \valid_read(LANE_CELL(chosen)) && \valid(GROUP(w));
    assigns *GROUP(w); */
void aniso_jacobi_lanes(size_t d, const double *chosen, double *w);

#endif
