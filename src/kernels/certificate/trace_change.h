/* The change in tr(W A Wᵀ) from one triangle to another. */
#ifndef ANISO_KERNELS_CERTIFICATE_TRACE_CHANGE_H
#define ANISO_KERNELS_CERTIFICATE_TRACE_CHANGE_H

#include "kernels/certificate/whitening.h"

/* The radius shrinks with W - V. */
/*@ requires order(n) && \valid_read(SQUARE(w, n)) && \valid_read(SQUARE(v, n));
    requires \valid_read(SQUARE(a, n));
    assigns \nothing;
    ensures ENCLOSES(\result, sandwich_trace(w, a, n, n) - sandwich_trace(v, a, n, n)); */
enclosure aniso_enclose_trace_change(size_t n, const double *w, const double *v, const double *a);

#endif
