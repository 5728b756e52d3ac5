/* The core of Theorem 2 (the paper's Lemma 3), for full matrices: tr(C⁻¹Σ) ≥ (tr Σ^½)² / tr C.

   C = L Lᵀ has the inverse P, and Σ = Rᵀ R, as it is for R = Σ^½. With Z = R P and X = Z L, the
   cost tr(Σ P) is ‖X‖², tr C is ‖L‖² and tr R is the product of the two, so this is Cauchy-Schwarz.
   ACSL has no matrix values, so the products are arguments too. */
#include <stddef.h>
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/common/cauchy.acsl"
#include "proofs/lemmas/common/exchange.acsl"
#endif

/* A matrix is followed by one of these: it is read as stored, or transposed. */
#define N 0
#define T 1
#define IN(i) (0 <= (i) < n)

/*@
  logic real entry{L}(double *a, integer ta, integer n, integer i, integer j) =
    ta == N ? AT(a, n, i, j) : AT(a, n, j, i);
  logic real product_cell{L}(double *a, integer ta, double *b, integer tb, integer n,
                             integer i, integer j, integer k) =
    k <= 0 ? 0 : mac(product_cell(a, ta, b, tb, n, i, j, k - 1), entry(a, ta, n, i, k - 1),
                     entry(b, tb, n, k - 1, j));
  // A B = C.
  predicate is_product{L}(double *a, integer ta, double *b, integer tb, double *c, integer tc,
                          integer n) =
    \forall integer i, j; IN(i) && IN(j) ==>
      product_cell(a, ta, b, tb, n, i, j, n) == entry(c, tc, n, i, j);
  predicate is_unit_matrix{L}(double *a, integer n) =
    \forall integer i, j; IN(i) && IN(j) ==> is_delta(i, j, entry(a, N, n, i, j));
  logic real diagonal_total{L}(double *a, integer n, integer k) =
    k <= 0 ? 0 : diagonal_total(a, n, k - 1) + entry(a, N, n, k - 1, k - 1);
  // tr(A B), with h terms in each diagonal cell.
  logic real product_trace{L}(double *a, integer ta, double *b, integer tb, integer n, integer h,
                              integer k) =
    k <= 0 ? 0 : product_trace(a, ta, b, tb, n, h, k - 1) +
                 product_cell(a, ta, b, tb, n, k - 1, k - 1, h);
*/

/* (A B) C = A (B C). */
/*@
  logic real triple_cell{L}(double *a, integer ta, double *b, integer tb, double *c, integer tc,
                            integer n, integer i, integer j, integer h, integer k) =
    k <= 0 ? 0 : mac(triple_cell(a, ta, b, tb, c, tc, n, i, j, h, k - 1),
                     product_cell(a, ta, b, tb, n, i, k - 1, h), entry(c, tc, n, k - 1, j));

  lemma triple_empty_ind{L}: \forall double *a, *b, *c, integer ta, tb, tc, n, i, j, h, k;
    h <= 0 ==> triple_cell(a, ta, b, tb, c, tc, n, i, j, h, k) == 0;
  lemma triple_step_ind{L}: \forall double *a, *b, *c, integer ta, tb, tc, n, i, j, h, k;
    h > 0 ==> triple_cell(a, ta, b, tb, c, tc, n, i, j, h, k) ==
    mac(triple_cell(a, ta, b, tb, c, tc, n, i, j, h - 1, k), entry(a, ta, n, i, h - 1),
        product_cell(b, tb, c, tc, n, h - 1, j, k));
  lemma triple_left_ind{L}: \forall double *a, *b, *c, *ab, integer ta, tb, tc, tab, n, i, j, k;
    is_product(a, ta, b, tb, ab, tab, n) && IN(i) && k <= n ==>
    triple_cell(a, ta, b, tb, c, tc, n, i, j, n, k) == product_cell(ab, tab, c, tc, n, i, j, k);
  lemma triple_right_ind{L}: \forall double *a, *b, *c, *bc, integer ta, tb, tc, tbc, n, i, j, k;
    is_product(b, tb, c, tc, bc, tbc, n) && IN(j) && k <= n ==>
    triple_cell(a, ta, b, tb, c, tc, n, i, j, k, n) == product_cell(a, ta, bc, tbc, n, i, j, k);
*/

/*@ ghost
  /@ requires is_product(a, ta, b, tb, ab, tab, n) && is_product(b, tb, c, tc, bc, tbc, n);
     assigns \nothing;
     ensures \forall integer i, j; IN(i) && IN(j) ==>
       product_cell(ab, tab, c, tc, n, i, j, n) == product_cell(a, ta, bc, tbc, n, i, j, n); @/
  void associate(size_t n, const double *a, int ta, const double *b, int tb, const double *c,
                 int tc, const double *ab, int tab, const double *bc, int tbc) {
    /@ assert left: \forall integer i, j; IN(i) && IN(j) ==>
         product_cell(ab, tab, c, tc, n, i, j, n) ==
         triple_cell(a, ta, b, tb, c, tc, n, i, j, n, n); @/
  }
*/

