#include "kernels/candidate/shift.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"

/* Each attempt lowers the shift four times as far as the last. The first seldom fails. */
#define ATTEMPTS 12

/* The lower triangle of factor·H - shift·I. */
/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid(SQUARE(shifted, n));
    assigns shifted[CELLS(n, n)]; */
static void shift_diagonal(size_t n, const double *a, double factor, double shift,
                           double *shifted) {
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, shifted[CELLS(n, n)];
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    /*@ loop invariant 0 <= j <= i;
        loop assigns j, shifted[CELLS(n, n)];
        loop variant i - j; */
    for (size_t j = 0; j < i; j++)
      shifted[idx(n, n, i, j)] = (factor * a[idx(n, n, i, j)] + factor * a[idx(n, n, j, i)]) * 0.5;
    shifted[idx(n, n, i, i)] = factor * a[idx(n, n, i, i)] - shift;
  }
}

/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid(SQUARE(l, n));
    requires \valid(SQUARE(shifted, n)) && \separated(SQUARE(l, n), SQUARE(shifted, n));
    assigns l[CELLS(n, n)], shifted[CELLS(n, n)]; */
static double factor_below(size_t n, const double *a, double factor, double estimate, double margin,
                           double *l, double *shifted) {
  /*@ loop invariant 0 <= attempt <= ATTEMPTS;
      loop assigns attempt, margin, l[CELLS(n, n)], shifted[CELLS(n, n)];
      loop variant ATTEMPTS - attempt; */
  for (size_t attempt = 0; attempt < ATTEMPTS; attempt++) {
    margin *= 4;
    shift_diagonal(n, a, factor, estimate - margin, shifted);
    if (aniso_cholesky(n, shifted, l)) break;
  }
  return estimate - margin;
}

/*@ requires \valid(SPAN(x, count));
    assigns x[0 .. count - 1]; */
static void multiply_cells(size_t count, double factor, double *x) {
  /*@ loop invariant 0 <= e <= count;
      loop assigns e, x[0 .. count - 1];
      loop variant count - e; */
  for (size_t e = 0; e < count; e++) x[e] *= factor;
}

/* An eigensolver that has not converged still leaves a guess. */
double aniso_guess_shift(size_t n, const double *a, double *l, double *work) {
  if (n == 0) return 0;
  double *shifted = work, *values = shifted + cells(n, n);
  double scale = unit_root_scale(aniso_largest_magnitude(cells(n, n), a)), factor = scale * scale;
  shift_diagonal(n, a, factor, 0, shifted);
  (void)aniso_eigenvalues(n, shifted, values, values + n);
  double least = values[n - 1], margin = greater(values[0], -least) * ANISO_EPSILON + 0x1p-1020;
  double shift = factor_below(n, a, factor, least, margin, l, shifted);
  multiply_cells(cells(n, n), 1 / scale, l);
  return shift / factor;
}
