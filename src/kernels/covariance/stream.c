#include "aniso/stream.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"
#include "kernels/covariance/rows.h"
#include "kernels/covariance/summary.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/covariance/copied_stream.acsl"
#include "proofs/lemmas/covariance/empty_stream.acsl"
#include "proofs/lemmas/covariance/kept_stream.acsl"
#endif

size_t aniso_stream_size(size_t d) { return order_fits(d) ? summary_size(d) : 0; }

size_t aniso_stream_workspace(size_t d) { return order_fits(d) ? covariance_work(d) : 0; }

aniso_status aniso_stream_init(size_t d, double *state) {
  if (!order_fits(d)) return ANISO_TOO_LARGE;
  if (!state) return ANISO_NULL_POINTER;
  aniso_fill(summary_size(d), 0, state);
  DIMENSION(state) = (double)d;
  //@ assert is_zero(ROOT_UNIT(state)) && is_zero(TOTAL(state));
  return ANISO_OK;
}

/*@ requires rows_given(ROWS, n, d);
    requires NULL_OR_STREAM(\valid, state, d) && NULL_OR_WRITABLE(work, work_size);
    requires clear_of_rows(work, work_size, ROWS, n, d);
    requires clear_of_floats(state, stream_size(d), x.floats, x.stride, n, d);
    requires APART(state, stream_size(d), work, work_size);
    assigns state[0 .. stream_size(d) - 1], work[0 .. work_size - 1];
    ensures stream: state != \null ==>
      is_stream(state) && (made_for{Pre}(state, d) ==> made_for(state, d));
    ensures added: \result == ANISO_OK ==> stream_gained_strided{Pre, Post}(state, ROWS, n, d);
    ensures accepted: \result == ANISO_OK ==>
      made_for{Pre}(state, d) && strided_accepted{Pre}(ROWS, n, d, work, work_size);
    ensures cause: \result != ANISO_OK ==> state_refused{Pre}(\result, state, d) ||
      strided_refused{Pre}(\result, ROWS, n, d, work, work_size);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(state, stream_size(d)); */
static aniso_status add_rows(size_t n, size_t d, samples x, const double *weights, double *state,
                             double *work, size_t work_size) {
  aniso_status status = aniso_check_sizes(n, d, x, is_missing(state, 1), work, work_size);
  if (status != ANISO_OK) return status;
  status = check_dimension(d, state);
  if (status != ANISO_OK) return status;
  status = aniso_check_rows(n, d, x, weights, state, summary_size(d), work);
  if (status != ANISO_OK) return status;
  double *rest = work + summary_size(d);
  status = aniso_summarise(n, d, x, weights, work, rest);
  //@ assert kept: stream_kept{Pre, Here}(state, d);
  if (status == ANISO_OK) aniso_merge_summaries(d, work, state, rest);
  /* Rows that weigh nothing add nothing. */
  return status == ANISO_BAD_WEIGHTS ? ANISO_OK : status;
}

aniso_status aniso_stream_update_f32(size_t n, size_t d, const float *x, size_t stride,
                                     const double *weights, double *state, double *work,
                                     size_t work_size) {
  return add_rows(n, d, float_samples(x, stride), weights, state, work, work_size);
}

aniso_status aniso_stream_update_strided(size_t n, size_t d, const double *x, size_t stride,
                                         const double *weights, double *state, double *work,
                                         size_t work_size) {
  return add_rows(n, d, double_samples(x, stride), weights, state, work, work_size);
}

/* A stream is merged with itself through a copy. */
/*@ requires order(d) && \valid(SPAN(state, stream_size(d))) && is_stream(state);
    requires is_positive(TOTAL(state));
    requires \valid(SPAN(work, covariance_work(d)));
    requires APART(state, stream_size(d), work, covariance_work(d));
    assigns state[0 .. stream_size(d) - 1], work[0 .. covariance_work(d) - 1];
    ensures stream: is_stream(state) && DIMENSION(state) == \old(DIMENSION(state));
    ensures added: stream_gained_stream{Pre, Post}(state, state, d); */
static void count_twice(size_t d, double *state, double *work) {
  aniso_copy(summary_size(d), state, work);
  /*@ assert copied:
        stream_copied{Pre, Here}(state, work, d) && stream_copied{Pre, Here}(state, state, d); */
  aniso_merge_summaries(d, work, state, work + summary_size(d));
}

aniso_status aniso_stream_merge(size_t d, const double *other, double *state, double *work,
                                size_t work_size) {
  if (!order_fits(d)) return ANISO_TOO_LARGE;
  if (!other || !state || !work) return ANISO_NULL_POINTER;
  size_t size = summary_size(d), needed = aniso_stream_workspace(d);
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  aniso_status status = check_dimension(d, state);
  if (status == ANISO_OK) status = check_dimension(d, other);
  if (!same_start(other, state)) status = unless_overlapping(status, other, size, state, size);
  status = unless_overlapping(status, other, size, work, needed);
  status = unless_directed_rounding(unless_overlapping(status, state, size, work, needed));
  if (status != ANISO_OK) return status;
  //@ assert is_positive(TOTAL(other)) || stream_is_empty(other, d);
  if (TOTAL(other) <= 0) return ANISO_OK;
  if (same_start(other, state)) {
    count_twice(d, state, work);
  } else {
    aniso_merge_summaries(d, other, state, work);
  }
  return ANISO_OK;
}
