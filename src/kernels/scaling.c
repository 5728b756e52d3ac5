#include "aniso/scaling.h"

#include "kernels/arrays.h"
#include "kernels/guards.h"
#include "linalg/linalg.h"

size_t aniso_scale_workspace(size_t d) { return order_fits(d) ? 2 * cells(d, d) + 1 : 0; }

static double frobenius_norm(size_t count, const double *a) {
  double sum = 0;
  for (size_t e = 0; e < count; e++) sum += a[e] * a[e];
  return real_sqrt(sum);
}

static bool is_semidefinite(size_t d, const double *a, double largest, double tolerance,
                            double *shifted, double *factor) {
  aniso_copy_scaled(cells(d, d), a, unit_scale(largest), shifted);
  double least = (double)d * ANISO_EPSILON, margin = tolerance < 2 ? tolerance + least : 2;
  double shift = margin * frobenius_norm(cells(d, d), shifted);
  for (size_t i = 0; i < d; i++) shifted[idx(d, d, i, i)] += shift;
  return aniso_cholesky(d, shifted, factor);
}

static double scaled_trace(size_t d, const double *a, double root_scale) {
  double sum = 0;
  for (size_t i = 0; i < d; i++) sum += a[idx(d, d, i, i)] * (root_scale * root_scale);
  return sum;
}

static double rescaled(double cell, double step, double from, double to) {
  return cell * step / from * to * step;
}

static aniso_status rescale(size_t d, const double *a, double largest, double trace,
                            double *scaled) {
  double from_scale = unit_root_scale(largest), to_scale = unit_root_scale(trace);
  double from = scaled_trace(d, a, from_scale), to = trace * (to_scale * to_scale);
  if (from <= 0) return ANISO_ZERO_TRACE;
  double step = from_scale / to_scale;
  if (!is_finite(rescaled(largest, step, from, to))) return ANISO_OVERFLOW;
  size_t count = cells(d, d);
  for (size_t e = 0; e < count; e++) scaled[e] = rescaled(a[e], step, from, to);
  return ANISO_OK;
}

aniso_status aniso_scale(size_t d, const double *a, double trace, double tolerance, double *scaled,
                         double *work, size_t work_size) {
  if (!order_fits(d)) return ANISO_TOO_LARGE;
  if (!work || (d > 0 && (!a || !scaled))) return ANISO_NULL_POINTER;
  if (work_size < aniso_scale_workspace(d)) return ANISO_WORKSPACE_TOO_SMALL;
  if (!is_finite(trace) || trace < 0 || !is_finite(tolerance)) return ANISO_BAD_ARGUMENT;
  size_t count = cells(d, d);
  aniso_status status = aniso_check_finite(count, a);
  if (status != ANISO_OK) return status;
  double limit = resolve_tolerance(tolerance, d), largest = aniso_largest_magnitude(count, a);
  if (!aniso_is_symmetric(d, a, limit)) return ANISO_ASYMMETRIC;
  if (largest <= 0) {
    if (trace > 0) return ANISO_ZERO_TRACE;
    aniso_fill(count, 0, scaled);
    return ANISO_OK;
  }
  if (!is_semidefinite(d, a, largest, limit, work, work + count)) return ANISO_INDEFINITE;
  return rescale(d, a, largest, trace, scaled);
}
