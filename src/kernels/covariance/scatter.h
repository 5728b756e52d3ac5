/* The cubic part of a covariance. */
#ifndef ANISO_KERNELS_COVARIANCE_SCATTER_H
#define ANISO_KERNELS_COVARIANCE_SCATTER_H

#include "kernels/covariance/samples.h"

/* Rows, or columns, centred at a time and handed to the seam. */
#define BLOCK 256

/*@ assigns \nothing;
    ensures \result == (left < BLOCK ? left : BLOCK); */
static inline size_t block_length(size_t left) { return left < BLOCK ? left : BLOCK; }

/* With y the centred, scaled and weighted samples: sums = Σ root·y, and the lower triangle of
   products = Σ y yᵀ. */
/*@ requires usable_samples(x, weights, n, d) && order(d);
    requires \valid_read(SPAN(centre, d)) && \valid_read(SPAN(scale, d));
    requires \valid(SPAN(sums, d)) && \valid(SQUARE(products, d));
    requires \valid(SPAN(block, BLOCK * d));
    requires \separated(SPAN(centre, d), SPAN(scale, d), SPAN(sums, d),
                        SQUARE(products, d), SPAN(block, BLOCK * d));
    requires clear_of_samples(sums, d, x, weights, n, d);
    requires clear_of_samples(products, ix(d, d, 0), x, weights, n, d);
    requires clear_of_samples(block, BLOCK * d, x, weights, n, d);
    assigns sums[0 .. d - 1], products[CELLS(d, d)], block[0 .. BLOCK * d - 1];
    ensures sums: holds_sums{Pre, Post}(sums, x, weights, d, gain, centre, scale, n);
    ensures products: holds_products{Pre, Post}(products, x, weights, d, gain, centre, scale, n); */
void aniso_scatter(size_t n, size_t d, const double *x, const double *weights, double gain,
                   const double *centre, const double *scale, double *sums, double *products,
                   double *block);

#endif
