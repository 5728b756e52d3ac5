/* The dot product of the portable back end. */
#ifndef ANISO_LINALG_PORTABLE_DOT_H
#define ANISO_LINALG_PORTABLE_DOT_H

#include "linalg/linalg.h"
#include "linalg/portable/arithmetic.h"

/* Adds columns `from` to k - 1 of row i of a (m×width) times row j of b (n×width) to their sum so far. */
/*@ requires shape(m, width) && shape(n, width) && i < m && j < n && from <= k <= width;
    requires \valid_read(a + CELLS(m, width)) && \valid_read(b + CELLS(n, width));
    requires computed_dot(sum, a, b, width, i, j, from);
    assigns \nothing;
    ensures value: computed_dot(\result, a, b, width, i, j, k); */
ANISO_INLINE double continue_dot(size_t m, size_t n, size_t width, const double *a, const double *b,
                                 size_t i, size_t j, size_t from, size_t k, double sum) {
  /*@ loop invariant from <= t <= k;
      loop invariant sum: computed_dot(sum, a, b, width, i, j, t);
      loop assigns t, sum;
      loop variant k - t; */
  for (size_t t = from; t < k; t++)
    sum = add_product(sum, a[idx(m, width, i, t)], b[idx(n, width, j, t)]);
  return sum;
}

/* Row i of a (m×width) times row j of b (n×width), over the first k columns. */
/*@ requires shape(m, width) && shape(n, width) && i < m && j < n && k <= width;
    requires \valid_read(a + CELLS(m, width)) && \valid_read(b + CELLS(n, width));
    assigns \nothing;
    ensures value: computed_dot(\result, a, b, width, i, j, k); */
ANISO_INLINE double dot_rows(size_t m, size_t n, size_t width, const double *a, const double *b,
                             size_t i, size_t j, size_t k) {
  return continue_dot(m, n, width, a, b, i, j, 0, k, 0);
}

#endif
