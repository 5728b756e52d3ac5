/* The KL of two Gaussians whose covariances are FᵀF + floor·I, by the first route that is accurate.
   1. Woodbury's identity on the Gram matrix of both factors' rows and the gap of the means.
   2. A QR of those vectors, and the dense KL within their span. R is the Gram matrix's Cholesky
      factor if they are far from dependent, and otherwise comes from Givens rotations.
   Golub and Van Loan, Matrix Computations, has both. */
#include "aniso/kl_low_rank.h"
#include "kernels/common/arrays.h"
#include "kernels/common/givens.h"
#include "kernels/common/misuse.h"
#include "kernels/gaussian/low_rank_gram.h"
#include "kernels/gaussian/low_rank_span.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/common/sizes.acsl"
#endif

/* Columns taken at a time: with k = 100 a block stays in the second-level cache. */
#define BLOCK 256

size_t aniso_kl_low_rank_workspace(size_t d, size_t k_p, size_t k_q) {
  if (!aniso_fits(k_p, d) || !aniso_fits(k_q, d) || !order_fits(k_p + k_q + 1)) return 0;
  size_t n = k_p + k_q + 1;
  return 7 * cells(n, n) + (2 * BLOCK + 1) * n;
}

/*@ requires shape(k, d) && NULL_OR_READABLE(mean, d) && NULL_OR_READABLE(factor, ix(d, k, 0));
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> valid_low_rank(d, mean, k, factor, floor_level);
    ensures cause: \result != ANISO_OK ==>
      low_rank_fault(\result, d, mean, k, factor, floor_level); */
static aniso_status check_low_rank(size_t d, const double *mean, size_t k, const double *factor,
                                   double floor_level) {
  if (is_missing(factor, cells(k, d))) return ANISO_NULL_POINTER;
  aniso_status status = first_fault(aniso_check_mean(d, mean), aniso_check_scalar(floor_level));
  status = first_fault(status, aniso_check_finite(cells(k, d), factor));
  if (status != ANISO_OK) return status;
  if (floor_level < 0) return ANISO_INDEFINITE;
  return floor_level > 0 ? ANISO_OK : ANISO_BAD_ARGUMENT;
}

/*@ requires NULL_OR_READABLE(mean_p, d) && NULL_OR_READABLE(mean_q, d);
    assigns \nothing; */
static double largest_half_gap(size_t d, const double *mean_p, const double *mean_q) {
  double largest = 0;
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, largest;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) largest = greater(largest, real_abs(half_gap(mean_p, mean_q, j)));
  return largest;
}

#define WORK SPAN(work, low_rank_work(n))

/* The Gram matrix of the vectors times `scale` into `square`, or with `by_rotations` their R. */
/*@ requires READABLE_FACTORS && n == k_p + k_q + 1 && order(n) && \valid_read(SPAN(signs, k_q));
    requires \valid(SQUARE(square, n)) && \valid(SPAN(block, 2 * BLOCK * n));
    requires \separated(SQUARE(square, n), SPAN(block, 2 * BLOCK * n));
    assigns *SQUARE(square, n), *SPAN(block, 2 * BLOCK * n); */
static void reduce_vectors(size_t d, const double *mean_p, size_t k_p, const double *factor_p,
                           const double *mean_q, size_t k_q, const double *factor_q,
                           const double *signs, double scale, bool by_rotations, size_t n,
                           double *square, double *block) {
  aniso_fill(cells(n, n), 0, square);
  /*@ loop invariant 0 <= first <= d;
      loop assigns first, *SQUARE(square, n), *SPAN(block, 2 * BLOCK * n);
      loop variant d - first; */
  for (size_t first = 0; first < d;) {
    size_t width = d - first < BLOCK ? d - first : BLOCK;
    //@ assert room: 0 <= ix(width, n, 0) == ix(n, width, 0) <= ix(BLOCK, n, 0) == BLOCK * n;
    aniso_stack_vectors(d, mean_p, k_p, factor_p, mean_q, k_q, factor_q, signs, scale, first, n,
                        width, block);
    if (by_rotations) {
      aniso_transpose(n, width, block, block + BLOCK * n);
      aniso_fold_rows(width, n, block + BLOCK * n, square);
    } else {
      aniso_syrk_rows(n, width, block, ANISO_ADD, square);
    }
    first += width;
  }
  if (!by_rotations) aniso_mirror_lower(n, square);
}

