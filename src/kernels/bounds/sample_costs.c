#include "aniso/bounds.h"
#include "kernels/common/arrays.h"
#include "kernels/common/divergence.h"
#include "kernels/common/misuse.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/bounds/sample_costs.acsl"
#include "proofs/lemmas/common/sizes.acsl"
#endif

/*@ assigns \nothing;
    ensures \result == sample_block(n); */
static size_t block_rows(size_t n) { return n < 128 ? n : 128; }

size_t aniso_sample_costs_workspace(size_t n, size_t d, size_t k) {
  size_t rows = block_rows(n);
  if (!aniso_fits(n, d) || !aniso_fits(k, d) || !aniso_fits(rows, k)) return 0;
  return n + cells(rows, d) + cells(rows, k) + 1;
}

/*@ requires shape(n, d) && shape(k, d) && NULL_OR_READABLE(gradients, ix(d, n, 0)) &&
      NULL_OR_READABLE(centre, d) && NULL_OR_READABLE(directions, ix(d, k, 0)) &&
      NULL_OR_READABLE(levels, k);
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==>
      valid_samples(n, d, gradients, centre, k, directions, levels, floor_level);
    ensures cause: \result != ANISO_OK ==>
      samples_fault(\result, n, d, gradients, centre, k, directions, levels, floor_level); */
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

/*@ requires shape(n, d) && shape(rows, d) && first + rows <= n &&
      \valid_read(gradients + CELLS(n, d)) && NULL_OR_READABLE(centre, d) &&
      \valid(block + CELLS(rows, d)) &&
      \separated(\union(gradients + CELLS(n, d), SPAN(centre, d)), block + CELLS(rows, d));
    assigns block[CELLS(rows, d)];
    ensures centred: holds_deviations{Pre, Post}(block, gradients, centre, d, first, rows); */
static void centre_rows(size_t n, size_t d, const double *gradients, const double *centre,
                        size_t first, size_t rows, double *block) {
  /*@ loop invariant 0 <= i <= rows;
      loop invariant rows: holds_deviations{Pre, Here}(block, gradients, centre, d, first, i);
      loop assigns i, block[CELLS(rows, d)];
      loop variant rows - i; */
  for (size_t i = 0; i < rows; i++)
    /*@ loop invariant 0 <= t <= d;
        loop invariant rows: holds_deviations{Pre, Here}(block, gradients, centre, d, first, i);
        loop invariant cells: \forall integer j; 0 <= j < t ==>
          AT(block, d, i, j) == deviation{Pre}(gradients, centre, d, first + i, j);
        loop assigns t, block[CELLS(rows, d)];
        loop variant d - t; */
    for (size_t t = 0; t < d; t++)
      block[idx(rows, d, i, t)] = gradients[idx(n, d, first + i, t)] - read_mean(centre, t);
}

/*@ requires shape(rows, d) && shape(rows, k) && i < rows && k <= d &&
      \valid_read(block + CELLS(rows, d)) && \valid_read(coordinates + CELLS(rows, k)) &&
      \valid_read(SPAN(levels, k));
    assigns \nothing;
    ensures value: \result == block_cost(block, d, coordinates, k, levels, floor_level, i); */
static double row_cost(size_t rows, size_t d, const double *block, size_t k,
                       const double *coordinates, const double *levels, double floor_level,
                       size_t i) {
  double cost = 0;
  /*@ loop invariant 0 <= s <= k;
      loop invariant value: cost == level_squares(coordinates, levels, k, i, s);
      loop assigns s, cost;
      loop variant k - s; */
  for (size_t s = 0; s < k; s++) {
    double y = coordinates[idx(rows, k, i, s)];
    cost += y * (y / levels[s]);
  }
  double outside =
      aniso_row_squares(rows, d, block, i, d) - aniso_row_squares(rows, k, coordinates, i, k);
  /* An overflow leaves a NaN in `outside`, which must reach the result. */
  return k == d || outside <= 0 ? cost : cost + outside / floor_level;
}

