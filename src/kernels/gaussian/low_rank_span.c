#include "kernels/gaussian/low_rank_span.h"

#include "kernels/common/arrays.h"
#include "kernels/common/givens.h"
#include "kernels/gaussian/routes.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/common/sizes.acsl"
#endif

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

/* Rows v such that Σ y_iᵀ v_i is F_pᵀF_p - F_qᵀF_q with no cancellation between paired rows.
   From k_q on they are the rows of P's factor, and then a zero for the gap. */
/*@ requires shape(n, m) && k_q < n && \valid_read(SPAN(signs, k_q)) &&
      \valid_read(y + CELLS(n, m)) && \valid(v + CELLS(n, m)) &&
      \separated(y + CELLS(n, m), v + CELLS(n, m));
    assigns v[CELLS(n, m)]; */
static void partner_rows(size_t n, size_t m, size_t k_q, const double *signs, const double *y,
                         double *v) {
  aniso_copy(cells(n, m), y, v);
  aniso_add_pairs(n, m, k_q, signs, 1, v);
  copy_row(n, m, y, n - 1, n - 1, 0, v);
  /*@ loop invariant 0 <= i <= k_q;
      loop assigns i, v[CELLS(n, m)];
      loop variant k_q - i; */
  for (size_t i = 0; i < k_q; i++)
    if (is_paired(n, k_q, signs, i))
      copy_row(n, m, y, k_q + i, i, signs[i], v);
    else
      copy_row(n, m, y, i, i, -1, v);
}

/* Moves the rows of R that are not zero, one for each direction, to the top. Returns how many. */
/*@ requires order(n) && \valid(SQUARE(upper, n));
    assigns *SQUARE(upper, n);
    ensures \result <= n; */
