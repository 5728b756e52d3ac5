/* The share of Cholesky's factorisation that the blocked product does. */
#ifndef ANISO_LINALG_PORTABLE_CHOLESKY_PANEL_H
#define ANISO_LINALG_PORTABLE_CHOLESKY_PANEL_H

#include "linalg/portable/arithmetic.h"

/*@
  // Cell (p, q) of l holds the first `from` terms of row p times row q, if there are any.
  predicate started{L}(double *l, integer n, integer p, integer q, integer from) =
    from == 0 || computed_dot(AT(l, n, p, q), l, l, n, p, q, from);
*/

/* Starts the sums of columns `from` to `end` - 1 with the columns before them. */
/*@ requires order(n) && \valid(l + CELLS(n, n)) && 0 < from <= end <= n;
    assigns l[CELLS(n, n)];
    ensures kept: \forall integer p, q; 0 <= p < n && 0 <= q < from ==>
      AT(l, n, p, q) == \old(AT(l, n, p, q));
    ensures started: \forall integer p, q; from <= q < end && q <= p < n ==>
      started(l, n, p, q, from); */
void aniso_start_columns(size_t n, size_t from, size_t end, double *l);

#endif
