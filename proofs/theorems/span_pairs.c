/* A row f of F is paired with a row x of G as e = f - s x. Then fᵀf - xᵀx is
   eᵀf + xᵀ(s e + (s² - 1) x), in which nothing cancels if s is ±1. */
#include "proofs/theorems/span.h"

#define CROSS(k) cross_dots(b, v, i, j, k)
#define ROWS_OF_P(k) column_dots(y, k_q, i, j, k)
#define ROWS_OF_Q(k) column_dots(y, 0, i, j, k)
#define NEXT(sum, k, term) (sum((k) + 1) == sum(k) + (term))
#define CELLS_OF_PAIR(k)                                               \
  weight_in(w, n, k_q, k_q + (k)), cell_of(b, i, k), cell_of(b, j, k), \
      cell_of(b, i, mate_row(n, k_q, k)), cell_of(b, j, mate_row(n, k_q, k))

/*@
  predicate undoes_pairs(table y, PAIRED_TYPES, integer m) =
    \forall integer i, t; 0 <= i < n && 0 <= t < m ==> cell_of(y, i, t) == given_cell(PAIRED, t, i);
  predicate pair_differs(real s, real x, real other_x, real e, real other_e) =
    x * for_mate(s, other_x, other_e) + e * mac(other_e, s, other_x) ==
    mac(e, s, x) * mac(other_e, s, other_x) - x * other_x;
  logic real unpaired_dots(PAIRED_TYPES, integer i, integer j, integer k) =
    unpaired(weight_in(w, n, k_q, i), weight_in(w, n, k_q, j), column_dots(b, 0, i, j, k),
             column_dots(b, 0, partner_row(n, k_q, i), j, k),
             column_dots(b, 0, i, partner_row(n, k_q, j), k),
             column_dots(b, 0, partner_row(n, k_q, i), partner_row(n, k_q, j), k));

  lemma any_pair_differs: \forall real s, x, other_x, e, other_e;
    pair_differs(s, x, other_x, e, other_e);
  lemma any_sums_unpair: \forall real u, v, both, left, right, neither, x, y, other_x, other_y;
    unpaired(u, v, mac(both, x, y), mac(left, other_x, y), mac(right, x, other_y),
             mac(neither, other_x, other_y)) ==
    mac(unpaired(u, v, both, left, right, neither), mac(y, v, other_y), mac(x, u, other_x));
  lemma unpaired_dots_step: \forall PAIRED_TYPES, integer i, j, k;
    0 < k ==> unpaired_dots(PAIRED, i, j, k) ==
    mac(unpaired_dots(PAIRED, i, j, k - 1), given_cell(PAIRED, k - 1, j),
        given_cell(PAIRED, k - 1, i));
  lemma undone_dots_ind: \forall table y, PAIRED_TYPES, integer m, i, j, k;
    undoes_pairs(y, PAIRED, m) && 0 <= i < n && 0 <= j < n && k <= m ==>
    cross_dots(y, y, j, i, k) == unpaired_dots(PAIRED, i, j, k);
*/

/*@ ghost
  /@ requires k_q < n <= ANISO_MAX_ORDER && i < m && j < m && undoes_pairs(y, PAIRED, m);
     requires \forall integer k; 0 <= k < n ==> cell_of(v, j, k) == counterpart_cell(PAIRED, j, k);
     assigns \nothing;
     ensures cross_dots(b, v, i, j, n) ==
       column_dots(y, k_q, i, j, n - k_q - 1) - column_dots(y, 0, i, j, k_q); @/
  static void sum_pairs(table b, table w, size_t n, size_t k_q, size_t m, table y, table v,
                        size_t i, size_t j) {
    size_t k_p = n - k_q - 1, p = 0, q = 0;
    /@ loop invariant 0 <= p <= k_p && 0 <= q <= k_q;
       loop invariant p == q || (p < q && p == k_p) || (q < p && q == k_q);
       loop invariant sums: CROSS(q) + CROSS(k_q + p) - CROSS(k_q) == ROWS_OF_P(p) - ROWS_OF_Q(q);
       loop assigns p, q;
       loop variant n - p - q; @/
    while (p < k_p || q < k_q) {
      /@ assert pair_differs(CELLS_OF_PAIR(q)); @/
      /@ assert terms:
           (q < k_q ? cell_of(b, i, q) * cell_of(v, j, q) + cell_of(y, q, i) * cell_of(y, q, j)
                    : 0.0) ==
           (p < k_p ? cell_of(y, k_q + p, i) * cell_of(y, k_q + p, j) -
                      cell_of(b, i, k_q + p) * cell_of(v, j, k_q + p) : 0.0); @/
      /@ assert next_of_q: NEXT(CROSS, q, cell_of(b, i, q) * cell_of(v, j, q)) &&
           NEXT(ROWS_OF_Q, q, cell_of(y, q, i) * cell_of(y, q, j)); @/
      /@ assert next_of_p: NEXT(CROSS, k_q + p, cell_of(b, i, k_q + p) * cell_of(v, j, k_q + p)) &&
           NEXT(ROWS_OF_P, p, cell_of(y, k_q + p, i) * cell_of(y, k_q + p, j)); @/
      if (p < k_p) p++;
      if (q < k_q) q++;
    }
    /@ assert gap: cell_of(v, j, n - 1) == 0; @/
  }

  void pairs_are_undone(table b, table w, size_t n, size_t k_q, size_t m, table y, table v,
                        gram_matrix g, double c) {
    /@ assert undoes_pairs(y, PAIRED, m); @/
    /@ assert \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
         product_of(c, gram_cell(g, j, i)) == unpaired_dots(PAIRED, i, j, m); @/
    /@ loop invariant 0 <= i <= m;
       loop invariant \forall integer p, q; BEFORE(i, 0, m) ==> cross_dots(b, v, p, q, n) ==
         column_dots(y, k_q, p, q, n - k_q - 1) - column_dots(y, 0, p, q, k_q);
       loop assigns i;
       loop variant m - i; @/
    for (size_t i = 0; i < m; i++)
      /@ loop invariant 0 <= j <= m;
         loop invariant \forall integer q; 0 <= q < j ==> cross_dots(b, v, i, q, n) ==
           column_dots(y, k_q, i, q, n - k_q - 1) - column_dots(y, 0, i, q, k_q);
         loop assigns j;
         loop variant m - j; @/
      for (size_t j = 0; j < m; j++) sum_pairs(b, w, n, k_q, m, y, v, i, j);
  }
*/