/* A I = A, (A Bᵀ)ᵀ = B Aᵀ and tr(A Bᵀ) = tr(Bᵀ A). */
/*@
  lemma times_unit_ind{L}: \forall double *a, *unit, integer n, i, j, k;
    is_unit_matrix(unit, n) && IN(j) && k <= n ==>
    product_cell(a, N, unit, N, n, i, j, k) == (j < k ? entry(a, N, n, i, j) : 0.0);
  lemma product_transposed_ind{L}: \forall double *a, *b, integer n, i, j, k;
    product_cell(a, N, b, T, n, i, j, k) == product_cell(b, N, a, T, n, j, i, k);

  lemma product_trace_empty_ind{L}: \forall double *a, *b, integer ta, tb, n, h, k;
    h <= 0 ==> product_trace(a, ta, b, tb, n, h, k) == 0;
  lemma product_trace_step_ind{L}: \forall double *a, *b, integer n, h, k;
    h > 0 ==> product_trace(a, N, b, T, n, h, k) ==
    product_trace(a, N, b, T, n, h - 1, k) + product_cell(b, T, a, N, n, h - 1, h - 1, k);
  lemma product_trace_cyclic_ind{L}: \forall double *a, *b, integer n, k;
    product_trace(a, N, b, T, n, k, n) == product_trace(b, T, a, N, n, n, k);

  predicate same_diagonal{L}(double *a, integer ta, double *b, integer tb, double *c, integer tc,
                             double *e, integer te, integer n) =
    \forall integer i; IN(i) ==>
      product_cell(a, ta, b, tb, n, i, i, n) == product_cell(c, tc, e, te, n, i, i, n);
  lemma same_diagonal_ind{L}: \forall double *a, *b, *c, *e, integer ta, tb, tc, te, n, k;
    same_diagonal(a, ta, b, tb, c, tc, e, te, n) && k <= n ==>
    product_trace(a, ta, b, tb, n, n, k) == product_trace(c, tc, e, te, n, n, k);

  lemma rows_cauchy_ind{L}: \forall double *x, *l, integer n, i, k;
    gram_pair(product_cell(x, N, x, T, n, i, i, k), product_cell(x, N, l, T, n, i, i, k),
              product_cell(l, N, l, T, n, i, i, k));
*/

/*@ ghost
  /@ requires is_product(l, N, l, T, c, N, n) && is_product(x, N, l, T, r, N, n);
     assigns \nothing;
     ensures gram_pair(product_trace(x, N, x, T, n, n, n), diagonal_total(r, n, n),
                       diagonal_total(c, n, n)); @/
  void frobenius_cauchy(size_t n, const double *x, const double *l, const double *r,
                        const double *c) {
    /@ loop invariant 0 <= k <= n;
       loop invariant gram_pair(product_trace(x, N, x, T, n, n, k), diagonal_total(r, n, k),
                                diagonal_total(c, n, k));
       loop assigns k;
       loop variant n - k; @/
    for (size_t k = 0; k < n; k++) {
      /@ assert row: gram_pair(product_cell(x, N, x, T, n, k, k, n),
           product_cell(x, N, l, T, n, k, k, n), product_cell(l, N, l, T, n, k, k, n)); @/
      /@ assert both: gram_pairs(product_trace(x, N, x, T, n, n, k), diagonal_total(r, n, k),
           diagonal_total(c, n, k), product_cell(x, N, x, T, n, k, k, n), entry(r, N, n, k, k),
           entry(c, N, n, k, k)); @/
    }
  }

  /@ requires factored: is_product(l, N, l, T, c, N, n) && diagonal_total(c, n, n) > 0;
     requires inverse: is_product(p, N, c, N, unit, N, n) && is_unit_matrix(unit, n);
     requires root: is_product(r, T, r, N, sigma, N, n);
     requires names: is_product(r, N, p, N, z, N, n) && is_product(z, N, l, N, x, N, n);
     assigns \nothing;
     ensures lemma_3: product_trace(sigma, N, p, N, n, n, n) >=
       diagonal_total(r, n, n) * diagonal_total(r, n, n) / diagonal_total(c, n, n); @/
  void no_noise_beats_the_root(size_t n, const double *c, const double *l, const double *p,
                               const double *unit, const double *sigma, const double *r,
                               const double *z, const double *x) {
    associate(n, r, N, p, N, c, N, z, N, unit, N);
    /@ assert z_solves: is_product(z, N, c, N, r, N, n); @/
    associate(n, z, N, l, N, l, T, x, N, c, N);
    /@ assert x_solves: is_product(x, N, l, T, r, N, n); @/
    /@ assert transposed: is_product(l, N, x, T, r, T, n); @/
    associate(n, z, N, l, N, x, T, x, N, r, T);
    /@ assert norm: same_diagonal(x, N, x, T, z, N, r, T, n); @/
    associate(n, r, T, r, N, p, N, sigma, N, z, N);
    /@ assert cost: same_diagonal(sigma, N, p, N, r, T, z, N, n); @/
    /@ assert cost_trace:
         product_trace(sigma, N, p, N, n, n, n) == product_trace(r, T, z, N, n, n, n); @/
    /@ assert cyclic:
         product_trace(r, T, z, N, n, n, n) == product_trace(z, N, r, T, n, n, n); @/
    /@ assert norm_trace:
         product_trace(z, N, r, T, n, n, n) == product_trace(x, N, x, T, n, n, n); @/
    frobenius_cauchy(n, x, l, r, c);
  }
*/
