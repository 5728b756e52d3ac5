#include "kernels/gaussian/low_rank_span.h"

#include "kernels/common/arrays.h"
#include "kernels/gaussian/low_rank_close.h"
#include "kernels/gaussian/low_rank_triangle.h"
#include "kernels/gaussian/routes.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/common/sizes.acsl"
#include "proofs/lemmas/gaussian/held_rows.acsl"
#include "proofs/lemmas/gaussian/held_tables.acsl"
#include "proofs/theorems/span.h"
#endif

/* The roots of the floors, and of their difference, which has the sign of `mode`. */
typedef struct {
  double p, q, gap;
  int mode;
} floor_roots;

/*@
  predicate are_floor_roots(floor_roots roots, real p, real q) =
    is_positive(roots.p) && is_positive(roots.q) &&
    roots.p * roots.p == p && roots.q * roots.q == q &&
    (roots.mode == 1 || roots.mode == -1) &&
    p - q == (roots.mode > 0 ? roots.gap * roots.gap : -(roots.gap * roots.gap));
  predicate fits_span(integer n, integer m) =
    order(n) && order(m) && shape(m, n) && shape(n, m) && m <= n <= ix(n, n, 0) &&
    m <= ix(m, m, 0) <= ix(m, n, 0) == ix(n, m, 0) <= ix(n, n, 0);
*/

/* The KL through M = L_q⁻¹ L_p and the whitened gap, which is the last of the rows (n×m). */
/*@ requires order(m) && shape(n, m) && n > 0 && \valid_read(rows + CELLS(n, m));
    requires \valid_read(SQUARE(lp, m)) && \valid_read(SQUARE(lq, m));
    requires \valid(SQUARE(ratio, m)) && \valid(SPAN(z, m));
    requires \separated(\union(rows + CELLS(n, m), SQUARE(lp, m), SQUARE(lq, m)), SQUARE(ratio, m),
                        SPAN(z, m));
    requires holds_table(rows, y, n, m) && holds_table(lp, p, m, m) && holds_table(lq, q, m, m);
    requires is_triangle(p, m) && is_triangle(q, m);
    assigns *SQUARE(ratio, m), *SPAN(z, m);
    ensures kept: holds_table(lq, q, m, m);
    ensures ratio: \forall table x; holds_table(ratio, x, m, m) ==>
      is_triangle(x, m) && is_product(p, q, x, m, m, m);
    ensures gap: \forall integer i; 0 <= i < m ==>
      mat_dot(lq, m, z, 1, i, 0, m) == cell_of(y, n - 1, i);
    ensures value: \result >= 0 && \result == kl_terms(ratio, z, m, m) / 2; */
static double ratio_kl(size_t n, size_t m, const double *rows, const double *lp, const double *lq,
                       double *ratio, double *z) /*@ ghost (table y, table p, table q) */ {
  aniso_copy(m, rows + row_start(n, m, n - 1), z);
  /*@ assert copied: \forall integer i; 0 <= i < m ==>
        z[i] == \at(AT(rows, m, n - 1, i), Pre) == cell_of(y, n - 1, i); */
  //@ assert p_before: unchanged{Pre, Here}(lp, ix(m, m, 0));
  //@ assert q_before: unchanged{Pre, Here}(lq, ix(m, m, 0));
  //@ assert held: holds_table(lp, p, m, m) && holds_table(lq, q, m, m);
  double kl = aniso_kl_ratio(m, lp, lq, ratio, z);
  //@ assert p_after: unchanged{Pre, Here}(lp, ix(m, m, 0));
  //@ assert q_after: unchanged{Pre, Here}(lq, ix(m, m, 0));
  /*@ assert solved: \forall integer i, j; 0 <= i < m && 0 <= j < m ==>
        cell_of(p, i, j) == mat_dot(lq, m, ratio, m, i, j, m); */
  return kl;
}

