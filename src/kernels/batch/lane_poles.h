/* The roots of a group of tridiagonal matrices. Nothing is assumed of the result. */
#ifndef ANISO_KERNELS_BATCH_LANE_POLES_H
#define ANISO_KERNELS_BATCH_LANE_POLES_H

#include "kernels/batch/lane_rows.h"

/* Stores the upper triangles of the chosen lanes' roots, and zeros below. Cell i of `beside` joins
   rows i - 1 and i, and its first is zero. A lane that needs too many poles is left out. */
/*@ requires 0 < d <= LANE_ORDER && \valid(LANE_CELL(chosen)) && \valid(GROUP(root));
    requires \valid_read(LANE_ROW(diagonal, d)) && \valid_read(LANE_ROW(beside, d));
    assigns *LANE_CELL(chosen), *GROUP(root); */
void aniso_tridiagonal_roots(size_t d, const double *diagonal, const double *beside, double *chosen,
                             double *root);

#endif
