/* Matrices as values, built cell by cell. */
#include "proofs/theorems/tables.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/common/index.acsl"
#endif

/*@ ghost
  size_t place_in(size_t m, size_t n, size_t i, size_t j) {
    /@ assert 0 <= ix(n, i, j) < ix(n, m, 0); @/
    return i * n + j;
  }

  table stored_table(size_t m, size_t n, const double *cells) {
    table a;
    /@ loop invariant 0 <= i <= m && holds_table(cells, a, i, n);
       loop assigns i, a;
       loop variant m - i; @/
    for (size_t i = 0; i < m; i++)
      /@ loop invariant 0 <= j <= n;
         loop invariant \forall integer p, q; BEFORE(i, j, n) ==>
           AT(cells, n, p, q) == cell_of(a, p, q);
         loop assigns j, a;
         loop variant n - j; @/
      for (size_t j = 0; j < n; j++) a.row[i].at[j] = cells[place_in(m, n, i, j)];
    return a;
  }

  /@ requires i < ANISO_MAX_CELLS && j < ANISO_MAX_CELLS && k <= ANISO_MAX_CELLS;
     assigns \nothing;
     ensures \result == inner(a, b, i, j, k); @/
  static double product_cell(table a, table b, size_t i, size_t j, size_t k) {
    double sum = 0;
    /@ loop invariant 0 <= p <= k && sum == inner(a, b, i, j, p);
       loop assigns p, sum;
       loop variant k - p; @/
    for (size_t p = 0; p < k; p++) sum += a.row[i].at[p] * b.row[p].at[j];
    return sum;
  }

  table multiplied(size_t m, size_t k, size_t n, table a, table b) {
    table c;
    /@ loop invariant 0 <= i <= m && is_product(c, a, b, i, k, n);
       loop assigns i, c;
       loop variant m - i; @/
    for (size_t i = 0; i < m; i++)
      /@ loop invariant 0 <= j <= n;
         loop invariant \forall integer p, q; BEFORE(i, j, n) ==>
           cell_of(c, p, q) == inner(a, b, p, q, k);
         loop assigns j, c;
         loop variant n - j; @/
      for (size_t j = 0; j < n; j++) c.row[i].at[j] = product_cell(a, b, i, j, k);
    return c;
  }

  table transposed(size_t m, size_t n, table a) {
    table t;
    /@ loop invariant 0 <= i <= n && is_transpose(a, t, i, m);
       loop assigns i, t;
       loop variant n - i; @/
    for (size_t i = 0; i < n; i++)
      /@ loop invariant 0 <= j <= m;
         loop invariant \forall integer p, q; BEFORE(i, j, m) ==>
           cell_of(t, p, q) == cell_of(a, q, p);
         loop assigns j, t;
         loop variant m - j; @/
      for (size_t j = 0; j < m; j++) t.row[i].at[j] = a.row[j].at[i];
    return t;
  }

  table identity_table(size_t m) {
    table one;
    /@ loop invariant 0 <= i <= m;
       loop invariant \forall integer p, q; BEFORE(i, 0, m) ==> is_delta(p, q, cell_of(one, p, q));
       loop assigns i, one;
       loop variant m - i; @/
    for (size_t i = 0; i < m; i++)
      /@ loop invariant 0 <= j <= m;
         loop invariant \forall integer p, q; BEFORE(i, j, m) ==>
           is_delta(p, q, cell_of(one, p, q));
         loop assigns j, one;
         loop variant m - j; @/
      for (size_t j = 0; j < m; j++) one.row[i].at[j] = i == j ? 1 : 0;
    return one;
  }
*/