#define SQUARES                                                                             \
  SQUARE(basis, n), SQUARE(counterparts, n), SQUARE(rows, n), SQUARE(lp, n), SQUARE(lq, n), \
      SQUARE(ratio, n), SQUARE(spare, n), SPAN(z, n)
#define BOTH_KEPT \
  unchanged{Pre, Here}(basis, ix(n, m, 0)) && unchanged{Pre, Here}(counterparts, ix(n, m, 0))

/* The dense KL of the coordinates that aniso_unpair has left. */
/*@ requires fits_span(n, m) && k_q < n && are_floor_roots(roots, p, q);
    requires \valid(\union(SQUARES)) && \separated(SQUARES);
    requires holds_table(basis, b, m, n) && holds_table(counterparts, v, m, n);
    requires holds_table(rows, y, n, m) && gives_difference(b, v, y, n, k_q, m);
    assigns *SQUARE(basis, n), *SQUARE(counterparts, n), *SQUARE(lp, n), *SQUARE(lq, n),
            *SQUARE(ratio, n), *SQUARE(spare, n), *SPAN(z, n);
    ensures nonnegative: \result >= 0;
    ensures value: is_dense_kl(\result, y, m, n - k_q - 1, k_q, p, q); */
static double dense_kl(size_t n, size_t m, size_t k_q, floor_roots roots, double *basis,
                       double *counterparts, const double *rows, double *lp, double *lq,
                       double *ratio, double *spare, double *z)
/*@ ghost (table b, table v, table y, double p, double q) */ {
  size_t k_p = n - k_q - 1;
  aniso_factor_rows(n, m, rows, 0, k_q, roots.q, lq, ratio, spare) /*@ ghost (y) */;
  //@ ghost table of_q = stored_table(m, m, lq);
  //@ assert of_q: factors_rows(of_q, y, 0, k_q, q, m);
  //@ assert first: BOTH_KEPT;
  aniso_factor_rows(n, m, rows, k_q, k_p, roots.p, lp, ratio, spare) /*@ ghost (y) */;
  //@ ghost table of_p = stored_table(m, m, lp);
  //@ assert of_p: factors_rows(of_p, y, k_q, k_p, p, m);
  //@ assert q_kept: holds_table(lq, of_q, m, m);
  //@ assert second: BOTH_KEPT;
  double kl = ratio_kl(n, m, rows, lp, lq, ratio, z) /*@ ghost (y, of_p, of_q) */;
  //@ assert third: BOTH_KEPT;
  //@ ghost table quotient = stored_table(m, m, ratio), gap = stored_table(m, 1, z);
  /*@ assert column: \forall integer i; 0 <= i < m ==>
        inner(of_q, gap, i, 0, m) == cell_of(y, n - 1, i); */
  //@ assert terms: kl == ratio_terms(quotient, gap, m, m) / 2;
  //@ assert through: dense_through(kl, y, m, k_p, k_q, p, q, of_p, of_q, quotient, gap);
  //@ assert found: is_dense_kl(kl, y, m, k_p, k_q, p, q);
  if (!is_close_pair(m, kl)) return kl;
  return aniso_close_kl(n, m, lq, z, kl, roots.gap, roots.mode, basis, counterparts, lp, spare)
      /*@ ghost (ratio, of_p, of_q, quotient, gap, b, v) */;
}

/* The KL in the m directions that are the rows of `basis`. */
/*@ requires fits_span(n, m) && k_q < n && c > 0 && are_floor_roots(roots, c * p, c * q);
    requires \valid_read(SPAN(signs, k_q)) && \valid(SQUARE(basis, n)) && \valid(SPAN_WORK);
    requires \separated(SPAN(signs, k_q), SQUARE(basis, n), SPAN_WORK);
    requires holds_paired_root(basis, m, n, k_q, signs, g, c);
    assigns *SQUARE(basis, n), *SPAN_WORK;
    ensures nonnegative: \result >= 0;
    ensures value: is_inside_kl(\result, g, c, m, n - k_q - 1, k_q, p, q); */
