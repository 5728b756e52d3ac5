#include "aniso/kl.h"
#include "kernels/common/arrays.h"
#include "kernels/gaussian/low_rank_products.h"
#include "kernels/gaussian/low_rank_turn.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/common/sizes.acsl"
#endif

/* Columns taken at a time: with k = 100 a block stays in the second-level cache. */
#define BLOCK 256

size_t aniso_kl_low_rank_workspace(size_t d, size_t k_p, size_t k_q) {
  if (!aniso_fits(k_p, d) || !aniso_fits(k_q, d) || !order_fits(k_p + k_q + 1)) return 0;
  size_t n = k_p + k_q + 1;
  return 8 * cells(n, n) + (2 * BLOCK + 1) * n;
}

/*@ requires shape(k, d) && NULL_OR_READABLE(mean, d) && NULL_OR_READABLE(factor, ix(d, k, 0));
    assigns \nothing;
    ensures valid: \result == ANISO_OK <==> valid_low_rank(d, mean, k, factor, floor_level);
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

/*@ assigns \nothing;
    ensures \result >= x && \result >= y; */
static double larger(double x, double y) { return x > y ? x : y; }

/*@ requires \valid_read(SPAN(row_p, d)) && \valid_read(SPAN(row_q, d));
    assigns \nothing; */
static bool rows_agree(size_t d, const double *row_p, const double *row_q, double weight,
                       double limit) {
  /*@ loop invariant 0 <= j <= d;
      loop assigns j;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++)
    if (real_abs(row_p[j] - weight * row_q[j]) > limit) return false;
  return true;
}

/* Pairs the rows that nearly agree, up to a sign. Returns the largest magnitude in Q's factor. */
/*@ requires shape(k_p, d) && \valid_read(factor_p + CELLS(k_p, d)) &&
      shape(k_q, d) && \valid_read(factor_q + CELLS(k_q, d)) && \valid(SPAN(signs, k_q));
    assigns *SPAN(signs, k_q); */
static double pair_rows(size_t d, size_t k_p, const double *factor_p, size_t k_q,
                        const double *factor_q, double *signs) {
  double largest = 0;
  /*@ loop invariant 0 <= i <= k_q;
      loop assigns i, largest, *SPAN(signs, k_q);
      loop variant k_q - i; */
  for (size_t i = 0; i < k_q; i++) {
    const double *row_q = factor_q + row_start(k_q, d, i);
    double size = aniso_largest_magnitude(d, row_q);
    largest = larger(largest, size);
    signs[i] = 0;
    if (i >= k_p) continue;
    const double *row_p = factor_p + row_start(k_p, d, i);
    if (rows_agree(d, row_p, row_q, 1, size / 8))
      signs[i] = 1;
    else if (rows_agree(d, row_p, row_q, -1, size / 8))
      signs[i] = -1;
  }
  return largest;
}

/*@ requires NULL_OR_READABLE(mean_p, d) && NULL_OR_READABLE(mean_q, d);
    assigns \nothing; */
static double largest_gap(size_t d, const double *mean_p, const double *mean_q) {
  double largest = 0;
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, largest;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++)
    largest = larger(largest, real_abs(read_mean(mean_p, j) - read_mean(mean_q, j)));
  return largest;
}

/* `width` columns of a factor, from column `first` on, into the block from row `top` on. */
/*@ requires shape(k, d) && shape(n, width) && first + width <= d && top + k <= n &&
      \valid_read(factor + CELLS(k, d)) && \valid(block + CELLS(n, width));
    assigns block[CELLS(n, width)]; */
ANISO_VECTORIZED static void stack_rows(size_t k, size_t d, const double *factor, size_t first,
                                        double scale, size_t n, size_t width, size_t top,
                                        double *block) {
  /*@ loop invariant 0 <= i <= k;
      loop assigns i, block[CELLS(n, width)];
      loop variant k - i; */
  for (size_t i = 0; i < k; i++)
    /*@ loop invariant 0 <= j <= width;
        loop assigns j, block[CELLS(n, width)];
        loop variant width - j; */
    for (size_t j = 0; j < width; j++)
      block[idx(n, width, top + i, j)] = scale * factor[idx(k, d, i, first + j)];
}

/*@ requires shape(n, width) && n > 0 && first + width <= ANISO_MAX_CELLS &&
      NULL_OR_READABLE(mean_p, first + width) && NULL_OR_READABLE(mean_q, first + width) &&
      \valid(block + CELLS(n, width));
    assigns block[CELLS(n, width)]; */
