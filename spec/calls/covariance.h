/* What each call in aniso/covariance.h needs, writes and may refuse. Include it through that header. */

/*@ assigns \nothing;
    ensures order(d) && shape(n, d) ? \result == covariance_work(d) : \result == 0; */
ANISO_API size_t aniso_covariance_workspace(size_t n, size_t d);

/*@ requires x == \null || \valid_read(x + CELLS(n, d));
    requires cov == \null || \valid(cov + CELLS(d, d));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(x + CELLS(n, d), cov + CELLS(d, d), work + (0 .. work_size - 1));
    assigns cov[CELLS(d, d)], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==>
      order(d) && shape(n, d) && n > ddof && all_finite{Pre}(x, ix(d, n, 0)) &&
      work != \null && work_size >= covariance_work(d) &&
      (d > 0 ==> cov != \null) && (ix(d, n, 0) > 0 ==> x != \null);
    ensures cause: \result != ANISO_OK ==>
      covariance_refused{Pre}(\result, n, d, x, \null, ddof, cov, work, work_size);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(cov, ix(d, d, 0)); */
ANISO_API aniso_status aniso_covariance(size_t n, size_t d, const double *x, size_t ddof,
                                        double *cov, double *work, size_t work_size);

/*@ requires x == \null || \valid_read(x + CELLS(n, d));
    requires weights_readable(weights, n);
    requires cov == \null || \valid(cov + CELLS(d, d));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires clear_of_samples(work, work_size, x, weights, n, d);
    requires \separated(cov + CELLS(d, d), work + (0 .. work_size - 1));
    assigns cov[CELLS(d, d)], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==>
      order(d) && shape(n, d) && n > ddof && rows_finite{Pre}(x, weights, n, d) &&
      weights_nonnegative{Pre}(weights, n) && sample_divisor{Pre}(weights, n, ddof) > 0 &&
      work != \null && work_size >= covariance_work(d) &&
      (d > 0 ==> cov != \null) && (ix(d, n, 0) > 0 ==> x != \null);
    ensures cause: \result != ANISO_OK ==>
      covariance_refused{Pre}(\result, n, d, x, weights, ddof, cov, work, work_size);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(cov, ix(d, d, 0)); */
ANISO_API aniso_status aniso_covariance_weighted(size_t n, size_t d, const double *x,
                                                 const double *weights, size_t ddof, double *cov,
                                                 double *work, size_t work_size);

/*@ requires x == \null || \valid_read(x + CELLS(n, d));
    requires cov == \null || \valid(cov + CELLS(d, d));
    requires intensity == \null || \valid(intensity);
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(x + CELLS(n, d), cov + CELLS(d, d), work + (0 .. work_size - 1));
    requires intensity != \null ==>
      \separated(intensity, cov + CELLS(d, d), work + (0 .. work_size - 1));
    assigns cov[CELLS(d, d)], *intensity, work[0 .. work_size - 1];
    ensures cause: \result != ANISO_OK ==>
      (\result == ANISO_BAD_ARGUMENT && method != ANISO_LEDOIT_WOLF && method != ANISO_OAS) ||
      covariance_refused{Pre}(\result, n, d, x, \null, 0, cov, work, work_size);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(cov, ix(d, d, 0)) &&
      (intensity != \null ==> *intensity == \old(*intensity)); */
ANISO_API aniso_status aniso_covariance_shrunk(size_t n, size_t d, const double *x,
                                               aniso_shrinkage method, double *cov,
                                               double *intensity, double *work, size_t work_size);

/*@ assigns \nothing;
    ensures \result == (d <= ANISO_MAX_CELLS ? 4 * d + 1 : 0); */
ANISO_API size_t aniso_variances_workspace(size_t d);

/*@ requires x == \null || \valid_read(x + CELLS(n, d));
    requires variances == \null || \valid(variances + (0 .. d - 1));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(x + CELLS(n, d), variances + (0 .. d - 1), work + (0 .. work_size - 1));
    assigns variances[0 .. d - 1], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> n > ddof && all_finite{Pre}(x, ix(d, n, 0));
    ensures cause: \result != ANISO_OK ==>
      unweighted_refused{Pre}(\result, n, d, x, ddof, work, work_size, 4 * d + 1) ||
      (\result == ANISO_NULL_POINTER && variances == \null && d > 0) ||
      (\result == ANISO_OVERFLOW && covariance_overflows{Pre}(x, \null, n, d, ddof));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(variances, d); */
ANISO_API aniso_status aniso_variances(size_t n, size_t d, const double *x, size_t ddof,
                                       double *variances, double *work, size_t work_size);

/*@ requires x == \null || \valid_read(x + CELLS(n, d));
    requires trace == \null || \valid(trace);
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(x + CELLS(n, d), trace, work + (0 .. work_size - 1));
    assigns *trace, work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> n > ddof && all_finite{Pre}(x, ix(d, n, 0));
    ensures cause: \result != ANISO_OK ==>
      unweighted_refused{Pre}(\result, n, d, x, ddof, work, work_size, 4 * d + 1) ||
      (\result == ANISO_NULL_POINTER && trace == \null) ||
      (\result == ANISO_OVERFLOW && !in_range(variance_sum{Pre}(x, n, d, ddof, d)));
    ensures untouched: \result != ANISO_OK && trace != \null ==> *trace == \old(*trace); */
ANISO_API aniso_status aniso_total_variance(size_t n, size_t d, const double *x, size_t ddof,
                                            double *trace, double *work, size_t work_size);
