#include "aniso/spectrum.h"

#include "kernels/arrays.h"
#include "kernels/gram.h"
#include "kernels/guards.h"
#include "kernels/samples.h"
#include "linalg/linalg.h"

#define SCRATCH(m) ANISO_EIGENVALUES_WORK(m)

size_t aniso_spectrum_workspace(size_t n, size_t d, size_t k) {
  size_t m = n < d ? n : d;
  if (!order_fits(m) || !aniso_fits(n, d) || !aniso_fits(k, d)) return 0;
  return summary_size(m) + m + 2 * d + SCRATCH(m) + (k > 0 ? 2 * cells(m, m) : 0);
}

static bool decompose(size_t m, bool with_vectors, double *matrix, double *eigenvalues,
                      double *vectors, double *work) {
  if (!with_vectors) return aniso_eigenvalues(m, matrix, eigenvalues, work);
  aniso_mirror_lower(m, matrix);
  if (!aniso_eigen(m, matrix, false, vectors, work)) return false;
  for (size_t i = 0; i < m; i++) eigenvalues[i] = matrix[idx(m, m, i, i)];
  return true;
}

static size_t count_rank(size_t m, size_t most, const double *eigenvalues, double tolerance) {
  double threshold = tolerance * eigenvalues[0], noise = -eigenvalues[m - 1];
  size_t rank = 0;
  while (rank < most && eigenvalues[rank] > threshold && eigenvalues[rank] > noise) rank++;
  return rank;
}

static void write_magnitudes(size_t m, const double *eigenvalues, double divisor, double unit,
                             double *values) {
  size_t top = 0, bottom = m;
  for (size_t i = 0; i < m; i++) {
    double high = eigenvalues[top], low = eigenvalues[bottom - 1];
    if (high >= -low) top++; else bottom--;
    values[i] = unscaled(real_abs(high >= -low ? high : low), divisor, unit, unit);
  }
}

static double form_matrix(size_t n, size_t d, const double *x, double *state, double *shift,
                          double *work) {
  if (n < d) return aniso_centred_gram(n, d, x, shift, shift + d, SCATTER(state, n), work);
  aniso_summarise(n, d, x, NULL, state, work);
  return aniso_share_one_unit(d, UNIT(state, d), SCATTER(state, d));
}

static double rank_tolerance(size_t n, size_t d, double tolerance) {
  double least = n < d ? (double)(n + 16) * ANISO_EPSILON : 0;
  if (tolerance < 0) return (double)(n + d + 16) * ANISO_EPSILON;
  return tolerance > least ? tolerance : least;
}

static aniso_status find_spectrum(size_t n, size_t d, size_t m, const double *x, size_t ddof,
                                  size_t k, double tolerance, double *values, double *directions,
                                  size_t *rank, double *work) {
  double *matrix = SCATTER(work, m), *eigenvalues = work + summary_size(m);
  double *shift = eigenvalues + m, *vectors = shift + 2 * d;
  double *scratch = vectors + (k > 0 ? cells(m, m) : 0);
  double scale = form_matrix(n, d, x, work, shift, scratch);
  if (!decompose(m, k > 0, matrix, eigenvalues, vectors, scratch)) return ANISO_NOT_CONVERGED;
  double divisor = (double)(n - ddof) * (QUARTER * QUARTER), unit = 1 / scale;
  if (!is_finite(unscaled(eigenvalues[0], divisor, unit, unit))) return ANISO_OVERFLOW;
  size_t found = count_rank(m, m < n ? m : n - 1, eigenvalues, rank_tolerance(n, d, tolerance));
  size_t count = k < found ? k : found;
  if (n >= d) {
    aniso_copy(cells(count, d), vectors, directions);
  } else if (count > 0) {
    aniso_combine_samples(n, d, x, shift, scale, count, vectors, directions, scratch);
    while (!aniso_orthonormalise(count, d, directions, matrix, vectors)) found = --count;
    if (eigenvalues[count - 1] < 0x1p-36 * eigenvalues[0])
      aniso_orthonormalise(count, d, directions, matrix, vectors);
  }
  if (count < k) aniso_fill(cells(k - count, d), 0, directions + cells(count, d));
  write_magnitudes(m, eigenvalues, divisor, unit, values);
  *rank = found;
  return ANISO_OK;
}

aniso_status aniso_spectrum(size_t n, size_t d, const double *x, size_t ddof, size_t k,
                            double tolerance, double *values, double *directions, size_t *rank,
                            double *work, size_t work_size) {
  size_t m = n < d ? n : d, needed = aniso_spectrum_workspace(n, d, k);
  if (needed == 0) return ANISO_TOO_LARGE;
  if (!work || !rank || (m > 0 && (!x || !values)) || (k > 0 && d > 0 && !directions))
    return ANISO_NULL_POINTER;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  if (!is_finite(tolerance)) return ANISO_BAD_ARGUMENT;
  aniso_status status = aniso_check_finite(cells(n, d), x);
  if (status != ANISO_OK) return status;
  if (n <= ddof) return ANISO_TOO_FEW_SAMPLES;
  if (d > 0) return find_spectrum(n, d, m, x, ddof, k, tolerance, values, directions, rank, work);
  *rank = 0;
  return ANISO_OK;
}