static void stack_gap(const double *mean_p, const double *mean_q, size_t first, double scale,
                      size_t n, size_t width, double *block) {
  /*@ loop invariant 0 <= j <= width;
      loop assigns j, block[CELLS(n, width)];
      loop variant width - j; */
  for (size_t j = 0; j < width; j++)
    block[idx(n, width, n - 1, j)] =
        scale * (read_mean(mean_p, first + j) - read_mean(mean_q, first + j));
}

/* As stack_rows, with the factor's rows turned by `turn` (k×k). */
/*@ requires shape(k, d) && order(k) && shape(n, width) && first + width <= d && top + k <= n &&
      \valid_read(factor + CELLS(k, d)) && \valid_read(SQUARE(turn, k)) &&
      \valid(block + CELLS(n, width)) && \valid(spare + CELLS(n, width));
    requires \separated(block + CELLS(n, width), \union(SQUARE(turn, k), spare + CELLS(n, width)));
    assigns block[CELLS(n, width)], spare[CELLS(n, width)]; */
static void stack_turned(size_t k, size_t d, const double *factor, const double *turn, size_t first,
                         double scale, size_t n, size_t width, size_t top, double *block,
                         double *spare) {
  //@ assert rows: ix(width, top, 0) + ix(width, k, 0) <= ix(width, n, 0);
  stack_rows(k, d, factor, first, scale, k, width, 0, spare);
  aniso_gemm(k, width, k, turn, spare, ANISO_STORE, block + row_start(n, width, top));
}

/* The Gram matrix that aniso_kl_from_gram takes, of the vectors times `scale`. P's rows are turned
   first, unless `turn` is null. */
/*@ requires shape(k_p, d) && \valid_read(factor_p + CELLS(k_p, d)) &&
      shape(k_q, d) && \valid_read(factor_q + CELLS(k_q, d));
    requires NULL_OR_READABLE(mean_p, d) && NULL_OR_READABLE(mean_q, d);
    requires n == k_p + k_q + 1 && order(n) && \valid_read(SPAN(signs, k_q)) &&
      NULL_OR_READABLE(turn, ix(k_p, k_p, 0)) && \valid(SQUARE(gram, n)) &&
      \valid(SPAN(block, 2 * BLOCK * n)) &&
      \separated(\union(SQUARE(gram, n), SQUARE(turn, k_p)), SPAN(block, 2 * BLOCK * n));
    assigns *SQUARE(gram, n), *SPAN(block, 2 * BLOCK * n); */
static void inner_products(size_t d, const double *mean_p, size_t k_p, const double *factor_p,
                           const double *mean_q, size_t k_q, const double *factor_q,
                           const double *signs, const double *turn, double scale, size_t n,
                           double *gram, double *block) {
  //@ assert sizes: shape(n, BLOCK) && order(k_p);
  aniso_fill(cells(n, n), 0, gram);
  /*@ loop invariant 0 <= first <= d;
      loop assigns first, *SQUARE(gram, n), *SPAN(block, 2 * BLOCK * n);
      loop variant d - first; */
  for (size_t first = 0; first < d;) {
    size_t width = d - first < BLOCK ? d - first : BLOCK;
    //@ assert room: 0 <= ix(width, n, 0) <= ix(BLOCK, n, 0);
    stack_rows(k_q, d, factor_q, first, scale, n, width, 0, block);
    if (turn == NULL)
      stack_rows(k_p, d, factor_p, first, scale, n, width, k_q, block);
    else
      stack_turned(k_p, d, factor_p, turn, first, scale, n, width, k_q, block, block + BLOCK * n);
    stack_gap(mean_p, mean_q, first, scale, n, width, block);
    aniso_add_pairs(n, width, k_q, signs, -1, block);
    aniso_syrk_rows(n, width, block, ANISO_ADD, gram);
    first += width;
  }
  aniso_mirror_lower(n, gram);
}

/* The KL, or a negative number as aniso_kl_from_gram gives. The floors come scaled, and `work`
   starts with the signs of the paired rows. */
