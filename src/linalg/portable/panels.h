/* The blocked product, into any block of a matrix. */
#ifndef ANISO_LINALG_PORTABLE_PANELS_H
#define ANISO_LINALG_PORTABLE_PANELS_H

#include "linalg/portable/tile.h"

/* A cell that was `before` has taken in `exact`, the product's first t terms. */
#ifdef ANISO_ROUNDING
#define TOOK(mode, before, exact, size, t, cell) took(mode, before, exact, size, t, cell)
#else
#define TOOK(mode, before, exact, size, t, cell) \
  (((mode) == 0 && (t) == 0) || (cell) == updated(mode, before, exact))
#endif
#define TOOK_LINES(p, q, t)                                          \
  TOOK(mode, \at(AT(c, n, p, q), Pre), line_dot{Pre}(a, b, p, q, t), \
       abs_line_dot{Pre}(a, b, p, q, t), t, AT(c, n, p, q))

#define CELLS_OF(x) ((x).cells + CELLS((x).rows, (x).columns))

/*@
  // x has k terms in each line. They lie outside c, or above or to the left of the block.
  predicate feeds{L}(operand x, integer lines, integer k, double *c, integer m, integer n,
                     integer top, integer first) =
    shape(x.rows, x.columns) && \valid_read(CELLS_OF(x)) && lines <= lines_of(x) &&
    k <= terms_of(x) &&
    (\separated(CELLS_OF(x), c + CELLS(m, n)) ||
     (x.cells == c && x.rows == m && x.columns == n && k <= (x.across != 0 ? top : first)));
*/

/* Cell (p, q) of c (m×n) takes in line p of a times line q of b, to k terms, for rows `top` to
   `bottom` - 1 and columns `first` to `end` - 1. With `lower`, those above the diagonal are scratch. */
/*@ requires shape(m, n) && top <= bottom <= m && first <= end <= n && \valid(c + CELLS(m, n));
    requires feeds(a, bottom, k, c, m, n, top, first) && feeds(b, end, k, c, m, n, top, first);
    assigns c[CELLS(m, n)];
    ensures kept: kept_around{Pre, Post}(c, m, n, top, bottom, first, end);
    ensures block: \forall integer p, q; top <= p < bottom && first <= q < end &&
      (!lower || q <= p) ==> TOOK_LINES(p, q, k); */
void aniso_multiply_blocked(operand a, operand b, size_t k, bool lower, size_t top, size_t bottom,
                            size_t first, size_t end, int mode, size_t m, size_t n, double *c);

#endif
