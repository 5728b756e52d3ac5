/* The sizes of calls to BLAS. */
#ifndef ANISO_LINALG_OPENBLAS_SIZES_H
#define ANISO_LINALG_OPENBLAS_SIZES_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* Solves and factorisations go through a triangle in panels of this many lines. */
#define PANEL 16
_Static_assert((PANEL & (PANEL - 1)) == 0, "span_before needs a power of two");
/* trsm starts threads from 1024 cells. A panel's solve for this many vectors stays under that. */
#define UNTHREADED_VECTORS 48

/* BLAS counts in 32 bits, and refuses the leading dimension of an empty matrix. */
static inline bool suits_blas(size_t m, size_t n, size_t k) {
  return m - 1 < INT_MAX && n - 1 < INT_MAX && k - 1 < INT_MAX;
}

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* The largest power of two that divides `done`. After `done` lines, a solve or factorisation
   updates this many lines that follow by a product with as many that precede. That is recursion
   by halves, as a loop. It leaves nearly all the work to large products, which OpenBLAS does
   faster than its own solves. */
static inline size_t span_before(size_t done) { return done & (0 - done); }

#endif
