/* The theorems that the spectrum calls on, as ghost functions. */
#ifndef ANISO_THEOREMS_EIGENPAIRS_H
#define ANISO_THEOREMS_EIGENPAIRS_H

#include "proofs/theorems/tables.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/spectrum/pairs.acsl"
#endif

#define TOP cell_of(dd, 0, 0)

/* An eigenbasis V of A = Z Zᵀ, for Z m×n, has no negative value. Its rows are eigenvectors of A,
   and those of W = V Z are nearly orthogonal eigenvectors of S = Zᵀ Z. */
/*@ ghost
  /@ requires 0 < m <= ANISO_MAX_ORDER && n <= ANISO_MAX_CELLS && is_eigenbasis(v, dd, a, m);
     requires is_transpose(zt, z, m, n) && is_product(a, z, zt, m, n, m);
     assigns \nothing;
     ensures values: values_within(dd, m, TOP);
     ensures pairs: pairs_within(v, a, dd, m, m, first_limit(m, TOP)); @/
  void basis_is_eigenpairs(size_t m, size_t n, table v, table dd, table a, table z, table zt);

  /@ requires 0 < m <= ANISO_MAX_ORDER && n <= ANISO_MAX_CELLS && is_eigenbasis(v, dd, a, m);
     requires is_transpose(zt, z, m, n) && is_product(a, z, zt, m, n, m);
     requires is_product(s, zt, z, n, m, n) && is_product(w, v, z, m, m, n);
     assigns \nothing;
     ensures values: values_within(dd, m, TOP);
     ensures squares: \forall integer p; 0 <= p < m ==> cell_of(dd, p, p) == dots(w, p, p, n);
     ensures pairs: near_pairs(w, s, dd, m, n, first_limit(m, TOP)); @/
  void mixtures_are_eigenpairs(size_t m, size_t n, table v, table dd, table a, table z, table zt,
                               table s, table w);
*/

/* Cholesky QR gives orthonormal rows, and moves nearly orthogonal eigenvectors little. */
/*@ ghost
  /@ requires k <= ANISO_MAX_ORDER && d <= ANISO_MAX_CELLS && is_cholesky_qr(x, l, u, k, d);
     assigns \nothing;
     ensures orthonormal_table(u, k, d); @/
  void qr_is_orthonormal(size_t k, size_t d, table x, table l, table u);

  /@ requires k <= m <= ANISO_MAX_ORDER && d <= ANISO_MAX_CELLS && is_cholesky_qr(x, l, u, k, d);
     requires orthonormal_table(u, k, d) && values_within(dd, k, TOP);
     requires passes <= 1 && near_pairs(x, s, dd, k, d, pass_limit(passes, m, TOP));
     assigns \nothing;
     ensures near_pairs(u, s, dd, k, d, pass_limit(passes + 1, m, TOP)); @/
  void qr_keeps_eigenpairs(size_t m, size_t k, size_t d, table x, table l, table u, table s,
                           table dd, size_t passes);
*/

/* The Cholesky factor of the Gram matrix of nearly orthogonal rows is nearly diagonal, and it
   exists unless one of them is zero. */
/*@ logic real trifle(real length) = 0x1p-51 * length;
    predicate is_firm(real pivot, real length) = length > 0 && pivot >= 0.75 * length;
    predicate nearly_diagonal_factor(table l, table x, integer k, integer d) =
      (\forall integer i; 0 <= i < k ==> is_firm(cell_of(l, i, i), row_length(x, d, i))) &&
      (\forall integer i, p; 0 <= p < i < k ==>
         is_within(cell_of(l, i, p), trifle(row_length(x, d, i))));
    predicate fails_at_row(table l, table x, integer i, integer d) =
      is_triangle(l, i) && factors_gram(l, x, i, d) && dots(x, i, i, d) <= dots(l, i, i, i) &&
      \forall integer p; 0 <= p < i ==> dots(l, i, p, i) == dots(x, i, p, d);
    predicate has_zero_row(table x, integer k, integer d) =
      \exists integer i; 0 <= i < k && is_zero(dots(x, i, i, d)); */
/*@ ghost
  /@ requires k <= ANISO_MAX_ORDER && is_triangle(l, k) && factors_gram(l, x, k, d);
     requires nearly_orthogonal(x, k, d);
     assigns \nothing;
     ensures nearly_diagonal_factor(l, x, k, d); @/
  void factor_is_nearly_diagonal(size_t k, size_t d, table x, table l);

  /@ requires k <= ANISO_MAX_ORDER && d <= ANISO_MAX_CELLS && nearly_orthogonal(x, k, d);
     requires \exists integer i; 0 <= i < k && fails_at_row(l, x, i, d);
     assigns \nothing;
     ensures has_zero_row(x, k, d); @/
  void only_zero_rows_fail(size_t k, size_t d, table x, table l);

  /@ requires is_triangle(l, k);
     assigns \nothing;
     ensures \forall integer i, j; 0 <= i < k ==>
       inner(l, a, i, j, k) == mac(inner(l, a, i, j, i), cell_of(l, i, i), cell_of(a, i, j)); @/
  void rows_end_at_pivots(size_t k, table l, table a);
*/

#endif
