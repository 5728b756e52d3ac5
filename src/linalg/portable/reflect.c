/* Householder's reflectors, applied to a triangle in strips of columns. One pass over a strip
   applies a reflector and multiplies by the next. */

/* gcc would fuse two rows of a strip, and then fail to keep the sums in vectors. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__FRAMAC__)
#pragma GCC optimize("no-loop-unroll-and-jam")
#endif

#include "linalg/portable/lanes.h"
#include "linalg/reflectors.h"

#define LANES ((size_t)16)
#define STRIP SPAN(strip, 16 * n)

/* Subtracts u wᵀ from the rows from `top` on, and replaces w by tau times their product with
   `next`. */
/*@ requires top <= n <= ANISO_MAX_ORDER && \valid(STRIP) && \valid(SPAN(w, 16));
    requires \valid_read(SPAN(u, n)) && \valid_read(SPAN(next, n));
    requires \separated(STRIP, SPAN(w, 16), \union(SPAN(u, n), SPAN(next, n)));
    assigns *STRIP, *SPAN(w, 16); */
ANISO_INLINE void reflect_strip(size_t n, size_t top, const double *u, const double *next,
                                double tau, double *restrict strip, double *restrict w) {
  double sums[LANES] = {0};
  /*@ loop invariant top <= i <= n;
      loop assigns i, sums[0 .. 15], *STRIP;
      loop variant n - i; */
  for (size_t i = top; i < n; i++) {
    double u_i = u[i], next_i = next[i];
    /*@ loop invariant 0 <= l <= 16;
        loop assigns l, sums[0 .. 15], *STRIP;
        loop variant 16 - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) {
      double cell = strip[LANES * i + l] - u_i * w[l];
      strip[LANES * i + l] = cell;
      sums[l] += next_i * cell;
    }
  }
  fill_lanes(LANES, LANES, sums, tau, w);
}

/* The rows of x from `first` on, as many as there are lanes. Row k of a is u_k from its diagonal
   on. */
/*@ requires order(n) && first < n && \valid_read(SQUARE(a, n)) && \valid_read(SPAN(tau, n));
    requires \valid_read(SQUARE(l, n)) && \valid(SQUARE(x, n)) && \valid(STRIP);
    requires \separated(STRIP, \union(SQUARE(a, n), SQUARE(l, n)));
    assigns *SQUARE(x, n), *STRIP; */
ANISO_VECTORIZED static void reflect_columns(size_t n, size_t first, const double *a,
                                             const double *tau, const double *l, double *x,
                                             double *strip) {
  double w[LANES] = {0};
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, *STRIP;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    fill_lanes(LANES, n - first, l + row_start(n, n, n - 1 - i) + first, 1, strip + LANES * i);
  /*@ loop invariant 0 <= k < n;
      loop assigns k, *STRIP, w[0 .. 15];
      loop variant k; */
  for (size_t k = n - 1 - first; k > 0; k--)
    reflect_strip(n, k, a + row_start(n, n, k), a + row_start(n, n, k - 1), tau[k - 1], strip, w);
  reflect_strip(n, 0, a + row_start(n, n, 0), a, 0, strip, w);
  /*@ loop invariant first <= j <= n;
      loop assigns j, *SQUARE(x, n);
      loop variant n - j; */
  for (size_t j = first; j < n && j < first + LANES; j++) {
    /*@ loop invariant 0 <= i <= n;
        loop assigns i, *SQUARE(x, n);
        loop variant n - i; */
    ANISO_UNROLLED
    for (size_t i = 0; i < n; i++) x[idx(n, n, j, i)] = strip[LANES * i + (j - first)];
  }
}

void aniso_reflect_factor(size_t n, double *a, const double *tau, const double *l, double *x,
                          double *work) {
  /*@ loop invariant 0 <= k <= n;
      loop assigns k, *SQUARE(a, n);
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) {
    a[idx(n, n, k, k)] = 0;
    if (k > 0) a[idx(n, n, k - 1, k)] = 1;
  }
  double *strip = work + cells_to_line(work);
  /*@ loop invariant 0 <= first < n + 16;
      loop assigns first, *SQUARE(x, n), *STRIP;
      loop variant n - first; */
  for (size_t first = 0; first < n; first += LANES) reflect_columns(n, first, a, tau, l, x, strip);
}
