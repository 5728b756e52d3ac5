/* Forward substitution, one row of the solution at a time. In a large system, the blocked product
   first takes the solved rows out of the next group of rows. */
#include "linalg/portable/panels.h"
#include "linalg/portable/portable.h"
#include "linalg/portable/update.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/linalg/frames.acsl"
#include "proofs/lemmas/linalg/operands.acsl"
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

#define GROUP_ROWS 48
/* The blocked product pays above so many rows, and from so many columns. */
#define PLAIN_ROWS 96
#define PLAIN_COLUMNS 16

#define SOLVED(p, q) (mat_dot(l, n, b, m, p, q, (p) + 1) == \at(AT(b, m, p, q), Pre))
#define TERMS(L, p, q, k) mat_dot{L}(l, n, b, m, p, q, k)
#define SYSTEM \
  (order(n) && shape(n, m) && \valid_read(l + CELLS(n, n)) && \valid(b + CELLS(n, m)) && \
   \separated(l + CELLS(n, n), b + CELLS(n, m)))
#define LESS_TERMS(q, k) \
  (AT(b, m, i, q) == \at(AT(b, m, i, q), Pre) - (TERMS(Pre, i, q, k) - TERMS(Pre, i, q, from)))

/* Takes rows `from` to i - 1 out of row i. */
/*@ requires SYSTEM && from <= i < n;
    assigns b[CELLS(n, m)];
    ensures kept: kept_outside{Pre, Post}(b, n, m, i, 0, m);
    ensures row: \forall integer q; 0 <= q < m ==> LESS_TERMS(q, i); */
ANISO_VECTORIZED static void subtract_rows(size_t n, size_t m, const double *l, size_t from,
                                           size_t i, double *b) {
  /*@ loop invariant from <= t <= i;
      loop invariant kept: kept_outside{Pre, Here}(b, n, m, i, 0, m);
      loop invariant row: \forall integer q; 0 <= q < m ==> LESS_TERMS(q, t);
      loop assigns t, b[CELLS(n, m)];
      loop variant i - t; */
  for (size_t t = from; t < i; t++) {
    double weight = l[idx(n, n, i, t)];
    /*@ assert step: \forall integer q; 0 <= q < m ==> \let k = t;
          TERMS(Pre, i, q, t + 1) == mac(TERMS(Pre, i, q, t), weight, \at(AT(b, m, k, q), Pre)); */
    /*@ loop invariant 0 <= j <= m;
        loop invariant kept: kept_outside{Pre, Here}(b, n, m, i, 0, m);
        loop invariant done: \forall integer q; 0 <= q < j ==> LESS_TERMS(q, t + 1);
        loop invariant rest: \forall integer q; j <= q < m ==> LESS_TERMS(q, t);
        loop assigns j, b[CELLS(n, m)];
        loop variant m - j; */
    for (size_t j = 0; j < m; j++) {
      size_t e = idx(n, m, i, j);
      b[e] = b[e] - weight * b[idx(n, m, t, j)];
    }
  }
}

/* The rows before `from` have been taken out of row i already. */
/*@ requires SYSTEM && from <= i < n && is_positive(AT(l, n, i, i));
    assigns b[CELLS(n, m)];
    ensures kept: kept_outside{Pre, Post}(b, n, m, i, 0, m);
    ensures row: \forall integer q; 0 <= q < m ==>
      TERMS(Post, i, q, i + 1) == \old(AT(b, m, i, q)) + TERMS(Pre, i, q, from);
    ensures above: \forall integer p, q, k; 0 <= p < n && 0 <= q < m && k <= i ==>
      TERMS(Post, p, q, k) == TERMS(Pre, p, q, k); */
static void solve_row(size_t n, size_t m, const double *l, size_t from, size_t i, double *b) {
  double diagonal = l[idx(n, n, i, i)];
  if (from == 0)
    aniso_update_row(false, n, m, n, l, b, i, m, i, ANISO_SUBTRACT, b);
  else
    subtract_rows(n, m, l, from, i, b);
  //@ assert others: kept_outside{Pre, Here}(b, n, m, i, 0, m);
  //@ assert less: \forall integer q; 0 <= q < m ==> LESS_TERMS(q, i);
  divide_row(n, m, i, diagonal, b);
  //@ assert unchanged{Pre, Here}(l, n, n) && unchanged{Pre, Here}(b, i, m);
  /*@ assert sums: \forall integer q; 0 <= q < m ==>
        mat_dot(l, n, b, m, i, q, i) == mat_dot{Pre}(l, n, b, m, i, q, i); */
  /*@ assert step: \forall integer q; mat_dot(l, n, b, m, i, q, i + 1) ==
        mac(mat_dot(l, n, b, m, i, q, i), diagonal, AT(b, m, i, q)); */
}

/* Takes the rows before `from` out of those from there to `end` - 1. */
/*@ requires SYSTEM && 0 < from <= end <= n;
    assigns b[CELLS(n, m)];
    ensures kept: kept_around{Pre, Post}(b, n, m, from, end, 0, m);
    ensures group: \forall integer p, q; from <= p < end && 0 <= q < m ==>
      AT(b, m, p, q) == \old(AT(b, m, p, q)) - TERMS(Pre, p, q, from);
    ensures above: \forall integer p, q, k; 0 <= p < n && 0 <= q < m && k <= from ==>
      TERMS(Post, p, q, k) == TERMS(Pre, p, q, k); */
static void start_rows(size_t n, size_t m, const double *l, size_t from, size_t end, double *b) {
  operand rows = {l, n, n, false}, solved = {b, n, m, true};
  aniso_multiply_blocked(rows, solved, from, false, from, end, 0, m, ANISO_SUBTRACT, n, m, b);
  //@ assert unchanged{Pre, Here}(l, n, n) && unchanged{Pre, Here}(b, from, m);
}

#define ROWS_DONE(count) (\forall integer p, q; 0 <= p < (count) && 0 <= q<m ==> SOLVED(p, q))
#define ROWS_STARTED(first) \
  (\forall integer p, q; (first) <= p < n && 0 <= q<m ==> AT(b, m, p, q) == \
     \at(AT(b, m, p, q), Pre) - (p < end ? TERMS(Here, p, q, from) : 0))

void aniso_portable_solve(size_t n, size_t m, const double *l, double *b) {
  size_t from = 0, end = n > PLAIN_ROWS && m >= PLAIN_COLUMNS ? GROUP_ROWS : n;
  /*@ loop invariant 0 <= from <= i <= end <= n && (end == 0 ==> n == 0);
      loop invariant done: ROWS_DONE(i);
      loop invariant started: ROWS_STARTED(i);
      loop assigns i, from, end, b[CELLS(n, m)];
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    if (i == end) {
      from = i;
      end = least_size(from + GROUP_ROWS, n);
      start_rows(n, m, l, from, end, b);
    }
    //@ assert done: ROWS_DONE(i);
    //@ assert started: ROWS_STARTED(i);
    //@ assert unchanged{Pre, Here}(l, n, n);
    solve_row(n, m, l, from, i, b);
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
