/* The algebra of the low-rank KL within the span of its vectors, as ghost functions. */
#ifndef ANISO_THEOREMS_SPAN_H
#define ANISO_THEOREMS_SPAN_H

#include "proofs/theorems/tables.h"
#ifdef __FRAMAC__
#include "spec/kl_coordinates.acsl"
#endif

/* With the pairs undone, the coordinates have the Gram matrix of the vectors. */
/*@ ghost
  /@ requires k_q < n <= ANISO_MAX_ORDER && is_paired_root(PAIRED, m, g, c);
     requires \forall integer i, t; 0 <= i < n && 0 <= t < m ==>
       cell_of(y, i, t) == given_cell(PAIRED, t, i);
     requires \forall integer t, i; 0 <= t < m && 0 <= i < n ==>
       cell_of(v, t, i) == counterpart_cell(PAIRED, t, i);
     assigns \nothing;
     ensures gram: has_gram(y, g, c, n, m);
     ensures difference: gives_difference(b, v, y, n, k_q, m); @/
  void pairs_are_undone(table b, table w, size_t n, size_t k_q, size_t m, table y, table v,
                        gram_matrix g, double c);
*/

/* Whitening each factor of P - Q gives M Mᵀ - I. */
/*@ ghost
  /@ requires m <= ANISO_MAX_ORDER && n <= ANISO_MAX_ORDER;
     requires differ_by(lp, lq, ratio, b, v, mode, gap, n, m) && is_scalar_table(floors, m, gap);
     requires is_product(b, lq, white_b, m, m, n) && is_product(v, lq, white_v, m, m, n);
     requires is_product(floors, lq, white_floors, m, m, m);
     assigns \nothing;
     ensures excess: \forall integer i, j; 0 <= i < m && 0 <= j < m ==>
       excess_cell(ratio, m, i, j) == cross_dots(white_b, white_v, i, j, n) +
         (mode > 0 ? cross_dots(white_floors, white_floors, i, j, m)
                   : -cross_dots(white_floors, white_floors, i, j, m));
     ensures symmetric: \forall integer i, j;
       excess_cell(ratio, m, i, j) == excess_cell(ratio, m, j, i); @/
  void difference_is_whitened(size_t n, size_t m, table lp, table lq, table ratio, table b, table v,
                              int mode, double gap, table floors, table white_b, table white_v,
                              table white_floors);

  /@ requires is_scalar_table(one, m, 1.0);
     assigns \nothing;
     ensures is_product(a, one, a, m, m, m);
     ensures \forall integer i, j; 0 <= i < m && 0 <= j < m ==>
       is_delta(i, j, cross_dots(one, one, i, j, m)); @/
  void one_is_neutral(size_t m, table one, table a);
*/

#endif
