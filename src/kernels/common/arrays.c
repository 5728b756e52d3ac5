#include "kernels/common/arrays.h"

#include "linalg/scalar.h"

/* Running maxima kept side by side, since the compiler will not reorder a single one. */
#define LANES 16

void aniso_copy(size_t count, const double *restrict from, double *restrict to) {
  /*@ loop invariant 0 <= i <= count;
      loop invariant \forall integer e; 0 <= e < i ==> to[e] == \at(from[e], Pre);
      loop assigns i, to[0 .. count - 1];
      loop variant count - i; */
  for (size_t i = 0; i < count; i++) to[i] = from[i];
}

/*@ requires \valid_read(from + (0 .. count - 1)) && \valid(to + (0 .. count - 1));
    requires \separated(from + (0 .. count - 1), to + (0 .. count - 1));
    assigns to[0 .. count - 1];
    ensures \forall integer e; 0 <= e < count ==> to[e] == factor * \old(from[e]); */
ANISO_VECTORIZED static void scale_cells(size_t count, const double *restrict from, double factor,
                                         double *restrict to) {
  /*@ loop invariant 0 <= i <= count;
      loop invariant \forall integer e; 0 <= e < i ==> to[e] == factor * \at(from[e], Pre);
      loop assigns i, to[0 .. count - 1];
      loop variant count - i; */
  for (size_t i = 0; i < count; i++) to[i] = factor * from[i];
}

void aniso_copy_scaled(size_t count, const double *from, double factor, double *to) {
  scale_cells(count, from, factor, to);
}

void aniso_fill(size_t count, double value, double *x) {
  /*@ loop invariant 0 <= i <= count;
      loop invariant \forall integer e; 0 <= e < i ==> x[e] == value;
      loop assigns i, x[0 .. count - 1];
      loop variant count - i; */
  for (size_t i = 0; i < count; i++) x[i] = value;
}

/*@ predicate is_magnitude{L}(real r, double *x, integer count) =
      r == 0 || \exists integer e; 0 <= e < count && \abs(x[e]) == r;
    predicate bounds{L}(real r, double *x, integer count) =
      r >= 0 && \forall integer e; 0 <= e < count ==> \abs(x[e]) <= r; */

/*@ assigns \nothing;
    ensures \result >= a && \result >= b && (\result == a || \result == b); */
ANISO_INLINE double larger(double a, double b) { return a > b ? a : b; }

/*@ requires \valid_read(x + (0 .. count - 1));
    assigns \nothing;
    ensures bounds(\result, x, count) && is_magnitude(\result, x, count); */
ANISO_VECTORIZED static double scan_magnitudes(size_t count, const double *x) {
  double lane[LANES] = {0}, largest = 0;
  size_t i = 0;
  /*@ loop invariant 0 <= i <= count;
      loop invariant attained: \forall integer u; 0 <= u < LANES ==>
        is_magnitude(lane[u], x, count);
      loop invariant bound: \forall integer e; 0 <= e < i ==> \abs(x[e]) <= lane[e % LANES];
      loop invariant aligned: i % LANES == 0;
      loop assigns i, lane[0 .. LANES - 1];
      loop variant count - i; */
  for (; count - i >= LANES; i += LANES) {
    /*@ loop invariant 0 <= l <= LANES;
        loop invariant attained: \forall integer u; 0 <= u < LANES ==>
          is_magnitude(lane[u], x, count);
        loop invariant bound: \forall integer e; 0 <= e < i + l ==> \abs(x[e]) <= lane[e % LANES];
        loop assigns l, lane[0 .. LANES - 1];
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) {
      //@ assert (i + l) % LANES == l;
      lane[l] = larger(real_abs(x[i + l]), lane[l]);
    }
  }
  /*@ loop invariant 0 <= l <= LANES && largest >= 0 && is_magnitude(largest, x, count);
      loop invariant \forall integer u; 0 <= u < l ==> lane[u] <= largest;
      loop assigns l, largest;
      loop variant LANES - l; */
  for (size_t l = 0; l < LANES; l++) largest = larger(lane[l], largest);
  /*@ loop invariant 0 <= i <= count && bounds(largest, x, i) && is_magnitude(largest, x, count);
      loop assigns i, largest;
      loop variant count - i; */
  for (; i < count; i++) largest = larger(real_abs(x[i]), largest);
  return largest;
}

double aniso_largest_magnitude(size_t count, const double *x) { return scan_magnitudes(count, x); }
