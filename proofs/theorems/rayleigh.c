/* From factor·A = Vᵀ D V and V Vᵀ = I: each diagonal cell of D is factor·xᵀ A x along a row of V. */
#include "proofs/theorems/roots.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/common/exchange.acsl"
#endif

/*@
  // Cell (l, p) of (D V) Vᵀ and cell (i, p) of (Vᵀ D V) Vᵀ, with h terms in the inner sum.
  logic real turned_image{L}(double *dd, double *v, integer n, integer l, integer p, integer h,
                             integer k) =
    k <= 0 ? 0 : mac(turned_image(dd, v, n, l, p, h, k - 1), mat_dot(dd, n, v, n, l, k - 1, h),
                     AT(v, n, p, k - 1));
  logic real turned_whole{L}(double *dd, double *v, integer n, integer i, integer p, integer h,
                             integer k) =
    k <= 0 ? 0 : mac(turned_whole(dd, v, n, i, p, h, k - 1), congruent(v, dd, n, i, k - 1, h),
                     AT(v, n, p, k - 1));

  lemma turned_image_empty_ind{L}: \forall double *dd, *v, integer n, l, p, h, k;
    h <= 0 ==> turned_image(dd, v, n, l, p, h, k) == 0;
  lemma turned_image_step_ind{L}: \forall double *dd, *v, integer n, l, p, h, k;
    h > 0 ==> turned_image(dd, v, n, l, p, h, k) ==
    mac(turned_image(dd, v, n, l, p, h - 1, k), AT(dd, n, l, h - 1), row_dot(v, v, n, h - 1, p, k));
  lemma turned_image_value_ind{L}: \forall double *dd, *v, integer n, l, p, k;
    orthonormal_rows(v, n, n) && 0 <= p < n && k <= n ==>
    turned_image(dd, v, n, l, p, k, n) == (p < k ? AT(dd, n, l, p) : 0.0);

  lemma turned_whole_empty_ind{L}: \forall double *dd, *v, integer n, i, p, h, k;
    h <= 0 ==> turned_whole(dd, v, n, i, p, h, k) == 0;
  lemma turned_whole_step_ind{L}: \forall double *dd, *v, integer n, i, p, h, k;
    h > 0 ==> turned_whole(dd, v, n, i, p, h, k) ==
    mac(turned_whole(dd, v, n, i, p, h - 1, k), AT(v, n, h - 1, i),
        turned_image(dd, v, n, h - 1, p, n, k));
  lemma turned_whole_value_ind{L}: \forall double *dd, *v, integer n, i, p, k;
    orthonormal_rows(v, n, n) && symmetric(dd, n) && 0 <= p < n && k <= n ==>
    turned_whole(dd, v, n, i, p, k, n) == mat_dot(dd, n, v, n, p, i, k);

  lemma eigen_image_ind{L}: \forall double *a, *dd, *v, integer n, i, p, k, real factor;
    eigenbasis(a, n, factor, dd, v) && 0 <= i < n && k <= n ==>
    factor * row_image(a, v, n, p, i, k) == turned_whole(dd, v, n, i, p, n, k);
  lemma eigen_form_ind{L}: \forall double *a, *dd, *v, integer n, p, k, real factor;
    eigenbasis(a, n, factor, dd, v) && 0 <= p < n && k <= n ==>
    factor * row_form(a, v, n, p, k) == turned_image(dd, v, n, p, p, n, k);

  predicate too_negative(real factor, real tolerance, real top, real low, real other) =
    factor > 0 && tolerance >= 0 && factor * other <= top && factor * low < -(tolerance * top);
  lemma too_negative_unscaled: \forall real factor, tolerance, top, low, other;
    too_negative(factor, tolerance, top, low, other) ==> low < -(tolerance * other);

  // The cause that the kernels state for ANISO_INDEFINITE holds of no semidefinite matrix.
  lemma last_form_negative{L}: \forall double *a, *v, integer n, real tolerance;
    negative_along(a, n, tolerance, v) ==>
    row_form(a, v, n, n - 1, n) < -(tolerance * row_form(a, v, n, n - 1, n));
  lemma semidefinite_is_accepted{L}: \forall double *a, *v, integer n, real tolerance;
    no_negative_form(a, n) && tolerance >= 0 ==> !negative_along(a, n, tolerance, v);
*/

/*@ ghost
  void rayleigh_quotients(size_t n, const double *a, double factor, const double *dd,
                          const double *v) {
    /@ assert turned: \forall integer p; 0 <= p < n ==>
         factor * row_form(a, v, n, p, n) == turned_image(dd, v, n, p, p, n, n); @/
  }

  void negative_eigenvalue(size_t n, const double *a, double factor, const double *dd,
                           const double *v, double tolerance) {
    rayleigh_quotients(n, a, factor, dd, v);
    /@ assert beside_each: \forall integer p; 0 <= p < n ==>
         too_negative(factor, tolerance, AT(dd, n, 0, 0), row_form(a, v, n, n - 1, n),
                      row_form(a, v, n, p, n)); @/
    /@ assert witness: negative_along(a, n, tolerance, v); @/
  }
*/
