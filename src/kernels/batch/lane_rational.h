/* Proposes the roots of a group without eigenvectors. Nothing is assumed of the result. */
#ifndef ANISO_KERNELS_BATCH_LANE_RATIONAL_H
#define ANISO_KERNELS_BATCH_LANE_RATIONAL_H

#include "kernels/batch/lane_rows.h"

/* Stores B, for Bᵀ B to be the root, in the chosen lanes. It leaves out those it cannot serve. */
/*@ requires READABLE_GROUP(a) && d > 2 && \valid(LANE_CELL(chosen));
    requires \valid(GROUP(b)) && \valid(GROUP(work)) && \separated(GROUP(b), GROUP(work));
    assigns *LANE_CELL(chosen), *GROUP(b), *GROUP(work); */
void aniso_rational_lanes(size_t d, const double *a, double *chosen, double *b, double *work);

#endif
