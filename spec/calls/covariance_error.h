/* What each call in aniso/covariance_error.h, which includes this, needs, writes and may refuse. */

/*@ assigns \nothing;
    ensures d < ANISO_MAX_ORDER && shape(n, d) ?
      \result == covariance_error_work(d) : \result == 0; */
ANISO_API size_t aniso_covariance_error_workspace(size_t n, size_t d);

/*@ requires NULL_OR_READABLE(x, ix(d, n, 0)) && NULL_OR_WRITABLE(cov, ix(d, d, 0));
    requires NULL_OR_WRITABLE(error, ix(d, d, 0)) && NULL_OR_WRITABLE(work, work_size);
    requires \separated(x + CELLS(n, d), SQUARE(cov, d), SQUARE(error, d), SPAN(work, work_size));
    assigns cov[CELLS(d, d)], error[CELLS(d, d)], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> n > ddof && all_finite{Pre}(x, ix(d, n, 0));
    ensures cause: \result != ANISO_OK ==>
      covariance_bound_refused{Pre}(\result, n, d, x, ddof, cov, error, work, work_size);
    ensures untouched: \result != ANISO_OK ==>
      unchanged{Pre, Post}(cov, ix(d, d, 0)) && unchanged{Pre, Post}(error, ix(d, d, 0)); */
ANISO_API aniso_status aniso_covariance_bounded(size_t n, size_t d, const double *x, size_t ddof,
                                                double *cov, double *error, double *work,
                                                size_t work_size);

/*@ requires NULL_OR_READABLE(x, ix(d, n, 0)) && NULL_OR_READABLE(cov, ix(d, d, 0));
    requires NULL_OR_WRITABLE(error, ix(d, d, 0)) && NULL_OR_WRITABLE(work, work_size);
    requires \separated(x + CELLS(n, d), SQUARE(cov, d), SQUARE(error, d), SPAN(work, work_size));
    assigns error[CELLS(d, d)], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> n > ddof && all_finite{Pre}(x, ix(d, n, 0));
    ensures cause: \result != ANISO_OK ==> cells_refused{Pre}(\result, cov, ix(d, d, 0)) ||
      covariance_bound_refused{Pre}(\result, n, d, x, ddof, cov, error, work, work_size);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(error, ix(d, d, 0)); */
ANISO_API aniso_status aniso_covariance_error(size_t n, size_t d, const double *x, size_t ddof,
                                              const double *cov, double *error, double *work,
                                              size_t work_size);
