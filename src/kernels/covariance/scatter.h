/* The cubic part of a covariance. */
#ifndef ANISO_KERNELS_COVARIANCE_SCATTER_H
#define ANISO_KERNELS_COVARIANCE_SCATTER_H

#include "kernels/common/strided.h"
#include "kernels/covariance/samples.h"
#ifdef __FRAMAC__
#include "spec/scatter.acsl"
#endif

#define SCATTER_WORK(d) ((BLOCK + 2) * (d))

/* With y the centred, scaled and weighted samples: sums = Σ root·y, and the lower triangle of
   products = Σ y yᵀ. Without weights, a scale that proves too large is lowered on the way. Returns
   false at a sample that is not finite. */
/*@ requires usable_rows(ROWS, n, d) && order(d) && (weights == \null ==> gain == 1);
    requires \valid_read(SPAN(centre, d)) && \valid(SPAN(scale, d)) && all_positive(scale, d);
    requires \valid(SPAN(sums, d)) && \valid(SQUARE(products, d));
    requires \valid(SPAN(work, SCATTER_WORK(d)));
    requires \separated(SPAN(centre, d), SPAN(scale, d), SPAN(sums, d),
                        SQUARE(products, d), SPAN(work, SCATTER_WORK(d)));
    requires clear_of_rows(scale, d, ROWS, n, d) && clear_of_rows(sums, d, ROWS, n, d);
    requires clear_of_rows(products, ix(d, d, 0), ROWS, n, d);
    requires clear_of_rows(work, SCATTER_WORK(d), ROWS, n, d);
    assigns scale[0 .. d - 1], sums[0 .. d - 1], products[CELLS(d, d)],
            work[0 .. SCATTER_WORK(d) - 1];
    ensures finite: \result <==> samples_finite{Pre}(VIEW(x), n, d);
    ensures positive: \result ==> all_positive(scale, d);
    ensures sums: \result ==> holds_sums{Pre, Post}(sums, ROWS, d, gain, centre, scale, n);
    ensures products: \result ==>
      holds_products{Pre, Post}(products, ROWS, d, gain, centre, scale, n); */
bool aniso_scatter(size_t n, size_t d, samples x, const double *weights, double gain,
                   const double *centre, double *scale, double *sums, double *products,
                   double *work);

#endif
