/* The R (n×n) of the stacked vectors' QR, whose columns are their coordinates. */
#ifndef ANISO_KERNELS_GAUSSIAN_LOW_RANK_TRIANGLE_H
#define ANISO_KERNELS_GAUSSIAN_LOW_RANK_TRIANGLE_H

#include "kernels/gaussian/low_rank_gram.h"

/* Replaces the Gram matrix by R, and returns whether that is accurate. */
/*@ requires order(n) && \valid(SQUARE(gram, n)) && \valid(GRAM_WORK);
    requires \separated(SQUARE(gram, n), GRAM_WORK) && symmetric(gram, n);
    assigns *SQUARE(gram, n), *GRAM_WORK;
    ensures root: \result ==> \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
      OUTER_SUM(gram, n, i, j, n) == \old(AT(gram, n, i, j)); */
bool aniso_triangle_from_gram(size_t d, size_t n, double *gram, double *work)
    /*@ ghost (gram_matrix g) */;

/* Moves the rows of R that are not zero, one for each direction, to the top. Returns how many. */
/*@ requires order(n) && \valid(SQUARE(r, n));
    assigns *SQUARE(r, n);
    ensures \result <= n;
    ensures sums: \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
      OUTER_SUM(r, n, i, j, \result) == \old(OUTER_SUM(r, n, i, j, n)); */
size_t aniso_gather_directions(size_t n, double *r);

#endif
