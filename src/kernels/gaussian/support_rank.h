/* The support of one Gaussian: a pivoted Cholesky factor of its correlations. */
#ifndef ANISO_KERNELS_GAUSSIAN_SUPPORT_RANK_H
#define ANISO_KERNELS_GAUSSIAN_SUPPORT_RANK_H

#include "kernels/gaussian/pivoting.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/theorems/values.h"
#endif

#define RANK_WORK(n) (ix(n, n, 0) + PIVOTING_WORK(n))

/*@ // The first `rank` columns of f (n×n), and as many pivots, are those of the frame.
    predicate holds_frame{L}(support_frame s, double *f, double *pivots, integer rank, integer n) =
      indices(pivots, rank, n) && holds_row(s.pivots, pivots, rank) &&
      \forall integer i, t; 0 <= i < n && 0 <= t < rank ==>
        gram_cell(s.factor, i, t) == AT(f, n, i, t);

    // is_support, but for the remainder, of a factor that is still in memory.
    predicate is_pivoted{L}(double *f, double *pivots, integer rank, integer n, gram_matrix cells,
                            gram_row units) =
      0 <= rank <= n && indices(pivots, rank, n) &&
      (\forall integer s; 0 <= s < rank ==> is_positive(AT(f, n, as_index(pivots[s]), s))) &&
      (\forall integer s, t; 0 <= s < rank && s < t < n ==>
         is_zero(AT(f, n, as_index(pivots[s]), t))) &&
      \forall integer i, s; 0 <= i < n && 0 <= s < rank ==>
        row_dot(f, f, n, i, as_index(pivots[s]), rank) ==
          scaled_cell(cells, units, units, i, as_index(pivots[s]));
    predicate explains{L}(double *f, integer rank, integer n, gram_matrix cells, gram_row units,
                          real limit, integer count) =
      \forall integer i; 0 <= i < count ==>
        scaled_cell(cells, units, units, i, i) - row_dot(f, f, n, i, i, rank) <= limit;
    predicate falls_short{L}(double *f, integer rank, integer n, gram_matrix cells, gram_row units,
                             real share) =
      \exists integer i; 0 <= i < n &&
        scaled_cell(cells, units, units, i, i) - row_dot(f, f, n, i, i, rank) > share; */

#define LEAST_SHARE least_share(within.tolerance, within.remainder)

/* Units in which every positive variance is 1. The others borrow the unit of the largest. */
/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid(SPAN(units, n));
    requires \separated(SQUARE(a, n), SPAN(units, n)) && holds_lower(values, a, n);
    assigns *SPAN(units, n);
    ensures \forall integer i; 0 <= i < n && gram_cell(values, i, i) > 0 ==>
      is_same(units[i], inverse_deviation(gram_cell(values, i, i))); */
void aniso_correlation_units(size_t n, const double *a, double *units)
    /*@ ghost (gram_matrix values) */;

/* The symmetric matrix that a's lower triangle stands for, with units for its rows and columns. */
/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid(SQUARE(scaled, n));
    requires \valid_read(SPAN(row_units, n)) && \valid_read(SPAN(column_units, n));
    requires \separated(\union(SQUARE(a, n), SPAN(row_units, n), SPAN(column_units, n)),
                        SQUARE(scaled, n));
    requires holds_lower(values, a, n);
    requires holds_row(of_rows, row_units, n) && holds_row(of_columns, column_units, n);
    assigns *SQUARE(scaled, n);
    ensures \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
      is_same(AT(scaled, n, i, j), scaled_cell(values, of_rows, of_columns, i, j)); */
void aniso_in_units(size_t n, const double *a, const double *row_units, const double *column_units,
                    double *scaled)
    /*@ ghost (gram_matrix values, gram_row of_rows, gram_row of_columns) */;

/* Factors a's correlations, and returns the rank. The rule proposes one, which is raised until the
   pivots explain every variance. Under a caller's tolerance the pivots decide. n + 1 says that a
   correlation is beyond 1. */
/*@ requires order(n) && within.remainder >= 0 && \valid_read(SQUARE(a, n));
    requires \valid_read(SPAN(units, n)) && \valid(SQUARE(f, n)) && \valid(SPAN(pivots, n));
    requires READABLE_TRAITS(traits, n) && \valid(SPAN(work, RANK_WORK(n)));
    requires \separated(\union(SQUARE(a, n), SPAN(units, n)), SQUARE(f, n), SPAN(pivots, n),
                        SPAN(work, RANK_WORK(n)));
    requires holds_lower(values, a, n) && holds_row(in_units, units, n);
    assigns *SQUARE(f, n), *SPAN(pivots, n), *SPAN(work, RANK_WORK(n));
    ensures within.accepted ==> \result <= n;
    ensures pivoted: \result <= n ==> is_pivoted(f, pivots, \result, n, values, in_units);
    ensures explained: \result <= n ==>
      explains(f, \result, n, values, in_units, within.remainder, n);
    ensures needed: 0 < \result <= n ==>
      falls_short(f, \result - 1, n, values, in_units, LEAST_SHARE); */
size_t aniso_pivoted_rank(size_t n, const double *a, const double *units, pair_traits traits,
                          support_margins within, size_t proposed, double *f, double *pivots,
                          double *work)
    /*@ ghost (gram_matrix values, gram_row in_units) */;

/*@ ghost
  /@ requires order(n) && \valid_read(SQUARE(f, n)) && \valid_read(SPAN(pivots, n));
     requires standardises(units, values, n);
     requires rank <= n ==> is_pivoted(f, pivots, rank, n, values, units) &&
       explains(f, rank, n, values, units, within.remainder, n);
     requires 0 < rank <= n ==> falls_short(f, rank - 1, n, values, units, LEAST_SHARE);
     assigns \nothing;
     ensures \result.units == units;
     ensures held: rank <= n ==> holds_frame(\result, f, pivots, rank, n);
     ensures support: rank <= n ==>
       is_support(\result, rank, values, n, within.tolerance, within.remainder); @/
  support_frame frame_value(size_t n, const double *f, const double *pivots, size_t rank,
                            gram_matrix values, gram_row units, support_margins within);
*/

/* Whether anything beyond `allowance` is left of a's correlations once F Fᵀ is taken from them. */
/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid_read(SPAN(units, n));
    requires \valid_read(SQUARE(f, n)) && \valid(SQUARE(work, n));
    requires \separated(\union(SQUARE(a, n), SPAN(units, n), SQUARE(f, n)), SQUARE(work, n));
    assigns *SQUARE(work, n); */
bool aniso_leaves_remainder(size_t n, const double *a, const double *units, const double *f,
                            double allowance, double *work);

/* Whether a cell of x (n×m) exceeds `limit` in magnitude. */
/*@ requires shape(n, m) && \valid_read(x + CELLS(n, m));
    assigns \nothing;
    ensures \result ==>
      \exists integer i, j; 0 <= i < n && 0 <= j < m && \abs(AT(x, m, i, j)) > limit; */
bool aniso_any_exceeds(size_t n, size_t m, const double *x, double limit);

#endif