/*@ requires sample_costs_fit(n, d, k) && k <= d && \valid_read(gradients + CELLS(n, d)) &&
      NULL_OR_READABLE(centre, d) && \valid_read(directions + CELLS(k, d)) &&
      \valid_read(SPAN(levels, k)) && \valid(SPAN(costs, n)) &&
      \valid(block + CELLS(sample_block(n), d)) && \valid(coordinates + CELLS(sample_block(n), k));
    requires \separated(
      \union(gradients + CELLS(n, d), SPAN(centre, d), directions + CELLS(k, d), SPAN(levels, k)),
      SPAN(costs, n), block + CELLS(sample_block(n), d), coordinates + CELLS(sample_block(n), k));
    assigns *SPAN(costs, n), block[CELLS(sample_block(n), d)],
      coordinates[CELLS(sample_block(n), k)];
    ensures value: \forall integer r; 0 <= r < n ==>
      costs[r] == sample_cost{Pre}(d, gradients, centre, k, directions, levels, floor_level, r); */
static void all_costs(size_t n, size_t d, const double *gradients, const double *centre, size_t k,
                      const double *directions, const double *levels, double floor_level,
                      double *costs, double *block, double *coordinates) {
  /*@ loop invariant 0 <= first <= n;
      loop invariant blocks: \forall integer r; 0 <= r < first ==>
        costs[r] == sample_cost{Pre}(d, gradients, centre, k, directions, levels, floor_level, r);
      loop assigns first, *SPAN(costs, n), block[CELLS(sample_block(n), d)],
        coordinates[CELLS(sample_block(n), k)];
      loop variant n - first; */
  for (size_t first = 0; first < n;) {
    size_t rows = block_rows(n - first);
    /*@ assert smaller: 0 <= ix(d, rows, 0) <= ix(d, sample_block(n), 0) &&
          0 <= ix(k, rows, 0) <= ix(k, sample_block(n), 0); */
    //@ assert levels: unchanged{Pre, Here}(levels, k);
    //@ assert deviations: same_deviations{Pre, Here}(gradients, centre, d, first, rows);
    centre_rows(n, d, gradients, centre, first, rows, block);
    /*@ assert projectable:
          ready_to_project{Pre, Here}(block, gradients, centre, directions, d, k, first, rows); */
    aniso_gemm_rows(rows, k, d, block, directions, ANISO_STORE, coordinates);
    /*@ loop invariant 0 <= i <= rows;
        loop invariant held: holds_deviations{Pre, Here}(block, gradients, centre, d, first, rows);
        loop invariant same: unchanged{Pre, Here}(levels, k);
        loop invariant along: holds_coordinates{Pre, Here}(coordinates, gradients, centre,
                                                           directions, d, k, first, rows);
        loop invariant rows: \forall integer r; 0 <= r < first + i ==>
          costs[r] == sample_cost{Pre}(d, gradients, centre, k, directions, levels, floor_level, r);
        loop assigns i, *SPAN(costs, n);
        loop variant rows - i; */
    for (size_t i = 0; i < rows; i++) {
      /*@ assert ready: ready_to_cost{Pre, Here}(block, coordinates, gradients, centre, directions,
                                                 levels, d, k, first, rows); */
      double cost = row_cost(rows, d, block, k, coordinates, levels, floor_level, i);
      /*@ assert cost: cost == sample_cost{Pre}(d, gradients, centre, k, directions, levels,
                                                floor_level, first + i); */
      costs[first + i] = cost;
    }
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
  status = unless_overlapping(status, work, needed, gradients, cells(n, d));
  status = unless_overlapping(status, work, needed, centre, d);
  status = unless_overlapping(status, work, needed, directions, cells(k, d));
  status = unless_overlapping(status, work, needed, levels, k);
  status = unless_directed_rounding(unless_overlapping(status, work, needed, costs, n));
  if (status != ANISO_OK) return status;
  double *block = work + n, *coordinates = block + cells(block_rows(n), d);
  all_costs(n, d, gradients, centre, k, directions, levels, floor_level, work, block, coordinates);
  if (aniso_check_finite(n, work) != ANISO_OK) return ANISO_OVERFLOW;
  aniso_copy(n, work, costs);
  return ANISO_OK;
}
