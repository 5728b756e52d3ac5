#include "support/peer.h"

#include <cblas.h>
#include <lapacke.h>

/* BLAS refuses a leading dimension of 0. */
static int stride(size_t d) { return (int)larger(d, 1); }

static double *multiply(trial *t, size_t d, CBLAS_TRANSPOSE form, const double *a,
                        const double *b) {
  double *c = blank(t, d * d);
  cblas_dgemm(CblasRowMajor, form, CblasNoTrans, (int)d, (int)d, (int)d, 1, a, stride(d), b,
              stride(d), 0, c, stride(d));
  return c;
}

double *peer_covariance(trial *t, size_t n, size_t d, const double *x, const double *weights,
                        size_t ddof) {
  if (!weights) weights = filled(t, n, 1);
  double total = 0, squares = 0, *mean = filled(t, d, 0), *centred = blank(t, n * d);
  for (size_t i = 0; i < n; i++) {
    total += weights[i];
    squares += weights[i] * weights[i];
    cblas_daxpy((int)d, weights[i], x + i * d, 1, mean, 1);
  }
  for (size_t i = 0; i < n * d; i++)
    centred[i] = (x[i] - mean[i % d] / total) * sqrt(weights[i / d]);
  double *cov = filled(t, d * d, 0),
         divisor = ddof ? total - (double)ddof * squares / total : total;
  cblas_dsyrk(CblasRowMajor, CblasLower, CblasTrans, (int)d, (int)n, 1 / divisor, centred,
              stride(d), 0, cov, stride(d));
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j < i; j++) cov[j * d + i] = cov[i * d + j];
  return cov;
}

double *peer_eigen(trial *t, size_t d, const double *a, double **vectors) {
  double *v = copy_of(t, d * d, a), *rising = blank(t, d), *values = blank(t, d);
  *vectors = blank(t, d * d);
  if (LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'U', (int)d, v, stride(d), rising) != 0) return values;
  for (size_t i = 0; i < d; i++) {
    values[i] = rising[d - 1 - i];
    cblas_dcopy((int)d, v + (d - 1 - i) * d, 1, *vectors + i * d, 1);
  }
  return values;
}

double *peer_power(trial *t, size_t d, const double *a, double power) {
  double *vectors, *values = peer_eigen(t, d, a, &vectors), *scaled = blank(t, d * d);
  for (size_t i = 0; i < d; i++) {
    double least = power > 0 ? 0 : (double)d * DBL_EPSILON * values[0];
    double factor = values[i] <= least ? 0 : pow(values[i], power);
    for (size_t j = 0; j < d; j++) scaled[i * d + j] = factor * vectors[i * d + j];
  }
  return multiply(t, d, CblasTrans, vectors, scaled);
}

double *peer_cholesky(trial *t, size_t d, const double *a) {
  double *l = filled(t, d * d, 0);
  for (size_t i = 0; i < d; i++) cblas_dcopy((int)i + 1, a + i * d, 1, l + i * d, 1);
  return LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'U', (int)d, l, stride(d)) == 0 ? l : blank(t, d * d);
}

double *peer_solve(trial *t, size_t d, size_t columns, const double *l, const double *b) {
  double *x = copy_of(t, d * columns, b);
  cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, (int)d,
              (int)columns, 1, l, stride(d), x, stride(columns));
  return x;
}

double peer_kl(trial *t, size_t d, const double *mean_p, const double *p, const double *mean_q,
               const double *q) {
  double *l_p = peer_cholesky(t, d, p), *l_q = peer_cholesky(t, d, q), *gap = blank(t, d), logs = 0;
  for (size_t i = 0; i < d; i++) {
    gap[i] = (mean_p ? mean_p[i] : 0) - (mean_q ? mean_q[i] : 0);
    logs += log(l_q[i * d + i]) - log(l_p[i * d + i]);
  }
  double *ratio = peer_solve(t, d, d, l_q, l_p), *white = peer_solve(t, d, 1, l_q, gap);
  double squares = cblas_ddot((int)(d * d), ratio, 1, ratio, 1) - (double)d;
  return logs + (squares + cblas_ddot((int)d, white, 1, white, 1)) / 2;
}

double peer_distance(trial *t, size_t d, const double *p, const double *q) {
  double *root = peer_power(t, d, p, 0.5), sum = 0;
  double *middle = multiply(t, d, CblasNoTrans, multiply(t, d, CblasNoTrans, root, q), root);
  double *cross = peer_power(t, d, middle, 0.5);
  for (size_t i = 0; i < d * d; i += d + 1) sum += p[i] + q[i] - 2 * cross[i];
  return sum < 0 ? 0 : sqrt(sum);
}
