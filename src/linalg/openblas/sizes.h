/* The sizes of calls to BLAS. */
#ifndef ANISO_LINALG_OPENBLAS_SIZES_H
#define ANISO_LINALG_OPENBLAS_SIZES_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* BLAS counts in 32 bits, and refuses the leading dimension of an empty matrix. */
static inline bool suits_blas(size_t m, size_t n, size_t k) {
  return m - 1 < INT_MAX && n - 1 < INT_MAX && k - 1 < INT_MAX;
}

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* The largest power of two that divides `done`. A solve or factorisation works in panels whose
   width is a power of two, and after `done` lines subtracts this many from as many that follow.
   That is recursion by halves, as a loop. It leaves nearly all the work to large products, which
   OpenBLAS does faster than its own solves. */
static inline size_t span_before(size_t done) { return done & (0 - done); }

#endif
