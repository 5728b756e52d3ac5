/* The n = k_q + k_p + 1 vectors of a low-rank KL: the rows of Q's factor, those of P's, and the gap
   of the means. A row of P's that is paired with one of Q's has that taken from it, so that a small
   difference keeps its digits. */
#ifndef ANISO_KERNELS_GAUSSIAN_LOW_RANK_STACK_H
#define ANISO_KERNELS_GAUSSIAN_LOW_RANK_STACK_H

#include "kernels/common/divergence.h"
#ifdef __FRAMAC__
#include "spec/stacked.acsl"
#endif

#define READABLE_FACTORS                                                                    \
  (shape(k_p, d) && \valid_read(factor_p + CELLS(k_p, d)) && NULL_OR_READABLE(mean_p, d) && \
   shape(k_q, d) && \valid_read(factor_q + CELLS(k_q, d)) && NULL_OR_READABLE(mean_q, d))

#define ALL_INPUTS \
  SPAN(mean_p, d), factor_p + CELLS(k_p, d), SPAN(mean_q, d), factor_q + CELLS(k_q, d)

/* A whole gap can overflow. */
/*@ requires (mean_p == \null || \valid_read(mean_p + j)) &&
      (mean_q == \null || \valid_read(mean_q + j));
    assigns \nothing;
    ensures 2 * \result == mean_gap(mean_p, mean_q, j); */
ANISO_INLINE double half_gap(const double *mean_p, const double *mean_q, size_t j) {
  return read_mean(mean_p, j) / 2 - read_mean(mean_q, j) / 2;
}

/* Row i of Q's factor is paired with row i of P's if signs[i] is ±1, and not if it is 0. */
/*@ requires i < k_q < n && \valid_read(signs + i);
    assigns \nothing;
    ensures \result <==> k_q + i + 1 < n && !is_zero(signs[i]); */
static inline bool is_paired(size_t n, size_t k_q, const double *signs, size_t i) {
  return i + 1 < n - k_q && real_abs(signs[i]) > 0;
}

/* Pairs the rows that nearly agree, up to a sign. Returns the largest magnitude in Q's factor. */
/*@ requires shape(k_p, d) && \valid_read(factor_p + CELLS(k_p, d)) &&
      shape(k_q, d) && \valid_read(factor_q + CELLS(k_q, d)) && \valid(SPAN(signs, k_q));
    requires \separated(SPAN(signs, k_q), factor_q + CELLS(k_q, d));
    assigns *SPAN(signs, k_q);
    ensures least: \forall real bound;
      bound >= 0 && no_cell_above{Pre}(factor_q, ix(d, k_q, 0), bound) ==> \result <= bound; */
double aniso_pair_rows(size_t d, size_t k_p, const double *factor_p, size_t k_q,
                       const double *factor_q, double *signs);

/* Adds weight·signs[i] times each paired row of Q's to its partner, among `rows` (n×width). */
/*@ requires shape(n, width) && k_q < n && \valid_read(SPAN(signs, k_q)) &&
      \valid(rows + CELLS(n, width));
    assigns rows[CELLS(n, width)];
    ensures added: \separated(SPAN(signs, k_q), rows + CELLS(n, width)) ==>
      \forall integer p, q; 0 <= p < n && 0 <= q < width ==> AT(rows, width, p, q) ==
        \old(mac(AT(rows, width, p, q), product_of(weight, pair_weight(signs, n, k_q, p)),
                 AT(rows, width, partner_row(n, k_q, p), q))); */
void aniso_add_pairs(size_t n, size_t width, size_t k_q, const double *signs, double weight,
                     double *rows);

/* `width` columns of the vectors, from column `first` on, times `scale`. */
/*@ requires READABLE_FACTORS && n == k_p + k_q + 1 && shape(n, width) && first + width <= d;
    requires \valid_read(SPAN(signs, k_q)) && \valid(block + CELLS(n, width));
    requires \separated(block + CELLS(n, width), \union(ALL_INPUTS, SPAN(signs, k_q)));
    assigns block[CELLS(n, width)];
    ensures stacked:
      holds_columns{Pre, Post}(block, n, width, first, LOW_RANK_ROWS, signs, scale); */
void aniso_stack_vectors(size_t d, const double *mean_p, size_t k_p, const double *factor_p,
                         const double *mean_q, size_t k_q, const double *factor_q,
                         const double *signs, double scale, size_t first, size_t n, size_t width,
                         double *block);

#endif
