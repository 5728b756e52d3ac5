/* The capacitance matrices C = F Fᵀ + floor·I of Woodbury's identity, and the terms they give. */
#ifndef ANISO_KERNELS_GAUSSIAN_LOW_RANK_CAPACITANCE_H
#define ANISO_KERNELS_GAUSSIAN_LOW_RANK_CAPACITANCE_H

#include "kernels/gaussian/low_rank_solve.h"

/* How much the Gram matrix A = L Lᵀ magnifies its own rounding. It is 1 for orthogonal vectors, and
   at least about the inverse of the least eigenvalue of their correlations. */
/*@ requires order(k) && \valid_read(SQUARE(a, k)) && \valid_read(SQUARE(l, k));
    requires \valid(SQUARE(scratch, k)) && is_triangle(l, k);
    requires \separated(\union(SQUARE(a, k), SQUARE(l, k)), SQUARE(scratch, k));
    assigns *SQUARE(scratch, k);
    ensures kept: unchanged{Pre, Post}(l, k, k);
    ensures value: holds_capacitance{Pre}(a, k, CAPACITANCE, c) &&
      holds_factor{Pre}(l, k, CAPACITANCE, c) ==> \result == capacitance_loss(CAPACITANCE, k); */
double aniso_gram_loss(size_t k, const double *a, const double *l, double *scratch)
    /*@ ghost (GHOST_CAPACITANCE) */;

/* ln det(C / floor), and the loss of C. */
typedef struct {
  bool definite;
  double log_size, loss;
} capacitance;

/* Leaves its Cholesky factor in l, for the k vectors from `first` on. */
/*@ requires order(n) && order(k) && first + k <= n && \valid_read(SQUARE(gram, n));
    requires \valid(SQUARE(a, k)) && \valid(SQUARE(l, k)) && \valid(SQUARE(scratch, k));
    requires \separated(SQUARE(gram, n), SQUARE(a, k), SQUARE(l, k), SQUARE(scratch, k));
    requires c > 0 && level > 0 && floor_level > 0 && floor_level == product_of(c, level);
    requires holds_gram(gram, n, g, c);
    assigns *SQUARE(a, k), *SQUARE(l, k), *SQUARE(scratch, k);
    ensures kept: holds_gram(gram, n, g, c);
    ensures triangle: \result.definite ==> is_triangle(l, k);
    ensures pivots: \result.definite ==> has_pivots(CAPACITANCE, k);
    ensures factor: has_pivots(CAPACITANCE, k) ==>
      \result.definite && holds_factor(l, k, CAPACITANCE, c);
    ensures value: has_pivots(CAPACITANCE, k) ==> \result.log_size == log_pivots(CAPACITANCE, k) &&
      \result.loss == capacitance_loss(CAPACITANCE, k); */
capacitance aniso_factor_capacitance(size_t n, const double *gram, size_t first, size_t k,
                                     double floor_level, double *a, double *l, double *scratch)
    /*@ ghost (gram_matrix g, double level, double c) */;

/* tr(BᵀC⁻¹B), for B the products of the first k vectors with the m others. */
/*@ requires order(n) && order(k) && shape(k, m) && k + m == n && c > 0 && is_triangle(l, k);
    requires \valid_read(SQUARE(gram, n)) && \valid_read(SQUARE(l, k)) && holds_gram(gram, n, g, c);
    requires \valid(scratch + CELLS(k, m));
    requires \separated(\union(SQUARE(gram, n), SQUARE(l, k)), scratch + CELLS(k, m));
    assigns scratch[CELLS(k, m)];
    ensures triangle: is_triangle(l, k);
    ensures value: holds_factor{Pre}(l, k, g, 0, level, c) ==> holds_factor(l, k, g, 0, level, c) &&
      \result == product_of(c, inverse_forms(g, 0, level, k, k, m)); */
double aniso_whitened_vectors(size_t n, const double *gram, size_t k, size_t m, const double *l,
                              double *scratch) /*@ ghost (gram_matrix g, double level, double c) */;

/* other_floor·tr C⁻¹. */
/*@ requires order(k) && \valid_read(SQUARE(l, k)) && \valid(SQUARE(scratch, k));
    requires \separated(SQUARE(l, k), SQUARE(scratch, k)) && is_triangle(l, k);
    requires other_floor > 0 && u > 0 && other_floor == product_of(c, u);
    assigns *SQUARE(scratch, k);
    ensures value: holds_factor{Pre}(l, k, CAPACITANCE, c) ==>
      \result == u * inverse_forms(CAPACITANCE, UNIT_SIDE, k, k); */
double aniso_whitened_floor(size_t k, const double *l, double other_floor, double *scratch)
    /*@ ghost (GHOST_CAPACITANCE, double u) */;

#endif
