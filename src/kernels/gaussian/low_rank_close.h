/* The KL of a close pair within the span, through E = L_q⁻¹ (P - Q) L_q⁻ᵀ. */
#ifndef ANISO_KERNELS_GAUSSIAN_LOW_RANK_CLOSE_H
#define ANISO_KERNELS_GAUSSIAN_LOW_RANK_CLOSE_H

#include "kernels/gaussian/low_rank_coordinates.h"

/* P - Q is basis·counterpartsᵀ + mode·gap²·I. Both (m×n) are destroyed. M = L_q⁻¹ L_p and the
   whitened gap z gave the estimate, which is returned if rounding makes a pivot fail. */
/*@ requires order(n) && order(m) && shape(m, n) && m <= ix(m, m, 0) <= ix(n, m, 0);
    requires (mode == 1 || mode == -1) && estimate >= 0;
    requires \valid_read(SQUARE(lq, m)) && \valid_read(SQUARE(quotient, m));
    requires \valid_read(SPAN(z, m));
    requires \valid(basis + CELLS(m, n)) && \valid(counterparts + CELLS(m, n));
    requires \valid(SQUARE(spare, m)) && \valid(SQUARE(e, m));
    requires \separated(\union(SQUARE(lq, m), SQUARE(quotient, m), SPAN(z, m)), basis + CELLS(m, n),
                        counterparts + CELLS(m, n), SQUARE(spare, m), SQUARE(e, m));
    requires holds_table(lq, q, m, m) && holds_table(basis, b, m, n);
    requires holds_table(counterparts, v, m, n) && differ_by(p, q, ratio, b, v, mode, gap, n, m);
    requires holds_table(quotient, ratio, m, m) && is_triangle(ratio, m);
    requires holds_table(z, column, m, 1);
    assigns basis[CELLS(m, n)], counterparts[CELLS(m, n)], *SQUARE(spare, m), *SQUARE(e, m);
    ensures nonnegative: \result >= 0;
    ensures value: \result == ratio_terms(ratio, column, m, m) / 2; */
double aniso_close_kl(size_t n, size_t m, const double *lq, const double *z, double estimate,
                      double gap, int mode, double *basis, double *counterparts, double *spare,
                      double *e)
    /*@ ghost (const double *quotient, table p, table q, table ratio, table column, table b,
               table v) */
    ;

#endif
