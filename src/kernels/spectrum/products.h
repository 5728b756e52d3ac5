/* The smaller of the covariance and Gram matrices, for the samples as the frame reads them. */
#ifndef ANISO_KERNELS_SPECTRUM_PRODUCTS_H
#define ANISO_KERNELS_SPECTRUM_PRODUCTS_H

#include "kernels/spectrum/frame.h"

/* Leaves its lower triangle in MATRIX, and returns its trace. */
/*@ requires are_samples(x, n, d, m) && \valid(GRAM_ROOM) && \separated(x + CELLS(n, d), GRAM_ROOM);
    assigns *GRAM_ROOM;
    ensures trace: \let scale = \old(room[3 * d]); is_centred{Pre, Pre}(room, x, n, d, scale) ==>
      \result == in_frame(total_scatter{Pre}(x, n, d, d), scale); */
double aniso_form_gram(size_t n, size_t d, size_t m, const double *x, double *room);

#endif
