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

/*@ requires shape(k, d) && i < k && \valid_read(factor + CELLS(k, d));
    assigns \nothing;
    ensures attained: is_zero(\result) ||
      \exists integer e; 0 <= e < ix(d, k, 0) && \abs(factor[e]) == \result; */
static double largest_in_row(size_t k, size_t d, const double *factor, size_t i) {
  return aniso_largest_magnitude(d, factor + row_start(k, d, i));
}

double aniso_pair_rows(size_t d, size_t k_p, const double *factor_p, size_t k_q,
                       const double *factor_q, double *signs) {
  double largest = 0;
  /*@ loop invariant 0 <= i <= k_q;
      loop invariant least: \forall real bound;
        bound >= 0 && no_cell_above{Pre}(factor_q, ix(d, k_q, 0), bound) ==> largest <= bound;
      loop assigns i, largest, *SPAN(signs, k_q);
      loop variant k_q - i; */
  for (size_t i = 0; i < k_q; i++) {
    const double *row_q = factor_q + row_start(k_q, d, i);
    //@ assert kept: unchanged{Pre, Here}(factor_q, ix(d, k_q, 0));
    double size = largest_in_row(k_q, d, factor_q, i);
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

/*@ requires shape(n, width) && from < to < n && \valid(rows + CELLS(n, width));
    assigns rows[CELLS(n, width)];
    ensures added: \forall integer p, q; 0 <= p < n && 0 <= q < width ==> AT(rows, width, p, q) ==
      \old(p == to ? mac(AT(rows, width, p, q), weight, AT(rows, width, from, q))
                   : AT(rows, width, p, q)); */
ANISO_VECTORIZED static void add_row(size_t n, size_t width, size_t from, size_t to, double weight,
                                     double *rows) {
  /*@ loop invariant 0 <= j <= width;
      loop invariant added: \forall integer q; 0 <= q < j ==> AT(rows, width, to, q) ==
        \at(mac(AT(rows, width, to, q), weight, AT(rows, width, from, q)), Pre);
      loop invariant rest: \forall integer p, q; 0 <= p < n && 0 <= q < width &&
        (p != to || q >= j) ==> AT(rows, width, p, q) == \at(AT(rows, width, p, q), Pre);
      loop assigns j, rows[CELLS(n, width)];
      loop variant width - j; */
  for (size_t j = 0; j < width; j++)
    rows[idx(n, width, to, j)] += weight * rows[idx(n, width, from, j)];
}

void aniso_add_pairs(size_t n, size_t width, size_t k_q, const double *signs, double weight,
                     double *rows) {
  /*@ loop invariant 0 <= i <= k_q;
      loop invariant added: \separated(SPAN(signs, k_q), rows + CELLS(n, width)) ==>
        \forall integer p, q; k_q <= p < k_q + i && p < n && 0 <= q < width ==>
          AT(rows, width, p, q) ==
          \at(mac(AT(rows, width, p, q), product_of(weight, pair_weight(signs, n, k_q, p)),
                  AT(rows, width, partner_row(n, k_q, p), q)), Pre);
      loop invariant rest: \forall integer p, q; 0 <= p < n && 0 <= q < width &&
        !(k_q <= p < k_q + i) ==> AT(rows, width, p, q) == \at(AT(rows, width, p, q), Pre);
      loop assigns i, rows[CELLS(n, width)];
      loop variant k_q - i; */
  for (size_t i = 0; i < k_q; i++)
    if (is_paired(n, k_q, signs, i)) add_row(n, width, i, k_q + i, weight * signs[i], rows);
}

/* `width` columns of a factor, from column `first` on, into the block from row `top` on. */
/*@ requires shape(k, d) && shape(n, width) && first + width <= d && top + k <= n &&
      \valid_read(factor + CELLS(k, d)) && \valid(block + CELLS(n, width));
    requires \separated(factor + CELLS(k, d), block + CELLS(n, width));
    assigns block[CELLS(n, width)];
    ensures stacked: \forall integer p, q; top <= p < top + k && 0 <= q < width ==>
      AT(block, width, p, q) == product_of(scale, \old(AT(factor, d, p - top, first + q)));
    ensures above: unchanged{Pre, Post}(block, top, width); */
ANISO_VECTORIZED static void stack_rows(size_t k, size_t d, const double *factor, size_t first,
                                        double scale, size_t n, size_t width, size_t top,
                                        double *block) {
  /*@ loop invariant 0 <= i <= k;
      loop invariant stacked: \forall integer p, q; top <= p < top + i && 0 <= q < width ==>
        AT(block, width, p, q) == product_of(scale, \at(AT(factor, d, p - top, first + q), Pre));
      loop invariant above: unchanged{Pre, Here}(block, top, width);
      loop assigns i, block[CELLS(n, width)];
      loop variant k - i; */
  for (size_t i = 0; i < k; i++)
    /*@ loop invariant 0 <= j <= width;
        loop invariant stacked: \forall integer p, q;
          top <= p <= top + i && 0 <= q < (p < top + i ? width : j) ==>
          AT(block, width, p, q) == product_of(scale, \at(AT(factor, d, p - top, first + q), Pre));
        loop invariant above: unchanged{Pre, Here}(block, top, width);
        loop assigns j, block[CELLS(n, width)];
        loop variant width - j; */
    for (size_t j = 0; j < width; j++)
      block[idx(n, width, top + i, j)] = scale * factor[idx(k, d, i, first + j)];
}

/*@ requires shape(n, width) && n > 0 && first + width <= ANISO_MAX_CELLS &&
      NULL_OR_READABLE(mean_p, first + width) && NULL_OR_READABLE(mean_q, first + width) &&
      \valid(block + CELLS(n, width));
    requires \separated(\union(SPAN(mean_p, first + width), SPAN(mean_q, first + width)),
                        block + CELLS(n, width));
    assigns block[CELLS(n, width)];
    ensures stacked: \forall integer q; 0 <= q < width ==>
      AT(block, width, n - 1, q) == product_of(scale, mean_gap{Pre}(mean_p, mean_q, first + q));
    ensures above: unchanged{Pre, Post}(block, n - 1, width); */
static void stack_gap(const double *mean_p, const double *mean_q, size_t first, double scale,
                      size_t n, size_t width, double *block) {
  /*@ loop invariant 0 <= j <= width;
      loop invariant stacked: \forall integer q; 0 <= q < j ==>
        AT(block, width, n - 1, q) == product_of(scale, mean_gap{Pre}(mean_p, mean_q, first + q));
      loop invariant above: unchanged{Pre, Here}(block, n - 1, width);
      loop assigns j, block[CELLS(n, width)];
      loop variant width - j; */
  for (size_t j = 0; j < width; j++) {
    double gap = 2 * scale * half_gap(mean_p, mean_q, first + j);
    //@ assert gap: gap == product_of(scale, mean_gap{Pre}(mean_p, mean_q, first + j));
    block[idx(n, width, n - 1, j)] = gap;
  }
}

void aniso_stack_vectors(size_t d, const double *mean_p, size_t k_p, const double *factor_p,
                         const double *mean_q, size_t k_q, const double *factor_q,
                         const double *signs, double scale, size_t first, size_t n, size_t width,
                         double *block) {
  stack_rows(k_q, d, factor_q, first, scale, n, width, 0, block);
  stack_rows(k_p, d, factor_p, first, scale, n, width, k_q, block);
  stack_gap(mean_p, mean_q, first, scale, n, width, block);
  /*@ assert scaled: \forall integer p, q; 0 <= p < n && 0 <= q < width ==>
        AT(block, width, p, q) ==
        product_of(scale, vector_cell{Pre}(LOW_RANK_ROWS, p, first + q)); */
  //@ assert weights: same_weights{Pre, Here}(signs, n, k_q);
  aniso_add_pairs(n, width, k_q, signs, -1, block);
}
