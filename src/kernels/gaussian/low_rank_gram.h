/* The fast routes of the low-rank KL, from the Gram matrix (n×n) of the stacked vectors. Each gives
   way if it would lose more than the stated error allows. These contracts cover safety alone. */
#ifndef ANISO_KERNELS_GAUSSIAN_LOW_RANK_GRAM_H
#define ANISO_KERNELS_GAUSSIAN_LOW_RANK_GRAM_H

#include "kernels/gaussian/low_rank_stack.h"

#define GRAM_WORK SPAN(work, 4 * ix(n, n, 0))

/* The KL by Woodbury's identity and the determinant lemma, or a negative number. */
/*@ requires order(n) && k_q < n && floor_p > 0 && floor_q > 0;
    requires \valid_read(SQUARE(gram, n)) && \valid_read(SPAN(signs, k_q)) && \valid(GRAM_WORK);
    requires \separated(SQUARE(gram, n), GRAM_WORK);
    assigns *GRAM_WORK; */
double aniso_woodbury_kl(size_t d, size_t n, size_t k_q, const double *gram, const double *signs,
                         double floor_p, double floor_q, double *work);

/* Replaces the Gram matrix by the R of the vectors' QR, and returns whether that is accurate. */
/*@ requires order(n) && \valid(SQUARE(gram, n)) && \valid(GRAM_WORK);
    requires \separated(SQUARE(gram, n), GRAM_WORK);
    assigns *SQUARE(gram, n), *GRAM_WORK; */
bool aniso_triangle_from_gram(size_t d, size_t n, double *gram, double *work);

#endif
