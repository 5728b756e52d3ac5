/* The factors of two covariances, and how far apart they stay once they are aligned. */
#ifndef ANISO_KERNELS_MATRIX_MISFIT_H
#define ANISO_KERNELS_MATRIX_MISFIT_H

#include "aniso/root.h"

/* Turns the eigenvectors of a into its factor unit·diag(roots)·V. */
/*@ requires order(d) && \valid_read(SPAN(roots, d)) && \valid(SQUARE(v, d)) && unit > 0;
    requires \separated(\union(SPAN(roots, d), SQUARE(a, d)), SQUARE(v, d));
    requires decomposes(v, roots, a, d, tolerance);
    assigns *SQUARE(v, d);
    ensures is_scaled_factor(v, unit, a, d, tolerance); */
void aniso_to_factor(size_t d, const double *roots, double unit, double *v)
    /*@ ghost (const double *a, double tolerance) */;

/* Leaves F + W G in `sum`, F - W G in `gap`, and G - Wᵀ W G in `rest`. */
/*@ requires order(d) && \valid_read(SQUARE(f, d)) && \valid_read(SQUARE(g, d));
    requires \valid_read(SQUARE(w, d)) && \valid(SQUARE(sum, d));
    requires \valid(SQUARE(gap, d)) && \valid(SQUARE(rest, d));
    requires \separated(\union(SQUARE(f, d), SQUARE(g, d), SQUARE(w, d)), SQUARE(sum, d),
                        SQUARE(gap, d), SQUARE(rest, d));
    assigns *SQUARE(sum, d), *SQUARE(gap, d), *SQUARE(rest, d);
    ensures \result >= 0 && \result == misfit{Pre}(f, g, w, d); */
double aniso_misfit(size_t d, const double *f, const double *g, const double *w, double *sum,
                    double *gap, double *rest);

#endif
