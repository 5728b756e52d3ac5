/* S = Uᵀ diag(levels) U is semidefinite, and with orthonormal rows its square squares the levels. */
#include "proofs/theorems/roots.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/exchange.acsl"
#endif

/*@
  // With y row p of x, and S cut to h directions: entry j of S y, and yᵀ S y.
  logic real partial_image{L}(double *u, integer n, double *levels, double *x, integer p, integer j,
                              integer h, integer k) =
    k <= 0 ? 0 : mac(partial_image(u, n, levels, x, p, j, h, k - 1),
                     spectral_sum(u, n, levels, 0.0, j, k - 1, h), AT(x, n, p, k - 1));
  logic real partial_form{L}(double *u, integer n, double *levels, double *x, integer p, integer h,
                             integer k) =
    k <= 0 ? 0 : mac(partial_form(u, n, levels, x, p, h, k - 1),
                     partial_image(u, n, levels, x, p, k - 1, h, n), AT(x, n, p, k - 1));

  lemma partial_image_empty_ind{L}: \forall double *u, *levels, *x, integer n, p, j, h, k;
    h <= 0 ==> partial_image(u, n, levels, x, p, j, h, k) == 0;
  lemma partial_image_step_ind{L}: \forall double *u, *levels, *x, integer n, p, j, h, k;
    h > 0 ==> partial_image(u, n, levels, x, p, j, h, k) ==
    mac(partial_image(u, n, levels, x, p, j, h - 1, k), levels[h - 1] * AT(u, n, h - 1, j),
        row_dot(u, x, n, h - 1, p, k));

  // Each direction is an eigenvector.
  lemma direction_image_ind{L}: \forall double *u, *levels, integer n, p, j, k;
    orthonormal_rows(u, n, n) && 0 <= p < n && k <= n ==>
    partial_image(u, n, levels, u, p, j, k, n) == (p < k ? levels[p] * AT(u, n, p, j) : 0.0);
  lemma direction_product_ind{L}: \forall double *s, *u, *levels, integer n, p, j, k;
    assembled(s, n, u, levels) && 0 <= j < n && k <= n ==>
    row_dot(u, s, n, p, j, k) == partial_image(u, n, levels, u, p, j, n, k);
  predicate images_agree{L}(double *s, integer n, double *u, double *levels) =
    \forall integer p, j; 0 <= j < n ==>
      row_dot(u, s, n, p, j, n) == partial_image(u, n, levels, u, p, j, n, n);
  lemma assembled_images_agree{L}: \forall double *s, *u, *levels, integer n;
    assembled(s, n, u, levels) ==> images_agree(s, n, u, levels);
  lemma own_row_image_ind{L}: \forall double *s, *u, *levels, integer n, i, j, k;
    assembled(s, n, u, levels) && orthonormal_rows(u, n, n) && 0 <= i < n && k <= n ==>
    partial_image(u, n, levels, s, i, j, k, n) == squared_sum(u, n, levels, i, j, k);
  lemma own_row_product_ind{L}: \forall double *s, *u, *levels, integer n, i, j, k;
    assembled(s, n, u, levels) && symmetric(s, n) && 0 <= j < n && k <= n ==>
    mat_dot(s, n, s, n, i, j, k) == partial_image(u, n, levels, s, i, j, n, k);

  lemma weighted_exchange: \forall real sum, level, whole, inner, part, b, x;
    mac(mac(sum, level * whole, inner), mac(part, level * b, whole), x) ==
    mac(mac(sum, part, x), level * whole, mac(inner, b, x));
  lemma weighted_square: \forall real sum, level, x; level >= 0 ==> mac(sum, level * x, x) >= sum;

  lemma partial_form_empty_ind{L}: \forall double *u, *levels, *x, integer n, p, h, k;
    h <= 0 ==> partial_form(u, n, levels, x, p, h, k) == 0;
  lemma partial_form_step_ind{L}: \forall double *u, *levels, *x, integer n, p, h, k;
    h > 0 ==> partial_form(u, n, levels, x, p, h, k) ==
    mac(partial_form(u, n, levels, x, p, h - 1, k), levels[h - 1] * row_dot(u, x, n, h - 1, p, n),
        row_dot(u, x, n, h - 1, p, k));
  lemma partial_form_nonnegative_ind{L}: \forall double *u, *levels, *x, integer n, p, k;
    all_at_least(levels, n, 0.0) && k <= n ==> partial_form(u, n, levels, x, p, k, n) >= 0;

  lemma assembled_image_ind{L}: \forall double *s, *u, *levels, *x, integer n, p, j, k;
    assembled(s, n, u, levels) && symmetric(s, n) && 0 <= j < n && k <= n ==>
    row_image(s, x, n, p, j, k) == partial_image(u, n, levels, x, p, j, n, k);
  lemma assembled_form_ind{L}: \forall double *s, *u, *levels, *x, integer n, p, k;
    assembled(s, n, u, levels) && symmetric(s, n) && k <= n ==>
    row_form(s, x, n, p, k) == partial_form(u, n, levels, x, p, n, k);
*/

/*@ ghost
  void assembled_square(size_t n, const double *s, const double *u, const double *roots) {
    /@ assert product: \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
         mat_dot(s, n, s, n, i, j, n) == partial_image(u, n, roots, s, i, j, n, n); @/
  }

  void assembled_semidefinite(size_t n, const double *s, const double *u, const double *levels) {
    /@ assert form: \forall double *x, integer p;
         row_form(s, x, n, p, n) == partial_form(u, n, levels, x, p, n, n); @/
  }
*/
