/* Matrix algebra on values, as ghost functions. */
#ifndef ANISO_THEOREMS_TABLES_H
#define ANISO_THEOREMS_TABLES_H

#include <stddef.h>

#ifdef __FRAMAC__
#include "spec/tables.acsl"
#endif

/* Cell (p, q) comes before cell (i, j), in a table with n columns. */
#define BEFORE(i, j, n) (0 <= p && 0 <= q < (n) && (p < (i) || (p == (i) && q < (j))))

/* Ghost code may not call idx. */
/*@ ghost
  /@ requires shape(m, n) && i < m && j < n;
     assigns \nothing;
     ensures \result == ix(n, i, j) && 0 <= \result < ix(n, m, 0); @/
  size_t place_in(size_t m, size_t n, size_t i, size_t j);
*/

/*@ ghost
  /@ requires shape(m, n) && \valid_read(cells + CELLS(m, n));
     assigns \nothing;
     ensures holds_table(cells, \result, m, n); @/
  table stored_table(size_t m, size_t n, const double *cells);

  /@ requires m <= ANISO_MAX_CELLS && k <= ANISO_MAX_CELLS && n <= ANISO_MAX_CELLS;
     assigns \nothing;
     ensures is_product(\result, a, b, m, k, n); @/
  table multiplied(size_t m, size_t k, size_t n, table a, table b);

  /@ requires m <= ANISO_MAX_CELLS && n <= ANISO_MAX_CELLS;
     assigns \nothing;
     ensures is_transpose(\result, a, m, n) && is_transpose(a, \result, n, m); @/
  table transposed(size_t m, size_t n, table a);

  /@ requires m <= ANISO_MAX_CELLS;
     assigns \nothing;
     ensures is_identity(\result, m); @/
  table identity_table(size_t m);
*/

/* R = (A B) C if and only if R = A (B C), for A m×k, B k×l and C l×n. */
/*@ ghost
  /@ requires is_product(ab, a, b, m, k, l) && is_product(bc, b, c, k, l, n);
     assigns \nothing;
     ensures is_product(r, ab, c, m, l, n) ==> is_product(r, a, bc, m, k, n);
     ensures is_product(r, a, bc, m, k, n) ==> is_product(r, ab, c, m, l, n); @/
  void regroup(size_t m, size_t k, size_t l, size_t n, table a, table b, table c, table ab,
               table bc, table r);
*/

/* (A B)ᵀ = Bᵀ Aᵀ, I A = A, A I = A, A Aᵀ by rows, and tr A B = tr B A. */
/*@ ghost
  /@ requires is_product(c, a, b, m, k, n) && is_transpose(ct, c, m, n);
     requires is_transpose(at, a, m, k) && is_transpose(bt, b, k, n);
     assigns \nothing;
     ensures is_product(ct, bt, at, n, k, m); @/
  void transpose_product(size_t m, size_t k, size_t n, table a, table b, table c, table at,
                         table bt, table ct);

  /@ requires is_identity(one, m);
     assigns \nothing;
     ensures is_product(a, one, a, m, m, m) && is_product(a, a, one, m, m, m); @/
  void multiply_by_one(size_t m, table one, table a);

  /@ requires is_transpose(at, a, m, n);
     assigns \nothing;
     ensures \forall integer i, j; 0 <= i < m && 0 <= j < m ==>
       inner(a, at, i, j, n) == dots(a, i, j, n);
     ensures symmetric: \forall integer i, j; dots(a, i, j, n) == dots(a, j, i, n); @/
  void multiply_by_transpose(size_t m, size_t n, table a, table at);

  /@ requires is_product(ab, a, b, m, n, m) && is_product(ba, b, a, n, m, n);
     assigns \nothing;
     ensures table_trace(ab, m) == table_trace(ba, n); @/
  void cycle_trace(size_t m, size_t n, table a, table b, table ab, table ba);
*/

#endif
