/* The fast route of the low-rank KL, from the Gram matrix (n×n) of the stacked vectors. It gives
   way if it would lose more than the stated error allows. */
#ifndef ANISO_KERNELS_GAUSSIAN_LOW_RANK_GRAM_H
#define ANISO_KERNELS_GAUSSIAN_LOW_RANK_GRAM_H

#include "kernels/gaussian/low_rank_stack.h"

#define GRAM_WORK SPAN(work, 4 * ix(n, n, 0))

/* The ghosts: g is the vectors' Gram matrix, and the levels are the floors, before the unit c. */
#define FLOORS_IN_UNIT                                                         \
  (c > 0 && level_p > 0 && level_q > 0 && floor_p == product_of(c, level_p) && \
   floor_q == product_of(c, level_q))

/*@ assigns \nothing;
    ensures \result == cancellation_allowed(d); */
static inline double loss_allowed(size_t d) { return d < 1024 ? (double)d : 1024; }

/* The KL by Woodbury's identity and the determinant lemma, or a negative number. */
/*@ requires order(n) && k_q < n && floor_p > 0 && floor_q > 0;
    requires \valid_read(SQUARE(gram, n)) && \valid_read(SPAN(signs, k_q)) && \valid(GRAM_WORK);
    requires \separated(\union(SQUARE(gram, n), SPAN(signs, k_q)), GRAM_WORK);
    requires holds_paired_gram(gram, n, k_q, signs, g, c);
    requires FLOORS_IN_UNIT;
    assigns *GRAM_WORK;
    ensures value: is_woodbury_kl(\result, g, d, n - k_q - 1, k_q, level_p, level_q); */
double aniso_woodbury_kl(size_t d, size_t n, size_t k_q, const double *gram, const double *signs,
                         double floor_p, double floor_q, double *work)
    /*@ ghost (gram_matrix g, double c, double level_p, double level_q) */;

#endif
