/* The KL of two low-rank-plus-floor Gaussians from the inner products of n = k_q + k_p + 1 vectors:
   the rows of Q's factor, the rows of P's, and the gap of the means. */
#ifndef ANISO_KERNELS_KL_GRAM_H
#define ANISO_KERNELS_KL_GRAM_H

#include "kernels/divergence.h"

#define ANISO_KL_GRAM_WORK(n, square) (6 * (square) + 2 * (n))

void aniso_add_pairs(size_t n, size_t width, size_t k_q, const double *signs, double weight,
                     double *rows);

double aniso_kl_from_gram(size_t d, size_t n, size_t k_q, const double *gram, const double *signs,
                          double floor_p, double floor_q, double *work);

#endif
