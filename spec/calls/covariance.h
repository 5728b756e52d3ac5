/* What each call in aniso/covariance.h needs, writes and may refuse. That header includes it. */

/*@ assigns \nothing;
    ensures order(d) && shape(n, d) ? \result == covariance_work(d) : \result == 0; */
ANISO_API size_t aniso_covariance_workspace(size_t n, size_t d);

/*@ requires NULL_OR_READABLE(x, ix(d, n, 0));
    requires NULL_OR_WRITABLE(cov, ix(d, d, 0));
    requires NULL_OR_WRITABLE(work, work_size);
    requires APART(work, work_size, x, ix(d, n, 0)) && APART(work, work_size, cov, ix(d, d, 0));
    assigns cov[CELLS(d, d)], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==>
      covariance_arguments{Pre}(n, d, x, \null, ddof, cov, work, work_size);
    ensures cause: \result != ANISO_OK ==>
      covariance_refused{Pre}(\result, n, d, x, \null, ddof, cov, work, work_size);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(cov, ix(d, d, 0)); */
ANISO_API aniso_status aniso_covariance(size_t n, size_t d, const double *x, size_t ddof,
                                        double *cov, double *work, size_t work_size);

/*@ requires NULL_OR_READABLE(x, ix(d, n, 0));
    requires NULL_OR_READABLE(weights, n);
    requires NULL_OR_WRITABLE(cov, ix(d, d, 0));
    requires NULL_OR_WRITABLE(work, work_size);
    requires clear_of_samples(work, work_size, x, weights, n, d);
    requires APART(work, work_size, cov, ix(d, d, 0));
    assigns cov[CELLS(d, d)], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==>
      covariance_arguments{Pre}(n, d, x, weights, ddof, cov, work, work_size) &&
      sample_divisor{Pre}(weights, n, ddof) > 0;
    ensures cause: \result != ANISO_OK ==>
      covariance_refused{Pre}(\result, n, d, x, weights, ddof, cov, work, work_size);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(cov, ix(d, d, 0)); */
ANISO_API aniso_status aniso_covariance_weighted(size_t n, size_t d, const double *x,
                                                 const double *weights, size_t ddof, double *cov,
                                                 double *work, size_t work_size);

/*@ requires rows_given(DOUBLES(x, stride), weights, n, d);
    requires NULL_OR_WRITABLE(cov, ix(d, d, 0)) && NULL_OR_WRITABLE(work, work_size);
    requires clear_of_rows(work, work_size, DOUBLES(x, stride), weights, n, d);
    requires APART(work, work_size, cov, ix(d, d, 0));
    assigns cov[CELLS(d, d)], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==>
      strided_accepted{Pre}(DOUBLES(x, stride), weights, n, d, work, work_size) &&
      n > ddof && !missing(cov, d) && sample_divisor{Pre}(weights, n, ddof) > 0;
    ensures cause: \result != ANISO_OK ==>
      strided_refused{Pre}(\result, DOUBLES(x, stride), weights, n, d, work, work_size) ||
      strided_result_refused{Pre}(\result, DOUBLES(x, stride), weights, n, d, ddof, cov);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(cov, ix(d, d, 0)); */
ANISO_API aniso_status aniso_covariance_strided(size_t n, size_t d, const double *x, size_t stride,
                                                const double *weights, size_t ddof, double *cov,
                                                double *work, size_t work_size);

/*@ requires rows_given(FLOATS(x, stride), weights, n, d);
    requires NULL_OR_WRITABLE(cov, ix(d, d, 0)) && NULL_OR_WRITABLE(work, work_size);
    requires clear_of_rows(work, work_size, FLOATS(x, stride), weights, n, d);
    requires clear_of_floats(cov, ix(d, d, 0), x, stride, n, d);
    requires APART(work, work_size, cov, ix(d, d, 0));
    assigns cov[CELLS(d, d)], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==>
      strided_accepted{Pre}(FLOATS(x, stride), weights, n, d, work, work_size) &&
      n > ddof && !missing(cov, d) && sample_divisor{Pre}(weights, n, ddof) > 0;
    ensures cause: \result != ANISO_OK ==>
      strided_refused{Pre}(\result, FLOATS(x, stride), weights, n, d, work, work_size) ||
      strided_result_refused{Pre}(\result, FLOATS(x, stride), weights, n, d, ddof, cov);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(cov, ix(d, d, 0)); */
