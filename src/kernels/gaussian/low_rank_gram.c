#include "kernels/gaussian/low_rank_gram.h"

#include "kernels/common/arrays.h"
#include "kernels/common/givens.h"
#include "kernels/gaussian/routes.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/common/sizes.acsl"
#endif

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

/* How much the Gram matrix A = L Lᵀ magnifies its own rounding. It is 1 for orthogonal vectors, and
   at least about the inverse of the least eigenvalue of their correlations. */
/*@ requires order(k) && \valid_read(SQUARE(a, k)) && \valid_read(SQUARE(l, k));
    requires \valid(SQUARE(scratch, k)) && \separated(SQUARE(l, k), SQUARE(scratch, k));
    requires is_triangle(l, k);
    assigns *SQUARE(scratch, k); */
static double gram_loss(size_t k, const double *a, const double *l, double *scratch) {
  aniso_fill(cells(k, k), 0, scratch);
  /*@ loop invariant 0 <= i <= k;
      loop assigns i, *SQUARE(scratch, k);
      loop variant k - i; */
  for (size_t i = 0; i < k; i++) scratch[idx(k, k, i, i)] = real_sqrt(real_abs(a[idx(k, k, i, i)]));
  return whitened_squares(k, k, l, scratch) - (double)k + 1;
}

/*@ assigns \nothing; */
static double loss_allowed(size_t d) { return d < 1024 ? (double)d : 1024; }

/* ln det(L Lᵀ / root²), whose terms are not negative. */
/*@ requires order(k) && \valid_read(SQUARE(l, k)) && positive_diagonal(l, k) && root > 0;
    assigns \nothing; */
static double log_determinant(size_t k, const double *l, double root) {
  double sum = 0;
  /*@ loop invariant 0 <= i <= k;
      loop assigns i, sum;
      loop variant k - i; */
  for (size_t i = 0; i < k; i++) sum += 2 * log_ratio(l[idx(k, k, i, i)], root);
  return sum;
}

/* Of a capacitance matrix C = F Fᵀ + floor·I: ln det(C / floor), and its gram_loss. */
typedef struct {
  bool definite;
  double log_size, loss;
} capacitance;

/* Leaves its Cholesky factor in l, for the k vectors from `first` on. */
/*@ requires order(n) && order(k) && first + k <= n && \valid_read(SQUARE(gram, n));
    requires \valid(SQUARE(a, k)) && \valid(SQUARE(l, k)) && \valid(SQUARE(scratch, k));
    requires \separated(SQUARE(a, k), SQUARE(l, k), SQUARE(scratch, k)) && floor_level > 0;
    assigns *SQUARE(a, k), *SQUARE(l, k), *SQUARE(scratch, k);
    ensures \result.definite ==> is_triangle(l, k); */
static capacitance factor_capacitance(size_t n, const double *gram, size_t first, size_t k,
                                      double floor_level, double *a, double *l, double *scratch) {
  copy_block(n, gram, first, first, k, k, a);
  add_to_diagonal(k, floor_level, a);
  capacitance c = {aniso_cholesky(k, a, l), 0, 0};
  if (!c.definite) return c;
  c.log_size = log_determinant(k, l, real_sqrt(floor_level));
  c.loss = gram_loss(k, a, l, scratch);
  return c;
}

/* ‖L⁻¹‖²·level. */
/*@ requires order(k) && \valid_read(SQUARE(l, k)) && \valid(SQUARE(scratch, k)) &&
      \separated(SQUARE(l, k), SQUARE(scratch, k));
    requires is_triangle(l, k) && level > 0;
    assigns *SQUARE(scratch, k); */
static double whitened_floor(size_t k, const double *l, double level, double *scratch) {
  aniso_scaled_identity(k, real_sqrt(level), scratch);
  return whitened_squares(k, k, l, scratch);
}

/* `gram` is that of the rows as they are. The terms may cancel, so their size is kept too. */
/*@ requires order(n) && k_q < n && floor_p > 0 && floor_q > 0 && \valid_read(SQUARE(gram, n));
    requires \valid(SQUARE(a, n)) && \valid(SQUARE(l, n)) && \valid(SQUARE(scratch, n));
    requires \separated(SQUARE(a, n), SQUARE(l, n), SQUARE(scratch, n));
    assigns *SQUARE(a, n), *SQUARE(l, n), *SQUARE(scratch, n); */
static double woodbury(size_t d, size_t n, size_t k_q, const double *gram, double floor_p,
                       double floor_q, double *a, double *l, double *scratch) {
  size_t others = n - k_q;
  capacitance p = factor_capacitance(n, gram, k_q, others - 1, floor_p, a, l, scratch);
  capacitance q = factor_capacitance(n, gram, 0, k_q, floor_q, a, l, scratch);
  if (!p.definite || !q.definite) return -1;
  copy_block(n, gram, 0, k_q, k_q, others, a);
  double inside = whitened_squares(k_q, others, l, a), lengths = trailing_trace(n, gram, k_q);
  double floor_inside = whitened_floor(k_q, l, floor_p, a);
  double floors = ((double)d - (double)k_q) * aniso_variance_term(floor_p, floor_q);
  double shared = (double)k_q * (1 + log_ratio(floor_p, floor_q));

  double twice =
      (lengths - inside) / floor_q + floor_inside + floors + q.log_size - p.log_size - shared;
  double size = q.loss * (lengths / floor_q + floor_inside + 1) + real_abs(floors) + q.log_size +
                p.log_size + p.loss + real_abs(shared) + (double)n;
  return is_finite(size) && size <= twice * loss_allowed(d) ? twice / 2 : -1;
}

double aniso_woodbury_kl(size_t d, size_t n, size_t k_q, const double *gram, const double *signs,
                         double floor_p, double floor_q, double *work) {
  size_t square = cells(n, n);
  double *whole = work, *a = whole + square, *l = a + square;
  aniso_copy(square, gram, a);
  aniso_add_pairs(n, n, k_q, signs, 1, a);
  aniso_transpose(n, n, a, whole);
  aniso_add_pairs(n, n, k_q, signs, 1, whole);
  return woodbury(d, n, k_q, whole, floor_p, floor_q, a, l, l + square);
}

/* Sets the diagonal cells of `to` at which `gram` has a vector of length 0. */
/*@ requires order(n) && \valid_read(SQUARE(gram, n)) && \valid(SQUARE(to, n));
    assigns *SQUARE(to, n); */
static void set_for_zero_vectors(size_t n, const double *gram, double value, double *to) {
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, *SQUARE(to, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    if (gram[idx(n, n, i, i)] <= 0) to[idx(n, n, i, i)] = value;
}

bool aniso_triangle_from_gram(size_t d, size_t n, double *gram, double *work) {
  size_t square = cells(n, n);
  double *a = work, *l = a + square;
  aniso_copy(square, gram, a);
  set_for_zero_vectors(n, gram, 1, a);
  if (!aniso_cholesky(n, a, l)) return false;
  bool accurate = gram_loss(n, a, l, l + square) <= loss_allowed(d);
  set_for_zero_vectors(n, gram, 0, l);
  aniso_transpose(n, n, l, gram);
  return accurate;
}
