#include "aniso/stream.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/covariance/samples.h"
#include "kernels/covariance/summary.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/covariance/empty_stream.acsl"
#include "proofs/lemmas/covariance/kept_stream.acsl"
#endif

size_t aniso_stream_size(size_t d) { return order_fits(d) ? summary_size(d) : 0; }

size_t aniso_stream_workspace(size_t d) {
  return order_fits(d) ? summary_size(d) + SUMMARY_WORK(d) : 0;
}

aniso_status aniso_stream_init(size_t d, double *state) {
  if (!order_fits(d)) return ANISO_TOO_LARGE;
  if (!state) return ANISO_NULL_POINTER;
  aniso_fill(summary_size(d), 0, state);
  //@ assert is_zero(ROOT_UNIT(state)) && is_zero(TOTAL(state));
  return ANISO_OK;
}

aniso_status aniso_stream_update(size_t n, size_t d, const double *x, const double *weights,
                                 double *state, double *work, size_t work_size) {
  if (!order_fits(d) || !aniso_fits(n, d)) return ANISO_TOO_LARGE;
  if (!state || !work || is_missing(x, cells(n, d))) return ANISO_NULL_POINTER;
  if (work_size < aniso_stream_workspace(d)) return ANISO_WORKSPACE_TOO_SMALL;
  aniso_status status = aniso_check_samples(n, d, x, weights);
  if (status != ANISO_OK) return status;
  double *rest = work + summary_size(d);
  bool weighed = aniso_summarise(n, d, x, weights, work, rest);
  //@ assert kept: stream_kept{Pre, Here}(state, d);
  if (weighed) aniso_merge_summaries(d, work, state, rest);
  return ANISO_OK;
}

aniso_status aniso_stream_merge(size_t d, const double *other, double *state, double *work,
                                size_t work_size) {
  if (!order_fits(d)) return ANISO_TOO_LARGE;
  if (!other || !state || !work) return ANISO_NULL_POINTER;
  if (work_size < aniso_stream_workspace(d)) return ANISO_WORKSPACE_TOO_SMALL;
  //@ assert is_positive(TOTAL(other)) || stream_is_empty(other, d);
  if (TOTAL(other) > 0) aniso_merge_summaries(d, other, state, work);
  return ANISO_OK;
}
