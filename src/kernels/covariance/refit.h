/* Lowering the scales of running sums, when a block holds samples far wider than the survey saw. */
#ifndef ANISO_KERNELS_COVARIANCE_REFIT_H
#define ANISO_KERNELS_COVARIANCE_REFIT_H

#include "linalg/scalar.h"
#ifdef __FRAMAC__
#include "spec/scatter.acsl"
#endif

/* Whether a column's size, from aniso_centre_rows, is too large for its scale. Below this limit,
   even fourth powers can be summed over any number of rows. */
/*@ assigns \nothing; */
static inline bool is_outgrown(double size, double scale) { return size * scale > 0x1p20; }

/* Fits the scales of such columns to their sizes, and turns each size into the ratio of the new
   scale to the old. A term that then underflows is negligible beside the block's own. */
/*@ requires order(d) && \valid(SPAN(sizes, d)) && \valid(SPAN(scale, d));
    requires \valid(SPAN(sums, d)) && \valid(SQUARE(products, d));
    requires \separated(SPAN(sizes, d), SPAN(scale, d), SPAN(sums, d), SQUARE(products, d));
    requires \forall integer j; 0 <= j < d ==> is_positive(scale[j]);
    assigns sizes[0 .. d - 1], scale[0 .. d - 1], sums[0 .. d - 1], products[CELLS(d, d)];
    ensures scales: \forall integer j; 0 <= j < d ==>
      is_positive(scale[j]) && scale[j] == scaled_by(\old(scale[j]), sizes[j]);
    ensures sums: \forall integer j; 0 <= j < d ==> sums[j] == scaled_by(\old(sums[j]), sizes[j]);
    ensures products: \forall integer i, j; 0 <= j <= i < d ==> AT(products, d, i, j) ==
      scaled_by(scaled_by(\old(AT(products, d, i, j)), sizes[i]), sizes[j]); */
void aniso_refit(size_t d, double *sizes, double *scale, double *sums, double *products);

#endif
