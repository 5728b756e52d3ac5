/* Eigenpairs of tables are those of the arrays that hold them. */
#include "proofs/theorems/found.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/held.acsl"
#include "proofs/lemmas/spectrum/lengths.acsl"
#include "proofs/lemmas/spectrum/mixtures.acsl"
#endif

/*@
  lemma last_limit: \forall integer passes, real m, top;
    m >= 0 && top >= 0 ==> pass_limit(passes, m, top) <= gram_limit(m, top);
  lemma least_limit: \forall real m, top;
    m >= 0 && top >= 0 ==> first_limit(m, top) <= gram_limit(m, top);
*/

/*@ ghost
  /@ requires holds_table(rows, u, k, d) && holds_diagonal(e, dd, k);
     requires \forall integer i, j; 0 <= i < k && 0 <= j < d ==>
       is_within(misfit_at(u, s, dd, d, i, j), gram_limit(m, TOP));
     assigns \nothing;
     ensures holds_pairs(rows, e, k, d, s, 1.0, gram_limit(m, TOP)); @/
  static void hold_pairs(size_t m, size_t k, size_t d, const double *rows, const double *e, table u,
                         table s, table dd) {
    /@ assert gaps: \forall integer i, j; 0 <= i < k && 0 <= j < d ==>
         pair_gap(product_of(1.0, inner(u, s, i, j, d)), e[i], cell_of(u, i, j)) ==
         misfit_at(u, s, dd, d, i, j); @/
    /@ assert paired: paired_with(u, e, k, d, s, 1.0, gram_limit(m, TOP)); @/
  }

  void vectors_are_pairs(size_t n, size_t m, const double *vectors, const double *matrix,
                         const double *e, framed_tables g) {
    table v = stored_table(m, m, vectors), dd = stored_table(m, m, matrix);
    basis_is_eigenpairs(m, n, v, dd, g.scatter, g.columns, g.rows);
    /@ assert diagonal: holds_diagonal(e, dd, m); @/
    /@ assert top: e[0] == TOP && first_limit(m, TOP) <= gram_limit(m, TOP); @/
    hold_pairs(m, m, m, vectors, e, v, g.scatter, dd);
  }

  void mixtures_are_pairs(size_t m, size_t k, size_t d, const double *rows, const double *e,
                          table s, table dd, size_t passes) {
    table u = stored_table(k, d, rows);
    /@ assert near: near_pairs(u, s, dd, k, d, pass_limit(passes, m, TOP)); @/
    /@ assert squares: \forall integer i; 0 <= i < k ==>
         dots(u, i, i, d) == row_dot(rows, rows, d, i, i, d); @/
    /@ assert units: \forall integer i; 0 <= i < k ==> row_length(u, d, i) == 1; @/
    /@ assert limit: pass_limit(passes, m, TOP) <= gram_limit(m, TOP); @/
    hold_pairs(m, k, d, rows, e, u, s, dd);
  }
*/
