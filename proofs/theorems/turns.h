/* How large the cells of a layer can be after a turn, and its costs, as ghost functions. */
#ifndef ANISO_THEOREMS_TURNS_H
#define ANISO_THEOREMS_TURNS_H

#include "proofs/theorems/magnitudes.h"
#ifdef __FRAMAC__
#include "spec/kronecker.acsl"
#endif

#ifdef __FRAMAC__
/* clang-format off */
#define LAYER_WITHIN(cell) \
  (\forall integer i, j; 0 <= i < r && 0 <= j < c ==> \abs(cell) <= \result)
/* clang-format on */
#endif

/*@ ghost
  /@ assigns \nothing;
     ensures \result == side_growth(limit) && (limit >= 0 ==> limit <= \result); @/
  double grown(double limit);

  /@ assigns \nothing;
     ensures \result == side_growth(limit) && (limit >= 0 ==> limit <= \result);
     ensures basis_order(r, c) != 0 && limit >= 0 && all_within(a, ix(r, r, 0), 2.0) &&
       all_within(x, ix(c, r, 0), limit) ==>
       LAYER_WITHIN(mat_dot(a, r, x, c, i, j, r)) && LAYER_WITHIN(col_dot(a, r, x, c, i, j, r)); @/
  double bound_left_turn(size_t r, size_t c, const double *a, const double *x, double limit);

  /@ assigns \nothing;
     ensures \result == side_growth(limit) && (limit >= 0 ==> limit <= \result);
     ensures basis_order(c, r) != 0 && limit >= 0 && all_within(b, ix(c, c, 0), 2.0) &&
       all_within(x, ix(c, r, 0), limit) ==>
       LAYER_WITHIN(mat_dot(x, c, b, c, i, j, c)) && LAYER_WITHIN(row_dot(x, b, c, i, j, c)); @/
  double bound_right_turn(size_t r, size_t c, const double *x, const double *b, double limit);

  /@ requires order(rank) && d <= ANISO_MAX_CELLS;
     assigns \nothing;
     ensures modest_factors(noise, d, rank) && all_within(g, ix(d, m, 0), 0x1p122) ==>
       costs_in_range(noise, d, rank, g, m); @/
  void bound_costs(size_t m, size_t d, size_t rank, const double *noise, const double *g);
*/

#endif
