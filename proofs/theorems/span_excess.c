/* B Vᵀ ± W Wᵀ = L_p L_pᵀ - L_q L_qᵀ, and every factor is L_q times another. So L_q cancels from the
   left of each product, and after a transposition does so again. */
#include "proofs/theorems/span.h"

/* Four tables, whose first has n columns and whose others have m. */
#define FOUR(x) x##1, x##2, x##3, x##4
#define FOUR_TABLES(x) table x##1, table x##2, table x##3, table x##4

/*@
  predicate balances(integer mode, real x1, real x2, real x3, real x4) =
    x3 - x4 == x1 + (mode > 0 ? x2 : -x2);
  predicate products_balance(integer mode, FOUR_TABLES(a), FOUR_TABLES(b), integer n, integer m) =
    \forall integer i, j; 0 <= i < m && 0 <= j < m ==>
      balances(mode, cross_dots(a1, b1, i, j, n), cross_dots(a2, b2, i, j, m),
               cross_dots(a3, b3, i, j, m), cross_dots(a4, b4, i, j, m));
  predicate cell_balances(integer mode, FOUR_TABLES(e), integer i, integer j) =
    balances(mode, cell_of(e1, i, j), cell_of(e2, i, j), cell_of(e3, i, j), cell_of(e4, i, j));
  predicate sum_balances(integer mode, table l, FOUR_TABLES(e), integer i, integer j, integer k) =
    balances(mode, inner(l, e1, i, j, k), inner(l, e2, i, j, k), inner(l, e3, i, j, k),
             inner(l, e4, i, j, k));
  // With the sums s in balance, adding c times the terms x keeps that if and only if they are.
  predicate step_balances(integer mode, real c, real s1, real s2, real s3, real s4, real x1,
                          real x2, real x3, real x4) =
    balances(mode, FOUR(s)) && c != 0 ==>
    (balances(mode, mac(s1, c, x1), mac(s2, c, x2), mac(s3, c, x3), mac(s4, c, x4)) <==>
     balances(mode, FOUR(x)));

  lemma any_step_balances: \forall integer mode, real c, FOUR(s), FOUR(x);
    step_balances(mode, c, FOUR(s), FOUR(x));
  lemma cross_dots_swapped_ind: \forall table a, b, integer i, j, k;
    cross_dots(a, b, i, j, k) == cross_dots(b, a, j, i, k);
  lemma cross_dots_by_transpose_ind: \forall table a, b, bt, integer m, n, i, j, k;
    is_transpose(bt, b, m, n) && 0 <= j < m && k <= n ==>
    inner(a, bt, i, j, k) == cross_dots(a, b, i, j, k);
  lemma scalar_cross_dots_ind: \forall table a, real level, integer m, i, j, k;
    is_scalar_table(a, m, level) && 0 <= i < m && 0 <= j < m && k <= m ==>
    cross_dots(a, a, i, j, k) == (i == j && i < k ? level * level : 0.0);
*/

/*@ ghost
  /@ requires m <= ANISO_MAX_ORDER && n <= ANISO_MAX_ORDER && is_product(x, l, a, m, m, n);
     assigns \nothing;
     ensures \forall integer i, j; 0 <= i < m && 0 <= j < m ==>
       cell_of(\result, i, j) == cross_dots(b, a, j, i, n);
     ensures \forall integer i, j; 0 <= i < m && 0 <= j < m ==>
       inner(l, \result, i, j, m) == cross_dots(x, b, i, j, n); @/
  static table crossed(size_t m, size_t n, table l, table a, table x, table b) {
    table bt = transposed(m, n, b);
    table ab = multiplied(m, n, m, a, bt), xb = multiplied(m, n, m, x, bt);
    regroup(m, m, n, m, l, a, bt, x, ab, xb);
    return ab;
  }

  /@ requires is_triangle(l, m) && i < m && sum_balances(mode, l, FOUR(e), i, j, m);
     requires \forall integer p; 0 <= p < i ==> cell_balances(mode, FOUR(e), p, j);
     assigns \nothing;
     ensures cell_balances(mode, FOUR(e), i, j); @/
  static void cancel_at(size_t m, int mode, table l, FOUR_TABLES(e), size_t i, size_t j) {
    /@ loop invariant 0 <= k <= m;
       loop invariant before: k <= i ==> sum_balances(mode, l, FOUR(e), i, j, k);
       loop invariant after: k > i ==>
         (sum_balances(mode, l, FOUR(e), i, j, k) <==> cell_balances(mode, FOUR(e), i, j));
       loop assigns k;
       loop variant m - k; @/
    for (size_t k = 0; k < m; k++) {
      /@ assert earlier: k < i ==> cell_balances(mode, FOUR(e), k, j); @/
      /@ assert step_balances(mode, cell_of(l, i, k), inner(l, e1, i, j, k), inner(l, e2, i, j, k),
           inner(l, e3, i, j, k), inner(l, e4, i, j, k), cell_of(e1, k, j), cell_of(e2, k, j),
           cell_of(e3, k, j), cell_of(e4, k, j)); @/
    }
  }

  /@ requires m <= ANISO_MAX_ORDER && n <= ANISO_MAX_ORDER && is_triangle(l, m);
     requires is_product(x1, l, a1, m, m, n) && is_product(x2, l, a2, m, m, m);
     requires is_product(x3, l, a3, m, m, m) && is_product(x4, l, a4, m, m, m);
     requires products_balance(mode, FOUR(x), FOUR(b), n, m);
     assigns \nothing;
     ensures products_balance(mode, FOUR(b), FOUR(a), n, m); @/
  static void cancel_and_swap(size_t n, size_t m, int mode, table l, FOUR_TABLES(a), FOUR_TABLES(x),
                              FOUR_TABLES(b)) {
    table e1 = crossed(m, n, l, a1, x1, b1), e2 = crossed(m, m, l, a2, x2, b2);
    table e3 = crossed(m, m, l, a3, x3, b3), e4 = crossed(m, m, l, a4, x4, b4);
    /@ loop invariant 0 <= i <= m;
       loop invariant \forall integer p, q; BEFORE(i, 0, m) ==> cell_balances(mode, FOUR(e), p, q);
       loop assigns i;
       loop variant m - i; @/
    for (size_t i = 0; i < m; i++)
      /@ loop invariant 0 <= j <= m;
         loop invariant \forall integer q; 0 <= q < j ==> cell_balances(mode, FOUR(e), i, q);
         loop assigns j;
         loop variant m - j; @/
      for (size_t j = 0; j < m; j++) cancel_at(m, mode, l, FOUR(e), i, j);
    /@ assert \forall integer p, q; 0 <= p < m && 0 <= q < m ==>
         balances(mode, cell_of(e1, p, q), cell_of(e2, p, q), cell_of(e3, p, q),
                  cell_of(e4, p, q)) && cell_balances(mode, FOUR(e), p, q); @/
  }

  void difference_is_whitened(size_t n, size_t m, table lp, table lq, table ratio, table b, table v,
                              int mode, double gap, table floors, table white_b, table white_v,
                              table white_floors) {
    table one = identity_table(m);
    multiply_by_one(m, one, lq);
    /@ assert is_scalar_table(one, m, 1.0); @/
    cancel_and_swap(n, m, mode, lq, white_b, white_floors, ratio, one, b, floors, lp, lq, v, floors,
                    lp, lq);
    cancel_and_swap(n, m, mode, lq, white_v, white_floors, ratio, one, v, floors, lp, lq, white_b,
                    white_floors, ratio, one);
  }

  void one_is_neutral(size_t m, table one, table a) { multiply_by_one(m, one, a); }
*/
