/* How large the cells of a product can be, as ghost functions. */
#ifndef ANISO_THEOREMS_MAGNITUDES_H
#define ANISO_THEOREMS_MAGNITUDES_H

#include "linalg/index.h"
#ifdef __FRAMAC__
#include "spec/spectral.acsl"
#endif

/*@ predicate terms_fit(integer k, real p, real q, real limit) =
      p >= 0 && q >= 0 && k * (p * q) <= limit;
    predicate cells_within{L}(double *x, integer m, integer n, real limit) =
      \forall integer i, j; 0 <= i < m && 0 <= j < n ==> \abs(AT(x, n, i, j)) <= limit;
    predicate span_within{L}(double *x, integer first, integer end, real limit) =
      \forall integer e; first <= e < end ==> \abs(x[e]) <= limit; */

#ifdef __FRAMAC__
/* clang-format off */
#define EACH_CELL(a_cells, b_cells, claim)                    \
  (all_within(a, a_cells, p) && all_within(b, b_cells, q) ==> \
   \forall integer i, j; 0 <= i < m && 0 <= j < n ==> (claim))
/* clang-format on */
#endif

/* A B, A Bᵀ and Aᵀ B are m×n, over k terms. The cells of A are within p, and of B within q. */
/*@ ghost
  /@ requires k <= most && terms_fit(most, p, q, limit);
     assigns \nothing;
     ensures EACH_CELL(ix(k, m, 0), ix(n, k, 0), \abs(mat_dot(a, k, b, n, i, j, k)) <= limit); @/
  void bound_product(size_t m, size_t n, size_t k, const double *a, const double *b, size_t most,
                     double p, double q, double limit);

  /@ requires k <= most && terms_fit(most, p, q, limit);
     assigns \nothing;
     ensures EACH_CELL(ix(k, m, 0), ix(k, n, 0), \abs(row_dot(a, b, k, i, j, k)) <= limit); @/
  void bound_row_product(size_t m, size_t n, size_t k, const double *a, const double *b,
                         size_t most, double p, double q, double limit);

  /@ requires k <= most && terms_fit(most, p, q, limit);
     assigns \nothing;
     ensures EACH_CELL(ix(m, k, 0), ix(n, k, 0), \abs(col_dot(a, m, b, n, i, j, k)) <= limit); @/
  void bound_column_product(size_t m, size_t n, size_t k, const double *a, const double *b,
                            size_t most, double p, double q, double limit);

  /@ requires shape(m, n);
     assigns \nothing;
     ensures cells_within(x, m, n, limit) ==> all_within(x, ix(n, m, 0), limit); @/
  void bound_cells(size_t m, size_t n, const double *x, double limit);

  /@ assigns \nothing;
     ensures all_within(x + first, count, limit) <==>
       span_within(x, first, first + count, limit); @/
  void bound_span(const double *x, size_t first, size_t count, double limit);
*/

#endif
