/* Passes over whole arrays that the kernels share. */
#ifndef ANISO_KERNELS_ARRAYS_H
#define ANISO_KERNELS_ARRAYS_H

#include "linalg/index.h"

/*@ requires \valid_read(from + (0 .. count - 1)) && \valid(to + (0 .. count - 1));
    requires \separated(from + (0 .. count - 1), to + (0 .. count - 1));
    assigns to[0 .. count - 1];
    ensures copied: \forall integer e; 0 <= e < count ==> to[e] == \old(from[e]); */
void aniso_copy(size_t count, const double *from, double *to);

/*@ requires \valid_read(from + (0 .. count - 1)) && \valid(to + (0 .. count - 1));
    requires \separated(from + (0 .. count - 1), to + (0 .. count - 1));
    assigns to[0 .. count - 1];
    ensures scaled: \forall integer e; 0 <= e < count ==> to[e] == factor * \old(from[e]); */
void aniso_copy_scaled(size_t count, const double *from, double factor, double *to);

/*@ requires \valid(x + (0 .. count - 1));
    assigns x[0 .. count - 1];
    ensures filled: \forall integer e; 0 <= e < count ==> x[e] == value; */
void aniso_fill(size_t count, double value, double *x);

/* The largest |x_e| of finite cells, and 0 if there are none. */
/*@ requires \valid_read(x + (0 .. count - 1));
    assigns \nothing;
    ensures bound: \result >= 0 && \forall integer e; 0 <= e < count ==> \abs(x[e]) <= \result;
    ensures attained: is_zero(\result) ||
      \exists integer e; 0 <= e < count && \abs(x[e]) == \result; */
double aniso_largest_magnitude(size_t count, const double *x);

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
