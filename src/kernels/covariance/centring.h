/* The one pass over the samples. */
#ifndef ANISO_KERNELS_COVARIANCE_CENTRING_H
#define ANISO_KERNELS_COVARIANCE_CENTRING_H

#include "kernels/common/strided.h"
#include "kernels/covariance/samples.h"
#ifdef __FRAMAC__
#include "spec/scatter.acsl"
#endif

/*@ predicate can_centre{L}(double *x, float *f, integer stride, double *w, integer n, integer d,
                            double *centre, double *scale, integer first, integer count,
                            double *block, double *sums, double *sizes) =
      usable_rows(x, f, stride, w, n, d) && first + count <= n && shape(count, d) &&
      \valid_read(SPAN(centre, d)) && \valid_read(SPAN(scale, d)) &&
      \valid(SPAN(sums, d)) && \valid(SPAN(sizes, d)) && \valid(block + CELLS(count, d)) &&
      \separated(SPAN(centre, d), SPAN(scale, d), SPAN(sums, d), SPAN(sizes, d),
                 block + CELLS(count, d)) &&
      clear_of_rows(sums, d, x, f, stride, w, n, d) &&
      clear_of_rows(sizes, d, x, f, stride, w, n, d) &&
      clear_of_rows(block, ix(d, count, 0), x, f, stride, w, n, d); */

/* Centres, weighs and scales `count` rows, from row `first` on, into the block. `sums` receives
   their weighted sums. `sizes` receives the sums of their distances from the centre, in quarters,
   which a NaN or an infinity cannot pass unseen. */
/*@ requires can_centre(ROWS, n, d, centre, scale, first, count, block, sums, sizes);
    requires weights == \null ==> gain == 1;
    assigns sums[0 .. d - 1], sizes[0 .. d - 1], block[CELLS(count, d)];
    ensures block: holds_block{Pre, Post}(block, ROWS, d, gain, centre, scale, first, count);
    ensures sums: holds_part{Pre, Post}(sums, ROWS, d, gain, centre, scale, first, first + count);
    ensures sizes: holds_sizes{Pre, Post}(sizes, VIEW(x), d, centre, first, first + count);
    ensures rows: same_rows{Pre, Post}(ROWS, n, d); */
void aniso_centre_rows(size_t n, size_t d, samples x, const double *weights, double gain,
                       const double *centre, const double *scale, size_t first, size_t count,
                       double *block, double *sums, double *sizes);

#endif
