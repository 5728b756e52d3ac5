#include "proofs/theorems/magnitudes.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/noise/magnitudes.acsl"
#endif

/*@
  lemma fewer_terms: \forall real sum, p, q, limit, integer k, most;
    within_terms(sum, k, p, q) && terms_fit(most, p, q, limit) && k <= most ==> \abs(sum) <= limit;

  predicate is_cell_of(integer e, integer m, integer n, integer i, integer j) =
    0 <= i < m && 0 <= j < n && ix(n, i, j) == e;
  predicate is_within_at{L}(double *x, integer e, real limit) = \abs(x[e]) <= limit;
  lemma cell_of_place: \forall integer e, m, n;
    0 <= n && 0 <= e < ix(n, m, 0) ==> is_cell_of(e, m, n, e / n, e % n);
  lemma within_at_place{L}: \forall double *x, integer e, m, n, real limit;
    cells_within(x, m, n, limit) && is_cell_of(e, m, n, e / n, e % n) ==> \abs(x[e]) <= limit;
*/

/*@ ghost
  void bound_product(size_t m, size_t n, size_t k, const double *a, const double *b, size_t most,
                     double p, double q, double limit) {
    /@ assert terms: EACH_CELL(ix(k, m, 0), ix(n, k, 0),
         within_terms(mat_dot(a, k, b, n, i, j, k), k, p, q)); @/
  }

  void bound_row_product(size_t m, size_t n, size_t k, const double *a, const double *b,
                         size_t most, double p, double q, double limit) {
    /@ assert terms: EACH_CELL(ix(k, m, 0), ix(k, n, 0),
         within_terms(row_dot(a, b, k, i, j, k), k, p, q)); @/
  }

  void bound_column_product(size_t m, size_t n, size_t k, const double *a, const double *b,
                            size_t most, double p, double q, double limit) {
    /@ assert terms: EACH_CELL(ix(m, k, 0), ix(n, k, 0),
         within_terms(col_dot(a, m, b, n, i, j, k), k, p, q)); @/
  }

  void bound_cells(size_t m, size_t n, const double *x, double limit) {
    /@ loop invariant 0 <= e <= ix(n, m, 0);
       loop invariant cells_within(x, m, n, limit) ==> all_within(x, e, limit);
       loop assigns e;
       loop variant ix(n, m, 0) - e; @/
    for (size_t e = 0; e < m * n; e++) {
      /@ assert place: is_cell_of(e, m, n, e / n, e % n); @/
      /@ assert within: cells_within(x, m, n, limit) ==> \abs(x[e]) <= limit; @/
    }
  }

  void bound_span(const double *x, size_t first, size_t count, double limit) {
    /@ loop invariant 0 <= e <= count;
       loop invariant all_within(x + first, count, limit) ==>
         span_within(x, first, first + e, limit);
       loop invariant span_within(x, first, first + count, limit) ==>
         all_within(x + first, e, limit);
       loop assigns e;
       loop variant count - e; @/
    for (size_t e = 0; e < count; e++) {
      /@ assert next: all_within(x + first, count, limit) ==> is_within_at(x + first, e, limit); @/
      /@ assert back: span_within(x, first, first + count, limit) ==>
           is_within_at(x, first + e, limit); @/
    }
  }
*/
