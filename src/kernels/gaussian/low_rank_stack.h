/* The n = k_q + k_p + 1 vectors of a low-rank KL: the rows of Q's factor, those of P's, and the gap
   of the means. A row of P's that is paired with one of Q's has that taken from it, so that a small
   difference keeps its digits. These contracts cover safety alone. */
#ifndef ANISO_KERNELS_GAUSSIAN_LOW_RANK_STACK_H
#define ANISO_KERNELS_GAUSSIAN_LOW_RANK_STACK_H

#include "kernels/common/divergence.h"

#define READABLE_FACTORS                                                                    \
  (shape(k_p, d) && \valid_read(factor_p + CELLS(k_p, d)) && NULL_OR_READABLE(mean_p, d) && \
   shape(k_q, d) && \valid_read(factor_q + CELLS(k_q, d)) && NULL_OR_READABLE(mean_q, d))

/* A whole gap can overflow. */
/*@ requires (mean_p == \null || \valid_read(mean_p + j)) &&
      (mean_q == \null || \valid_read(mean_q + j));
    assigns \nothing; */
ANISO_INLINE double half_gap(const double *mean_p, const double *mean_q, size_t j) {
  return read_mean(mean_p, j) / 2 - read_mean(mean_q, j) / 2;
}

/* Row i of Q's factor is paired with row i of P's if signs[i] is ±1, and not if it is 0. */
/*@ requires i < k_q < n && \valid_read(signs + i);
    assigns \nothing;
    ensures \result ==> k_q + i + 1 < n; */
static inline bool is_paired(size_t n, size_t k_q, const double *signs, size_t i) {
  return i + 1 < n - k_q && real_abs(signs[i]) > 0;
}

/* Pairs the rows that nearly agree, up to a sign. Returns the largest magnitude in Q's factor. */
/*@ requires shape(k_p, d) && \valid_read(factor_p + CELLS(k_p, d)) &&
      shape(k_q, d) && \valid_read(factor_q + CELLS(k_q, d)) && \valid(SPAN(signs, k_q));
    assigns *SPAN(signs, k_q); */
double aniso_pair_rows(size_t d, size_t k_p, const double *factor_p, size_t k_q,
                       const double *factor_q, double *signs);

/* Adds weight·signs[i] times each paired row of Q's to its partner, among `rows` (n×width). */
/*@ requires shape(n, width) && k_q < n && \valid_read(SPAN(signs, k_q)) &&
      \valid(rows + CELLS(n, width));
    assigns rows[CELLS(n, width)]; */
void aniso_add_pairs(size_t n, size_t width, size_t k_q, const double *signs, double weight,
                     double *rows);

/* `width` columns of the vectors, from column `first` on, times `scale`. */
/*@ requires READABLE_FACTORS && n == k_p + k_q + 1 && shape(n, width) && first + width <= d;
    requires \valid_read(SPAN(signs, k_q)) && \valid(block + CELLS(n, width));
    assigns block[CELLS(n, width)]; */
void aniso_stack_vectors(size_t d, const double *mean_p, size_t k_p, const double *factor_p,
                         const double *mean_q, size_t k_q, const double *factor_q,
                         const double *signs, double scale, size_t first, size_t n, size_t width,
                         double *block);

#endif
