/* Inverse iteration with A = L Lᵀ nears the least eigenvalue from above, at O(n²) a step. A second
   factorisation, shifted by half that estimate, is the candidate. Only if it fails, as it does for
   an indefinite matrix, does the eigensolver run. */
#include "kernels/candidate/rough_shift.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"

/* Solves Lᵀ x = b in place, where each b_i first grows by `push` in the direction that makes x
   larger. */
/*@ requires order(n) && \valid_read(SQUARE(l, n)) && \valid(SPAN(x, n)) && push >= 0;
    requires \separated(SQUARE(l, n), SPAN(x, n));
    assigns x[0 .. n - 1]; */
ANISO_VECTORIZED static void solve_transposed(size_t n, const double *restrict l, double push,
                                              double *restrict x) {
  /*@ loop invariant 0 <= rows <= n;
      loop assigns rows, x[0 .. n - 1];
      loop variant rows; */
  for (size_t rows = n; rows > 0; rows--) {
    size_t i = rows - 1;
    double cell = (x[i] + with_sign_of(push, x[i])) * (1 / l[idx(n, n, i, i)]);
    /*@ loop invariant 0 <= j <= i;
        loop assigns j, x[0 .. n - 1];
        loop variant i - j; */
    for (size_t j = 0; j < i; j++) x[j] -= cell * l[idx(n, n, i, j)];
    x[i] = cell;
  }
}

/* Returns 1 / ‖x‖², and scales x to length 1. */
/*@ requires \valid(SPAN(x, n));
    assigns x[0 .. n - 1]; */
static double normalise(size_t n, double *x) {
  double squares = 0;
  /*@ loop invariant 0 <= i <= n && squares >= 0;
      loop assigns i, squares;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) squares += x[i] * x[i];
  double factor = 1 / real_sqrt(squares);
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, x[0 .. n - 1];
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) x[i] *= factor;
  return factor * factor;
}

/* Half the estimate. A larger matrix can afford more steps, and its start is further off. */
/*@ requires order(n) && \valid_read(SQUARE(l, n)) && \valid(SPAN(x, n));
    requires \separated(SQUARE(l, n), SPAN(x, n));
    requires lower_triangular(l, n) && positive_diagonal(l, n);
    assigns x[0 .. n - 1]; */
static double below_least(size_t n, const double *l, double *x) {
  size_t steps = n < 512 ? 2 + n / 128 : 6;
  double estimate = 0;
  aniso_fill(n, 0, x);
  /*@ loop invariant 0 <= step <= steps;
      loop assigns step, estimate, x[0 .. n - 1];
      loop variant steps - step; */
  for (size_t step = 0; step < steps; step++) {
    solve_transposed(n, l, step == 0 ? 1 : 0, x);
    (void)normalise(n, x);
    //@ assert kept: unchanged{Pre, Here}(l, n, n);
    aniso_solve(n, 1, l, x);
    estimate = normalise(n, x);
  }
  return estimate / 2;
}

double aniso_guess_rough_shift(size_t n, const double *a, double *l, double *work) {
  double shift = -0x1p-36 * aniso_largest_magnitude(cells(n, n), a);
  if (aniso_cholesky(n, a, l)) shift += below_least(n, l, work);
  aniso_copy(cells(n, n), a, work);
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, work[CELLS(n, n)];
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) work[idx(n, n, i, i)] -= shift;
  return aniso_cholesky(n, work, l) ? shift : aniso_guess_shift(n, a, l, work);
}
