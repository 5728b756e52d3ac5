/* Rotations of a singular factor into a staircase. These contracts cover safety alone. */
#ifndef ANISO_KERNELS_DENSITY_STAIRCASE_H
#define ANISO_KERNELS_DENSITY_STAIRCASE_H

#include "kernels/density/factor.h"

#define STAIRCASE_ARRAYS \
  (order(d) && rank <= d && \valid_read(SQUARE(f, d)) && \valid_read(SPAN(units, d)) && \
   \valid(SPAN(spare, spare_work(d))) && APART(f, ix(d, d, 0), spare, spare_work(d)))

/* Turns f (d×d), of `rank` columns, into a lower triangle with nearly the same F Fᵀ. */
/*@ requires STAIRCASE_ARRAYS && \valid(SQUARE(f, d));
    assigns *SQUARE(f, d), *SPAN(spare, spare_work(d));
    ensures lower_triangular(f, d); */
void aniso_lower_staircase(size_t d, size_t rank, double noise, const double *units, double *f,
                           double *spare);

/* ln det(GᵀG), where G is the `rank` columns of f, out of their units. */
/*@ requires STAIRCASE_ARRAYS && \valid_read(SPAN(pivots, d)) && has_pivots(f, pivots, rank, d);
    assigns *SPAN(spare, spare_work(d)); */
double aniso_log_volume(size_t d, size_t rank, double noise, const double *units,
                        const double *pivots, const double *f, double *spare);

#endif