/* `work` starts with the signs of the paired rows. */
/*@ requires READABLE_FACTORS && n == k_p + k_q + 1 && order(n) && \valid(WORK);
    requires floor_p > 0 && floor_q > 0 && scale > 0;
    assigns *WORK;
    ensures nonnegative: \result >= 0; */
static double scaled_kl(size_t d, const double *mean_p, size_t k_p, const double *factor_p,
                        double floor_p, const double *mean_q, size_t k_q, const double *factor_q,
                        double floor_q, double scale, size_t n, double *work) {
  double *signs = work, *square = signs + n, *rest = square + cells(n, n);
  double scaled_p = floor_p * scale * scale, scaled_q = floor_q * scale * scale;
  bool reduced = false;
  /* Under this, squares that matter beside a floor may underflow. */
  if (scaled_p > 0x1p-900 && scaled_q > 0x1p-900) {
    reduce_vectors(d, mean_p, k_p, factor_p, mean_q, k_q, factor_q, signs, scale, false, n, square,
                   rest);
    double kl = aniso_woodbury_kl(d, n, k_q, square, signs, scaled_p, scaled_q, rest);
    if (kl >= 0) return kl;
    reduced = aniso_triangle_from_gram(d, n, square, rest);
  }
  if (!reduced)
    reduce_vectors(d, mean_p, k_p, factor_p, mean_q, k_q, factor_q, signs, scale, true, n, square,
                   rest);
  return aniso_span_kl(d, n, k_q, square, signs, floor_p, floor_q, scale, rest);
}

/*@ requires READABLE_FACTORS && n == k_p + k_q + 1 && order(n) && floor_p > 0 && floor_q > 0;
    requires \valid(kl) && \valid(WORK) && \separated(kl, WORK);
    assigns *kl, *WORK;
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl);
    ensures cause: \result != ANISO_OK ==> \result == ANISO_OVERFLOW;
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl); */
static aniso_status low_rank_kl(size_t d, const double *mean_p, size_t k_p, const double *factor_p,
                                double floor_p, const double *mean_q, size_t k_q,
                                const double *factor_q, double floor_q, double *kl, size_t n,
                                double *work) {
  double largest = aniso_pair_rows(d, k_p, factor_p, k_q, factor_q, work);
  largest = greater(largest, aniso_largest_magnitude(cells(k_p, d), factor_p));
  largest = greater(largest, largest_half_gap(d, mean_p, mean_q));
  largest = greater(largest, real_sqrt(greater(floor_p, floor_q)));
  /* As high as sums of 2^48 products allow, which leaves the most room for a small floor. */
  double scale = unit_scale(largest) * 0x1p480;
  if (lesser(floor_p, floor_q) * scale * scale < 0x1p-1040) return ANISO_OVERFLOW;
  return aniso_store_finite(
      scaled_kl(d, mean_p, k_p, factor_p, floor_p, mean_q, k_q, factor_q, floor_q, scale, n, work),
      kl);
}

/* The result is written last, so it may lie in an input. */
/*@ requires shape(k, d);
    requires \separated(SPAN(work, needed), \union(SPAN(mean, d), factor + CELLS(k, d)));
    assigns \nothing;
    ensures \result == status; */
static aniso_status unless_in_work(aniso_status status, size_t d, const double *mean, size_t k,
                                   const double *factor, const double *work, size_t needed) {
  status = unless_overlapping(status, work, needed, mean, d);
  return unless_overlapping(status, work, needed, factor, cells(k, d));
}

aniso_status aniso_kl_low_rank(size_t d, const double *mean_p, size_t k_p, const double *factor_p,
                               double floor_p, const double *mean_q, size_t k_q,
                               const double *factor_q, double floor_q, double *kl, double *work,
                               size_t work_size) {
  size_t needed = aniso_kl_low_rank_workspace(d, k_p, k_q);
  if (needed == 0) return ANISO_TOO_LARGE;
  if (kl == NULL || work == NULL) return ANISO_NULL_POINTER;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  aniso_status status = unless_directed_rounding(ANISO_OK);
  status = unless_in_work(status, d, mean_p, k_p, factor_p, work, needed);
  status = unless_in_work(status, d, mean_q, k_q, factor_q, work, needed);
  status = first_fault(status, check_low_rank(d, mean_p, k_p, factor_p, floor_p));
  status = first_fault(status, check_low_rank(d, mean_q, k_q, factor_q, floor_q));
  if (status != ANISO_OK) return status;
  return low_rank_kl(d, mean_p, k_p, factor_p, floor_p, mean_q, k_q, factor_q, floor_q, kl,
                     k_p + k_q + 1, work);
}
