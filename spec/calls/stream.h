/* What each call in aniso/stream.h needs, writes and may refuse. Include it through that header. */

/*@ assigns \nothing;
    ensures order(d) ? \result == stream_size(d) : \result == 0; */
ANISO_API size_t aniso_stream_size(size_t d);

/*@ assigns \nothing;
    ensures order(d) ? \result == covariance_work(d) : \result == 0; */
ANISO_API size_t aniso_stream_workspace(size_t d);

/*@ requires NULL_OR_WRITABLE(state, stream_size(d));
    assigns state[0 .. stream_size(d) - 1];
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER && state == \null);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(state, stream_size(d)); */
ANISO_API aniso_status aniso_stream_init(size_t d, double *state);

/*@ requires NULL_OR_READABLE(x, ix(d, n, 0));
    requires NULL_OR_READABLE(weights, n);
    requires NULL_OR_STREAM(\valid, state, d);
    requires NULL_OR_WRITABLE(work, work_size);
    requires clear_of_samples(work, work_size, x, weights, n, d);
    requires \separated(SPAN(state, stream_size(d)), SPAN(work, work_size));
    assigns state[0 .. stream_size(d) - 1], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> made_for{Pre}(state, d) &&
      rows_finite{Pre}(x, weights, n, d) && weights_nonnegative{Pre}(weights, n);
    ensures cause: \result != ANISO_OK ==>
      (\result == ANISO_TOO_LARGE && !(order(d) && shape(n, d))) ||
      (\result == ANISO_NULL_POINTER &&
       (state == \null || work == \null || (x == \null && ix(d, n, 0) > 0))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < covariance_work(d)) ||
      (\result == ANISO_OTHER_DIMENSION && !made_for{Pre}(state, d)) ||
      rows_refused{Pre}(\result, x, weights, n, d);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(state, stream_size(d)); */
ANISO_API aniso_status aniso_stream_update(size_t n, size_t d, const double *x,
                                           const double *weights, double *state, double *work,
                                           size_t work_size);

/*@ requires rows_given(DOUBLES(x, stride), weights, n, d);
    requires NULL_OR_STREAM(\valid, state, d) && NULL_OR_WRITABLE(work, work_size);
    requires clear_of_rows(work, work_size, DOUBLES(x, stride), weights, n, d);
    requires APART(state, stream_size(d), work, work_size);
    assigns state[0 .. stream_size(d) - 1], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> made_for{Pre}(state, d) &&
      strided_accepted{Pre}(DOUBLES(x, stride), weights, n, d, work, work_size);
    ensures cause: \result != ANISO_OK ==> state_refused{Pre}(\result, state, d) ||
      strided_refused{Pre}(\result, DOUBLES(x, stride), weights, n, d, work, work_size);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(state, stream_size(d)); */
ANISO_API aniso_status aniso_stream_update_strided(size_t n, size_t d, const double *x,
                                                   size_t stride, const double *weights,
                                                   double *state, double *work, size_t work_size);

/*@ requires rows_given(FLOATS(x, stride), weights, n, d);
    requires NULL_OR_STREAM(\valid, state, d) && NULL_OR_WRITABLE(work, work_size);
    requires clear_of_rows(work, work_size, FLOATS(x, stride), weights, n, d);
    requires clear_of_floats(state, stream_size(d), x, stride, n, d);
    requires APART(state, stream_size(d), work, work_size);
    assigns state[0 .. stream_size(d) - 1], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> made_for{Pre}(state, d) &&
      strided_accepted{Pre}(FLOATS(x, stride), weights, n, d, work, work_size);
    ensures cause: \result != ANISO_OK ==> state_refused{Pre}(\result, state, d) ||
      strided_refused{Pre}(\result, FLOATS(x, stride), weights, n, d, work, work_size);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(state, stream_size(d)); */
ANISO_API aniso_status aniso_stream_update_f32(size_t n, size_t d, const float *x, size_t stride,
                                               const double *weights, double *state, double *work,
                                               size_t work_size);

/*@ requires NULL_OR_STREAM(\valid_read, other, d);
    requires NULL_OR_STREAM(\valid, state, d);
    requires NULL_OR_WRITABLE(work, work_size);
    requires other == state || APART(other, stream_size(d), state, stream_size(d));
    requires APART(other, stream_size(d), work, work_size);
    requires APART(state, stream_size(d), work, work_size);
    assigns state[0 .. stream_size(d) - 1], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> made_for{Pre}(state, d) && made_for{Pre}(other, d);
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER && (other == \null || state == \null || work == \null)) ||
      (\result == ANISO_OTHER_DIMENSION && !(made_for{Pre}(state, d) && made_for{Pre}(other, d))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < covariance_work(d));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(state, stream_size(d)); */
ANISO_API aniso_status aniso_stream_merge(size_t d, const double *other, double *state,
                                          double *work, size_t work_size);

