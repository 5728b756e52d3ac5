/* How far to shrink a covariance. */
#ifndef ANISO_KERNELS_COVARIANCE_INTENSITY_H
#define ANISO_KERNELS_COVARIANCE_INTENSITY_H

#include <stddef.h>

#include "aniso/covariance.h"
#ifdef __FRAMAC__
#include "spec/stream.acsl"
#endif

/*@ predicate summarises{L}(double *s, double *x, integer n, integer d) =
      (\forall integer j; 0 <= j < d ==>
         stream_centre(s, d, j) == sample_mean(x, \null, n, d, j)) &&
      (\forall integer i, j; 0 <= j <= i < d ==>
         stream_scatter(s, d, i, j) == scatter_cell(x, n, d, i, j)); */

/*@ requires order(d) && shape(n, d) && n > 0 && \valid_read(x + CELLS(n, d));
    requires \valid_read(SPAN(state, stream_size(d))) && summarises(state, x, n, d);
    assigns \nothing;
    ensures range: 0 <= \result <= 1;
    ensures value: is_intensity(\result, method, x, n, d); */
double aniso_find_intensity(size_t n, size_t d, const double *x, const double *state,
                            aniso_shrinkage method);

#endif
