/* How far Vᵀ diag(roots)² V is from A: by the cells left off D's diagonal, and by the clamp. */
#include "proofs/theorems/roots.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/matrix/magnitudes.acsl"
#endif

/* No eigenvalue exceeds n times the largest cell. */
/*@
  logic real row_norm{L}(double *v, integer n, integer p, integer k) =
    k <= 0 ? 0 : plus_magnitude(row_norm(v, n, p, k - 1), AT(v, n, p, k - 1));

  lemma row_norm_ind{L}: \forall double *v, integer n, p, k;
    k >= 0 ==> norm_below(row_norm(v, n, p, k), k, row_dot(v, v, n, p, p, k));
  lemma row_image_bound_ind{L}: \forall double *a, *v, integer n, p, i, k, real bound;
    cells_within(a, n, bound) && 0 <= i < n && k <= n ==>
    at_most(row_image(a, v, n, p, i, k), times(bound, row_norm(v, n, p, k)));
  lemma row_form_bound_ind{L}: \forall double *a, *v, integer n, p, k, real bound;
    cells_within(a, n, bound) && k <= n ==>
    at_most(row_form(a, v, n, p, k),
            times(times(bound, row_norm(v, n, p, n)), row_norm(v, n, p, k)));
*/

/* The part of Vᵀ D V that comes from off the diagonal of D. */
/*@
  logic real column_norm{L}(double *v, integer n, integer j, integer k) =
    k <= 0 ? 0 : plus_magnitude(column_norm(v, n, j, k - 1), AT(v, n, k - 1, j));
  logic real off_cell{L}(double *dd, integer n, integer p, integer q) =
    p == q ? 0.0 : AT(dd, n, p, q);
  logic real off_image{L}(double *dd, double *v, integer n, integer p, integer j, integer k) =
    k <= 0 ? 0 : mac(off_image(dd, v, n, p, j, k - 1), off_cell(dd, n, p, k - 1),
                     AT(v, n, k - 1, j));
  logic real off_whole{L}(double *dd, double *v, integer n, integer i, integer j, integer k) =
    k <= 0 ? 0 : mac(off_whole(dd, v, n, i, j, k - 1), off_image(dd, v, n, k - 1, j, n),
                     AT(v, n, k - 1, i));
  predicate off_within{L}(double *dd, integer n, real limit) =
    \forall integer p, q; 0 <= p < n && 0 <= q < n ==> at_most(off_cell(dd, n, p, q), limit);

  lemma column_norm_ind{L}: \forall double *v, integer n, j, k;
    k >= 0 ==> norm_below(column_norm(v, n, j, k), k, col_dot(v, n, v, n, j, j, k));
  lemma off_image_bound_ind{L}: \forall double *dd, *v, integer n, p, j, k, real limit;
    off_within(dd, n, limit) && 0 <= p < n && k <= n ==>
    at_most(off_image(dd, v, n, p, j, k), times(limit, column_norm(v, n, j, k)));
  lemma off_whole_bound_ind{L}: \forall double *dd, *v, integer n, i, j, k, real limit;
    off_within(dd, n, limit) && k <= n ==>
    at_most(off_whole(dd, v, n, i, j, k),
            times(times(limit, column_norm(v, n, j, n)), column_norm(v, n, i, k)));
  lemma off_image_split_ind{L}: \forall double *dd, *v, integer n, p, j, k; p >= 0 ==>
    off_image(dd, v, n, p, j, k) ==
    mat_dot(dd, n, v, n, p, j, k) - (p < k ? AT(dd, n, p, p) * AT(v, n, p, j) : 0.0);
*/

/* The part that the clamp adds, and the three parts together. */
/*@
  logic real clamp_sum{L}(double *dd, double *v, integer n, double *roots, real factor,
                          integer i, integer j, integer k) =
    k <= 0 ? 0 : mac(clamp_sum(dd, v, n, roots, factor, i, j, k - 1),
                     times(clamp_of(factor, AT(dd, n, k - 1, k - 1), roots[k - 1]),
                           AT(v, n, k - 1, j)),
                     AT(v, n, k - 1, i));
  predicate accounted(real factor, real square, real whole, real off, real clamp) =
    factor * square == whole - off + clamp;

  lemma clamp_sum_bound_ind{L}:
    \forall double *dd, *v, *roots, integer n, i, j, k, real factor, limit;
    clamped_roots(n, factor, limit, dd, roots) && k <= n ==>
    paired_below(clamp_sum(dd, v, n, roots, factor, i, j, k), limit,
                 col_dot(v, n, v, n, i, i, k), col_dot(v, n, v, n, j, j, k));
  lemma accounted_step:
    \forall real factor, square, whole, off, clamp, value, root, x, y, all, part;
    accounted(factor, square, whole, off, clamp) && part == all - value * y ==>
    accounted(factor, mac(square, root * y, root * x), mac(whole, x, all), mac(off, part, x),
              mac(clamp, times(clamp_of(factor, value, root), y), x));
  lemma accounted_ind{L}: \forall double *dd, *v, *roots, integer n, i, j, k, real factor;
    k <= n ==>
    accounted(factor, squared_sum(v, n, roots, i, j, k), congruent(v, dd, n, i, j, k),
              off_whole(dd, v, n, i, j, k), clamp_sum(dd, v, n, roots, factor, i, j, k));

  // No eigenvalue of factor·A lies beyond this.
  logic real radius(real factor, integer n, real bound) = times(factor, times(n, bound));

  predicate scaled_below(real factor, real form, real limit, real value) =
    factor > 0 && at_most(form, limit) && value == factor * form;
  predicate clamp_parts(real tolerance, real top, real limit, real clamp) =
    tolerance >= 0 && at_most(top, limit) && paired_below(clamp, tolerance * top, 1.0, 1.0);
  predicate scaled_gap(real factor, real square, real cell, real limit) =
    factor > 0 && at_most(factor * square - factor * cell, times(factor, limit));
  predicate residual_parts(real factor, integer n, real tolerance, real bound, real top,
                           real square, real cell, real off, real clamp) =
    factor > 0 && accounted(factor, square, factor * cell, off, clamp) &&
    clamp_parts(tolerance, top, radius(factor, n, bound), clamp) &&
    at_most(off, times(n, 0x1p-52 * radius(factor, n, bound)));

  lemma scaled_below_bound: \forall real factor, form, limit, value;
    scaled_below(factor, form, limit, value) ==> at_most(value, times(factor, limit));
  lemma clamp_parts_bound: \forall real tolerance, top, limit, clamp;
    clamp_parts(tolerance, top, limit, clamp) ==> at_most(clamp, times(tolerance, limit));
  lemma scaled_gap_bound: \forall real factor, square, cell, limit;
    scaled_gap(factor, square, cell, limit) ==> -limit <= square - cell <= limit;
  lemma residual_of_radius: \forall real factor, tolerance, bound, integer n;
    times(factor, root_residual(n, tolerance, bound)) ==
    times(tolerance, radius(factor, n, bound)) + times(n, 0x1p-52 * radius(factor, n, bound));
  lemma residual_parts_gap:
    \forall real factor, tolerance, bound, top, square, cell, off, clamp, integer n;
    residual_parts(factor, n, tolerance, bound, top, square, cell, off, clamp) ==>
    scaled_gap(factor, square, cell, root_residual(n, tolerance, bound));
*/

