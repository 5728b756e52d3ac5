#include "aniso/covariance.h"
#include "kernels/samples.h"
#include "kernels/summary.h"

static double mean_diagonal(size_t d, const double *a) {
  double mean = 0;
  for (size_t i = 0; i < d; i++) mean += a[idx(d, d, i, i)] / (double)d;
  return mean;
}

static double squared_distance(size_t d, const double *a, double level) {
  double sum = 0;
  for (size_t i = 0; i < d; i++) {
    double row = 0, gap = a[idx(d, d, i, i)] - level;
    for (size_t j = 0; j < i; j++) row += a[idx(d, d, i, j)] * a[idx(d, d, i, j)];
    sum += 2 * row + gap * gap;
  }
  return sum;
}

static double sum_fourth_powers(size_t n, size_t d, const double *x, const double *centre,
                                const double *residual, double scale) {
  double sum = 0;
  for (size_t k = 0; k < n; k++) {
    double norm = 0;
    for (size_t j = 0; j < d; j++) {
      double y = (QUARTER * x[idx(n, d, k, j)] - centre[j] - residual[j]) * scale;
      norm += y * y;
    }
    sum += norm * norm;
  }
  return sum;
}

static double capped_ratio(double error, double distance) {
  if (error >= distance) return 1;
  return error > 0 ? error / distance : 0;
}

static double find_intensity(size_t n, size_t d, const double *x, aniso_shrinkage method,
                             double *state) {
  if (d < 2) return 0;
  double *scatter = SCATTER(state, d);
  double scale = aniso_share_one_unit(d, UNIT(state, d), scatter);
  double level = mean_diagonal(d, scatter), trace = level * (double)d;
  double distance = squared_distance(d, scatter, level), norm = distance + trace * level;
  if (method == ANISO_OAS) return capped_ratio(norm + trace * trace, ((double)n + 1) * distance);
  if (distance <= 0) return 0;
  double fourth = sum_fourth_powers(n, d, x, CENTRE(state), RESIDUAL(state, d), scale);
  return capped_ratio(fourth - norm / (double)n, distance);
}

static void blend(size_t d, double intensity, double level, double *cov) {
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j < d; j++) {
      size_t e = idx(d, d, i, j);
      cov[e] = (1 - intensity) * cov[e] + (i == j ? intensity * level : 0);
    }
}

aniso_status aniso_covariance_shrunk(size_t n, size_t d, const double *x, aniso_shrinkage method,
                                     double *cov, double *intensity, double *work,
                                     size_t work_size) {
  if (method != ANISO_LEDOIT_WOLF && method != ANISO_OAS) return ANISO_BAD_ARGUMENT;
  aniso_status status = aniso_covariance(n, d, x, 0, cov, work, work_size);
  if (status != ANISO_OK) return status;
  /* aniso_covariance has left the summary at the start of `work`. */
  double found = find_intensity(n, d, x, method, work);
  blend(d, found, mean_diagonal(d, cov), cov);
  if (intensity) *intensity = found;
  return ANISO_OK;
}
