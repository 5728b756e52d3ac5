#include "aniso/stream.h"
#include "kernels/arrays.h"
#include "kernels/guards.h"
#include "kernels/samples.h"
#include "kernels/summary.h"

ANISO_VECTORIZED
static bool all_cells_fit(size_t d, const double *scatter, const double *unit, double divisor) {
  size_t misfits = 0;
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j <= i; j++)
      misfits |= !is_finite(unscaled(scatter[idx(d, d, i, j)], divisor, unit[i], unit[j]));
  return misfits == 0;
}

ANISO_VECTORIZED
static void write_lower(size_t d, const double *scatter, const double *unit, double divisor,
                        double *restrict cov) {
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j <= i; j++) {
      size_t e = idx(d, d, i, j);
      cov[e] = unscaled(scatter[e], divisor, unit[i], unit[j]);
    }
}

aniso_status aniso_stream_covariance(size_t d, const double *state, size_t ddof, double *cov) {
  if (!order_fits(d)) return ANISO_TOO_LARGE;
  if (!state || (!cov && d > 0)) return ANISO_NULL_POINTER;
  double total = TOTAL(state), lost = (double)ddof;
  if (total <= 0) return ANISO_TOO_FEW_SAMPLES;
  double divisor = ((1 - lost) * total + lost * (PAIRS(state) / total)) * (QUARTER * QUARTER);
  if (divisor <= 0) return ANISO_TOO_FEW_SAMPLES;
  if (!all_cells_fit(d, SCATTER(state, d), UNIT(state, d), divisor)) return ANISO_OVERFLOW;
  write_lower(d, SCATTER(state, d), UNIT(state, d), divisor, cov);
  aniso_mirror_lower(d, cov);
  return ANISO_OK;
}

double aniso_share_one_unit(size_t d, const double *unit, double *scatter) {
  double scale = unit_scale(aniso_largest_magnitude(d, unit));
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j <= i; j++)
      scatter[idx(d, d, i, j)] *= unit[i] * scale * (unit[j] * scale);
  return scale;
}
