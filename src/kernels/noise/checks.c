#include "kernels/noise/checks.h"

#include "kernels/common/misuse.h"

size_t aniso_noise_levels_workspace(size_t k) { return k <= ANISO_MAX_CELLS ? 2 * k + 1 : 0; }

/*@ requires \valid_read(x + (0 .. count - 1));
    assigns \nothing;
    ensures \result <==> all_at_least(x, count, least); */
static bool none_below(size_t count, const double *x, double least) {
  /*@ loop invariant 0 <= e <= count && all_at_least(x, e, least);
      loop assigns e;
      loop variant count - e; */
  for (size_t e = 0; e < count; e++)
    if (x[e] < least) return false;
  return true;
}

aniso_status aniso_check_variances(size_t k, const double *x, double other) {
  aniso_status status = aniso_check_finite(k, x);
  if (status == ANISO_OK) status = aniso_check_scalar(other);
  if (status != ANISO_OK) return status;
  return other >= 0 && none_below(k, x, 0) ? ANISO_OK : ANISO_INDEFINITE;
}

aniso_status aniso_check_spectrum(size_t d, size_t k, const double *values, double rest,
                                  double trace, const double *levels, const double *work,
                                  size_t work_size) {
  if (d > ANISO_MAX_CELLS) return ANISO_TOO_LARGE;
  if (k > d) return ANISO_BAD_ARGUMENT;
  if (!work || (k > 0 && (!values || !levels))) return ANISO_NULL_POINTER;
  size_t needed = aniso_noise_levels_workspace(k);
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  aniso_status status = unless_directed_rounding(aniso_check_scalar(trace));
  status = unless_overlapping(status, work, needed, values, k);
  status = unless_overlapping(status, work, needed, levels, k);
  if (status != ANISO_OK) return status;
  return trace < 0 ? ANISO_BAD_ARGUMENT : aniso_check_variances(k, values, rest);
}

aniso_status aniso_check_noise(size_t d, size_t k, const double *directions, const double *levels,
                               double floor_level) {
  if (k > d) return ANISO_BAD_ARGUMENT;
  if (k > 0 && (!directions || !levels)) return ANISO_NULL_POINTER;
  aniso_status status = unless_directed_rounding(aniso_check_variances(k, levels, floor_level));
  if (status != ANISO_OK) return status;
  return none_below(k, levels, floor_level) ? ANISO_OK : ANISO_BAD_ARGUMENT;
}

double aniso_rest_mean(size_t d, size_t k, double rest) {
  return k < d ? rest / (double)(d - k) : 0;
}
