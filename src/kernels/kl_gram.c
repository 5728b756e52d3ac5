#include "kernels/kl_gram.h"

#include "kernels/arrays.h"
#include "kernels/kl_definite.h"
#include "linalg/linalg.h"

ANISO_VECTORIZED static void add_row(size_t n, size_t width, size_t from, size_t to, double weight,
                                     double *rows) {
  for (size_t j = 0; j < width; j++)
    rows[idx(n, width, to, j)] += weight * rows[idx(n, width, from, j)];
}

void aniso_add_pairs(size_t n, size_t width, size_t k_q, const double *signs, double weight,
                     double *rows) {
  for (size_t i = 0; i < k_q; i++)
    if (i + 1 < n - k_q && real_abs(signs[i]) > 0)
      add_row(n, width, i, k_q + i, weight * signs[i], rows);
}

static void copy_block(size_t n, const double *from, size_t top, size_t left, size_t rows,
                       size_t width, double *to) {
  for (size_t i = 0; i < rows; i++)
    for (size_t j = 0; j < width; j++)
      to[idx(rows, width, i, j)] = from[idx(n, n, top + i, left + j)];
}

static void add_to_diagonal(size_t k, double level, double *a) {
  for (size_t i = 0; i < k; i++) a[idx(k, k, i, i)] += level;
}

static double sum_of_squares(size_t rows, size_t width, const double *a) {
  double sum = 0;
  for (size_t i = 0; i < rows; i++) sum += aniso_row_squares(rows, width, a, i, width);
  return sum;
}

/* A sum, with the size of its parts: its rounding error is of order ε times that size. */
typedef struct {
  double value, size;
} rounded_sum;

/* ln det(A / root²), from A = L Lᵀ. A pivot that cancellation has made small is inexact. */
static rounded_sum log_determinant(size_t k, const double *a, const double *l, double root) {
  rounded_sum sum = {0, 0};
  for (size_t i = 0; i < k; i++) {
    size_t cell = idx(k, k, i, i);
    double term = 2 * log_ratio(l[cell], root);
    sum.value += term;
    sum.size += real_abs(term) + a[cell] / (l[cell] * l[cell]);
  }
  return sum;
}

static bool factor_capacitance(size_t n, const double *gram, size_t first, size_t k,
                               double floor_level, double *a, double *l) {
  copy_block(n, gram, first, first, k, k, a);
  add_to_diagonal(k, floor_level, a);
  return aniso_cholesky(k, a, l);
}

static rounded_sum woodbury(size_t d, size_t n, size_t k_q, const double *gram, double floor_p,
                            double floor_q, double *a, double *l) {
  size_t others = n - k_q, k_p = others - 1;
  double root = real_sqrt(floor_p);
  rounded_sum failed = {-1, plus_infinity()};
  if (!factor_capacitance(n, gram, k_q, k_p, floor_p, a, l)) return failed;
  rounded_sum log_p = log_determinant(k_p, a, l, root);
  if (!factor_capacitance(n, gram, 0, k_q, floor_q, a, l)) return failed;
  rounded_sum log_q = log_determinant(k_q, a, l, root);

  copy_block(n, gram, 0, k_q, k_q, others, a);
  aniso_solve(k_q, others, l, a);
  double inside = sum_of_squares(k_q, others, a), lengths = 0;
  for (size_t i = k_q; i < n; i++) lengths += gram[idx(n, n, i, i)];

  aniso_fill(cells(k_q, k_q), 0, a);
  add_to_diagonal(k_q, root, a);
  aniso_solve(k_q, k_q, l, a);
  double floor_inside = sum_of_squares(k_q, k_q, a);
  double floors = ((double)d - (double)k_q) * aniso_variance_term(floor_p, floor_q);

  rounded_sum sum = {(lengths - inside) / floor_q + floor_inside + floors + log_q.value -
                         log_p.value - (double)k_q,
                     lengths / floor_q + floor_inside + real_abs(floors) + log_q.size + log_p.size};
  return sum;
}

static size_t next_pivot(size_t n, const double *gram, const double *remainders, double floor_q) {
  size_t pivot = n;
  double best = 0, negligible = ((double)n + 8) * ANISO_EPSILON;
  for (size_t i = 0; i < n; i++) {
    double length = gram[idx(n, n, i, i)], remainder = remainders[i];
    if (remainder <= 0 || remainder <= negligible * length) continue;
    double score = remainder + floor_q * (remainder / length);
    if (score > best) {
      best = score;
      pivot = i;
    }
  }
  return pivot;
}

