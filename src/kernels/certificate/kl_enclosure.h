/* The checker behind aniso_kl_error. */
#ifndef ANISO_KERNELS_CERTIFICATE_KL_ENCLOSURE_H
#define ANISO_KERNELS_CERTIFICATE_KL_ENCLOSURE_H

#include "kernels/certificate/ball_sums.h"
#ifdef __FRAMAC__
#include "spec/kl_error.acsl"
#endif

#define KL_INPUTS (order(n) && READABLE_PAIR(n, mean_p, p, mean_q, q))
#define KL_CELLS PAIR_CELLS(n, mean_p, p, mean_q, q)

/* Encloses twice the KL, for any v, w and g. It is tight if V whitens P and W whitens Q, and for a
   close pair if G is L_q⁻¹ L_p - I. */
/*@ requires KL_INPUTS && \valid_read(SQUARE(v, n)) && \valid_read(SQUARE(w, n));
    requires \valid_read(SQUARE(g, n)) && \valid(SPAN(row, 2 * n));
    requires \separated(SPAN(row, 2 * n),
                        \union(KL_CELLS, SQUARE(v, n), SQUARE(w, n), SQUARE(g, n)));
    requires units != \null ==>
      WITNESSED(n, p, q) && \separated(SPAN(row, 2 * n), WITNESS_CELLS(n));
    assigns *SPAN(row, 2 * n);
    ensures units != \null ==> ENCLOSES(\result, 2 * exact); */
enclosure aniso_enclose_kl(size_t n, const double *mean_p, const double *p, const double *mean_q,
                           const double *q, const double *v, const double *w, const double *g,
                           double *row)
    /*@ ghost (KL_WITNESSES) */;

#endif
