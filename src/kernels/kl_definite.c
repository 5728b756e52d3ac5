#include "kernels/kl_definite.h"

#include "kernels/arrays.h"
#include "linalg/linalg.h"

static double ratio_sum(size_t n, const double *m, const double *z) {
  double sum = 0;
  for (size_t i = 0; i < n; i++) {
    double t = m[idx(n, n, i, i)];
    sum += aniso_row_squares(n, n, m, i, i) + ((t - 1) * (t - 1) + 2 * aniso_variance_term(t, 1)) +
           z[i] * z[i];
  }
  return sum;
}

double aniso_kl_ratio(size_t n, const double *lp, const double *lq, double *m, double *z) {
  aniso_copy(cells(n, n), lp, m);
  aniso_solve_triangular(n, lq, m);
  aniso_solve(n, 1, lq, z);
  return ratio_sum(n, m, z) / 2;
}

static void add_identity(size_t n, double *e, double *excess) {
  for (size_t i = 0; i < n; i++) {
    size_t cell = idx(n, n, i, i);
    excess[i] = e[cell];
    e[cell] += 1;
  }
}

static double whitened_sum(size_t n, const double *m, const double *excess, const double *z) {
  double sum = 0;
  for (size_t i = 0; i < n; i++) {
    double squares = aniso_row_squares(n, n, m, i, i);
    sum += squares + x_minus_log1p(excess[i] - squares) + z[i] * z[i];
  }
  return sum;
}

double aniso_kl_whitened(size_t n, const double *lq, const double *z, double estimate,
                         double *difference, double *scratch, double *excess) {
  aniso_solve(n, n, lq, difference);
  aniso_transpose(n, n, difference, scratch);
  aniso_solve(n, n, lq, scratch);
  add_identity(n, scratch, excess);
  return aniso_cholesky(n, scratch, difference) ? whitened_sum(n, difference, excess, z) / 2
                                                : estimate;
}

static void choose_units(size_t n, const double *p, const double *q, const double *gap,
                         double *units, double *z) {
  for (size_t i = 0; i < n; i++) {
    size_t cell = idx(n, n, i, i);
    double unit = unit_root_scale(p[cell] > q[cell] ? p[cell] : q[cell]) * 0x1p505;
    units[i] = unit;
    z[i] = gap[i] * unit;
  }
}

ANISO_VECTORIZED static void rescale(size_t n, const double *a, const double *units,
                                     double *scaled) {
  for (size_t i = 0; i < n; i++) {
    double unit = units[i];
    for (size_t j = 0; j <= i; j++) scaled[idx(n, n, i, j)] = a[idx(n, n, i, j)] * unit * units[j];
  }
}

static bool pivots_exceed(size_t n, const double *a, const double *l, double margin) {
  for (size_t i = 0; i < n; i++) {
    size_t cell = idx(n, n, i, i);
    if (!(l[cell] * l[cell] > margin * a[cell])) return false;
  }
  return true;
}

static bool factor(size_t n, const double *a, const double *units, double margin, double *scratch,
                   double *l) {
  rescale(n, a, units, scratch);
  return aniso_cholesky(n, scratch, l) && pivots_exceed(n, scratch, l, margin);
}

ANISO_VECTORIZED static void rescale_difference(size_t n, const double *p, const double *q,
                                                const double *units, double *difference) {
  for (size_t i = 0; i < n; i++) {
    double unit = units[i];
    for (size_t j = 0; j <= i; j++) {
      size_t cell = idx(n, n, i, j);
      difference[cell] = p[cell] * unit * units[j] - q[cell] * unit * units[j];
    }
  }
}

double aniso_kl_definite(size_t n, const double *p, const double *q, const double *gap,
                         double margin, double *work) {
  size_t square = cells(n, n);
  double *units = work, *z = units + n, *excess = z + n, *lp = excess + n, *lq = lp + square;
  double *m = lq + square, *difference = m + square, *scratch = difference + square;
  choose_units(n, p, q, gap, units, z);
  if (!factor(n, q, units, margin, m, lq) || !factor(n, p, units, margin, m, lp)) return -1;
  double kl = aniso_kl_ratio(n, lp, lq, m, z);
  if (!is_close_pair(n, kl)) return kl;
  rescale_difference(n, p, q, units, difference);
  aniso_mirror_lower(n, difference);
  return aniso_kl_whitened(n, lq, z, kl, difference, scratch, excess);
}
