/* What each call in aniso/stream.h needs, writes and may refuse. Include it through that header. */

/*@ assigns \nothing;
    ensures order(d) ? \result == stream_size(d) : \result == 0; */
ANISO_API size_t aniso_stream_size(size_t d);

/*@ assigns \nothing;
    ensures order(d) ? \result == covariance_work(d) : \result == 0; */
ANISO_API size_t aniso_stream_workspace(size_t d);

/*@ requires state == \null || \valid(state + (0 .. stream_size(d) - 1));
    assigns state[0 .. stream_size(d) - 1];
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER && state == \null);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(state, stream_size(d)); */
ANISO_API aniso_status aniso_stream_init(size_t d, double *state);

/*@ requires x == \null || \valid_read(x + CELLS(n, d));
    requires weights_readable(weights, n);
    requires state == \null || (\valid(state + (0 .. stream_size(d) - 1)) && is_stream(state));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires clear_of_samples(work, work_size, x, weights, n, d);
    requires \separated(state + (0 .. stream_size(d) - 1), work + (0 .. work_size - 1));
    assigns state[0 .. stream_size(d) - 1], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==>
      rows_finite{Pre}(x, weights, n, d) && weights_nonnegative{Pre}(weights, n);
    ensures cause: \result != ANISO_OK ==>
      (\result == ANISO_TOO_LARGE && !(order(d) && shape(n, d))) ||
      (\result == ANISO_NULL_POINTER &&
       (state == \null || work == \null || (x == \null && ix(d, n, 0) > 0))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < covariance_work(d)) ||
      rows_refused{Pre}(\result, x, weights, n, d);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(state, stream_size(d)); */
ANISO_API aniso_status aniso_stream_update(size_t n, size_t d, const double *x,
                                           const double *weights, double *state, double *work,
                                           size_t work_size);

/*@ requires other == \null || (\valid_read(other + (0 .. stream_size(d) - 1)) && is_stream(other));
    requires state == \null || (\valid(state + (0 .. stream_size(d) - 1)) && is_stream(state));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(other + (0 .. stream_size(d) - 1), state + (0 .. stream_size(d) - 1),
                        work + (0 .. work_size - 1));
    assigns state[0 .. stream_size(d) - 1], work[0 .. work_size - 1];
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER && (other == \null || state == \null || work == \null)) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < covariance_work(d));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(state, stream_size(d)); */
ANISO_API aniso_status aniso_stream_merge(size_t d, const double *other, double *state,
                                          double *work, size_t work_size);

/*@ requires state == \null || (\valid_read(state + (0 .. stream_size(d) - 1)) && is_stream(state));
    requires mean == \null || \valid(mean + (0 .. d - 1));
    requires \separated(state + (0 .. stream_size(d) - 1), mean + (0 .. d - 1));
    assigns mean[0 .. d - 1];
    ensures accepted: \result == ANISO_OK ==> stream_weight{Pre}(state) > 0;
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER && (state == \null || (mean == \null && d > 0))) ||
      (\result == ANISO_TOO_FEW_SAMPLES && stream_weight{Pre}(state) <= 0);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(mean, d); */
ANISO_API aniso_status aniso_stream_mean(size_t d, const double *state, double *mean);

/*@ requires state == \null || (\valid_read(state + (0 .. stream_size(d) - 1)) && is_stream(state));
    requires cov == \null || \valid(cov + CELLS(d, d));
    requires \separated(state + (0 .. stream_size(d) - 1), cov + CELLS(d, d));
    assigns cov[CELLS(d, d)];
    ensures accepted: \result == ANISO_OK ==>
      stream_weight{Pre}(state) > 0 && stream_divisor{Pre}(state, ddof) > 0;
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER && (state == \null || (cov == \null && d > 0))) ||
      (\result == ANISO_TOO_FEW_SAMPLES &&
       (stream_weight{Pre}(state) <= 0 || stream_divisor{Pre}(state, ddof) <= 0)) ||
      (\result == ANISO_OVERFLOW && \exists integer i, j; 0 <= j <= i < d &&
         !in_range(stream_covariance{Pre}(state, d, ddof, i, j)));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(cov, ix(d, d, 0)); */
ANISO_API aniso_status aniso_stream_covariance(size_t d, const double *state, size_t ddof,
                                               double *cov);
