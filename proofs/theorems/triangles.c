/* If X = L U and X Xᵀ = L Lᵀ, then L (U Uᵀ) Lᵀ = L Lᵀ, from which L cancels twice. */
#include "proofs/theorems/eigenpairs.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/spectrum/triangles.acsl"
#endif

/*@ ghost
  void rows_end_at_pivots(size_t k, table l, table a) {}

  /@ requires is_triangle(l, k) && is_product(r, l, a, k, k, k) && is_product(r, l, b, k, k, k);
     assigns \nothing;
     ensures same_cells(a, b, k, k); @/
  static void cancel(size_t k, table l, table a, table b, table r) {
    /@ loop invariant 0 <= i <= k && same_cells(a, b, i, k);
       loop assigns i;
       loop variant k - i; @/
    for (size_t i = 0; i < k; i++)
      /@ loop invariant 0 <= j <= k;
         loop invariant \forall integer q; 0 <= q < j ==> cell_of(a, i, q) == cell_of(b, i, q);
         loop assigns j;
         loop variant k - j; @/
      for (size_t j = 0; j < k; j++) {
        /@ assert whole: inner(l, a, i, j, k) == inner(l, b, i, j, k); @/
        /@ assert start: inner(l, a, i, j, i) == inner(l, b, i, j, i); @/
        /@ assert last: cell_of(a, i, j) == cell_of(b, i, j); @/
      }
  }

  void qr_is_orthonormal(size_t k, size_t d, table x, table l, table u) {
    table xt = transposed(k, d, x), lt = transposed(k, k, l), ut = transposed(k, d, u);
    table gram = multiplied(k, d, k, x, xt), uu = multiplied(k, d, k, u, ut);
    table ux = multiplied(k, d, k, u, xt), uut = transposed(k, k, uu), one = identity_table(k);
    multiply_by_transpose(k, d, x, xt);
    multiply_by_transpose(k, k, l, lt);
    regroup(k, k, d, k, l, u, xt, x, ux, gram);
    cancel(k, l, ux, lt, gram);
    transpose_product(k, k, d, l, u, x, lt, ut, xt);
    regroup(k, d, k, k, u, ut, lt, uu, xt, ux);
    transpose_product(k, k, k, uu, lt, lt, uut, l, l);
    multiply_by_one(k, one, l);
    cancel(k, l, uut, one, l);
    multiply_by_transpose(k, d, u, ut);
  }
*/
