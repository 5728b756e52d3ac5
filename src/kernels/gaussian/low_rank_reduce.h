/* One pass over the d columns of the vectors of low_rank_stack.h, which leaves an n×n matrix. */
#ifndef ANISO_KERNELS_GAUSSIAN_LOW_RANK_REDUCE_H
#define ANISO_KERNELS_GAUSSIAN_LOW_RANK_REDUCE_H

#include "kernels/gaussian/low_rank_stack.h"

/* Columns taken at a time: with k = 100 a block stays in the second-level cache. */
#define LOW_RANK_BLOCK 256

#define TWO_BLOCKS SPAN(block, 2 * LOW_RANK_BLOCK * n)
#define REDUCIBLE \
  (READABLE_FACTORS && n == k_p + k_q + 1 && order(n) && \valid_read(SPAN(signs, k_q)) && \
   \valid(SQUARE(square, n)) && \valid(TWO_BLOCKS))

/* The Gram matrix of the vectors times `scale`. */
/*@ requires REDUCIBLE && is_vector_gram(g, LOW_RANK_ROWS);
    requires \separated(\union(ALL_INPUTS, SPAN(signs, k_q)), SQUARE(square, n), TWO_BLOCKS);
    assigns *SQUARE(square, n), *TWO_BLOCKS;
    ensures gram: holds_paired_gram(square, n, k_q, signs, g, scale * scale);
    ensures symmetric: symmetric(square, n); */
void aniso_gram_of_vectors(size_t d, const double *mean_p, size_t k_p, const double *factor_p,
                           const double *mean_q, size_t k_q, const double *factor_q,
                           const double *signs, double scale, size_t n, double *square,
                           double *block) /*@ ghost (gram_matrix g) */;

/* The R of their QR, by rotations. */
/*@ requires REDUCIBLE && is_vector_gram(g, LOW_RANK_ROWS);
    requires \separated(\union(ALL_INPUTS, SPAN(signs, k_q)), SQUARE(square, n), TWO_BLOCKS);
    assigns *SQUARE(square, n), *TWO_BLOCKS;
    ensures root: holds_paired_root(square, n, n, k_q, signs, g, scale * scale); */
void aniso_triangle_of_vectors(size_t d, const double *mean_p, size_t k_p, const double *factor_p,
                               const double *mean_q, size_t k_q, const double *factor_q,
                               const double *signs, double scale, size_t n, double *square,
                               double *block) /*@ ghost (gram_matrix g) */;

#endif
