#include "kernels/gaussian/low_rank_products.h"

#include "kernels/common/arrays.h"
#include "kernels/gaussian/routes.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/common/sizes.acsl"
#endif

/*@ requires shape(n, width) && from < n && to < n && \valid(rows + CELLS(n, width));
    assigns rows[CELLS(n, width)]; */
ANISO_VECTORIZED static void add_row(size_t n, size_t width, size_t from, size_t to, double weight,
                                     double *rows) {
  /*@ loop invariant 0 <= j <= width;
      loop assigns j, rows[CELLS(n, width)];
      loop variant width - j; */
  for (size_t j = 0; j < width; j++)
    rows[idx(n, width, to, j)] += weight * rows[idx(n, width, from, j)];
}

/*@ requires i < k_q < n && \valid_read(signs + i);
    assigns \nothing;
    ensures \result ==> k_q + i + 1 < n; */
static bool is_paired(size_t n, size_t k_q, const double *signs, size_t i) {
  return i + 1 < n - k_q && real_abs(signs[i]) > 0;
}

void aniso_add_pairs(size_t n, size_t width, size_t k_q, const double *signs, double weight,
                     double *rows) {
  /*@ loop invariant 0 <= i <= k_q;
      loop assigns i, rows[CELLS(n, width)];
      loop variant k_q - i; */
  for (size_t i = 0; i < k_q; i++)
    if (is_paired(n, k_q, signs, i)) add_row(n, width, i, k_q + i, weight * signs[i], rows);
}

/* The rows×width block of `from` (n×n) whose first cell is (top, left). */
/*@ requires order(n) && top + rows <= n && left + width <= n && \valid_read(SQUARE(from, n)) &&
      \valid(to + CELLS(rows, width));
    assigns to[CELLS(rows, width)]; */
static void copy_block(size_t n, const double *from, size_t top, size_t left, size_t rows,
                       size_t width, double *to) {
  /*@ loop invariant 0 <= i <= rows;
      loop assigns i, to[CELLS(rows, width)];
      loop variant rows - i; */
  for (size_t i = 0; i < rows; i++)
    /*@ loop invariant 0 <= j <= width;
        loop assigns j, to[CELLS(rows, width)];
        loop variant width - j; */
    for (size_t j = 0; j < width; j++)
      to[idx(rows, width, i, j)] = from[idx(n, n, top + i, left + j)];
}

/*@ requires order(k) && \valid(SQUARE(a, k));
    assigns *SQUARE(a, k); */
static void add_to_diagonal(size_t k, double level, double *a) {
  /*@ loop invariant 0 <= i <= k;
      loop assigns i, *SQUARE(a, k);
      loop variant k - i; */
  for (size_t i = 0; i < k; i++) a[idx(k, k, i, i)] += level;
}

/* ‖L⁻¹A‖², for a (rows×width), which is destroyed. */
/*@ requires order(rows) && shape(rows, width) && \valid_read(SQUARE(l, rows)) &&
      \valid(a + CELLS(rows, width)) && \separated(SQUARE(l, rows), a + CELLS(rows, width));
    requires is_triangle(l, rows);
    assigns a[CELLS(rows, width)]; */
static double whitened_squares(size_t rows, size_t width, const double *l, double *a) {
  aniso_solve(rows, width, l, a);
  double sum = 0;
  /*@ loop invariant 0 <= i <= rows;
      loop assigns i, sum;
      loop variant rows - i; */
  for (size_t i = 0; i < rows; i++) sum += aniso_row_squares(rows, width, a, i, width);
  return sum;
}

/* A sum, with the size of its parts: its rounding error is of order ε times that size. */
typedef struct {
  double value, size;
} rounded_sum;

/* ln det(A / root²), from A = L Lᵀ. A pivot that cancellation has made small is inexact. */
/*@ requires order(k) && \valid_read(SQUARE(a, k)) && \valid_read(SQUARE(l, k)) &&
      positive_diagonal(l, k) && root > 0;
    assigns \nothing; */
static rounded_sum log_determinant(size_t k, const double *a, const double *l, double root) {
  rounded_sum sum = {0, 0};
  /*@ loop invariant 0 <= i <= k;
      loop assigns i, sum;
      loop variant k - i; */
  for (size_t i = 0; i < k; i++) {
    size_t cell = idx(k, k, i, i);
    double term = 2 * log_ratio(l[cell], root);
    sum.value += term;
    sum.size += real_abs(term) + a[cell] / (l[cell] * l[cell]);
  }
  return sum;
}

