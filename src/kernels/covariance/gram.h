/* The products of a block of centred rows. */
#ifndef ANISO_KERNELS_COVARIANCE_GRAM_H
#define ANISO_KERNELS_COVARIANCE_GRAM_H

#include "linalg/fusing.h"
#include "linalg/linalg.h"

/* The address of the rows that come next, and the bytes from one to another. They are fetched into
   the cache during the products, and never read. */
typedef struct {
  uintptr_t start;
  size_t step;
} upcoming;

/* Adds the lower triangle of Yᵀ Y to c (d×d), for y count×d. The other cells are scratch. */
/*@ requires order(d) && shape(count, d);
    requires \valid_read(y + CELLS(count, d)) && \valid(SQUARE(c, d));
    requires \separated(SQUARE(c, d), y + CELLS(count, d));
    assigns c[CELLS(d, d)];
    ensures product: \forall integer p, q; 0 <= q <= p < d ==>
      AT(c, d, p, q) == \old(AT(c, d, p, q) + col_dot(y, d, y, d, p, q, count)); */
void aniso_add_gram(size_t d, size_t count, const double *y, upcoming ahead, double *c);

#endif
