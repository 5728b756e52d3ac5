/* The cubic part of a bounded covariance: the Gram matrix of spec/bordered.acsl, and its errors. */
#ifndef ANISO_KERNELS_CERTIFICATE_BORDERED_GRAM_H
#define ANISO_KERNELS_CERTIFICATE_BORDERED_GRAM_H

#include "linalg/index.h"
#ifdef __FRAMAC__
#include "spec/bordered.acsl"
#endif

/* Rows handed to the seam at a time. */
#define GRAM_BLOCK 256

/* Chooses the centres and scales, and fills the lower triangle of `gram`, of order d + 1. Cell
   (i, j) errs by at most reach[i] · reach[j]. Returns false if a centred cell overflows. */
/*@ requires shape(n, d) && n > 0 && order(d + 1) && \valid_read(x + CELLS(n, d));
    requires \valid(centre + (0 .. d)) && \valid(scale + (0 .. d)) && \valid(reach + (0 .. d));
    requires \valid(SQUARE(gram, d + 1)) && \valid(SPAN(block, GRAM_BLOCK * (d + 1)));
    requires \separated(x + CELLS(n, d), centre + (0 .. d), scale + (0 .. d), reach + (0 .. d),
                        SQUARE(gram, d + 1), SPAN(block, GRAM_BLOCK * (d + 1)));
    assigns centre[0 .. d - 1], scale[0 .. d - 1], reach[0 .. d], gram[CELLS(d + 1, d + 1)],
            block[0 .. GRAM_BLOCK * (d + 1) - 1];
    ensures scales: \forall integer j; 0 <= j < d ==> usable_scale(scale[j]);
    ensures cells: \result ==> \forall integer i, j; 0 <= j <= i <= d ==>
      within_reach(AT(gram, d + 1, i, j), reach[i], reach[j],
                   bordered_dot{Pre}(x, d, i, centre[i], scale[i], j, centre[j], scale[j], n)); */
bool aniso_bordered_gram(size_t n, size_t d, const double *x, double *centre, double *scale,
                         double *reach, double *gram, double *block);

#endif
