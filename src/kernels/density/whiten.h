/* The rows' departures from the mean, and their whitened form. */
#ifndef ANISO_KERNELS_DENSITY_WHITEN_H
#define ANISO_KERNELS_DENSITY_WHITEN_H

#include "kernels/density/fitted.h"

/*@
  // In state L, the arrays hold δ and z for what were the Gaussian and the rows in state K.
  predicate holds_departures{K, L}(double *gaps, double *g, double *x, integer n, integer d) =
    \forall integer k, i; 0 <= k < n && 0 <= i < d ==>
      \at(AT(gaps, d, k, i), L) == departure{K}(g, x, d, k, i);
  predicate holds_white{K, L}(double *z, double *g, double *x, integer n, integer d) =
    \forall integer k, s; 0 <= k < n && 0 <= s < d ==>
      \at(AT(z, d, k, s), L) == white_sum{K}(g, x, d, k, s, d);
*/

#ifdef __FRAMAC__
#define WHITENING_ARRAYS                                                               \
  (order(d) && shape(n, d) && \valid_read(SPAN(g, gaussian_size(d))) &&                      \
   \valid_read(x + CELLS(n, d)) && \valid(gaps + CELLS(n, d)) && \valid(z + CELLS(n, d)) &&  \
   \separated(\union(SPAN(g, gaussian_size(d)), x + CELLS(n, d)), gaps + CELLS(n, d), \
                   z + CELLS(n, d)))
#endif

/*@ requires WHITENING_ARRAYS;
    assigns gaps[CELLS(n, d)], z[CELLS(n, d)];
    ensures gaps: holds_departures{Pre, Post}(gaps, g, x, n, d);
    ensures white: holds_white{Pre, Post}(z, g, x, n, d); */
void aniso_whiten_rows(size_t n, size_t d, const double *g, const double *x, double *gaps,
                       double *z);

#endif
