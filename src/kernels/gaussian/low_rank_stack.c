#include "kernels/gaussian/low_rank_stack.h"

#include "kernels/common/arrays.h"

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

double aniso_pair_rows(size_t d, size_t k_p, const double *factor_p, size_t k_q,
                       const double *factor_q, double *signs) {
  double largest = 0;
  /*@ loop invariant 0 <= i <= k_q;
      loop assigns i, largest, *SPAN(signs, k_q);
      loop variant k_q - i; */
  for (size_t i = 0; i < k_q; i++) {
    const double *row_q = factor_q + row_start(k_q, d, i);
    double size = aniso_largest_magnitude(d, row_q);
    largest = greater(largest, size);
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

/*@ requires shape(n, width) && from < n && to < n && \valid(rows + CELLS(n, width));
    assigns rows[CELLS(n, width)]; */
ANISO_VECTORIZED static void add_row(size_t n, size_t width, size_t from, size_t to, double weight,
                                     double *rows) {
  /*@ loop invariant 0 <= j <= width;
      loop assigns j, rows[CELLS(n, width)];
      loop variant width - j; */
  for (size_t j = 0; j < width; j++)
    rows[idx(n, width, to, j)] += weight * rows[idx(n, width, from, j)];
}

void aniso_add_pairs(size_t n, size_t width, size_t k_q, const double *signs, double weight,
                     double *rows) {
  /*@ loop invariant 0 <= i <= k_q;
      loop assigns i, rows[CELLS(n, width)];
      loop variant k_q - i; */
  for (size_t i = 0; i < k_q; i++)
    if (is_paired(n, k_q, signs, i)) add_row(n, width, i, k_q + i, weight * signs[i], rows);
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
    block[idx(n, width, n - 1, j)] = 2 * scale * half_gap(mean_p, mean_q, first + j);
}

void aniso_stack_vectors(size_t d, const double *mean_p, size_t k_p, const double *factor_p,
                         const double *mean_q, size_t k_q, const double *factor_q,
                         const double *signs, double scale, size_t first, size_t n, size_t width,
                         double *block) {
  stack_rows(k_q, d, factor_q, first, scale, n, width, 0, block);
  stack_rows(k_p, d, factor_p, first, scale, n, width, k_q, block);
  stack_gap(mean_p, mean_q, first, scale, n, width, block);
  aniso_add_pairs(n, width, k_q, signs, -1, block);
}
