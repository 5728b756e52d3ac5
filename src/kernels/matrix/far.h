/* The distance of two factors that are far apart. */
#ifndef ANISO_KERNELS_MATRIX_FAR_H
#define ANISO_KERNELS_MATRIX_FAR_H

#include "aniso/root.h"
#include "linalg/polar.h"

/* Returns a negative number if they are not, or if the singular values are not found. */
/*@ requires order(d) && \valid_read(SQUARE(f, d)) && \valid_read(SQUARE(g, d));
    requires \valid(SQUARE(m, d)) && \valid(SPAN(values, d)) && \valid(SPAN(work, polar_work(d)));
    requires \separated(\union(SQUARE(f, d), SQUARE(g, d)), SQUARE(m, d), SPAN(values, d),
                        SPAN(work, polar_work(d)));
    assigns *SQUARE(m, d), *SPAN(values, d), *SPAN(work, polar_work(d));
    ensures \result >= 0 ==> far_apart(\result, f, g, d, work, work + ix(d, d, 0)); */
double aniso_far_distance(size_t d, const double *f, const double *g, double *m, double *values,
                          double *work);

#endif
