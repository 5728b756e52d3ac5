/* The product of matrices with transposes, with the identity, and under the trace. */
#include "proofs/theorems/tables.h"

/*@
  lemma dots_symmetric_ind: \forall table a, integer i, j, k; dots(a, i, j, k) == dots(a, j, i, k);
  lemma by_transpose_ind: \forall table a, at, integer m, n, i, j, k;
    is_transpose(at, a, m, n) && 0 <= j < m && k <= n ==> inner(a, at, i, j, k) == dots(a, i, j, k);
  lemma one_left_ind: \forall table one, a, integer m, i, j, k;
    is_identity(one, m) && 0 <= i < m && k <= m ==>
    inner(one, a, i, j, k) == (i < k ? cell_of(a, i, j) : 0.0);
  lemma one_right_ind: \forall table one, a, integer m, i, j, k;
    is_identity(one, m) && 0 <= j < m && k <= m ==>
    inner(a, one, i, j, k) == (j < k ? cell_of(a, i, j) : 0.0);
  lemma transposes_ind: \forall table a, b, at, bt, integer m, h, n, i, j, k;
    is_transpose(at, a, m, h) && is_transpose(bt, b, h, n) && 0 <= i < m && 0 <= j < n && k <= h ==>
    inner(bt, at, j, i, k) == inner(a, b, i, j, k);

  // The trace of A B, with h terms in each cell.
  logic real paired(table a, table b, integer h, integer k) =
    k <= 0 ? 0 : paired(a, b, h, k - 1) + inner(a, b, k - 1, k - 1, h);
  lemma paired_trace_ind: \forall table a, b, c, integer m, h, k;
    is_product(c, a, b, m, h, m) && k <= m ==> table_trace(c, k) == paired(a, b, h, k);
  lemma paired_empty_ind: \forall table a, b, integer h, k; h <= 0 ==> paired(a, b, h, k) == 0;
  lemma paired_step_ind: \forall table a, b, integer h, k;
    h > 0 ==> paired(a, b, h, k) == paired(a, b, h - 1, k) + inner(b, a, h - 1, h - 1, k);
  lemma paired_cycle_ind: \forall table a, b, integer n, k;
    paired(a, b, k, n) == paired(b, a, n, k);
*/

/*@ ghost
  void transpose_product(size_t m, size_t k, size_t n, table a, table b, table c, table at,
                         table bt, table ct) {}
  void multiply_by_one(size_t m, table one, table a) {}
  void multiply_by_transpose(size_t m, size_t n, table a, table at) {}
  void cycle_trace(size_t m, size_t n, table a, table b, table ab, table ba) {}
*/
