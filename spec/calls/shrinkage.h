/* What the call in aniso/shrinkage.h needs, writes and may refuse. That header includes this. */

/*@ requires NULL_OR_READABLE(x, ix(d, n, 0)) && NULL_OR_READABLE(weights, n);
    requires NULL_OR_WRITABLE(cov, ix(d, d, 0)) && NULL_OR_WRITABLE(intensity, 1);
    requires NULL_OR_WRITABLE(work, work_size);
    requires clear_of_samples(work, work_size, x, weights, n, d);
    requires APART(work, work_size, cov, ix(d, d, 0));
    requires intensity != \null ==> \separated(intensity, SQUARE(cov, d), SPAN(work, work_size));
    assigns cov[CELLS(d, d)], *intensity, work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==>
      (method == ANISO_LEDOIT_WOLF || method == ANISO_OAS) &&
      covariance_arguments{Pre}(n, d, x, weights, 0, cov, work, work_size);
    ensures cause: \result != ANISO_OK ==>
      (\result == ANISO_BAD_ARGUMENT && method != ANISO_LEDOIT_WOLF && method != ANISO_OAS) ||
      covariance_refused{Pre}(\result, n, d, x, weights, 0, cov, work, work_size);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(cov, ix(d, d, 0)) &&
      (intensity != \null ==> *intensity == \old(*intensity)); */
ANISO_API aniso_status aniso_covariance_shrunk_weighted(size_t n, size_t d, const double *x,
                                                        const double *weights,
                                                        aniso_shrinkage method, double *cov,
                                                        double *intensity, double *work,
                                                        size_t work_size);