static double inside_kl(size_t n, size_t m, size_t k_q, double *basis, const double *signs,
                        floor_roots roots, double *work)
/*@ ghost (gram_matrix g, double c, double p, double q) */ {
  size_t square = cells(n, n);
  double *z = work, *rows = z + n, *counterparts = rows + square, *lp = counterparts + square;
  double *lq = lp + square, *ratio = lq + square;
  //@ ghost table b = stored_table(m, n, basis), w = stored_table(1, k_q, signs);
  //@ assert weights: holds_weights(signs, w, n, k_q);
  //@ assert basis: holds_rows_from(basis, b, 0, m, n);
  //@ assert root: is_paired_root(PAIRED, m, g, c);
  aniso_unpair(n, m, k_q, signs, basis, rows, counterparts) /*@ ghost (b, w) */;
  //@ ghost table y = stored_table(n, m, rows), v = stored_table(m, n, counterparts);
  //@ ghost pairs_are_undone(b, w, n, k_q, m, y, v, g, c);
  return dense_kl(n, m, k_q, roots, basis, counterparts, rows, lp, lq, ratio, ratio + square, z)
      /*@ ghost (b, v, y, c * p, c * q) */;
}

/* The KL in a direction that holds the floors alone. */
/*@ requires floor_p > 0 && floor_q > 0;
    assigns \nothing;
    ensures \result == variance_term(floor_p, floor_q) / 2; */
static double floors_kl(double floor_p, double floor_q) {
  /* Past this ratio nothing cancels, and it may overflow where its half does not. */
  if (floor_p > 0x1p64 * floor_q)
    return floor_p / 2 / floor_q - (1 + log_ratio(floor_p, floor_q)) / 2;
  return aniso_variance_term(floor_p, floor_q) / 2;
}

/*@ requires floor_p > 0 && floor_q > 0;
    assigns \nothing;
    ensures \result >= 0 && \result == with_outside(inside, d, m, floor_p, floor_q); */
static double add_outside(double inside, size_t d, size_t m, double floor_p, double floor_q) {
  double each = m == d ? 0 : floors_kl(floor_p, floor_q);
  double kl = inside + ((double)d - (double)m) * each;
  return kl < 0 ? 0 : kl;
}

/*@ requires level >= 0 && scale > 0;
    assigns \nothing;
    ensures (level > 0 ==> \result > 0) && \result * \result == (scale * scale) * level; */
static double scaled_root(double level, double scale) { return real_sqrt(level) * scale; }

/*@ requires floor_p > 0 && floor_q > 0 && scale > 0;
    assigns \nothing;
    ensures scale * scale > 0;
    ensures are_floor_roots(\result, (scale * scale) * floor_p, (scale * scale) * floor_q); */
static floor_roots scaled_roots(double floor_p, double floor_q, double scale) {
  floor_roots roots = {scaled_root(floor_p, scale), scaled_root(floor_q, scale),
                       scaled_root(real_abs(floor_p - floor_q), scale),
                       floor_p > floor_q ? ANISO_ADD : ANISO_SUBTRACT};
  return roots;
}

double aniso_span_kl(size_t d, size_t n, size_t k_q, double *upper, const double *signs,
                     double floor_p, double floor_q, double scale, double *work)
/*@ ghost (gram_matrix g, double c) */ {
  size_t m = aniso_gather_directions(n, upper);
  //@ assert sizes: fits_span(n, m);
  //@ assert weights: same_weights{Pre, Here}(signs, n, k_q);
  double kl = inside_kl(n, m, k_q, upper, signs, scaled_roots(floor_p, floor_q, scale), work)
      /*@ ghost (g, c, floor_p, floor_q) */;
  return add_outside(kl, d, m, floor_p, floor_q);
}
