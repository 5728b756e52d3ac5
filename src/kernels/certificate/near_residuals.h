/* Encloses the residuals of spec/kl_near.acsl, for any W and G. */
#ifndef ANISO_KERNELS_CERTIFICATE_NEAR_RESIDUALS_H
#define ANISO_KERNELS_CERTIFICATE_NEAR_RESIDUALS_H

#include "kernels/certificate/ball_sums.h"
#ifdef __FRAMAC__
#include "spec/kl_near.acsl"
#endif

#define NEAR_MATRICES \
  (order(n) && \valid_read(SQUARE(w, n)) && \valid_read(SQUARE(p, n)) && \
   \valid_read(SQUARE(q, n)) && \valid_read(SQUARE(g, n)))

/*@ requires NEAR_MATRICES && \valid(SPAN(row, 2 * n));
    requires \separated(SPAN(row, 2 * n),
                        \union(SQUARE(w, n), SQUARE(p, n), SQUARE(q, n), SQUARE(g, n)));
    assigns *SPAN(row, 2 * n);
    ensures ENCLOSES(\result, near_residuals{Pre}(w, p, q, g, n, n)); */
enclosure aniso_enclose_residuals(size_t n, const double *w, const double *p, const double *q,
                                  const double *g, double *row);

/* Row i times row j of the triangle g. */
/*@ requires order(n) && \valid_read(SQUARE(g, n)) && j <= i < n;
    assigns \nothing;
    ensures ENCLOSES(\result, row_dot(g, g, n, i, j, j + 1)); */
enclosure aniso_enclose_rows(size_t n, const double *g, size_t i, size_t j);

#endif
