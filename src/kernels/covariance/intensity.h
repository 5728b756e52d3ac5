/* How far to shrink a covariance. */
#ifndef ANISO_KERNELS_COVARIANCE_INTENSITY_H
#define ANISO_KERNELS_COVARIANCE_INTENSITY_H

#include <stddef.h>

#include "aniso/covariance.h"
#ifdef __FRAMAC__
#include "spec/stream.acsl"
#endif

/*@
  predicate is_weighed{L}(double *s, double *w, integer n) =
    is_positive(s[0]) && weight_sum(w, n) > 0 && weights_nonnegative(w, n);
  predicate has_means{L}(double *s, double *x, double *w, integer n, integer d) =
    \forall integer j; 0 <= j < d ==> stream_centre(s, d, j) == sample_mean(x, w, n, d, j);
  predicate has_scatter{L}(double *s, double *x, double *w, integer n, integer d) =
    \forall integer i, j; 0 <= j <= i < d ==>
      stream_scatter(s, d, i, j) == scatter_cell(x, w, n, d, i, j);
  predicate summarises{L}(double *s, double *x, double *w, integer n, integer d) =
    is_weighed(s, w, n) && has_means(s, x, w, n, d) && has_scatter(s, x, w, n, d);
*/

/*@ requires order(d) && shape(n, d) && \valid_read(x + CELLS(n, d)) && weights_readable(weights, n);
    requires \valid_read(SPAN(state, stream_size(d))) && summarises(state, x, weights, n, d);
    assigns \nothing;
    ensures range: 0 <= \result <= 1;
    ensures value: is_intensity(\result, method, x, weights, n, d); */
double aniso_find_intensity(size_t n, size_t d, const double *x, const double *weights,
                            const double *state, aniso_shrinkage method);

#endif
