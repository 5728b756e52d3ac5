/* Forward substitution, one row of the solution at a time. */
#include "linalg/portable/portable.h"
#include "linalg/portable/update.h"

/*@ requires shape(n, m) && i < n && divisor > 0 && \valid(b + CELLS(n, m));
    assigns b[CELLS(n, m)];
    ensures kept: kept_outside{Pre, Post}(b, n, m, i, 0, m);
    ensures row: \forall integer q; 0 <= q < m ==>
      divisor * AT(b, m, i, q) == \old(AT(b, m, i, q)); */
ANISO_VECTORIZED static void divide_row(size_t n, size_t m, size_t i, double divisor, double *b) {
  /*@ loop invariant 0 <= j <= m;
      loop invariant kept: kept_outside{Pre, Here}(b, n, m, i, 0, j);
      loop invariant done: \forall integer q; 0 <= q < j ==>
        divisor * AT(b, m, i, q) == \at(AT(b, m, \at(i, Pre), q), Pre);
      loop assigns j, b[CELLS(n, m)];
      loop variant m - j; */
  for (size_t j = 0; j < m; j++) {
    size_t e = idx(n, m, i, j);
    b[e] = b[e] / divisor;
  }
}

void aniso_portable_solve(size_t n, size_t m, const double *l, double *b) {
  for (size_t i = 0; i < n; i++) {
    aniso_update_row(false, n, m, n, l, b, i, m, i, ANISO_SUBTRACT, b);
    divide_row(n, m, i, l[idx(n, n, i, i)], b);
  }
}

void aniso_portable_solve_triangular(size_t n, const double *l, double *b) {
  aniso_portable_solve(n, n, l, b);
}
