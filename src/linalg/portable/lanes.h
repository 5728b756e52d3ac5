/* Placing and loading strips of a few columns. */
#ifndef ANISO_LINALG_PORTABLE_LANES_H
#define ANISO_LINALG_PORTABLE_LANES_H

#include "linalg/index.h"

/* How many cells lie before the next cache line. Vectors that straddle two are slower. */
/*@ assigns \nothing;
    ensures \result < 8; */
ANISO_INLINE size_t cells_to_line(const double *x) {
  return (8 - (uintptr_t)x / sizeof *x % 8) % 8;
}

/* The first `count` cells of `from` times a factor, cut or filled up with zeros to `lanes`, which
   is a constant at every call. */
/*@ requires \valid_read(SPAN(from, \min(lanes, count))) && \valid(SPAN(to, lanes));
    requires APART(from, \min(lanes, count), to, lanes);
    assigns *SPAN(to, lanes); */
ANISO_INLINE void fill_lanes(size_t lanes, size_t count, const double *restrict from, double factor,
                             double *restrict to) {
  if (count >= lanes) {
    /*@ loop invariant 0 <= l <= lanes;
        loop assigns l, *SPAN(to, lanes);
        loop variant lanes - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < lanes; l++) to[l] = factor * from[l];
  } else {
    /*@ loop invariant 0 <= l <= lanes;
        loop assigns l, *SPAN(to, lanes);
        loop variant lanes - l; */
    for (size_t l = 0; l < lanes; l++) to[l] = l < count ? factor * from[l] : 0;
  }
}

#endif
