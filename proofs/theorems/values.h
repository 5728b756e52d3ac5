/* Copies of arrays as ghost values, for spec/kl_support.acsl. */
#ifndef ANISO_THEOREMS_VALUES_H
#define ANISO_THEOREMS_VALUES_H

#include <stddef.h>

#ifdef __FRAMAC__
#include "proofs/lemmas/common/index.acsl"
#include "spec/kl_support.acsl"
#endif

/* How the cells of a matrix with m columns are read. */
#define AS_ROWS 0
#define AS_COLUMNS 1
#define FROM_LOWER 2

/*@
  logic real cell_as{L}(integer way, double *a, integer m, integer i, integer j) =
    way == AS_COLUMNS || (way == FROM_LOWER && i < j) ? AT(a, m, j, i) : AT(a, m, i, j);
*/

/*@ ghost
  /@ requires order(n) && NULL_OR_READABLE(mean, n);
     assigns \nothing;
     ensures holds_mean(\result, mean, n); @/
  gram_row mean_value(size_t n, const double *mean);

  /@ requires n <= ANISO_MAX_ORDER && \valid_read(SPAN(x, n));
     assigns \nothing;
     ensures holds_row(\result, x, n); @/
  gram_row row_value(size_t n, const double *x);

  /@ requires order(n) && shape(n, m) && m <= n && (way == AS_COLUMNS || m == n);
     requires \valid_read(a + CELLS(n, m));
     assigns \nothing;
     ensures \forall integer i, j; 0 <= i < m && 0 <= j < n ==>
       gram_cell(\result, i, j) == cell_as(way, a, m, i, j); @/
  gram_matrix matrix_value(int way, size_t n, size_t m, const double *a);

  /@ requires order(n) && READABLE_PAIR(n, mean_p, p, mean_q, q);
     assigns \nothing;
     ensures holds_pair(\result, n, mean_p, p, mean_q, q); @/
  pair_values pair_value(size_t n, const double *mean_p, const double *p, const double *mean_q,
                         const double *q);
*/

#endif
