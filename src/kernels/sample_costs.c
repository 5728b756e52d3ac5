#include "aniso/bounds.h"
#include "kernels/arrays.h"
#include "kernels/divergence.h"
#include "linalg/linalg.h"

/*@ assigns \nothing;
    ensures \result == sample_block(n); */
static size_t block_rows(size_t n) { return n < 128 ? n : 128; }

size_t aniso_sample_costs_workspace(size_t n, size_t d, size_t k) {
  size_t rows = block_rows(n);
  if (!aniso_fits(n, d) || !aniso_fits(k, d) || !aniso_fits(rows, d) || !aniso_fits(rows, k))
    return 0;
  return n + cells(rows, d) + cells(rows, k) + 1;
}

static aniso_status check_samples(size_t n, size_t d, const double *gradients, const double *centre,
                                  size_t k, const double *directions, const double *levels,
                                  double floor_level) {
  if (is_missing(gradients, cells(n, d)) || is_missing(directions, cells(k, d)) ||
      is_missing(levels, k))
    return ANISO_NULL_POINTER;
  if (k > d) return ANISO_BAD_ARGUMENT;
  aniso_status status = aniso_check_finite(cells(n, d), gradients);
  status = first_fault(status, aniso_check_mean(d, centre));
  status = first_fault(status, aniso_check_finite(cells(k, d), directions));
  status = first_fault(status, aniso_check_finite(k, levels));
  status = first_fault(status, aniso_check_scalar(floor_level));
  if (status != ANISO_OK) return status;
  if (!aniso_no_negative(k, levels) || floor_level < 0) return ANISO_INDEFINITE;
  if (!aniso_no_zero(k, levels) || (k < d && floor_level <= 0)) return ANISO_BAD_ARGUMENT;
  return ANISO_OK;
}

static void centre_rows(size_t n, size_t d, const double *gradients, const double *centre,
                        size_t first, size_t rows, double *block) {
  for (size_t i = 0; i < rows; i++)
    for (size_t t = 0; t < d; t++)
      block[idx(rows, d, i, t)] = gradients[idx(n, d, first + i, t)] - read_mean(centre, t);
}

static double row_cost(size_t rows, size_t d, const double *block, size_t k,
                       const double *coordinates, const double *levels, double floor_level,
                       size_t i) {
  double cost = 0;
  for (size_t s = 0; s < k; s++) {
    double y = coordinates[idx(rows, k, i, s)];
    cost += y * (y / levels[s]);
  }
  double outside =
      aniso_row_squares(rows, d, block, i, d) - aniso_row_squares(rows, k, coordinates, i, k);
  /* An overflow leaves a NaN in `outside`, which must reach the result. */
  return k == d || outside <= 0 ? cost : cost + outside / floor_level;
}

static void all_costs(size_t n, size_t d, const double *gradients, const double *centre, size_t k,
                      const double *directions, const double *levels, double floor_level,
                      double *costs, double *block, double *coordinates) {
  for (size_t first = 0; first < n;) {
    size_t rows = block_rows(n - first);
    centre_rows(n, d, gradients, centre, first, rows, block);
    aniso_gemm_rows(rows, k, d, block, directions, ANISO_STORE, coordinates);
    for (size_t i = 0; i < rows; i++)
      costs[first + i] = row_cost(rows, d, block, k, coordinates, levels, floor_level, i);
    first += rows;
  }
}

aniso_status aniso_sample_costs(size_t n, size_t d, const double *gradients, const double *centre,
                                size_t k, const double *directions, const double *levels,
                                double floor_level, double *costs, double *work, size_t work_size) {
  size_t needed = aniso_sample_costs_workspace(n, d, k);
  if (needed == 0) return ANISO_TOO_LARGE;
  if (is_missing(costs, n) || work == NULL) return ANISO_NULL_POINTER;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  aniso_status status = check_samples(n, d, gradients, centre, k, directions, levels, floor_level);
  if (status != ANISO_OK) return status;
  double *block = work + n, *coordinates = block + cells(block_rows(n), d);
  all_costs(n, d, gradients, centre, k, directions, levels, floor_level, work, block, coordinates);
  if (aniso_check_finite(n, work) != ANISO_OK) return ANISO_OVERFLOW;
  aniso_copy(n, work, costs);
  return ANISO_OK;
}
