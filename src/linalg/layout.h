/* Changes of layout, which the kernels and both back ends use. */
#ifndef ANISO_LINALG_LAYOUT_H
#define ANISO_LINALG_LAYOUT_H

#include "linalg/index.h"

/* A pass that reads along rows and writes along columns takes one cache line of rows at a time.
   This is where the band that starts at row `first` of n ends. */
/*@ requires first < n;
    assigns \nothing;
    ensures first < \result <= n; */
ANISO_INLINE size_t band_end(size_t first, size_t n) { return n - first > 8 ? first + 8 : n; }

/* to (n×m) = fromᵀ, for `from` m×n. */
/*@ requires shape(m, n) && shape(n, m);
    requires \valid_read(from + CELLS(m, n)) && \valid(to + CELLS(n, m));
    requires \separated(from + CELLS(m, n), to + CELLS(n, m));
    assigns to[CELLS(n, m)];
    ensures transposed: \forall integer i, j; 0 <= i < m && 0 <= j < n ==>
      AT(to, m, j, i) == \old(AT(from, n, i, j)); */
void aniso_transpose(size_t m, size_t n, const double *from, double *to);

/* Copies the lower triangle of a over the upper one. */
/*@ requires shape(n, n) && \valid(a + CELLS(n, n));
    assigns a[CELLS(n, n)];
    ensures symmetric: symmetric(a, n);
    ensures kept: \forall integer i, j; 0 <= j <= i < n ==>
      AT(a, n, i, j) == \old(AT(a, n, i, j)); */
void aniso_mirror_lower(size_t n, double *a);

#endif
