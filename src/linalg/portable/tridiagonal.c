/* Householder's reduction to tridiagonal form (Golub and Van Loan, Matrix Computations, chapter 8).
   A step subtracts v wᵀ + w vᵀ, and the next one multiplies by its own vector u. Here both happen
   in one pass over the upper triangle, which is held in strips of columns. */

/* gcc would fuse two rows of a strip, and then fail to keep the sums in vectors. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__FRAMAC__)
#pragma GCC optimize("no-loop-unroll-and-jam")
#endif

#include "linalg/portable/lanes.h"
#include "linalg/reflectors.h"
#include "linalg/scalar.h"

#define LANES ((size_t)8)
#define HALF (LANES / 2)
/* ANISO_ROLLED for a loop of only four steps. */
#ifdef __FRAMAC__
#define NEVER_UNROLLED
#else
#define NEVER_UNROLLED _Pragma("GCC unroll 1")
#endif
/* Beside a largest cell of 1, a column with no more squares than this needs no reflector. */
#define NEGLIGIBLE_SQUARES 0x1p-300

/* The last strip is filled up with zeros, and so are the vectors. A strip ends with its block on
   the diagonal. `across` holds HALF partial sums for each row. */
#define STRIPS SPAN(strips, ix(n, n, 0) + 7 * n)
#define STRIP SPAN(strip, 8 * n)
#define VECTOR(x) SPAN(x, n + 7)
#define ACROSS SPAN(across, 4 * n)

/*@ requires j < n <= ANISO_MAX_ORDER;
    assigns \nothing;
    ensures j < \result <= n; */
ANISO_INLINE size_t strip_end(size_t n, size_t j) { return n - j < LANES ? n : j + LANES; }

/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid(STRIPS);
    requires \separated(SQUARE(a, n), STRIPS);
    assigns *STRIPS; */
ANISO_INLINE void lay_strips(size_t n, const double *a, double unit, double *strips) {
  /*@ loop invariant 0 <= j < n + 8;
      loop assigns j, *STRIPS;
      loop variant n - j; */
  for (size_t j = 0; j < n; j += LANES) {
    double *strip = strips + row_start(n, n, j);
    size_t end = strip_end(n, j);
    /*@ loop invariant 0 <= i <= end;
        loop assigns i, *STRIPS;
        loop variant end - i; */
    for (size_t i = 0; i < end; i++)
      fill_lanes(LANES, n - j, a + row_start(n, n, i) + j, unit, strip + LANES * i);
  }
}

/* This and the next ones work on the columns from `first` on. */
/*@ requires first < n <= ANISO_MAX_ORDER && \valid_read(VECTOR(x)) && \valid_read(VECTOR(y));
    assigns \nothing; */
