/* The low-rank KL as a dense one within the span of the vectors of low_rank_stack.h. */
#ifndef ANISO_KERNELS_GAUSSIAN_LOW_RANK_SPAN_H
#define ANISO_KERNELS_GAUSSIAN_LOW_RANK_SPAN_H

#include "kernels/gaussian/low_rank_stack.h"

#define SPAN_WORK SPAN(work, 6 * ix(n, n, 0) + n)

/* `upper` (n×n), which is destroyed, is the R of the vectors times `scale`. The floors are not
   scaled, and their roots must not underflow when they are. */
/*@ requires order(n) && k_q < n && floor_p > 0 && floor_q > 0 && scale > 0;
    requires \valid(SQUARE(upper, n)) && \valid_read(SPAN(signs, k_q)) && \valid(SPAN_WORK);
    requires \separated(SPAN(signs, k_q), SQUARE(upper, n), SPAN_WORK);
    requires c == scale * scale && holds_paired_root(upper, n, n, k_q, signs, g, c);
    assigns *SQUARE(upper, n), *SPAN_WORK;
    ensures nonnegative: \result >= 0;
    ensures value: is_span_kl(\result, g, d, n - k_q - 1, k_q, floor_p, floor_q); */
double aniso_span_kl(size_t d, size_t n, size_t k_q, double *upper, const double *signs,
                     double floor_p, double floor_q, double scale, double *work)
    /*@ ghost (gram_matrix g, double c) */;

#endif