/*@ requires NULL_OR_READABLE(columns, d) && NULL_OR_STREAM(\valid_read, state, d);
    requires NULL_OR_WRITABLE(reordered, stream_size(d));
    requires APART(state, stream_size(d), reordered, stream_size(d));
    assigns reordered[0 .. stream_size(d) - 1];
    ensures accepted: \result == ANISO_OK ==> made_for{Pre}(state, d) && are_columns(columns, d);
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER &&
       (state == \null || reordered == \null || (columns == \null && d > 0))) ||
      (\result == ANISO_OTHER_DIMENSION && !made_for{Pre}(state, d)) ||
      (\result == ANISO_BAD_ARGUMENT && !are_columns(columns, d));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(reordered, stream_size(d)); */
ANISO_API aniso_status aniso_stream_reorder(size_t d, const size_t *columns, const double *state,
                                            double *reordered);

/*@ requires NULL_OR_STREAM(\valid_read, state, d);
    requires NULL_OR_WRITABLE(mean, d);
    requires mean == state || APART(state, stream_size(d), mean, d);
    assigns mean[0 .. d - 1];
    ensures accepted: \result == ANISO_OK ==>
      made_for{Pre}(state, d) && stream_weight{Pre}(state) > 0;
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER && (state == \null || (mean == \null && d > 0))) ||
      (\result == ANISO_OTHER_DIMENSION && !made_for{Pre}(state, d)) ||
      (\result == ANISO_TOO_FEW_SAMPLES && stream_weight{Pre}(state) <= 0);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(mean, d); */
ANISO_API aniso_status aniso_stream_mean(size_t d, const double *state, double *mean);

/*@ requires NULL_OR_STREAM(\valid_read, state, d);
    requires NULL_OR_WRITABLE(cov, ix(d, d, 0));
    requires \separated(SPAN(state, stream_size(d)), SQUARE(cov, d));
    assigns cov[CELLS(d, d)];
    ensures accepted: \result == ANISO_OK ==> made_for{Pre}(state, d) &&
      stream_weight{Pre}(state) > 0 && stream_divisor{Pre}(state, ddof) > 0;
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER && (state == \null || (cov == \null && d > 0))) ||
      (\result == ANISO_OTHER_DIMENSION && !made_for{Pre}(state, d)) ||
      readout_refused{Pre}(\result, state, d, ddof);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(cov, ix(d, d, 0)); */
ANISO_API aniso_status aniso_stream_covariance(size_t d, const double *state, size_t ddof,
                                               double *cov);

/*@ assigns \nothing;
    ensures order(d) ? \result == stored_size(d) : \result == 0; */
ANISO_API size_t aniso_stream_export_size(size_t d);

/*@ requires NULL_OR_STREAM(\valid_read, state, d) && NULL_OR_WRITABLE(stored, stored_size(d));
    requires APART(state, stream_size(d), stored, stored_size(d));
    assigns stored[0 .. stored_size(d) - 1];
    ensures accepted: \result == ANISO_OK ==> made_for{Pre}(state, d);
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER && (state == \null || stored == \null)) ||
      (\result == ANISO_OTHER_DIMENSION && !made_for{Pre}(state, d));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(stored, stored_size(d)); */
ANISO_API aniso_status aniso_stream_export(size_t d, const double *state, double *stored);

/*@ requires NULL_OR_READABLE(stored, count) && NULL_OR_WRITABLE(d, 1);
    assigns *d;
    ensures accepted: \result == ANISO_OK ==> stored != \null;
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_NULL_POINTER && d == \null) ||
      format_refused{Pre}(\result, stored, count) ||
      (\result == ANISO_DAMAGED && known_format{Pre}(stored, count) &&
       \forall integer m; !stored_for{Pre}(stored, count, m));
    ensures untouched: \result != ANISO_OK && d != \null ==> *d == \old(*d); */
ANISO_API aniso_status aniso_stream_stored_dimension(size_t count, const double *stored, size_t *d);

/* The logic has no checksum, so that a sound export is never ANISO_DAMAGED is only tested. */
/*@ requires NULL_OR_READABLE(stored, count) && NULL_OR_WRITABLE(state, stream_size(d));
    requires APART(stored, count, state, stream_size(d));
    assigns state[0 .. stream_size(d) - 1];
    ensures accepted: \result == ANISO_OK ==> stored_for{Pre}(stored, count, d);
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER && state == \null) ||
      format_refused{Pre}(\result, stored, count) ||
      (\result == ANISO_OTHER_DIMENSION && !stored_for{Pre}(stored, count, d)) ||
      (\result == ANISO_DAMAGED && known_format{Pre}(stored, count));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(state, stream_size(d)); */
ANISO_API aniso_status aniso_stream_import(size_t d, size_t count, const double *stored,
                                           double *state);
