#include "support/wide.h"

#include <string.h>

wide *wide_zeros(trial *t, size_t count) {
  wide *x = allocate(t, count * sizeof(wide));
  for (size_t i = 0; i < count; i++) x[i] = 0;
  return x;
}

wide *wide_identity(trial *t, size_t d) {
  wide *a = wide_zeros(t, d * d);
  for (size_t i = 0; i < d; i++) a[i * d + i] = 1;
  return a;
}

wide *widen(trial *t, size_t count, const double *x) {
  wide *y = allocate(t, count * sizeof(wide));
  for (size_t i = 0; i < count; i++) y[i] = x[i];
  return y;
}

double *narrow(trial *t, size_t count, const wide *x) {
  double *y = blank(t, count);
  for (size_t i = 0; i < count; i++) y[i] = (double)x[i];
  return y;
}

double *narrow_scaled(trial *t, size_t count, const wide *x, wide *unit) {
  wide largest = largest_of(count, x);
  *unit = largest > 0 && isfinite(largest) ? ldexpl(1, ilogbl(largest)) : 1;
  double *y = blank(t, count);
  for (size_t i = 0; i < count; i++) y[i] = (double)(x[i] / *unit);
  return y;
}

wide *transposed(trial *t, size_t rows, size_t columns, const wide *a) {
  wide *b = allocate(t, rows * columns * sizeof(wide));
  for (size_t i = 0; i < rows; i++)
    for (size_t j = 0; j < columns; j++) b[j * rows + i] = a[i * columns + j];
  return b;
}

static wide dot(size_t count, const wide *x, const wide *y) {
  wide sum = 0;
  for (size_t i = 0; i < count; i++) sum += x[i] * y[i];
  return sum;
}

wide *row_products(trial *t, size_t m, size_t k, size_t n, const wide *a, const wide *b) {
  wide *c = allocate(t, m * n * sizeof(wide));
  for (size_t i = 0; i < m; i++)
    for (size_t j = 0; j < n; j++)
      c[i * n + j] = a == b && j < i && i < n ? c[j * n + i] : dot(k, a + i * k, b + j * k);
  return c;
}

wide *product(trial *t, size_t m, size_t k, size_t n, const wide *a, const wide *b) {
  return row_products(t, m, k, n, a, transposed(t, k, n, b));
}

wide *outer_sum(trial *t, size_t k, size_t d, const wide *rows, const wide *weights) {
  wide *columns = transposed(t, k, d, rows), *weighted = wide_zeros(t, k);
  wide *c = allocate(t, d * d * sizeof(wide));
  for (size_t i = 0; i < d; i++) {
    for (size_t r = 0; r < k; r++) weighted[r] = columns[i * k + r] * (weights ? weights[r] : 1);
    for (size_t j = 0; j <= i; j++) c[i * d + j] = c[j * d + i] = dot(k, weighted, columns + j * k);
  }
  return c;
}

wide trace_of(size_t d, const wide *a) {
  wide sum = 0;
  for (size_t i = 0; i < d; i++) sum += a[i * d + i];
  return sum;
}

wide sum_of(size_t count, const double *x) {
  wide sum = 0;
  for (size_t i = 0; i < count; i++) sum += x[i];
  return sum;
}

wide largest_of(size_t count, const wide *x) {
  wide largest = 0;
  for (size_t i = 0; i < count; i++) largest = worse(largest, fabsl(x[i]));
  return largest;
}

wide norm_of(size_t count, const wide *x) { return sqrtl(dot(count, x, x)); }

wide gap_between(size_t count, const wide *x, const wide *y) {
  wide sum = 0;
  for (size_t i = 0; i < count; i++) sum += (x[i] - y[i]) * (x[i] - y[i]);
  return sqrtl(sum);
}

wide error_of(trial *t, size_t count, const double *got, const wide *wanted) {
  return gap_between(count, widen(t, count, got), wanted);
}

wide graded_error(size_t d, const wide *got, const wide *wanted) {
  wide worst = 0;
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j < d; j++) {
      wide cell = fabsl(wanted[i * d + j]);
      wide unit = fmaxl(sqrtl(wanted[i * d + i] * wanted[j * d + j]), cell) + TINY / EPS;
      worst = worse(worst, fabsl(got[i * d + j] - wanted[i * d + j]) / unit);
    }
  return worst;
}

wide orthogonality_error(trial *t, size_t k, size_t d, const double *rows) {
  wide *u = widen(t, k * d, rows);
  return gap_between(k * k, row_products(t, k, d, k, u, u), wide_identity(t, k));
}

bool is_symmetric(size_t d, const double *a) {
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j <= i; j++)
      if (a[i * d + j] != a[j * d + i]) return false;
  return true;
}

bool same_bits(size_t count, const double *x, const double *y) {
  return count == 0 || memcmp((const void *)x, (const void *)y, count * sizeof(double)) == 0;
}

bool all_equal(size_t count, const double *x, double value) {
  for (size_t i = 0; i < count; i++)
    if (x[i] != value) return false;
  return true;
}

bool expect_ok_if_it_fits(trial *t, aniso_status status, wide largest, size_t count,
                          const double *output) {
  /* So near the edge, rounding may fall either way. */
  if (fabsl(largest / DBL_MAX - 1) < 1e-9L) skip_trial(t);
  describe(t, "the largest true result is %Lg\n", largest);
  expect_status(t, status, largest < DBL_MAX ? ANISO_OK : ANISO_OVERFLOW, "the kernel");
  if (status != ANISO_OK) EXPECT(t, same_bits(count, output, blank(t, count)));
  return status == ANISO_OK;
}
