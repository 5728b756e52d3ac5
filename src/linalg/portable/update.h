/* The vectorised core of the portable products and solves: a combination of the rows of b goes
   into one row of c. */
#ifndef ANISO_LINALG_PORTABLE_UPDATE_H
#define ANISO_LINALG_PORTABLE_UPDATE_H

#include "linalg/portable/arithmetic.h"

/*@
  // Cell (i, j) of A B, or of Aᵀ B if `flip`, to t terms. The full product is m×n, of k terms.
  logic real product{L}(integer flip, integer m, integer n, integer k, double *a, double *b,
                        integer i, integer j, integer t) =
    flip != 0 ? col_dot(a, m, b, n, i, j, t) : mat_dot(a, k, b, n, i, j, t);
  logic real product_size{L}(integer flip, integer m, integer n, integer k, double *a, double *b,
                             integer i, integer j, integer t) =
    flip != 0 ? abs_col_dot(a, m, b, n, i, j, t) : abs_mat_dot(a, k, b, n, i, j, t);

  logic integer left_cells(integer flip, integer m, integer k) =
    flip != 0 ? ix(m, k, 0) : ix(k, m, 0);
  predicate product_shapes(integer flip, integer m, integer n, integer k) =
    (flip != 0 ? shape(k, m) : shape(m, k)) && shape(k, n) && shape(m, n);

  // Of the m×n matrix c, only columns `first` to `end` - 1 of row i may differ.
  predicate kept_outside{K, L}(double *c, integer m, integer n, integer i,
                               integer first, integer end) =
    \forall integer p, q; 0 <= p < m && 0 <= q < n && (p != i || q < first || q >= end) ==>
      \at(AT(c, n, p, q), L) == \at(AT(c, n, p, q), K);
*/

/* Cell (p, q) of c has taken in the product's first t terms. */
#define TOOK_PRODUCT(p, q, t)                                  \
  PRODUCT_CELL(AT(c, n, p, q), mode, \at(AT(c, n, p, q), Pre), \
               product{Pre}(flip, m, n, k, a, b, p, q, t),     \
               product_size{Pre}(flip, m, n, k, a, b, p, q, t), t)

/* Updates the first `end` cells of row i of c with the product's first `terms` terms. A solve
   passes b as c, and combines only rows above row i. */
/*@ requires product_shapes(flip, m, n, k) && i < m && end <= n && terms <= k;
    requires \valid_read(a + (0 .. left_cells(flip, m, k) - 1));
    requires \valid_read(b + CELLS(k, n)) && \valid(c + CELLS(m, n));
    requires \separated(c + CELLS(m, n), a + (0 .. left_cells(flip, m, k) - 1));
    requires (b == c && terms <= i) || \separated(c + CELLS(m, n), b + CELLS(k, n));
    assigns c[CELLS(m, n)];
    ensures kept: kept_outside{Pre, Post}(c, m, n, i, 0, end);
    ensures row: \forall integer j; 0 <= j < end ==> TOOK_PRODUCT(i, j, terms); */
void aniso_update_row(bool flip, size_t m, size_t n, size_t k, const double *a, const double *b,
                      size_t i, size_t end, size_t terms, int mode, double *c);

#endif
