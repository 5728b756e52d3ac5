/* The first half of a batch covariance. */
#ifndef ANISO_KERNELS_COVARIANCE_BATCH_H
#define ANISO_KERNELS_COVARIANCE_BATCH_H

#include "kernels/covariance/summary.h"

/* Checks the arguments, and leaves the summary of the samples at the start of `work`. */
/*@ requires rows_given(ROWS, n, d) && NULL_OR_WRITABLE(work, work_size);
    requires clear_of_rows(work, work_size, ROWS, n, d);
    requires clear_of_floats(cov, ix(d, d, 0), x.floats, x.stride, n, d);
    requires APART(cov, ix(d, d, 0), work, work_size);
    assigns work[0 .. work_size - 1];
    ensures holds: \result == ANISO_OK ==> is_stream(work) && weight_sum{Pre}(weights, n) > 0 &&
      stream_holds_strided{Pre, Post}(work, ROWS, n, d);
    ensures accepted: \result == ANISO_OK ==>
      strided_accepted{Pre}(ROWS, n, d, work, work_size) && n > ddof && !missing(cov, d);
    ensures cause: \result != ANISO_OK ==> \result != ANISO_OVERFLOW &&
      (strided_refused{Pre}(\result, ROWS, n, d, work, work_size) ||
       strided_result_refused{Pre}(\result, ROWS, n, d, ddof, cov)); */
aniso_status aniso_summarise_batch(size_t n, size_t d, samples x, const double *weights,
                                   size_t ddof, const double *cov, double *work, size_t work_size);

#endif