ANISO_INLINE double dot_from(size_t n, size_t first, const double *x, const double *y) {
  double sums[LANES] = {0};
  /*@ loop invariant 0 <= j < n + 8;
      loop assigns j, sums[0 .. 7];
      loop variant n - j; */
  for (size_t j = first; j < n; j += LANES) {
    /*@ loop invariant 0 <= l <= 8;
        loop assigns l, sums[0 .. 7];
        loop variant 8 - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) sums[l] += x[j + l] * y[j + l];
  }
  return ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
}

/* to = alpha x + beta y. */
/*@ requires first < n <= ANISO_MAX_ORDER && \valid_read(VECTOR(x)) && \valid_read(VECTOR(y));
    requires \valid(VECTOR(to)) && \separated(VECTOR(to), \union(VECTOR(x), VECTOR(y)));
    assigns *VECTOR(to); */
ANISO_INLINE void combine(size_t n, size_t first, double alpha, const double *x, double beta,
                          const double *y, double *restrict to) {
  /*@ loop invariant 0 <= j < n + 8;
      loop assigns j, *VECTOR(to);
      loop variant n - j; */
  for (size_t j = first; j < n; j += LANES) {
    /*@ loop invariant 0 <= l <= 8;
        loop assigns l, *VECTOR(to);
        loop variant 8 - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) to[j + l] = alpha * x[j + l] + beta * y[j + l];
  }
}

/* Row k as the pending step leaves it, in the columns where `live` is 1. */
/*@ requires order(n) && first < n && k < n && \valid_read(STRIPS) && \valid_read(VECTOR(live));
    requires \valid_read(VECTOR(v)) && \valid_read(VECTOR(w)) && \valid(VECTOR(row));
    requires \separated(VECTOR(row), \union(STRIPS, VECTOR(live), VECTOR(v), VECTOR(w)));
    assigns *VECTOR(row); */
ANISO_INLINE void take_row(size_t n, size_t first, size_t k, const double *strips, const double *v,
                           const double *w, const double *live, double *restrict row) {
  double v_k = v[k], w_k = w[k];
  /*@ loop invariant 0 <= j < n + 8;
      loop assigns j, *VECTOR(row);
      loop variant n - j; */
  for (size_t j = first; j < n; j += LANES) {
    const double *cell = strips + row_start(n, n, j) + LANES * k;
    /*@ loop invariant 0 <= l <= 8;
        loop assigns l, *VECTOR(row);
        loop variant 8 - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++)
      row[j + l] = live[j + l] * (cell[l] - (v_k * w[j + l] + w_k * v[j + l]));
  }
}

/* Cell (k, j) as the pending step leaves it. */
/*@ requires order(n) && k <= j < n && \valid_read(STRIPS);
    requires \valid_read(VECTOR(v)) && \valid_read(VECTOR(w));
    assigns \nothing; */
ANISO_INLINE double take_cell(size_t n, size_t k, size_t j, const double *strips, const double *v,
                              const double *w) {
  size_t lane = j % LANES;
  return strips[row_start(n, n, j - lane) + LANES * k + lane] - (v[k] * w[j] + w[k] * v[j]);
}

/* Takes the step on one row of a strip, and adds u_i times what is left to the sums. */
/*@ requires \valid(SPAN(row, 8)) && \valid(SPAN(sums, 8));
    requires \valid_read(SPAN(v, 8)) && \valid_read(SPAN(w, 8));
    assigns *SPAN(row, 8), *SPAN(sums, 8); */
ANISO_INLINE void step_row(double v_i, double w_i, double u_i, const double *v, const double *w,
                           double *row, double *sums) {
  /*@ loop invariant 0 <= l <= 8;
      loop assigns l, *SPAN(row, 8), *SPAN(sums, 8);
      loop variant 8 - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < LANES; l++) {
    row[l] -= v_i * w[l] + w_i * v[l];
    sums[l] += u_i * row[l];
  }
}

/* Takes the step on the strip at column j, from row `top` on, and multiplies it by u: its columns
   into `image`, and its rows, which stand for the lower triangle, into `across`. */
/*@ requires j < n <= ANISO_MAX_ORDER && top <= n && \valid(STRIP) && \valid(ACROSS);
    requires \valid_read(VECTOR(u)) && \valid_read(VECTOR(v)) && \valid_read(VECTOR(w));
    requires \valid(VECTOR(image));
    requires \separated(STRIP, VECTOR(image), ACROSS, \union(VECTOR(u), VECTOR(v), VECTOR(w)));
    assigns *STRIP, *VECTOR(image), *ACROSS; */
ANISO_INLINE void sweep_strip(size_t n, size_t top, size_t j, const double *v, const double *w,
                              const double *u, double *restrict strip, double *restrict image,
                              double *restrict across) {
  double sums[LANES] = {0}, v_lanes[LANES], w_lanes[LANES], u_lanes[LANES];
  fill_lanes(LANES, LANES, v + j, 1, v_lanes);
  fill_lanes(LANES, LANES, w + j, 1, w_lanes);
  fill_lanes(LANES, LANES, u + j, 1, u_lanes);
  size_t i = top, end = strip_end(n, j);
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, sums[0 .. 7], *STRIP, *ACROSS;
      loop variant n - i; */
  for (; i < j; i++) {
    double *row = strip + LANES * i;
    step_row(v[i], w[i], u[i], v_lanes, w_lanes, row, sums);
    /*@ loop invariant 0 <= l <= 4;
        loop assigns l, *ACROSS;
        loop variant 4 - l; */
    NEVER_UNROLLED
    for (size_t l = 0; l < HALF; l++)
      across[HALF * i + l] += row[l] * u_lanes[l] + row[l + HALF] * u_lanes[l + HALF];
  }
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, sums[0 .. 7], *STRIP;
      loop variant n - i; */
  for (; i < end; i++) step_row(v[i], w[i], u[i], v_lanes, w_lanes, strip + LANES * i, sums);
  fill_lanes(LANES, LANES, sums, 1, image + j);
}

/* Moves the rows' partial sums into `image`. The last strip's rows have none. */
/*@ requires first < n <= ANISO_MAX_ORDER && \valid(ACROSS) && \valid(VECTOR(image));
    requires \separated(ACROSS, VECTOR(image));
    assigns *ACROSS, *VECTOR(image); */
ANISO_INLINE void collect(size_t n, size_t first, double *restrict across, double *restrict image) {
  /*@ loop invariant 0 <= j < n;
      loop assigns j, *ACROSS, *VECTOR(image);
      loop variant n - j; */
  for (size_t j = first; j + LANES < n; j += LANES) {
    /*@ loop invariant 0 <= l <= 8;
        loop assigns l, *ACROSS, *VECTOR(image);
        loop variant 8 - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) {
      double *parts = across + HALF * (j + l);
      image[j + l] += (parts[0] + parts[1]) + (parts[2] + parts[3]);
      parts[0] = parts[1] = parts[2] = parts[3] = 0;
    }
  }
}

/* Takes the step on the whole matrix from row `top` on, and makes `image` its product with u. */
/*@ requires order(n) && first <= top < n && \valid(STRIPS) && \valid(ACROSS);
    requires \valid_read(VECTOR(u)) && \valid_read(VECTOR(v)) && \valid_read(VECTOR(w));
    requires \valid(VECTOR(image));
    requires \separated(STRIPS, VECTOR(image), ACROSS, \union(VECTOR(u), VECTOR(v), VECTOR(w)));
    assigns *STRIPS, *VECTOR(image), *ACROSS; */
ANISO_INLINE void sweep(size_t n, size_t first, size_t top, const double *v, const double *w,
                        const double *u, double *strips, double *image, double *across) {
  /*@ loop invariant 0 <= j < n + 8;
      loop assigns j, *STRIPS, *VECTOR(image), *ACROSS;
      loop variant n - j; */
  for (size_t j = first; j < n; j += LANES)
    sweep_strip(n, top, j, v, w, u, strips + row_start(n, n, j), image, across);
  collect(n, first, across, image);
}

/* I - tau u uᵀ takes (head, tail) to (beside, 0), for u = (1, factor·tail). */
typedef struct {
  double beside, tau, factor;
} reflector;

/*@ assigns \nothing; */
ANISO_INLINE reflector reflector_for(double head, double tail_squares) {
  reflector found = {head, 0, 0};
  if (tail_squares > NEGLIGIBLE_SQUARES) {
    found.beside = -with_sign_of(real_sqrt(real_abs(head * head + tail_squares)), head);
    found.tau = (found.beside - head) / found.beside;
    found.factor = 1 / (head - found.beside);
  }
  return found;
}

/* Finds reflector k and its u, takes the pending step, and replaces w by that of the next. */
/*@ requires order(n) && k + 1 < n && \valid(STRIPS) && \valid(ACROSS) && \valid_read(VECTOR(live));
    requires \valid(VECTOR(u)) && \valid_read(VECTOR(v)) && \valid(VECTOR(w));
    requires \valid(VECTOR(image));
    requires \separated(STRIPS, VECTOR(image), ACROSS, VECTOR(u), VECTOR(v), VECTOR(w),
                        VECTOR(live));
    assigns *STRIPS, *VECTOR(image), *ACROSS, *VECTOR(u), *VECTOR(w); */
ANISO_INLINE reflector advance(size_t n, size_t k, const double *live, const double *v, double *w,
                               double *u, double *strips, double *image, double *across) {
  size_t first = k + 1 - (k + 1) % LANES;
  take_row(n, first, k, strips, v, w, live, image);
  reflector next =
      reflector_for(take_cell(n, k, k + 1, strips, v, w), dot_from(n, first, image, image));
  combine(n, first, next.factor, image, 0, live, u);
  u[k + 1] = 1;
  sweep(n, first, k + 1, v, w, u, strips, image, across);
  double along = -0.5 * next.tau * next.tau * dot_from(n, first, image, u);
  combine(n, first, next.tau, image, along, u, w);
  return next;
}

#define VECTORS SPAN(vectors, 9 * n + 40)

/*@ requires order(n) && n > 0 && \valid(SQUARE(a, n)) && \valid(SPAN(bands, 3 * n));
    requires \valid(STRIPS) && \valid(VECTORS) && \separated(SQUARE(a, n), STRIPS);
    requires \separated(STRIPS, VECTORS);
    assigns *SQUARE(a, n), *SPAN(bands, 3 * n), *STRIPS, *VECTORS; */
ANISO_VECTORIZED static void reduce(size_t n, double unit, double *a, double *bands, double *strips,
                                    double *vectors) {
  size_t width = n + LANES, u = 0, v = width;
  double *w = vectors + 2 * width, *image = w + width, *across = image + width,
         *live = across + HALF * n;
  lay_strips(n, a, unit, strips);
  /*@ loop invariant 0 <= e <= 9 * n + 40;
      loop assigns e, *VECTORS;
      loop variant 9 * n + 40 - e; */
  for (size_t e = 0; e < 5 * width + HALF * n; e++) vectors[e] = e > 4 * width + HALF * n ? 1 : 0;
  /*@ loop invariant 0 <= k < n && ((u == 0 && v == width) || (u == width && v == 0));
      loop assigns k, u, v, *SQUARE(a, n), *SPAN(bands, 3 * n), *STRIPS, *VECTORS;
      loop variant n - k; */
  for (size_t k = 0; k + 1 < n; k++) {
    live[k + 1] = 0;
    bands[k] = take_cell(n, k, k, strips, vectors + v, w) / unit;
    reflector next = advance(n, k, live, vectors + v, w, vectors + u, strips, image, across);
    bands[n + k] = next.beside / unit;
    bands[2 * n + k] = next.tau;
    /*@ loop invariant k < j <= n;
        loop assigns j, *SQUARE(a, n);
        loop variant n - j; */
    for (size_t j = k + 1; j < n; j++) a[idx(n, n, k, j)] = vectors[u + j];
    v = u;
    u = width - v;
  }
  bands[n - 1] = take_cell(n, n - 1, n - 1, strips, vectors + v, w) / unit;
}

void aniso_portable_tridiagonalize(size_t n, double *a, double largest, double *bands,
                                   double *work) {
  double *strips = work + cells_to_line(work);
  reduce(n, unit_scale(largest), a, bands, strips, strips + cells(n, n) + (LANES - 1) * n);
}
