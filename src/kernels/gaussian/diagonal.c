#include "aniso/kl.h"
#include "kernels/common/divergence.h"
#include "kernels/common/misuse.h"

/*@ requires p > 0 && q > 0;
    assigns \nothing;
    ensures 2 * \result == variance_term(p, q) && \result >= 0; */
static double half_variance_term(double p, double q) {
  if (is_finite(p / q)) return aniso_variance_term(p, q) / 2;
  return 0.5 * p / q - 0.5 - 0.5 * log_ratio(p, q);
}

/* Dividing and halving before squaring keeps every step in range when the result is. */
/*@ requires same_line(gap, p, q);
    assigns \nothing;
    ensures value: 2 * \result == line_term(gap, p, q);
    ensures nonnegative: \result >= 0; */
static double line_value(double gap, double p, double q) {
  if (q <= 0) return 0;
  double z = gap / real_sqrt(q);
  return half_variance_term(p, q) + 0.5 * z * z;
}

aniso_status aniso_kl_diagonal(size_t d, const double *mean_p, const double *variances_p,
                               const double *mean_q, const double *variances_q, double *kl) {
  if (d > ANISO_MAX_CELLS) return ANISO_TOO_LARGE;
  if (kl == NULL || is_missing(variances_p, d) || is_missing(variances_q, d))
    return ANISO_NULL_POINTER;
  aniso_status status = first_fault(aniso_check_mean(d, mean_p), aniso_check_mean(d, mean_q));
  status = first_fault(status, aniso_check_finite(d, variances_p));
  status = first_fault(status, aniso_check_finite(d, variances_q));
  status = unless_directed_rounding(status);
  if (status != ANISO_OK) return status;
  if (!aniso_no_negative(d, variances_p) || !aniso_no_negative(d, variances_q))
    return ANISO_INDEFINITE;
  double sum = 0;
  /*@ loop invariant 0 <= i <= d && sum >= 0;
      loop invariant support: same_lines(mean_p, variances_p, mean_q, variances_q, i);
      loop invariant value: 2 * sum == line_terms(mean_p, variances_p, mean_q, variances_q, i);
      loop assigns i, sum;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double gap = read_mean(mean_p, i) - read_mean(mean_q, i);
    if (!is_same_line(gap, variances_p[i], variances_q[i])) return store_infinity(kl);
    sum += line_value(gap, variances_p[i], variances_q[i]);
  }
  return aniso_store_finite(sum, kl);
}
