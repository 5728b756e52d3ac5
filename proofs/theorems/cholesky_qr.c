/* With X = L U, row i of X S - λᵢ X is a mixture of the rows of U S - λᵢ U. The earlier of these
   are within twice the largest value, and L has little of them. */
#include "proofs/theorems/eigenpairs.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/lengths.acsl"
#include "proofs/lemmas/spectrum/terms.acsl"
#endif

#define LENGTH row_length(x, d, i)
#define VALUE cell_of(dd, i, i)
#define BEFORE_PIVOT pair_gap(inner(l, us, i, j, i), VALUE, inner(l, u, i, j, i))
#define LIMIT pass_limit(passes, m, TOP)
#define NEXT next_limit(LIMIT, m, TOP)

/*@
  logic real stray(real length, real top) = product_of(trifle(length), 2 * top);
  predicate other_row(real c, real length, real image, real own, real value, real cell, real top) =
    is_within(c, trifle(length)) && is_within(pair_gap(image, own, cell), top) &&
    0 <= own <= top && 0 <= value <= top && is_within(cell, 1.0);
  predicate few_strays(real before, real count, real length, real m, real top) =
    0 <= count <= m && top >= 0 && length > 0 &&
    is_within(before, product_of(count, stray(length, top)));
  predicate gives_gap(real before, real pivot, real gap, real length, real limit, real first) =
    is_within(before, 4 * product_of(first, length)) && is_firm(pivot, length) &&
    is_within(before + product_of(pivot, gap), product_of(limit, length));
  predicate pivot_times(real pivot, real gap, real length, real limit) =
    is_firm(pivot, length) && is_within(pivot * gap, limit * length);
  predicate last_term(real images, real cells, real value, real pivot, real image, real cell) =
    pair_gap(mac(images, pivot, image), value, mac(cells, pivot, cell)) ==
    pair_gap(images, value, cells) + product_of(pivot, pair_gap(image, value, cell));

  lemma gap_splits: \forall real images, cells, value, pivot, image, cell;
    last_term(images, cells, value, pivot, image, cell);
  lemma other_value: \forall real c, length, image, own, value, cell, top;
    other_row(c, length, image, own, value, cell, top) ==>
    is_within(pair_gap(image, value, cell), 2 * top);
  lemma stray_term: \forall real c, length, image, own, value, cell, top;
    other_row(c, length, image, own, value, cell, top) &&
    is_within(pair_gap(image, value, cell), 2 * top) ==>
    is_within(product_of(c, pair_gap(image, value, cell)), stray(length, top));
  lemma strays: \forall real before, count, length, m, top;
    few_strays(before, count, length, m, top) ==>
    is_within(before, 4 * product_of(first_limit(m, top), length)) && first_limit(m, top) >= 0;
  lemma own_term: \forall real before, pivot, gap, length, limit, first;
    gives_gap(before, pivot, gap, length, limit, first) ==>
    pivot_times(pivot, gap, length, limit + 4 * first);
  lemma own_gap: \forall real pivot, gap, length, limit;
    pivot_times(pivot, gap, length, limit) ==> is_within(gap, 1.5 * limit);
  lemma passed_gap: \forall real before, pivot, gap, length, limit, m, top;
    gives_gap(before, pivot, gap, length, limit, first_limit(m, top)) && limit >= 0 &&
    is_within(gap, 1.5 * (limit + 4 * first_limit(m, top))) ==>
    is_within(gap, next_limit(limit, m, top));
  predicate may_pass(integer passes, real m, real top) =
    0 <= passes <= 1 && 0 <= m <= ANISO_MAX_ORDER && top >= 0;
  lemma next_pass: \forall integer passes, real m, top; may_pass(passes, m, top) ==>
    pass_limit(passes, m, top) >= 0 && pass_limit(passes + 1, m, top) <= top &&
    pass_limit(passes + 1, m, top) == next_limit(pass_limit(passes, m, top), m, top);
  lemma unit_rows_couple: \forall real x, a, b;
    x == 0 && a == 1 && b == 1 ==> barely_couples(x, a, b);
*/

/*@ ghost
  /@ requires i < k <= m <= ANISO_MAX_ORDER && j < d && nearly_diagonal_factor(l, x, k, d);
     requires orthonormal_table(u, k, d) && values_within(dd, k, TOP) && LIMIT >= 0 && NEXT <= TOP;
     requires is_product(us, u, s, k, d, d) && pairs_within(u, s, dd, i, d, NEXT);
     requires is_within(pair_gap(mac(inner(l, us, i, j, i), cell_of(l, i, i), cell_of(us, i, j)),
                                 VALUE,
                                 mac(inner(l, u, i, j, i), cell_of(l, i, i), cell_of(u, i, j))),
                        product_of(LIMIT, LENGTH));
     assigns \nothing;
     ensures is_within(misfit_at(u, s, dd, d, i, j), NEXT); @/
  static void bound_cell(size_t m, size_t k, size_t d, table x, table l, table u, table s, table dd,
                         table us, size_t passes, size_t i, size_t j) {
    /@ assert cells: cells_within_lengths(u, k, d); @/
    /@ assert earlier: \forall integer p; 0 <= p < i ==>
         is_within(misfit_at(u, s, dd, d, p, j), TOP) &&
         other_row(cell_of(l, i, p), LENGTH, cell_of(us, p, j), cell_of(dd, p, p), VALUE,
                   cell_of(u, p, j), TOP); @/
    /@ assert terms: gaps_within(l, us, VALUE, u, i, j, i, stray(LENGTH, TOP)); @/
    /@ assert last: last_term(inner(l, us, i, j, i), inner(l, u, i, j, i), VALUE, cell_of(l, i, i),
                              cell_of(us, i, j), cell_of(u, i, j)); @/
    /@ assert before: few_strays(BEFORE_PIVOT, i, LENGTH, m, TOP); @/
    /@ assert gap: gives_gap(BEFORE_PIVOT, cell_of(l, i, i), misfit_at(u, s, dd, d, i, j), LENGTH,
                             LIMIT, first_limit(m, TOP)); @/
  }

  void qr_keeps_eigenpairs(size_t m, size_t k, size_t d, table x, table l, table u, table s,
                           table dd, size_t passes) {
    /@ assert may_pass(passes, m, TOP); @/
    table us = multiplied(k, d, d, u, s), xs = multiplied(k, d, d, x, s);
    regroup(k, k, d, d, l, u, s, x, us, xs);
    factor_is_nearly_diagonal(k, d, x, l);
    rows_end_at_pivots(k, l, u);
    rows_end_at_pivots(k, l, us);
    /@ loop invariant 0 <= i <= k && pairs_within(u, s, dd, i, d, NEXT);
       loop assigns i;
       loop variant k - i; @/
    for (size_t i = 0; i < k; i++)
      /@ loop invariant 0 <= j <= d;
         loop invariant \forall integer q; 0 <= q < j ==>
           is_within(misfit_at(u, s, dd, d, i, q), NEXT);
         loop assigns j;
         loop variant d - j; @/
      for (size_t j = 0; j < d; j++) {
        /@ assert mixture: misfit_at(x, s, dd, d, i, j) ==
             pair_gap(inner(l, us, i, j, k), VALUE, inner(l, u, i, j, k)); @/
        bound_cell(m, k, d, x, l, u, s, dd, us, passes, i, j);
      }
    /@ assert units: \forall integer i; 0 <= i < k ==> row_length(u, d, i) == 1; @/
  }
*/