#define IN(i) (0 <= (i) < n)
#define RADIUS radius(factor, n, bound)
/* As a premise, this names every variable, which is what lets the provers use the fact. */
#define BOUNDED(i, j) cell_of_bounded(a, n, bound, i, j)

/*@ ghost
  /@ requires eigenbasis(a, n, factor, dd, v);
     assigns \nothing;
     ensures \forall real bound, integer p; cells_within(a, n, bound) && IN(p) ==>
       at_most(AT(dd, n, p, p), RADIUS); @/
  void eigenvalues_bounded(size_t n, const double *a, double factor, const double *dd,
                           const double *v) {
    rayleigh_quotients(n, a, factor, dd, v);
    /@ assert nonnegative: \forall real bound; cells_within(a, n, bound) && n > 0 ==>
         \abs(lower_cell(a, n, 0, 0)) <= bound; @/
    /@ assert units: \forall real bound, integer p; BOUNDED(p, p) ==>
         between_units(row_form(a, v, n, p, n), bound, row_norm(v, n, p, n), row_norm(v, n, p, n),
                       n); @/
    /@ assert scaled: \forall real bound, integer p; BOUNDED(p, p) ==>
         scaled_below(factor, row_form(a, v, n, p, n), times(n, bound), AT(dd, n, p, p)); @/
    /@ assert within: \forall real bound, integer p; BOUNDED(p, p) ==>
         at_most(AT(dd, n, p, p), RADIUS); @/
  }

  /@ requires eigenbasis(a, n, factor, dd, v);
     assigns \nothing;
     ensures top: \forall real bound; cells_within(a, n, bound) && n > 0 ==>
       at_most(AT(dd, n, 0, 0), RADIUS);
     ensures off: \forall real bound, integer i, j; BOUNDED(i, j) ==>
       at_most(off_whole(dd, v, n, i, j, n), times(n, 0x1p-52 * RADIUS)); @/
  void off_diagonal_bounded(size_t n, const double *a, double factor, const double *dd,
                            const double *v) {
    eigenvalues_bounded(n, a, factor, dd, v);
    /@ assert pairs: \forall real bound, integer p, q; BOUNDED(p, q) ==>
         both_at_most(AT(dd, n, p, p), AT(dd, n, q, q), RADIUS); @/
    /@ assert each: \forall real bound, integer p, q; BOUNDED(p, q) ==>
         at_most(off_cell(dd, n, p, q), 0x1p-52 * RADIUS); @/
    /@ assert cells: \forall real bound; cells_within(a, n, bound) ==>
         off_within(dd, n, 0x1p-52 * RADIUS); @/
    /@ assert units: \forall real bound, integer i, j; BOUNDED(i, j) ==>
         between_units(off_whole(dd, v, n, i, j, n), 0x1p-52 * RADIUS, column_norm(v, n, i, n),
                       column_norm(v, n, j, n), n); @/
  }

  void clamping_residual(size_t n, const double *a, double factor, const double *dd,
                         const double *v, const double *roots, double tolerance) {
    off_diagonal_bounded(n, a, factor, dd, v);
    /@ assert clamp: \forall integer i, j; IN(i) && IN(j) ==>
         paired_below(clamp_sum(dd, v, n, roots, factor, i, j, n), tolerance * AT(dd, n, 0, 0),
                      col_dot(v, n, v, n, i, i, n), col_dot(v, n, v, n, j, j, n)); @/
    /@ assert whole: \forall integer i, j; IN(i) && IN(j) ==>
         accounted(factor, squared_sum(v, n, roots, i, j, n), factor * lower_cell(a, n, i, j),
                   off_whole(dd, v, n, i, j, n), clamp_sum(dd, v, n, roots, factor, i, j, n)); @/
    /@ assert parts: \forall real bound, integer i, j; BOUNDED(i, j) ==>
         residual_parts(factor, n, tolerance, bound, AT(dd, n, 0, 0),
                        squared_sum(v, n, roots, i, j, n), lower_cell(a, n, i, j),
                        off_whole(dd, v, n, i, j, n),
                        clamp_sum(dd, v, n, roots, factor, i, j, n)); @/
  }
*/