ANISO_API aniso_status aniso_covariance_f32(size_t n, size_t d, const float *x, size_t stride,
                                            const double *weights, size_t ddof, double *cov,
                                            double *work, size_t work_size);

/*@ requires NULL_OR_READABLE(x, ix(d, n, 0));
    requires NULL_OR_WRITABLE(cov, ix(d, d, 0));
    requires NULL_OR_WRITABLE(intensity, 1);
    requires NULL_OR_WRITABLE(work, work_size);
    requires APART(work, work_size, x, ix(d, n, 0)) && APART(work, work_size, cov, ix(d, d, 0));
    requires intensity != \null ==>
      \separated(intensity, SQUARE(cov, d), SPAN(work, work_size));
    assigns cov[CELLS(d, d)], *intensity, work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==>
      (method == ANISO_LEDOIT_WOLF || method == ANISO_OAS) &&
      covariance_arguments{Pre}(n, d, x, \null, 0, cov, work, work_size);
    ensures cause: \result != ANISO_OK ==>
      (\result == ANISO_BAD_ARGUMENT && method != ANISO_LEDOIT_WOLF && method != ANISO_OAS) ||
      covariance_refused{Pre}(\result, n, d, x, \null, 0, cov, work, work_size);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(cov, ix(d, d, 0)) &&
      (intensity != \null ==> *intensity == \old(*intensity)); */
ANISO_API aniso_status aniso_covariance_shrunk(size_t n, size_t d, const double *x,
                                               aniso_shrinkage method, double *cov,
                                               double *intensity, double *work, size_t work_size);

/*@ assigns \nothing;
    ensures \result == (d <= ANISO_MAX_CELLS ? variances_work(d) : 0); */
ANISO_API size_t aniso_variances_workspace(size_t d);

/*@ requires NULL_OR_READABLE(x, ix(d, n, 0));
    requires NULL_OR_WRITABLE(variances, d);
    requires NULL_OR_WRITABLE(work, work_size);
    requires APART(work, work_size, x, ix(d, n, 0)) && APART(work, work_size, variances, d);
    assigns variances[0 .. d - 1], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> n > ddof && all_finite{Pre}(x, ix(d, n, 0));
    ensures cause: \result != ANISO_OK ==>
      variances_refused{Pre}(\result, n, d, x, ddof, variances, d, work, work_size) ||
      (\result == ANISO_OVERFLOW && covariance_overflows{Pre}(x, \null, n, d, ddof));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(variances, d); */
ANISO_API aniso_status aniso_variances(size_t n, size_t d, const double *x, size_t ddof,
                                       double *variances, double *work, size_t work_size);

/*@ requires NULL_OR_READABLE(x, ix(d, n, 0));
    requires NULL_OR_WRITABLE(trace, 1);
    requires NULL_OR_WRITABLE(work, work_size);
    requires APART(work, work_size, x, ix(d, n, 0)) && APART(work, work_size, trace, 1);
    assigns *trace, work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> n > ddof && all_finite{Pre}(x, ix(d, n, 0));
    ensures cause: \result != ANISO_OK ==>
      variances_refused{Pre}(\result, n, d, x, ddof, trace, 1, work, work_size) ||
      (\result == ANISO_OVERFLOW && !in_range(variance_sum{Pre}(x, n, d, ddof, d)));
    ensures untouched: \result != ANISO_OK && trace != \null ==> *trace == \old(*trace); */
ANISO_API aniso_status aniso_total_variance(size_t n, size_t d, const double *x, size_t ddof,
                                            double *trace, double *work, size_t work_size);
