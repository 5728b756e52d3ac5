#include "kernels/common/divergence.h"

/*@
  lemma square_step: \forall real sum, x; mac(sum, x, x) >= sum;
  lemma relative_change: \forall real p, q; p > 0 && q > 0 ==> (p - q) / q == p / q - 1 > -1;
*/

double aniso_variance_term(double p, double q) {
  if (p < q / 2) return p / q - 1 - log_ratio(p, q);
  return x_minus_log1p((p - q) / q);
}

aniso_status aniso_check_mean(size_t d, const double *mean) {
  return mean == NULL ? ANISO_OK : aniso_check_finite(d, mean);
}

bool aniso_no_negative(size_t count, const double *x) {
  /*@ loop invariant 0 <= e <= count && no_negative(x, e);
      loop assigns e;
      loop variant count - e; */
  for (size_t e = 0; e < count; e++)
    if (x[e] < 0) return false;
  return true;
}

bool aniso_no_zero(size_t count, const double *x) {
  /*@ loop invariant 0 <= e <= count && no_zero(x, e);
      loop assigns e;
      loop variant count - e; */
  for (size_t e = 0; e < count; e++)
    if (!(x[e] < 0 || x[e] > 0)) return false;
  return true;
}

aniso_status aniso_store_finite(double value, double *out) {
  if (!is_finite(value)) return ANISO_OVERFLOW;
  *out = value;
  return ANISO_OK;
}

double aniso_row_squares(size_t m, size_t n, const double *a, size_t i, size_t count) {
  double sum = 0;
  /*@ loop invariant 0 <= j <= count;
      loop invariant value: sum == row_dot(a, a, n, i, i, j);
      loop invariant nonnegative: sum >= 0;
      loop assigns j, sum;
      loop variant count - j; */
  for (size_t j = 0; j < count; j++) {
    double x = a[idx(m, n, i, j)];
    //@ assert sum + x * x == mac(sum, x, x);
    sum += x * x;
  }
  return sum;
}
