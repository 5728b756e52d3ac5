/* The passes of a layered fit over coordinates: the centre, the diagonal floor and the trace. */
#ifndef ANISO_KERNELS_NOISE_FLOOR_H
#define ANISO_KERNELS_NOISE_FLOOR_H

#include "aniso/layered.h"
#include "kernels/common/guards.h"

/* rows = x about its mean, times a power of two that brings its spread near 1. False if it has
   none. */
/*@ requires 0 < n && shape(n, d) && \valid_read(x + CELLS(n, d)) && \valid(rows + CELLS(n, d));
    requires \valid(SPAN(scratch, d)) && APART(scratch, d, x, ix(d, n, 0));
    assigns rows[CELLS(n, d)], *SPAN(scratch, d); */
bool aniso_standardise(size_t n, size_t d, const double *x, double *rows, double *scratch);

/* From standardised rows and k of their eigenpairs: the diagonal of S, and Ω^¼ U S⁻¹ over u. */
/*@ requires 0 < n && 0 < d && shape(n, d) && shape(k, d) && \valid_read(rows + CELLS(n, d));
    requires \valid_read(SPAN(values, k)) && \valid(u + CELLS(k, d)) && \valid(SPAN(s, d));
    requires APART(s, d, u, ix(d, k, 0));
    assigns u[CELLS(k, d)], *SPAN(s, d);
    ensures positive: has_floor(s, d); */
void aniso_fit_floor(size_t n, size_t d, const double *rows, size_t k, const double *values,
                     double *u, double *s);

/*@ requires 0 < d && shape(k, d) && trace > 0 && \valid_read(f + CELLS(k, d));
    requires \valid(SPAN(s, d)) && has_floor(s, d) && APART(s, d, f, ix(d, k, 0));
    assigns *SPAN(s, d);
    ensures positive: has_floor(s, d);
    ensures trace: layered_trace(s, f, d, k, d) == trace; */
void aniso_set_trace(size_t d, size_t k, const double *f, double trace, double *s);

#endif
