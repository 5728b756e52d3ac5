#include "kernels/candidate/whitening.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "linalg/linalg.h"

/*@ requires order(n) && \valid(SQUARE(w, n));
    assigns *SQUARE(w, n);
    ensures lower_triangular(w, n); */
static void store_identity(size_t n, double *w) {
  aniso_fill(cells(n, n), 0, w);
  /*@ loop invariant 0 <= i <= n && lower_triangular(w, n);
      loop assigns i, *SQUARE(w, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) w[idx(n, n, i, i)] = 1;
}

void aniso_guess_whitening(size_t n, const double *a, double *w, double *scratch) {
  bool definite = aniso_cholesky(n, a, scratch);
  store_identity(n, w);
  if (definite) aniso_solve_triangular(n, scratch, w);
}

/* Cholesky's recurrence for I + g, in place, with the 1 of the diagonal kept apart. */
/*@ requires order(n) && \valid(SQUARE(g, n)) && j <= i < n;
    assigns *SQUARE(g, n); */
static void factor_offset_cell(size_t n, double *g, size_t i, size_t j) {
  double rest = g[idx(n, n, i, j)];
  /*@ loop invariant 0 <= t <= j;
      loop assigns t, rest;
      loop variant j - t; */
  for (size_t t = 0; t < j; t++) rest -= g[idx(n, n, i, t)] * g[idx(n, n, j, t)];
  double pivot = i == j ? real_sqrt(greater(1 + rest, 0)) : g[idx(n, n, j, j)];
  g[idx(n, n, i, j)] = rest / (1 + pivot);
}

void aniso_guess_ratio(size_t n, const double *w, const double *p, const double *q, double *g,
                       double *scratch) {
  size_t count = cells(n, n);
  /*@ loop invariant 0 <= e <= count;
      loop assigns e, *SQUARE(g, n);
      loop variant count - e; */
  for (size_t e = 0; e < count; e++) g[e] = p[e] - q[e];
  aniso_mirror_lower(n, g);
  aniso_gemm(n, n, n, w, g, ANISO_STORE, scratch);
  aniso_gemm_rows(n, n, n, scratch, w, ANISO_STORE, g);
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, *SQUARE(g, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    /*@ loop invariant 0 <= j <= i + 1;
        loop assigns j, *SQUARE(g, n);
        loop variant i + 1 - j; */
    for (size_t j = 0; j <= i; j++) factor_offset_cell(n, g, i, j);
}

double aniso_guess_log1p(double x) { return x > -1 ? x - x_minus_log1p(x) : 0; }

double aniso_guess_log_ratio(double x, double y) { return x > 0 && y > 0 ? log_ratio(x, y) : 0; }
