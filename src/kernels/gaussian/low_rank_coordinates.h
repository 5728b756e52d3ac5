/* The vectors of a low-rank KL, and its covariances, in the m directions of their span. */
#ifndef ANISO_KERNELS_GAUSSIAN_LOW_RANK_COORDINATES_H
#define ANISO_KERNELS_GAUSSIAN_LOW_RANK_COORDINATES_H

#include "kernels/gaussian/low_rank_stack.h"
#ifdef __FRAMAC__
#include "spec/kl_coordinates.acsl"
#endif

/* The columns of `basis` (m×n) are the paired vectors. The rows (n×m) become the vectors as they
   were given, and basis·counterpartsᵀ is F_pᵀF_p - F_qᵀF_q with no cancellation between pairs. */
/*@ requires order(n) && shape(m, n) && shape(n, m) && k_q < n && \valid_read(SPAN(signs, k_q));
    requires \valid_read(basis + CELLS(m, n)) && \valid(rows + CELLS(n, m));
    requires \valid(counterparts + CELLS(m, n));
    requires \separated(\union(SPAN(signs, k_q), basis + CELLS(m, n)), rows + CELLS(n, m),
                        counterparts + CELLS(m, n));
    requires holds_table(basis, b, m, n) && holds_weights(signs, w, n, k_q);
    assigns rows[CELLS(n, m)], counterparts[CELLS(m, n)];
    ensures kept: holds_table(basis, b, m, n);
    ensures rows: \forall integer i, t; 0 <= i < n && 0 <= t < m ==>
      AT(rows, m, i, t) == given_cell(PAIRED, t, i);
    ensures counterparts: \forall integer t, i; 0 <= t < m && 0 <= i < n ==>
      AT(counterparts, n, t, i) == counterpart_cell(PAIRED, t, i); */
void aniso_unpair(size_t n, size_t m, size_t k_q, const double *signs, const double *basis,
                  double *rows, double *counterparts) /*@ ghost (table b, table w) */;

/* The Cholesky factor of FᵀF + root²·I, for k rows from `first` on, by a QR that cannot fail. */
/*@ requires order(m) && shape(n, m) && first + k <= n && root > 0;
    requires \valid_read(rows + CELLS(n, m)) && holds_table(rows, y, n, m);
    requires \valid(SQUARE(l, m)) && \valid(SQUARE(upper, m)) && \valid(spare + CELLS(n, m));
    requires \separated(rows + CELLS(n, m), SQUARE(l, m), SQUARE(upper, m), spare + CELLS(n, m));
    assigns *SQUARE(l, m), *SQUARE(upper, m), spare[CELLS(n, m)];
    ensures kept: holds_table(rows, y, n, m);
    ensures triangle: is_triangle(l, m);
    ensures factor: \forall integer i, j; 0 <= i < m && 0 <= j < m ==>
      row_dot(l, l, m, i, j, m) == column_dots(y, first, i, j, k) + (i == j ? root * root : 0.0); */
void aniso_factor_rows(size_t n, size_t m, const double *rows, size_t first, size_t k, double root,
                       double *l, double *upper, double *spare) /*@ ghost (table y) */;

#endif
