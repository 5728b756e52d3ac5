#include "support/oracle.h"

#include <lapacke.h>

wide *singular_values(trial *t, size_t m, size_t n, const wide *a, wide **right) {
  size_t count = smaller(m, n);
  wide unit;
  double *scaled = narrow_scaled(t, m * n, a, &unit), *s = blank(t, count);
  double *v = blank(t, count * n);
  /* To LAPACK the array is the transpose, whose left vectors are our right ones. */
  if (count > 0)
    EXPECT(t, LAPACKE_dgesvd(LAPACK_COL_MAJOR, right ? 'S' : 'N', 'N', (int)n, (int)m, scaled,
                             (int)n, s, v, (int)n, NULL, 1, blank(t, count)) == 0);
  if (right) *right = widen(t, count * n, v);
  wide *values = widen(t, count, s);
  for (size_t i = 0; i < count; i++) values[i] *= unit;
  return values;
}

wide *eigenvalues_by_bisection(trial *t, size_t d, const double *a) {
  wide unit, *values = wide_zeros(t, d);
  double *scaled = narrow_scaled(t, d * d, widen(t, d * d, a), &unit), *rising = blank(t, d);
  int n = (int)d, found = 0;
  /* A positive tolerance is what makes dsyevx bisect. */
  if (d > 0)
    EXPECT(t, LAPACKE_dsyevx(LAPACK_COL_MAJOR, 'N', 'A', 'U', n, scaled, n, 0, 0, 0, 0,
                             DBL_EPSILON / 4, &found, rising, NULL, 1, NULL) == 0);
  EXPECT(t, found == n);
  for (size_t i = 0; i < d; i++) values[i] = unit * rising[d - 1 - i];
  return values;
}

wide equilibrated_condition(trial *t, size_t d, const double *a, size_t rank) {
  if (rank == 0) return 1;
  wide *h = widen(t, d * d, a);
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j < d; j++)
      if (h[i * d + j] != 0) h[i * d + j] /= sqrtl((wide)a[i * d + i] * a[j * d + j]);
  wide *values = singular_values(t, d, d, h, NULL);
  return values[0] / values[rank - 1];
}

wide *covariance_by_qr(trial *t, size_t n, size_t d, const double *x, size_t ddof) {
  size_t columns = d + 1, rank = smaller(n, columns) - 1;
  double *a = filled(t, n * columns, 1);
  for (size_t i = 0; i < n * d; i++) a[(i % d + 1) * n + i / d] = x[i];
  EXPECT(t,
         LAPACKE_dgeqrf(LAPACK_COL_MAJOR, (int)n, (int)columns, a, (int)n, blank(t, columns)) == 0);
  wide *r = wide_zeros(t, rank * d);
  for (size_t i = 0; i < rank; i++)
    for (size_t j = i; j < d; j++) r[i * d + j] = a[(j + 1) * n + i + 1] / sqrtl(n - ddof);
  return outer_sum(t, rank, d, r, NULL);
}

wide *power_by_svd(trial *t, size_t d, const double *a, size_t rank, double power) {
  wide *vectors, *values = singular_values(t, d, d, widen(t, d * d, a), &vectors);
  for (size_t i = 0; i < rank; i++) values[i] = powl(values[i], power);
  return outer_sum(t, rank, d, vectors, values);
}

wide solve_by_lu(trial *t, size_t d, const double *a, size_t columns, double *b) {
  if (d == 0) return 0;
  double *lu = copy_of(t, d * d, a);
  EXPECT(t, LAPACKE_dgesv(LAPACK_ROW_MAJOR, (int)d, (int)columns, lu, (int)d,
                          allocate(t, d * sizeof(lapack_int)), b, (int)columns) == 0);
  wide log_determinant = 0;
  for (size_t i = 0; i < d; i++) log_determinant += logl(fabsl(lu[i * d + i]));
  return log_determinant;
}

wide quadratic_form_by_lu(trial *t, size_t d, const double *c, const double *gap) {
  double *solved = copy_of(t, d, gap);
  solve_by_lu(t, d, c, 1, solved);
  return *row_products(t, 1, d, 1, widen(t, d, gap), widen(t, d, solved));
}

wide cost_by_lu(trial *t, size_t d, const double *c, const double *sigma) {
  double *solved = copy_of(t, d * d, sigma);
  solve_by_lu(t, d, c, d, solved);
  return trace_of(d, widen(t, d * d, solved));
}

wide kl_by_lu(trial *t, size_t d, const double *gap, const double *p, const double *q) {
  double *solved = copy_of(t, d * d, p);
  wide log_ratio = solve_by_lu(t, d, q, d, solved) - solve_by_lu(t, d, p, 1, filled(t, d, 0));
  wide shift = gap ? quadratic_form_by_lu(t, d, q, gap) : 0;
  return (trace_of(d, widen(t, d * d, solved)) - (wide)d + shift + log_ratio) / 2;
}