/*@ requires shape(k_p, d) && \valid_read(factor_p + CELLS(k_p, d)) &&
      shape(k_q, d) && \valid_read(factor_q + CELLS(k_q, d));
    requires NULL_OR_READABLE(mean_p, d) && NULL_OR_READABLE(mean_q, d);
    requires n == k_p + k_q + 1 && order(n) && floor_p > 0 && floor_q > 0 &&
      \valid(SPAN(work, low_rank_work(n)));
    assigns *SPAN(work, low_rank_work(n)); */
static double scaled_kl(size_t d, const double *mean_p, size_t k_p, const double *factor_p,
                        double floor_p, const double *mean_q, size_t k_q, const double *factor_q,
                        double floor_q, double scale, size_t n, double *work) {
  //@ assert sizes: order(k_p) && ix(k_p, k_p, 0) <= ix(n, n, 0);
  double *signs = work, *gram = signs + n, *turn = gram + cells(n, n), *rest = turn + cells(n, n);
  inner_products(d, mean_p, k_p, factor_p, mean_q, k_q, factor_q, signs, NULL, scale, n, gram,
                 rest);
  double kl = aniso_kl_from_gram(d, n, k_q, gram, signs, floor_p, floor_q, rest);
  if (kl < 0 || k_p != k_q || !aniso_find_turn(n, k_p, gram, signs, floor_q, kl, turn, rest))
    return kl;
  aniso_fill(k_q, 1, signs);
  inner_products(d, mean_p, k_p, factor_p, mean_q, k_q, factor_q, signs, turn, scale, n, gram,
                 rest);
  return aniso_kl_from_gram(d, n, k_q, gram, signs, floor_p, floor_q, rest);
}

/*@ requires shape(k_p, d) && \valid_read(factor_p + CELLS(k_p, d)) &&
      shape(k_q, d) && \valid_read(factor_q + CELLS(k_q, d));
    requires NULL_OR_READABLE(mean_p, d) && NULL_OR_READABLE(mean_q, d);
    requires n == k_p + k_q + 1 && order(n) && floor_p > 0 && \valid(kl) &&
      \valid(SPAN(work, low_rank_work(n))) && \separated(kl, SPAN(work, low_rank_work(n)));
    assigns *kl, *SPAN(work, low_rank_work(n));
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl);
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl);
    ensures status:
      \result == ANISO_OK || \result == ANISO_OVERFLOW || \result == ANISO_INDEFINITE; */
static aniso_status low_rank_kl(size_t d, const double *mean_p, size_t k_p, const double *factor_p,
                                double floor_p, const double *mean_q, size_t k_q,
                                const double *factor_q, double floor_q, double *kl, size_t n,
                                double *work) {
  double largest = pair_rows(d, k_p, factor_p, k_q, factor_q, work);
  largest = larger(largest, aniso_largest_magnitude(cells(k_p, d), factor_p));
  largest = larger(largest, largest_gap(d, mean_p, mean_q));
  largest = larger(largest, real_sqrt(larger(floor_p, floor_q)));
  /* As high as sums of 2^48 products allow, which leaves the most room for a small floor. */
  double scale = unit_scale(largest) * 0x1p480;
  double scaled_p = floor_p * scale * scale, scaled_q = floor_q * scale * scale;
  if (!is_finite(largest) || scaled_p < 0x1p-1040 || scaled_q < 0x1p-1040) return ANISO_OVERFLOW;
  double value = scaled_kl(d, mean_p, k_p, factor_p, scaled_p, mean_q, k_q, factor_q, scaled_q,
                           scale, n, work);
  return value < 0 ? ANISO_INDEFINITE : aniso_store_finite(value, kl);
}

aniso_status aniso_kl_low_rank(size_t d, const double *mean_p, size_t k_p, const double *factor_p,
                               double floor_p, const double *mean_q, size_t k_q,
                               const double *factor_q, double floor_q, double *kl, double *work,
                               size_t work_size) {
  size_t needed = aniso_kl_low_rank_workspace(d, k_p, k_q);
  if (needed == 0) return ANISO_TOO_LARGE;
  if (kl == NULL || work == NULL) return ANISO_NULL_POINTER;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  aniso_status status = first_fault(check_low_rank(d, mean_p, k_p, factor_p, floor_p),
                                    check_low_rank(d, mean_q, k_q, factor_q, floor_q));
  if (status != ANISO_OK) return status;
  return low_rank_kl(d, mean_p, k_p, factor_p, floor_p, mean_q, k_q, factor_q, floor_q, kl,
                     k_p + k_q + 1, work);
}
