/* The distance of two covariances that are nearly equal. */
#ifndef ANISO_KERNELS_MATRIX_NEAR_H
#define ANISO_KERNELS_MATRIX_NEAR_H

#include "linalg/linalg.h"

/* From what aniso_misfit left in `sum` and `rest`, in the factors' unit. Returns a negative number
   if the eigensolver does not converge. */
/*@ requires order(d) && \valid_read(SQUARE(p, d)) && \valid_read(SQUARE(q, d));
    requires \valid(SPAN(roots_p, d)) && \valid_read(SPAN(roots_q, d));
    requires \valid(SQUARE(sum, d)) && \valid(SQUARE(rest, d)) && \valid(SQUARE(spare, d));
    requires \valid(SPAN(work, eigen_work(d)));
    requires \separated(SQUARE(sum, d), SQUARE(rest, d), SQUARE(spare, d),
                        SPAN(work, eigen_work(d)));
    assigns *SPAN(roots_p, d), *SQUARE(sum, d), *SQUARE(rest, d), *SQUARE(spare, d),
            *SPAN(work, eigen_work(d)); */
double aniso_near_distance(size_t d, const double *p, const double *q, double unit, double *roots_p,
                           const double *roots_q, double *sum, double *rest, double *spare,
                           double *work);

#endif