/* F Fᵀ + floor·I into a, and its Cholesky factor into l, for the k vectors from `first` on. */
/*@ requires order(n) && order(k) && first + k <= n && \valid_read(SQUARE(gram, n)) &&
      \valid(SQUARE(a, k)) && \valid(SQUARE(l, k)) && \separated(SQUARE(a, k), SQUARE(l, k));
    assigns *SQUARE(a, k), *SQUARE(l, k);
    ensures \result ==> is_triangle(l, k); */
static bool factor_capacitance(size_t n, const double *gram, size_t first, size_t k,
                               double floor_level, double *a, double *l) {
  copy_block(n, gram, first, first, k, k, a);
  add_to_diagonal(k, floor_level, a);
  return aniso_cholesky(k, a, l);
}

/*@ requires order(n) && first <= n && \valid_read(SQUARE(a, n));
    assigns \nothing; */
static double trailing_trace(size_t n, const double *a, size_t first) {
  double sum = 0;
  /*@ loop invariant first <= i <= n;
      loop assigns i, sum;
      loop variant n - i; */
  for (size_t i = first; i < n; i++) sum += a[idx(n, n, i, i)];
  return sum;
}

/* ‖root·L⁻¹‖². */
/*@ requires order(k) && \valid_read(SQUARE(l, k)) && \valid(SQUARE(scratch, k)) &&
      \separated(SQUARE(l, k), SQUARE(scratch, k));
    requires is_triangle(l, k);
    assigns *SQUARE(scratch, k); */
static double whitened_multiple(size_t k, const double *l, double root, double *scratch) {
  aniso_fill(cells(k, k), 0, scratch);
  add_to_diagonal(k, root, scratch);
  return whitened_squares(k, k, l, scratch);
}

/* Twice the KL by Woodbury's identity and the determinant lemma: fast, but its terms may cancel. */
/*@ requires order(n) && k_q < n && floor_p > 0 && floor_q > 0 && \valid_read(SQUARE(gram, n)) &&
      \valid(SQUARE(a, n)) && \valid(SQUARE(l, n)) && \separated(SQUARE(a, n), SQUARE(l, n));
    assigns *SQUARE(a, n), *SQUARE(l, n); */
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
  double inside = whitened_squares(k_q, others, l, a), lengths = trailing_trace(n, gram, k_q);
  double floor_inside = whitened_multiple(k_q, l, root, a);
  double floors = ((double)d - (double)k_q) * aniso_variance_term(floor_p, floor_q);

  rounded_sum sum = {(lengths - inside) / floor_q + floor_inside + floors + log_q.value -
                         log_p.value - (double)k_q,
                     lengths / floor_q + floor_inside + real_abs(floors) + log_q.size + log_p.size};
  return sum;
}

/* The vector with the most left of it, beside the floor or its own length; n if none has any. */
/*@ requires order(n) && \valid_read(SQUARE(gram, n)) && \valid_read(SPAN(remainders, n));
    assigns \nothing;
    ensures \result == n || (\result < n && is_positive(remainders[\result])); */
