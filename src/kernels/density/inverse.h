/* A left inverse of a factor. */
#ifndef ANISO_KERNELS_DENSITY_INVERSE_H
#define ANISO_KERNELS_DENSITY_INVERSE_H

#include "aniso/density.h"

/*@ requires order(d) && \valid_read(SPAN(pivots, d)) && \valid_read(SQUARE(f, d));
    requires has_pivots(f, pivots, rank, d) && \valid(SQUARE(w, d)) && \valid(SQUARE(triangle, d));
    requires \separated(\union(SPAN(pivots, d), SQUARE(f, d)), SQUARE(w, d), SQUARE(triangle, d));
    assigns *SQUARE(w, d), *SQUARE(triangle, d);
    ensures inverts(w, f, pivots, rank, d); */
void aniso_invert_factor(size_t d, size_t rank, const double *pivots, const double *f, double *w,
                         double *triangle);

#endif