static size_t gather_directions(size_t n, double *upper) {
  size_t m = 0;
  /*@ loop invariant 0 <= m <= i <= n;
      loop assigns i, m, *SQUARE(upper, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    if (upper[idx(n, n, i, i)] > 0) copy_row(n, n, upper, i, m++, 1, upper);
  return m;
}

/* The Cholesky factor of FᵀF + root²·I for the k rows of F, by a QR that cannot fail. */
/*@ requires order(m) && shape(k, m) && root > 0 && \valid_read(rows + CELLS(k, m));
    requires \valid(SQUARE(l, m)) && \valid(SQUARE(upper, m)) && \valid(spare + CELLS(k, m));
    requires \separated(rows + CELLS(k, m), spare + CELLS(k, m));
    assigns *SQUARE(l, m), *SQUARE(upper, m), spare[CELLS(k, m)];
    ensures is_triangle(l, m); */
static void factor_covariance(size_t m, size_t k, const double *rows, double root, double *l,
                              double *upper, double *spare) {
  aniso_copy(cells(k, m), rows, spare);
  aniso_scaled_identity(m, root, upper);
  aniso_fold_rows(k, m, spare, upper);
  aniso_lower_factor(m, upper, root, l);
}

#define APART_SQUARES(a, b, c, e) \
  (\valid(SQUARE(a, n)) && \valid(SQUARE(b, n)) && \valid(SQUARE(c, n)) && \
   \valid(SQUARE(e, n)) && \separated(SQUARE(a, n), SQUARE(b, n), SQUARE(c, n), SQUARE(e, n)))

/* The Cholesky factors of both covariances, from the coordinates y and their partner rows v. */
/*@ requires order(n) && order(m) && shape(n, m) && m <= n && k_q < n && root_p > 0 && root_q > 0;
    requires \valid_read(SQUARE(y, n)) && \valid_read(SQUARE(v, n));
    requires APART_SQUARES(lp, lq, a, spare);
    requires \separated(SQUARE(spare, n), \union(SQUARE(y, n), SQUARE(v, n)));
    assigns *SQUARE(lp, n), *SQUARE(lq, n), *SQUARE(a, n), *SQUARE(spare, n);
    ensures is_triangle(lp, m) && is_triangle(lq, m); */
static void factor_both(size_t n, size_t m, size_t k_q, const double *y, const double *v,
                        double root_p, double root_q, double *lp, double *lq, double *a,
                        double *spare) {
  //@ assert rows_of_p: ix(m, k_q, 0) + ix(m, n - k_q - 1, 0) <= ix(m, n, 0) <= ix(n, n, 0);
  factor_covariance(m, k_q, y, root_q, lq, a, spare);
  //@ ghost Factored:;
  factor_covariance(m, n - k_q - 1, v + row_start(n, m, k_q), root_p, lp, a, spare);
  //@ assert kept: unchanged{Factored, Here}(lq, m, m);
}

/* L⁻¹ times a (m×width), which leaves the triangle as it is. */
/*@ requires order(m) && shape(m, width) && \valid_read(SQUARE(l, m)) && is_triangle(l, m);
    requires \valid(a + CELLS(m, width)) && \separated(SQUARE(l, m), a + CELLS(m, width));
    assigns a[CELLS(m, width)];
    ensures is_triangle(l, m); */
static void whiten(size_t m, size_t width, const double *l, double *a) {
  aniso_solve(m, width, l, a);
  //@ assert kept: unchanged{Pre, Here}(l, m, m);
}

/* E = L_q⁻¹ (P - Q) L_q⁻ᵀ into e. Each term is whitened before it is squared, which takes the root
   of the condition number. The columns of `basis` (m×n), which is destroyed, are the rows y. The
   floors differ by mode·root_gap². */
/*@ requires order(n) && order(m) && shape(m, n) && shape(n, m) && m <= n && -1 <= mode <= 1;
    requires \valid_read(SQUARE(lq, n)) && is_triangle(lq, m) && \valid_read(SQUARE(v, n));
    requires APART_SQUARES(basis, partners, floors, e);
    requires \separated(SQUARE(v, n), SQUARE(partners, n));
    requires \separated(SQUARE(lq, n),
                        \union(SQUARE(basis, n), SQUARE(partners, n), SQUARE(floors, n)));
    assigns *SQUARE(basis, n), *SQUARE(partners, n), *SQUARE(floors, n), *SQUARE(e, n); */
static void whitened_difference(size_t n, size_t m, const double *lq, const double *v,
                                double root_gap, int mode, double *basis, double *partners,
                                double *floors, double *e) {
  //@ assert sizes: ix(m, m, 0) <= ix(n, m, 0) == ix(m, n, 0) <= ix(n, n, 0);
  aniso_transpose(n, m, v, partners);
  aniso_scaled_identity(m, root_gap, floors);
  //@ assert kept: unchanged{Pre, Here}(lq, m, m);
  whiten(m, n, lq, basis);
  whiten(m, n, lq, partners);
  whiten(m, m, lq, floors);
  aniso_gemm_rows(m, m, n, basis, partners, ANISO_STORE, e);
  aniso_syrk_rows(m, m, floors, mode, e);
  aniso_mirror_lower(m, e);
}

/* The KL from that E, which is destroyed, and the whitened gap z. */
/*@ requires order(m) && estimate >= 0 && \valid_read(SPAN(z, m)) && \valid(SPAN(excess, m));
    requires \valid(SQUARE(e, m)) && \valid(SQUARE(identity, m)) && \valid(SQUARE(spare, m));
    requires \separated(SPAN(z, m), SQUARE(e, m), SQUARE(identity, m), SQUARE(spare, m),
                        SPAN(excess, m));
    assigns *SQUARE(e, m), *SQUARE(identity, m), *SQUARE(spare, m), *SPAN(excess, m);
    ensures \result >= 0; */
static double close_kl(size_t m, const double *z, double estimate, double *e, double *identity,
                       double *spare, double *excess) {
  aniso_fill(cells(m, m), 0, spare);
  aniso_lower_factor(m, spare, 1, identity);
  return aniso_kl_whitened(m, identity, z, estimate, e, spare, excess);
}

/* The dense KL in the m directions that are the rows of `basis`. */
/*@ requires order(n) && order(m) && shape(n, m) && shape(m, n) && m <= n && k_q < n;
    requires root_p > 0 && root_q > 0 && -1 <= mode <= 1 && \valid_read(SPAN(signs, k_q));
    requires \valid(SQUARE(basis, n)) && \valid(SPAN_WORK);
    requires \separated(SQUARE(basis, n), SPAN_WORK);
    assigns *SQUARE(basis, n), *SPAN_WORK;
    ensures \result >= 0; */
static double inside_kl(size_t n, size_t m, size_t k_q, double *basis, const double *signs,
                        double root_p, double root_q, double root_gap, int mode, double *work) {
  //@ assert sizes: 0 <= ix(m, m, 0) <= ix(m, n, 0) == ix(n, m, 0) <= ix(n, n, 0);
  //@ assert row: n <= ix(n, n, 0);
  size_t square = cells(n, n);
  double *z = work, *y = z + n, *v = y + square, *lp = v + square, *lq = lp + square;
  double *a = lq + square, *spare = a + square;
  aniso_transpose(m, n, basis, y);
  partner_rows(n, m, k_q, signs, y, v);
  aniso_copy(m, y + row_start(n, m, n - 1), z);
  factor_both(n, m, k_q, y, v, root_p, root_q, lp, lq, a, spare);
  //@ ghost Factored:;
  double kl = aniso_kl_ratio(m, lp, lq, a, z);
  //@ assert kept: unchanged{Factored, Here}(lq, m, m);
  if (!is_close_pair(m, kl)) return kl;
  whitened_difference(n, m, lq, v, root_gap, mode, basis, y, lp, a);
  return close_kl(m, z, kl, a, lq, spare, v);
}

/* The KL in `count` directions that hold the floors alone. */
/*@ requires floor_p > 0 && floor_q > 0;
    assigns \nothing;
    ensures \result >= 0; */
static double outside_kl(size_t count, double floor_p, double floor_q) {
  /* Past this ratio the other terms are lost in it, and it may overflow where its half does not. */
  double each = floor_p > 0x1p64 * floor_q ? floor_p / 2 / floor_q
                                           : aniso_variance_term(floor_p, floor_q) / 2;
  return real_abs((double)count * each);
}

/*@ requires level > 0 && scale > 0;
    assigns \nothing;
    ensures \result > 0; */
static double scaled_root(double level, double scale) { return real_sqrt(level) * scale; }

double aniso_span_kl(size_t d, size_t n, size_t k_q, double *upper, const double *signs,
                     double floor_p, double floor_q, double scale, double *work) {
  size_t m = gather_directions(n, upper);
  //@ assert sizes: order(m) && shape(n, m) && shape(m, n);
  double kl = inside_kl(n, m, k_q, upper, signs, scaled_root(floor_p, scale),
                        scaled_root(floor_q, scale), real_sqrt(real_abs(floor_p - floor_q)) * scale,
                        floor_p > floor_q ? ANISO_ADD : ANISO_SUBTRACT, work);
  return m < d ? kl + outside_kl(d - m, floor_p, floor_q) : kl;
}