static size_t next_pivot(size_t n, const double *gram, const double *remainders, double floor_q) {
  size_t pivot = n;
  double best = 0, negligible = ((double)n + 8) * ANISO_EPSILON;
  /*@ loop invariant 0 <= i <= n;
      loop invariant pivot == n || (0 <= pivot < n && is_positive(remainders[pivot]));
      loop assigns i, pivot, best;
      loop variant n - i; */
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

/* Turns `row` into coordinates along the pivot's direction. A spent pivot is marked by the lowest
   double as its remainder, and has none. */
/*@ requires pivot < n && \valid(SPAN(row, n)) && \valid(SPAN(remainders, n));
    requires is_positive(remainders[pivot]);
    assigns *SPAN(row, n), *SPAN(remainders, n); */
static void take_out(size_t n, size_t pivot, double *row, double *remainders) {
  double length = real_sqrt(remainders[pivot]);
  /*@ loop invariant 0 <= j <= n;
      loop assigns j, *SPAN(row, n), *SPAN(remainders, n);
      loop variant n - j; */
  for (size_t j = 0; j < n; j++) {
    row[j] = remainders[j] > -ANISO_MAX_DOUBLE ? row[j] / length : 0;
    remainders[j] -= row[j] * row[j];
  }
  row[pivot] = length;
  remainders[pivot] = -ANISO_MAX_DOUBLE;
}

/* The inner products of all vectors with what the first m rows of `basis` leave of the pivot. */
/*@ requires order(n) && m < n && pivot < n && \valid_read(SQUARE(gram, n)) &&
      \valid_read(SQUARE(basis, n)) && \valid(SPAN(weights, n)) && \valid(SPAN(row, n));
    requires APART(row, n, weights, n) && APART(row, n, basis, ix(n, m, 0));
    assigns *SPAN(weights, n), *SPAN(row, n); */
static void residual_row(size_t n, size_t m, const double *gram, size_t pivot, const double *basis,
                         double *weights, double *row) {
  copy_block(n, gram, pivot, 0, 1, n, row);
  copy_block(n, basis, 0, pivot, m, 1, weights);
  aniso_gemm(1, n, m, weights, basis, ANISO_SUBTRACT, row);
}

/* The coordinates of the n vectors in an orthonormal basis of their span, one direction a row, by
   pivoted Cholesky. Returns the number of directions. */
/*@ requires order(n) && \valid_read(SQUARE(gram, n)) && \valid(SQUARE(basis, n)) &&
      \valid(SPAN(remainders, n)) && \valid(SPAN(weights, n));
    requires \separated(SQUARE(basis, n), SPAN(remainders, n), SPAN(weights, n));
    assigns *SQUARE(basis, n), *SPAN(remainders, n), *SPAN(weights, n);
    ensures \result <= n; */
static size_t find_basis(size_t d, size_t n, const double *gram, double floor_q, double *basis,
                         double *remainders, double *weights) {
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, *SPAN(remainders, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) remainders[i] = gram[idx(n, n, i, i)];
  size_t m = 0;
  /*@ loop invariant 0 <= m <= n;
      loop assigns m, *SQUARE(basis, n), *SPAN(remainders, n), *SPAN(weights, n);
      loop variant n - m; */
  for (; m < n && m < d; m++) {
    size_t pivot = next_pivot(n, gram, remainders, floor_q);
    if (pivot == n) break;
    double *row = basis + row_start(n, n, m);
    residual_row(n, m, gram, pivot, basis, weights, row);
    take_out(n, pivot, row, remainders);
  }
  return m;
}

/*@ requires shape(n, m) && from < n && to < n && \valid_read(y + CELLS(n, m)) &&
      \valid(v + CELLS(n, m));
    assigns v[CELLS(n, m)]; */
static void copy_row(size_t n, size_t m, const double *y, size_t from, size_t to, double weight,
                     double *v) {
  /*@ loop invariant 0 <= j <= m;
      loop assigns j, v[CELLS(n, m)];
      loop variant m - j; */
  for (size_t j = 0; j < m; j++) v[idx(n, m, to, j)] = weight * y[idx(n, m, from, j)];
}

/* Rows v such that Σ y_iᵀ v_i, over all but the gap, is F_pᵀF_p - F_qᵀF_q with no cancellation
   between paired rows. Those from k_q on are the rows of P's factor. */
/*@ requires shape(n, m) && k_q < n && \valid_read(SPAN(signs, k_q)) &&
      \valid_read(y + CELLS(n, m)) && \valid(v + CELLS(n, m)) &&
      \separated(y + CELLS(n, m), v + CELLS(n, m));
    assigns v[CELLS(n, m)]; */
static void partner_rows(size_t n, size_t m, size_t k_q, const double *signs, const double *y,
                         double *v) {
  aniso_copy(cells(n, m), y, v);
  aniso_add_pairs(n, m, k_q, signs, 1, v);
  /*@ loop invariant 0 <= i <= k_q;
      loop assigns i, v[CELLS(n, m)];
      loop variant k_q - i; */
  for (size_t i = 0; i < k_q; i++)
    if (is_paired(n, k_q, signs, i))
      copy_row(n, m, y, k_q + i, i, signs[i], v);
    else
      copy_row(n, m, y, i, i, -1, v);
}

/*@ requires order(m) && shape(k, m) && \valid_read(rows + CELLS(k, m)) && \valid(SQUARE(a, m)) &&
      \valid(SQUARE(l, m)) && \separated(SQUARE(a, m), \union(SQUARE(l, m), rows + CELLS(k, m)));
    assigns *SQUARE(a, m), *SQUARE(l, m);
    ensures \result ==> is_triangle(l, m); */
static bool factor_covariance(size_t m, size_t k, const double *rows, double floor_level, double *a,
                              double *l) {
  aniso_syrk_columns(m, k, rows, ANISO_STORE, a);
  add_to_diagonal(m, floor_level, a);
  return aniso_cholesky(m, a, l);
}

/* The Cholesky factors of both covariances within the span, from y and its partner rows v. */
/*@ requires order(m) && shape(n, m) && k_q < n;
    requires \valid_read(y + CELLS(n, m)) && \valid_read(v + CELLS(n, m)) &&
      \valid(SQUARE(lp, m)) && \valid(SQUARE(lq, m)) && \valid(SQUARE(scratch, m));
    requires \separated(SQUARE(lp, m), SQUARE(lq, m), SQUARE(scratch, m)) &&
      \separated(SQUARE(scratch, m), \union(y + CELLS(n, m), v + CELLS(n, m)));
    assigns *SQUARE(lp, m), *SQUARE(lq, m), *SQUARE(scratch, m);
    ensures \result ==> is_triangle(lp, m) && is_triangle(lq, m); */
static bool factor_both(size_t n, size_t m, size_t k_q, const double *y, const double *v,
                        double floor_p, double floor_q, double *lp, double *lq, double *scratch) {
  //@ assert rows_of_p: ix(m, k_q, 0) + ix(m, n - k_q - 1, 0) <= ix(m, n, 0);
  return factor_covariance(m, k_q, y, floor_q, scratch, lq) &&
         factor_covariance(m, n - k_q - 1, v + row_start(n, m, k_q), floor_p, scratch, lp);
}

/* P - Q within the span. */
/*@ requires order(m) && shape(n, m) && n > 0 && \valid_read(y + CELLS(n, m)) &&
      \valid_read(v + CELLS(n, m)) && \valid(SQUARE(difference, m));
    requires \separated(SQUARE(difference, m), \union(y + CELLS(n, m), v + CELLS(n, m)));
    assigns *SQUARE(difference, m); */
static void subtract_covariances(size_t n, size_t m, const double *y, const double *v,
                                 double floor_gap, double *difference) {
  aniso_gemm_columns(m, m, n - 1, y, v, ANISO_STORE, difference);
  add_to_diagonal(m, floor_gap, difference);
}

#define BASIS_WORK(n, m) (ix(m, n, 0) + 4 * ix(m, m, 0) + 2 * (m))

/* The dense KL within the span, from the coordinates y (n×m), or -1 at a failed pivot. */
/*@ requires order(m) && shape(n, m) && k_q < n && \valid_read(y + CELLS(n, m)) &&
      \valid_read(SPAN(signs, k_q)) && \valid(SPAN(work, BASIS_WORK(n, m))) &&
      APART(y, ix(m, n, 0), work, BASIS_WORK(n, m));
    assigns *SPAN(work, BASIS_WORK(n, m)); */
static double in_basis(size_t n, size_t m, size_t k_q, const double *y, const double *signs,
                       double floor_p, double floor_q, double *work) {
  size_t square = cells(m, m);
  double *z = work, *excess = z + m, *v = excess + m, *lp = v + cells(n, m), *lq = lp + square;
  double *a = lq + square, *scratch = a + square;
  partner_rows(n, m, k_q, signs, y, v);
  aniso_copy(m, y + row_start(n, m, n - 1), z);
  if (!factor_both(n, m, k_q, y, v, floor_p, floor_q, lp, lq, a)) return -1;
  double kl = aniso_kl_ratio(m, lp, lq, a, z);
  if (!is_close_pair(m, kl)) return kl;
  subtract_covariances(n, m, y, v, floor_p - floor_q, a);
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
  /* Woodbury's answer stands if cancellation cost it no more than the stated error allows. */
  if (twice.value > 0 && twice.size <= twice.value * (d < 1024 ? (double)d : 1024))
    return twice.value / 2;

  size_t m = find_basis(d, n, gram, floor_q, second, third, third + n);
  aniso_transpose(m, n, second, first);
  double kl = in_basis(n, m, k_q, first, signs, floor_p, floor_q, second);
  if (kl < 0) return twice.value / 2;
  return m < d ? kl + (double)(d - m) * aniso_variance_term(floor_p, floor_q) / 2 : kl;
}
