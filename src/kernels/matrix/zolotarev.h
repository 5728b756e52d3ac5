/* Zolotarev's rational approximation of the inverse square root. */
#ifndef ANISO_KERNELS_MATRIX_ZOLOTAREV_H
#define ANISO_KERNELS_MATRIX_ZOLOTAREV_H

#include "linalg/scalar.h"

/* Poles come in groups. The fewest serve x from FIRST_RATIO times the top of the interval, and
   each further group divides that by GROUP_GAIN. The most stop at 2^-38: lower down they would take
   the rounding of a zero eigenvalue for a small one, and return its root. */
#define POLE_GROUP 4
#define FEWEST_GROUPS 3
#define MOST_GROUPS 14
#define MOST_POLES 56
#define FIRST_RATIO 0x1p-5
#define GROUP_GAIN 8

/* x^-½ ≈ Σ weights_j / (x + shifts_j) on that interval, to the last bit. */
/*@ requires FEWEST_GROUPS <= groups <= MOST_GROUPS;
    requires \valid(SPAN(shifts, MOST_POLES)) && \valid(SPAN(weights, MOST_POLES));
    assigns *SPAN(shifts, MOST_POLES), *SPAN(weights, MOST_POLES); */
void aniso_zolotarev(size_t groups, double top, double *shifts, double *weights);

#endif
