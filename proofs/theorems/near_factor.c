/* Row by row: a cell of L is what the cells before it leave of a tiny inner product, over a pivot
   that is nearly the length of its row. */
#include "proofs/theorems/eigenpairs.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/lengths.acsl"
#include "proofs/lemmas/spectrum/terms.acsl"
#endif

#define LENGTH(i) row_length(x, d, i)

/*@
  logic real trifles(real a, real b) = product_of(trifle(a), trifle(b));
  predicate both_trifling(real x, real a, real y, real b) =
    is_within(x, trifle(a)) && is_within(y, trifle(b));
  predicate few_trifles(real sum, real count, real a, real b) =
    0 <= count <= ANISO_MAX_ORDER && a >= 0 && b >= 0 &&
    is_within(sum, product_of(count, trifles(a, b)));
  predicate negligible_sum(real sum, real a, real b) = is_within(sum, 0x1p-53 * (a * b));
  predicate gives_cell(real sum, real pivot, real cell, real a, real b) =
    negligible_sum(sum, a, b) && is_firm(pivot, a) && barely_couples(mac(sum, pivot, cell), a, b);
  predicate gives_pivot(real sum, real pivot, real a) =
    negligible_sum(sum, a, a) && pivot > 0 && is_length(a, mac(sum, pivot, pivot));

  lemma trifling_product: \forall real x, a, y, b;
    both_trifling(x, a, y, b) ==> is_within(product_of(x, y), trifles(a, b));
  lemma trifling_sum: \forall real sum, count, a, b;
    few_trifles(sum, count, a, b) ==> negligible_sum(sum, a, b);
  lemma trifling_cell: \forall real sum, pivot, cell, a, b;
    gives_cell(sum, pivot, cell, a, b) ==> is_within(cell, trifle(b));
  lemma firm_pivot: \forall real sum, pivot, a; gives_pivot(sum, pivot, a) ==> is_firm(pivot, a);
  predicate gives_no_pivot(real sum, real squares, real a) =
    negligible_sum(sum, a, a) && is_length(a, squares) && squares <= sum;
  lemma no_pivot: \forall real sum, squares, a; gives_no_pivot(sum, squares, a) ==> squares == 0;
  lemma square_raises_sum: \forall real sum, x;
    mac(sum, x, x) >= sum && (x > 0 ==> mac(sum, x, x) > sum);
  lemma past_pivot_ind: \forall table l, integer i, k;
    0 <= i < k && is_positive(cell_of(l, i, i)) ==> dots(l, i, i, k) > dots(l, i, i, i);
  lemma earlier_pivot: \forall table l, x, integer i, f, d;
    fails_at_row(l, x, f, d) && 0 <= i < f ==> dots(x, i, i, d) > dots(l, i, i, i);
*/

/*@ ghost
  /@ requires p <= i < k <= ANISO_MAX_ORDER && is_transpose(lt, l, k, k);
     requires \forall integer q; 0 <= q < p ==>
       both_trifling(cell_of(l, p, q), LENGTH(p), cell_of(l, i, q), LENGTH(i));
     assigns \nothing;
     ensures negligible_sum(inner(l, lt, p, i, p), LENGTH(p), LENGTH(i)); @/
  static void bound_start(size_t k, size_t d, table x, table l, table lt, size_t p, size_t i) {
    /@ assert terms_within(l, lt, p, i, p, trifles(LENGTH(p), LENGTH(i))); @/
    /@ assert few_trifles(inner(l, lt, p, i, p), p, LENGTH(p), LENGTH(i)); @/
  }

  void factor_is_nearly_diagonal(size_t k, size_t d, table x, table l) {
    table lt = transposed(k, k, l);
    multiply_by_transpose(k, k, l, lt);
    rows_end_at_pivots(k, l, lt);
    /@ loop invariant 0 <= i <= k && nearly_diagonal_factor(l, x, i, d);
       loop assigns i;
       loop variant k - i; @/
    for (size_t i = 0; i < k; i++) {
      /@ loop invariant 0 <= p <= i;
         loop invariant \forall integer q; 0 <= q < p ==>
           is_within(cell_of(l, i, q), trifle(LENGTH(i)));
         loop assigns p;
         loop variant i - p; @/
      for (size_t p = 0; p < i; p++) {
        bound_start(k, d, x, l, lt, p, i);
        /@ assert product: inner(l, lt, p, i, k) == dots(x, i, p, d); @/
        /@ assert gives_cell(inner(l, lt, p, i, p), cell_of(l, p, p), cell_of(l, i, p), LENGTH(p),
                             LENGTH(i)); @/
      }
      bound_start(k, d, x, l, lt, i, i);
      /@ assert square: inner(l, lt, i, i, k) == dots(x, i, i, d); @/
      /@ assert gives_pivot(inner(l, lt, i, i, i), cell_of(l, i, i), LENGTH(i)); @/
    }
  }

  /@ requires i < ANISO_MAX_ORDER && nearly_orthogonal(x, i + 1, d) && fails_at_row(l, x, i, d);
     assigns \nothing;
     ensures is_zero(dots(x, i, i, d)); @/
  static void failed_row_is_zero(size_t i, size_t d, table x, table l) {
    table lt = transposed(i + 1, i + 1, l);
    multiply_by_transpose(i + 1, i, l, lt);
    rows_end_at_pivots(i, l, lt);
    factor_is_nearly_diagonal(i, d, x, l);
    /@ loop invariant 0 <= p <= i;
       loop invariant \forall integer q; 0 <= q < p ==>
         is_within(cell_of(l, i, q), trifle(LENGTH(i)));
       loop assigns p;
       loop variant i - p; @/
    for (size_t p = 0; p < i; p++) {
      bound_start(i + 1, d, x, l, lt, p, i);
      /@ assert product: inner(l, lt, p, i, i) == dots(x, i, p, d); @/
      /@ assert gives_cell(inner(l, lt, p, i, p), cell_of(l, p, p), cell_of(l, i, p), LENGTH(p),
                           LENGTH(i)); @/
    }
    bound_start(i + 1, d, x, l, lt, i, i);
    /@ assert gives_no_pivot(inner(l, lt, i, i, i), dots(x, i, i, d), LENGTH(i)); @/
  }

  /@ requires i < ANISO_MAX_ORDER && k <= ANISO_MAX_CELLS;
     assigns \nothing;
     ensures \result == dots(a, i, i, k); @/
  static double row_squares(table a, size_t i, size_t k) {
    double sum = 0;
    /@ loop invariant 0 <= j <= k && sum == dots(a, i, i, j);
       loop assigns j, sum;
       loop variant k - j; @/
    for (size_t j = 0; j < k; j++) sum += a.row[i].at[j] * a.row[i].at[j];
    return sum;
  }

  void only_zero_rows_fail(size_t k, size_t d, table x, table l) {
    size_t i = 0;
    /@ loop invariant 0 <= i < k;
       loop invariant \forall integer f; 0 <= f < i ==> !fails_at_row(l, x, f, d);
       loop assigns i;
       loop variant k - i; @/
    while (row_squares(x, i, d) > row_squares(l, i, i)) i++;
    failed_row_is_zero(i, d, x, l);
  }
*/
