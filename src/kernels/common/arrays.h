/* Passes over whole arrays that the kernels share. */
#ifndef ANISO_KERNELS_COMMON_ARRAYS_H
#define ANISO_KERNELS_COMMON_ARRAYS_H

#include "linalg/layout.h"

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
    ensures filled: \forall integer e; 0 <= e < count ==> is_same(x[e], value); */
void aniso_fill(size_t count, double value, double *x);

/* The largest |x_e| of finite cells, and 0 if there are none. */
/*@ requires \valid_read(x + (0 .. count - 1));
    assigns \nothing;
    ensures bound: \result >= 0 && \forall integer e; 0 <= e < count ==> \abs(x[e]) <= \result;
    ensures attained: is_zero(\result) ||
      \exists integer e; 0 <= e < count && \abs(x[e]) == \result; */
double aniso_largest_magnitude(size_t count, const double *x);

#endif
