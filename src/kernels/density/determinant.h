/* The determinant of a factored covariance. */
#ifndef ANISO_KERNELS_DENSITY_DETERMINANT_H
#define ANISO_KERNELS_DENSITY_DETERMINANT_H

#include "kernels/density/factor.h"

/*@ requires order(d) && \valid_read(SQUARE(f, d)) && \valid_read(SPAN(units, d));
    requires \valid_read(SPAN(pivots, d)) && has_pivots(f, pivots, found.rank, d);
    requires \valid(SPAN(spare, spare_work(d))) && APART(f, ix(d, d, 0), spare, spare_work(d));
    requires found.plain ==> is_triangle_in_units(f, units, d);
    assigns *SPAN(spare, spare_work(d));
    ensures found.plain ==> \result == log_pivots{Pre}(f, units, d, d); */
double aniso_factor_determinant(size_t d, aniso_factoring found, const double *units,
                                const double *pivots, const double *f, double *spare);

#endif
