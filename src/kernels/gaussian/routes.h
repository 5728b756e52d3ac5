/* Two routes from the Cholesky factors of P and Q to their KL. Over the reals they agree. */
#ifndef ANISO_KERNELS_GAUSSIAN_ROUTES_H
#define ANISO_KERNELS_GAUSSIAN_ROUTES_H

#include "aniso/kl.h"
#include "kernels/common/divergence.h"

/* Through M = L_q⁻¹ L_p, which is left in m. z holds the gap of the means on entry, and L_q⁻¹ times
   it on return. The error is absolute, so a small KL loses digits. */
/*@ requires order(n) && \valid_read(SQUARE(lp, n)) && \valid_read(SQUARE(lq, n)) &&
      \valid(SQUARE(m, n)) && \valid(SPAN(z, n));
    requires \separated(\union(SQUARE(lp, n), SQUARE(lq, n)), SQUARE(m, n), SPAN(z, n));
    requires is_triangle(lp, n) && is_triangle(lq, n);
    assigns *SQUARE(m, n), *SPAN(z, n);
    ensures ratio: is_ratio(m, lp, lq, n);
    ensures gap: \forall integer i; 0 <= i < n ==> mat_dot(lq, n, z, 1, i, 0, n) == \old(z[i]);
    ensures value: \result == kl_terms(m, z, n, n) / 2;
    ensures nonnegative: \result >= 0; */
double aniso_kl_ratio(size_t n, const double *lp, const double *lq, double *m, double *z);

/* Whether a KL is so small that the second route is needed. */
/*@ assigns \nothing; */
ANISO_INLINE bool is_close_pair(size_t n, double kl) { return 4 * (double)n * kl < 1; }

/* Through E = L_q⁻¹ (P - Q) L_q⁻ᵀ and the factor of I + E, which is M again. No term cancels, so
   the error is relative. `difference` holds P - Q and is destroyed, and z is the whitened gap.
   Returns `estimate` if rounding makes a pivot fail. */
/*@ requires order(n) && \valid_read(SQUARE(lq, n)) && \valid_read(SPAN(z, n)) &&
      \valid(SQUARE(difference, n)) && \valid(SQUARE(scratch, n)) && \valid(SPAN(excess, n));
    requires \separated(\union(SQUARE(lq, n), SPAN(z, n)), SQUARE(difference, n),
                        SQUARE(scratch, n), SPAN(excess, n));
    requires is_triangle(lq, n);
    assigns *SQUARE(difference, n), *SQUARE(scratch, n), *SPAN(excess, n);
    ensures value: \forall double *m, *lp; is_difference{Pre}(difference, m, lp, lq, n) ==>
      \result == kl_terms{Pre}(m, z, n, n) / 2;
    ensures nonnegative: estimate >= 0 ==> \result >= 0; */
double aniso_kl_whitened(size_t n, const double *lq, const double *z, double estimate,
                         double *difference, double *scratch, double *excess);

#endif
