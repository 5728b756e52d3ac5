#include "kernels/samples.h"
#include "kernels/summary.h"

static double larger(double a, double b) { return a > b ? a : b; }

static void measure_gaps(size_t d, const double *centre, const double *residual,
                         const double *other_centre, const double *other_residual, double *gap) {
  for (size_t j = 0; j < d; j++)
    gap[j] = (other_centre[j] - centre[j]) + (other_residual[j] - residual[j]);
}

static void move_means(size_t d, const double *from_centre, const double *from_residual,
                       double fraction, const double *gap, double *centre, double *residual) {
  for (size_t j = 0; j < d; j++) {
    double start = from_centre[j], step = from_residual[j] + fraction * gap[j];
    double end = start + step;
    centre[j] = end;
    residual[j] = (start - end) + step;
  }
}

static void merge_units(size_t d, double fade, double other_fade, double coupling,
                        const double *other_unit, double *unit, double *gap, double *factor,
                        double *other_factor) {
  for (size_t j = 0; j < d; j++) {
    double own = unit[j] * fade, theirs = other_unit[j] * other_fade;
    double between = real_abs(gap[j]) * (coupling + 0x1p-1000);
    double scale = unit_scale(larger(larger(own, theirs), between + LEAST_SPREAD));
    factor[j] = own * scale;
    other_factor[j] = theirs * scale;
    gap[j] = gap[j] * scale * coupling;
    unit[j] = 1 / scale;
  }
}

ANISO_VECTORIZED
static void merge_scatter(size_t d, const double *other, const double *factor,
                          const double *other_factor, const double *gap, double *restrict scatter) {
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j <= i; j++) {
      size_t e = idx(d, d, i, j);
      scatter[e] = scatter[e] * factor[i] * factor[j] +
                   (other[e] * other_factor[i] * other_factor[j] + gap[i] * gap[j]);
    }
}

void aniso_merge_summaries(size_t d, const double *other, double *state, double *work) {
  if (TOTAL(other) <= 0) return;
  double root_unit = larger(ROOT_UNIT(state), ROOT_UNIT(other));
  double fade = ROOT_UNIT(state) / root_unit, other_fade = ROOT_UNIT(other) / root_unit;
  double own = TOTAL(state) * fade * fade, theirs = TOTAL(other) * other_fade * other_fade;
  double total = own + theirs;
  double coupling = real_sqrt(TOTAL(state) * TOTAL(other) / total) * fade * other_fade;
  PAIRS(state) = PAIRS(state) * (fade * fade) * (fade * fade) +
                 PAIRS(other) * (other_fade * other_fade) * (other_fade * other_fade) +
                 2 * own * theirs;
  ROOT_UNIT(state) = root_unit;
  TOTAL(state) = total;
  double *gap = work, *factor = work + d, *other_factor = work + 2 * d;
  measure_gaps(d, CENTRE(state), RESIDUAL(state, d), CENTRE(other), RESIDUAL(other, d), gap);
  const double *from = own >= theirs ? state : other;
  move_means(d, CENTRE(from), RESIDUAL(from, d), own >= theirs ? theirs / total : -own / total, gap,
             CENTRE(state), RESIDUAL(state, d));
  merge_units(d, fade, other_fade, coupling, UNIT(other, d), UNIT(state, d), gap, factor,
              other_factor);
  merge_scatter(d, SCATTER(other, d), factor, other_factor, gap, SCATTER(state, d));
}
