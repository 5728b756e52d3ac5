#include "aniso/covariance.h"
#include "kernels/arrays.h"
#include "kernels/guards.h"
#include "kernels/samples.h"

size_t aniso_variances_workspace(size_t d) { return d <= ANISO_MAX_CELLS ? 4 * d + 1 : 0; }

ANISO_VECTORIZED
static void sum_powers(size_t n, size_t d, const double *x, const double *centre,
                       const double *scale, double *restrict sums, double *restrict squares) {
  for (size_t k = 0; k < n; k++)
    for (size_t j = 0; j < d; j++) {
      double y = (QUARTER * x[idx(n, d, k, j)] - centre[j]) * scale[j];
      sums[j] += y;
      squares[j] += y * y;
    }
}

static void to_variances(size_t d, double total, double divisor, const double *scale,
                         const double *sums, double *squares) {
  for (size_t j = 0; j < d; j++) {
    double unit = 1 / scale[j], scatter = squares[j] - sums[j] / total * sums[j];
    squares[j] = scatter / (divisor * (QUARTER * QUARTER)) * unit * unit;
  }
}

static aniso_status find_variances(size_t n, size_t d, const double *x, size_t ddof, double *work,
                                   size_t work_size) {
  if (!aniso_fits(n, d)) return ANISO_TOO_LARGE;
  if (!work || (!x && cells(n, d) > 0)) return ANISO_NULL_POINTER;
  if (work_size < aniso_variances_workspace(d)) return ANISO_WORKSPACE_TOO_SMALL;
  aniso_status status = aniso_check_finite(cells(n, d), x);
  if (status != ANISO_OK) return status;
  if (n <= ddof) return ANISO_TOO_FEW_SAMPLES;
  double *sums = work + d, *centre = work + 2 * d, *scale = work + 3 * d;
  aniso_choose_frame(n, d, x, NULL, 0, 1, (double)n, centre, scale);
  aniso_fill(d, 0, work);
  aniso_fill(d, 0, sums);
  sum_powers(n, d, x, centre, scale, sums, work);
  to_variances(d, (double)n, (double)(n - ddof), scale, sums, work);
  return ANISO_OK;
}

aniso_status aniso_variances(size_t n, size_t d, const double *x, size_t ddof, double *variances,
                             double *work, size_t work_size) {
  if (!variances && d > 0) return ANISO_NULL_POINTER;
  aniso_status status = find_variances(n, d, x, ddof, work, work_size);
  if (status != ANISO_OK) return status;
  if (aniso_check_finite(d, work) != ANISO_OK) return ANISO_OVERFLOW;
  aniso_copy(d, work, variances);
  return ANISO_OK;
}

static double compensated_sum(size_t count, const double *terms) {
  double sum = 0, excess = 0;
  for (size_t j = 0; j < count; j++) {
    double term = terms[j] - excess, next = sum + term;
    excess = (next - sum) - term;
    sum = next;
  }
  return sum;
}

aniso_status aniso_total_variance(size_t n, size_t d, const double *x, size_t ddof, double *trace,
                                  double *work, size_t work_size) {
  if (!trace) return ANISO_NULL_POINTER;
  aniso_status status = find_variances(n, d, x, ddof, work, work_size);
  if (status != ANISO_OK) return status;
  double sum = compensated_sum(d, work);
  if (!is_finite(sum)) return ANISO_OVERFLOW;
  *trace = sum;
  return ANISO_OK;
}
