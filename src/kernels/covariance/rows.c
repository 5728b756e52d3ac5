#include "kernels/covariance/rows.h"

#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"

/*@ requires weights != \null && \valid_read(SPAN(weights, n));
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> weights_usable(weights, n);
    ensures cause: \result != ANISO_OK ==> weights_refused(\result, weights, n); */
static aniso_status check_weights(size_t n, const double *weights) {
  aniso_status status = aniso_check_finite(n, weights);
  if (status != ANISO_OK) return status;
  /*@ loop invariant 0 <= k <= n && weights_nonnegative(weights, k);
      loop assigns k;
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) {
    //@ assert weight_of(weights, k) == weights[k];
    if (weights[k] < 0) return ANISO_BAD_WEIGHTS;
  }
  return ANISO_OK;
}

aniso_status aniso_check_sizes(size_t n, size_t d, samples x, bool absent, const double *work,
                               size_t work_size) {
  if (!order_fits(d)) return ANISO_TOO_LARGE;
  aniso_status status = aniso_check_layout(n, d, x);
  if (status != ANISO_OK) return status;
  if (absent || !work) return ANISO_NULL_POINTER;
  return work_size < covariance_work(d) ? ANISO_WORKSPACE_TOO_SMALL : ANISO_OK;
}

aniso_status aniso_check_rows(size_t n, size_t d, samples x, const double *weights,
                              const double *output, size_t count, const double *work) {
  aniso_status status = weights ? check_weights(n, weights) : ANISO_OK;
  if (status != ANISO_OK) return first_fault(aniso_check_cells(n, d, x), status);
  size_t needed = covariance_work(d);
  status = aniso_unless_among_samples(status, work, needed, n, d, x);
  if (x.floats) status = aniso_unless_among_samples(status, output, count, n, d, x);
  status = unless_overlapping(status, work, needed, weights, n);
  return unless_directed_rounding(unless_overlapping(status, output, count, work, needed));
}
