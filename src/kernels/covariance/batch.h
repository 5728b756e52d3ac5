/* The first half of a batch covariance. */
#ifndef ANISO_KERNELS_COVARIANCE_BATCH_H
#define ANISO_KERNELS_COVARIANCE_BATCH_H

#include "kernels/covariance/summary.h"

/* Checks the arguments, and leaves the summary of the samples at the start of `work`. */
/*@ requires NULL_OR_READABLE(x, ix(d, n, 0)) && NULL_OR_READABLE(weights, n);
    requires NULL_OR_WRITABLE(work, work_size);
    requires clear_of_samples(work, work_size, x, weights, n, d);
    requires APART(cov, ix(d, d, 0), work, work_size);
    assigns work[0 .. work_size - 1];
    ensures holds: \result == ANISO_OK ==> is_stream(work) && weight_sum{Pre}(weights, n) > 0 &&
      stream_holds{Pre, Post}(work, x, weights, n, d);
    ensures divisor: \result == ANISO_OK ==>
      stream_divisor(work, ddof) == sample_divisor{Pre}(weights, n, ddof);
    ensures cells: \result == ANISO_OK ==> \forall integer i, j; 0 <= j <= i < d ==>
      stream_covariance(work, d, ddof, i, j) ==
        sample_covariance{Pre}(x, weights, n, d, ddof, i, j);
    ensures accepted: \result == ANISO_OK ==>
      covariance_arguments{Pre}(n, d, x, weights, ddof, cov, work, work_size);
    ensures cause: \result != ANISO_OK ==>
      covariance_refused{Pre}(\result, n, d, x, weights, ddof, cov, work, work_size); */
aniso_status aniso_summarise_batch(size_t n, size_t d, const double *x, const double *weights,
                                   size_t ddof, const double *cov, double *work, size_t work_size);

#endif
