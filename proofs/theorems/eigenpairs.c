/* From A = Z Zᵀ = Vᵀ D V and V Vᵀ = I: V A = D V, and for W = V Z, W Wᵀ = D and W Zᵀ Z = D W. What
   D has off its diagonal then bounds the distance from an eigenpair. */
#include "proofs/theorems/eigenpairs.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/couplings.acsl"
#include "proofs/lemmas/spectrum/terms.acsl"
#endif

/*@ ghost
  /@ requires m <= ANISO_MAX_ORDER && n <= ANISO_MAX_CELLS && is_eigenbasis(v, dd, a, m);
     requires is_transpose(zt, z, m, n) && is_product(a, z, zt, m, n, m);
     requires is_product(w, v, z, m, m, n) && is_product(dv, dd, v, m, m, m);
     assigns \nothing;
     ensures image: is_product(dv, v, a, m, m, m) && is_product(dv, w, zt, m, n, m);
     ensures gram: \forall integer i, j; 0 <= i < m && 0 <= j < m ==>
       dots(w, i, j, n) == cell_of(dd, i, j); @/
  static void multiply_out(size_t m, size_t n, table v, table dd, table a, table z, table zt,
                           table w, table dv) {
    table one = identity_table(m), vt = transposed(m, m, v), wt = transposed(m, n, w);
    multiply_by_transpose(m, m, v, vt);
    multiply_by_one(m, one, dv);
    regroup(m, m, m, m, v, vt, dv, one, a, dv);
    regroup(m, m, n, m, v, z, zt, w, a, dv);
    multiply_by_one(m, one, dd);
    regroup(m, m, m, m, dd, v, vt, dv, one, dd);
    transpose_product(m, m, n, v, z, w, vt, zt, wt);
    regroup(m, n, m, m, w, zt, vt, dv, wt, dd);
    multiply_by_transpose(m, n, w, wt);
  }

  void basis_is_eigenpairs(size_t m, size_t n, table v, table dd, table a, table z, table zt) {
    table w = multiplied(m, m, n, v, z), dv = multiplied(m, m, m, dd, v);
    multiply_out(m, n, v, dd, a, z, zt, w, dv);
    /@ assert values: values_within(dd, m, TOP); @/
    /@ assert cells: cells_within_lengths(v, m, m); @/
    /@ loop invariant 0 <= i <= m && pairs_within(v, a, dd, i, m, first_limit(m, TOP));
       loop assigns i;
       loop variant m - i; @/
    for (size_t i = 0; i < m; i++)
      /@ loop invariant 0 <= j <= m;
         loop invariant \forall integer q; 0 <= q < j ==>
           is_within(misfit_at(v, a, dd, m, i, q), first_limit(m, TOP));
         loop assigns j;
         loop variant m - j; @/
      for (size_t j = 0; j < m; j++) {
        /@ assert terms: \forall integer p; 0 <= p < m && p != i ==>
             couples_to(cell_of(dd, i, p), cell_of(dd, i, i), cell_of(dd, p, p), TOP,
                        cell_of(v, p, j), 1.0); @/
        /@ assert others: others_within(dd, v, i, j, m, least_of(TOP)); @/
        /@ assert is_within(misfit_at(v, a, dd, m, i, j), product_of(m, least_of(TOP))); @/
      }
  }

  void mixtures_are_eigenpairs(size_t m, size_t n, table v, table dd, table a, table z, table zt,
                               table s, table w) {
    table dv = multiplied(m, m, m, dd, v), dw = multiplied(m, m, n, dd, w);
    multiply_out(m, n, v, dd, a, z, zt, w, dv);
    regroup(m, m, m, n, dd, v, z, dv, w, dw);
    regroup(m, n, m, n, w, zt, z, dv, s, dw);
    /@ assert squares: \forall integer p; 0 <= p < m ==> cell_of(dd, p, p) == dots(w, p, p, n); @/
    /@ assert values: values_within(dd, m, TOP); @/
    /@ assert orthogonal: nearly_orthogonal(w, m, n); @/
    /@ assert cells: cells_within_lengths(w, m, n); @/
    /@ loop invariant 0 <= i <= m;
       loop invariant \forall integer p, q; 0 <= p < i && 0 <= q < n ==> is_within(
         misfit_at(w, s, dd, n, p, q), product_of(first_limit(m, TOP), row_length(w, n, p)));
       loop assigns i;
       loop variant m - i; @/
    for (size_t i = 0; i < m; i++)
      /@ loop invariant 0 <= j <= n;
         loop invariant \forall integer q; 0 <= q < j ==> is_within(
           misfit_at(w, s, dd, n, i, q), product_of(first_limit(m, TOP), row_length(w, n, i)));
         loop assigns j;
         loop variant n - j; @/
      for (size_t j = 0; j < n; j++) {
        /@ assert terms: \forall integer p; 0 <= p < m && p != i ==>
             couples_to(cell_of(dd, i, p), cell_of(dd, i, i), cell_of(dd, p, p), TOP,
                        cell_of(w, p, j), length_of(cell_of(dd, p, p))); @/
        /@ assert others: others_within(dd, w, i, j, m, least_along(TOP, cell_of(dd, i, i))); @/
        /@ assert is_within(misfit_at(w, s, dd, n, i, j),
                            product_of(m, least_along(TOP, cell_of(dd, i, i)))); @/
      }
  }
*/
