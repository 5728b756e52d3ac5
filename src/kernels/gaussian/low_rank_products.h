/* The KL of two low-rank-plus-floor Gaussians from the inner products of n = k_q + k_p + 1 vectors:
   the rows of Q's factor, the rows of P's, and the gap of the means. */
#ifndef ANISO_KERNELS_GAUSSIAN_LOW_RANK_PRODUCTS_H
#define ANISO_KERNELS_GAUSSIAN_LOW_RANK_PRODUCTS_H

#include "aniso/kl.h"
#include "kernels/common/divergence.h"

#define ANISO_KL_GRAM_WORK(n, square) (6 * (square) + 2 * (n))

/* Row i of Q's factor is paired with row i of P's if signs[i] is ±1, and not if it is 0. This adds
   weight·signs[i] times each paired row of Q's to its partner, among `rows` (n×width). */
/*@ requires shape(n, width) && k_q < n && \valid_read(SPAN(signs, k_q)) &&
      \valid(rows + CELLS(n, width));
    assigns rows[CELLS(n, width)]; */
void aniso_add_pairs(size_t n, size_t width, size_t k_q, const double *signs, double weight,
                     double *rows);

/* The KL, or a negative number if rounding has swallowed a floor. In `gram` (n×n), each paired row
   of P's factor has had its partner taken from it, so that a small difference keeps its digits. */
/*@ requires order(n) && k_q < n && floor_p > 0 && floor_q > 0;
    requires \valid_read(SQUARE(gram, n)) && \valid_read(SPAN(signs, k_q));
    requires \valid(SPAN(work, ANISO_KL_GRAM_WORK(n, ix(n, n, 0))));
    requires APART(gram, ix(n, n, 0), work, ANISO_KL_GRAM_WORK(n, ix(n, n, 0)));
    assigns *SPAN(work, ANISO_KL_GRAM_WORK(n, ix(n, n, 0))); */
double aniso_kl_from_gram(size_t d, size_t n, size_t k_q, const double *gram, const double *signs,
                          double floor_p, double floor_q, double *work);

#endif
