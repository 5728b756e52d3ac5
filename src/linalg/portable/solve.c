/* Forward substitution, one row of the solution at a time. */
#include "linalg/portable/portable.h"
#include "linalg/portable/update.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/linalg/frames.acsl"
#include "proofs/lemmas/linalg/substitution.acsl"
#endif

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

#define SOLVED(p, q) (mat_dot(l, n, b, m, p, q, (p) + 1) == \at(AT(b, m, p, q), Pre))

/*@ requires order(n) && shape(n, m) && i < n && is_positive(AT(l, n, i, i));
    requires \valid_read(l + CELLS(n, n)) && \valid(b + CELLS(n, m));
    requires \separated(l + CELLS(n, n), b + CELLS(n, m));
    assigns b[CELLS(n, m)];
    ensures kept: kept_outside{Pre, Post}(b, n, m, i, 0, m);
    ensures row: \forall integer q; 0 <= q < m ==> SOLVED(i, q);
    ensures above: \forall integer p, q, k; 0 <= p < n && 0 <= q < m && k <= i ==>
      mat_dot(l, n, b, m, p, q, k) == mat_dot{Pre}(l, n, b, m, p, q, k); */
static void solve_row(size_t n, size_t m, const double *l, size_t i, double *b) {
  double diagonal = l[idx(n, n, i, i)];
  aniso_update_row(false, n, m, n, l, b, i, m, i, ANISO_SUBTRACT, b);
  divide_row(n, m, i, diagonal, b);
  //@ assert unchanged{Pre, Here}(l, n, n) && unchanged{Pre, Here}(b, i, m);
  /*@ assert sums: \forall integer q; 0 <= q < m ==>
        mat_dot(l, n, b, m, i, q, i) == mat_dot{Pre}(l, n, b, m, i, q, i); */
  /*@ assert step: \forall integer q; mat_dot(l, n, b, m, i, q, i + 1) ==
        mac(mat_dot(l, n, b, m, i, q, i), diagonal, AT(b, m, i, q)); */
}

void aniso_portable_solve(size_t n, size_t m, const double *l, double *b) {
  /*@ loop invariant 0 <= i <= n;
      loop invariant done: \forall integer p, q; 0 <= p < i && 0 <= q < m ==> SOLVED(p, q);
      loop invariant kept: \forall integer p, q; i <= p < n && 0 <= q < m ==>
        AT(b, m, p, q) == \at(AT(b, m, p, q), Pre);
      loop assigns i, b[CELLS(n, m)];
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    //@ assert unchanged{Pre, Here}(l, n, n);
    solve_row(n, m, l, i, b);
  }
  //@ assert unchanged{Pre, Here}(l, n, n);
  //@ assert lower_triangular(l, n);
  /*@ assert tail: \forall integer p, q; 0 <= p < n ==>
        mat_dot(l, n, b, m, p, q, n) == mat_dot(l, n, b, m, p, q, p + 1); */
}

void aniso_portable_solve_triangular(size_t n, const double *l, double *b) {
  aniso_portable_solve(n, n, l, b);
  //@ assert unchanged{Pre, Here}(l, n, n);
  //@ assert lower_triangular(l, n) && positive_diagonal(l, n);
  /*@ ghost
    /@ loop invariant 0 <= i <= n;
       loop invariant \forall integer p, q; 0 <= p < i && p < q < n ==> is_zero(AT(b, n, p, q));
       loop assigns i;
       loop variant n - i; @/
    for (size_t i = 0; i < n; i++) {
      /@ assert before: \forall integer q; i < q < n ==> is_zero(mat_dot(l, n, b, n, i, q, i)); @/
      /@ assert all: \forall integer q; i < q < n ==> is_zero(mat_dot(l, n, b, n, i, q, n)); @/
      /@ assert step: \forall integer q; mat_dot(l, n, b, n, i, q, n) ==
           mat_dot(l, n, b, n, i, q, i + 1) ==
           mac(mat_dot(l, n, b, n, i, q, i), AT(l, n, i, i), AT(b, n, i, q)); @/
    }
  */
}
