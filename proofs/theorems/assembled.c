/* S = Uᵀ diag(levels) U is semidefinite, and with orthonormal rows its square squares the levels. */
#include "proofs/theorems/roots.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/matrix/partial_sums.acsl"
#endif

/*@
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

  lemma weighted_square: \forall real sum, level, x; level >= 0 ==> mac(sum, level * x, x) >= sum;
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