static void take_out(size_t n, size_t pivot, double *row, double *remainders) {
  double length = real_sqrt(remainders[pivot]);
  for (size_t j = 0; j < n; j++) {
    row[j] = remainders[j] > -ANISO_MAX_DOUBLE ? row[j] / length : 0;
    remainders[j] -= row[j] * row[j];
  }
  row[pivot] = length;
  remainders[pivot] = -ANISO_MAX_DOUBLE;
}

static size_t find_basis(size_t d, size_t n, const double *gram, double floor_q, double *basis,
                         double *remainders, double *weights) {
  for (size_t i = 0; i < n; i++) remainders[i] = gram[idx(n, n, i, i)];
  size_t m = 0;
  for (; m < n && m < d; m++) {
    size_t pivot = next_pivot(n, gram, remainders, floor_q);
    if (pivot == n) break;
    double *row = basis + row_start(n, n, m);
    copy_block(n, gram, pivot, 0, 1, n, row);
    copy_block(n, basis, 0, pivot, m, 1, weights);
    aniso_gemm(1, n, m, weights, basis, ANISO_SUBTRACT, row);
    take_out(n, pivot, row, remainders);
  }
  return m;
}

static void partner_rows(size_t n, size_t m, size_t k_q, const double *signs, const double *y,
                         double *v) {
  aniso_copy(cells(n, m), y, v);
  aniso_add_pairs(n, m, k_q, signs, 1, v);
  for (size_t i = 0; i < k_q; i++) {
    bool paired = i + 1 < n - k_q && real_abs(signs[i]) > 0;
    size_t source = paired ? k_q + i : i;
    double weight = paired ? signs[i] : -1;
    for (size_t j = 0; j < m; j++) v[idx(n, m, i, j)] = weight * y[idx(n, m, source, j)];
  }
}

static bool factor_covariance(size_t m, size_t k, const double *rows, double floor_level, double *a,
                              double *l) {
  aniso_syrk_columns(m, k, rows, ANISO_STORE, a);
  add_to_diagonal(m, floor_level, a);
  return aniso_cholesky(m, a, l);
}

static double in_basis(size_t n, size_t m, size_t k_q, const double *y, const double *signs,
                       double floor_p, double floor_q, double *work) {
  size_t square = cells(n, n);
  double *z = work, *excess = z + n, *v = excess + n, *lp = v + square, *lq = lp + square;
  double *a = lq + square, *scratch = a + square;
  partner_rows(n, m, k_q, signs, y, v);
  if (!factor_covariance(m, k_q, y, floor_q, a, lq) ||
      !factor_covariance(m, n - k_q - 1, v + row_start(n, m, k_q), floor_p, a, lp))
    return -1;
  aniso_copy(m, y + row_start(n, m, n - 1), z);
  double kl = aniso_kl_ratio(m, lp, lq, a, z);
  if (!is_close_pair(m, kl)) return kl;
  aniso_gemm_columns(m, m, n - 1, y, v, ANISO_STORE, a);
  add_to_diagonal(m, floor_p - floor_q, a);
  return aniso_kl_whitened(m, lq, z, kl, a, scratch, excess);
}

double aniso_kl_from_gram(size_t d, size_t n, size_t k_q, const double *gram, const double *signs,
                          double floor_p, double floor_q, double *work) {
  size_t square = cells(n, n);
  double *first = work, *second = first + square, *third = second + square;
  aniso_copy(square, gram, second);
  aniso_add_pairs(n, n, k_q, signs, 1, second);
  aniso_transpose(n, n, second, first);
  aniso_add_pairs(n, n, k_q, signs, 1, first);
  rounded_sum twice = woodbury(d, n, k_q, first, floor_p, floor_q, second, third);
  if (twice.value > 0 && twice.size <= twice.value * (d < 1024 ? (double)d : 1024))
    return twice.value / 2;

  size_t m = find_basis(d, n, gram, floor_q, second, third, third + n);
  aniso_transpose(m, n, second, first);
  double kl = in_basis(n, m, k_q, first, signs, floor_p, floor_q, second);
  if (kl < 0) return twice.value / 2;
  return m < d ? kl + (double)(d - m) * aniso_variance_term(floor_p, floor_q) / 2 : kl;
}
