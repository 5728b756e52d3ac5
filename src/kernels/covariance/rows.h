/* The checks that every call with weighted rows makes before it reads a sample. */
#ifndef ANISO_KERNELS_COVARIANCE_ROWS_H
#define ANISO_KERNELS_COVARIANCE_ROWS_H

#include "kernels/covariance/summary.h"

/* Checks the sizes, the pointers and the workspace. `absent` tells that the output is null. */
/*@ requires samples_given(VIEW(x), n, d);
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> order(d) && samples_readable(VIEW(x), n, d) &&
      (x.doubles != \null || x.floats != \null || extent(n, d, x.stride) == 0) &&
      !absent && work != \null && work_size >= covariance_work(d);
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_NULL_POINTER && absent) ||
      sizes_refused(\result, VIEW(x), n, d, work, work_size); */
aniso_status aniso_check_sizes(size_t n, size_t d, samples x, bool absent, const double *work,
                               size_t work_size);

/* Checks the weights, the rounding and what overlaps. The `count` cells of the output may lie on
   doubles, which are read first, but not on floats: C lets a compiler take those as apart. */
/*@ requires order(d) && samples_readable(VIEW(x), n, d) && weights_readable(weights, n);
    requires clear_of_rows(work, covariance_work(d), ROWS, n, d);
    requires clear_of_floats(output, count, x.floats, x.stride, n, d);
    requires APART(output, count, work, covariance_work(d));
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> weights_usable(weights, n);
    ensures cause: \result != ANISO_OK ==>
      samples_refused(\result, VIEW(x), n, d) || weights_refused(\result, weights, n); */
aniso_status aniso_check_rows(size_t n, size_t d, samples x, const double *weights,
                              const double *output, size_t count, const double *work);

#endif
