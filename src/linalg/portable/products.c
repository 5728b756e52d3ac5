#include "linalg/portable/dot.h"
#include "linalg/portable/panels.h"
#include "linalg/portable/portable.h"
#include "linalg/portable/update.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/linalg/frames.acsl"
#include "proofs/lemmas/linalg/operands.acsl"
#endif
#ifdef ANISO_ROUNDING
#include "proofs/lemmas/linalg/size_frames.acsl"
#endif

#define KEPT(p, q) (AT(c, n, p, q) == \at(AT(c, n, p, q), Pre))
#define TOOK_ROWS(p, q)                                                                        \
  PRODUCT_CELL(AT(c, n, p, q), mode, \at(AT(c, n, p, q), Pre), row_dot{Pre}(a, b, k, p, q, k), \
               abs_row_dot{Pre}(a, b, k, p, q, k), k)

/* A B or Aᵀ B; with `lower`, its lower triangle and whatever fills the last vector of each row. */
/*@ requires product_shapes(flip, m, n, k);
    requires \valid_read(a + (0 .. left_cells(flip, m, k) - 1));
    requires \valid_read(b + CELLS(k, n)) && \valid(c + CELLS(m, n));
    requires \separated(c + CELLS(m, n), a + (0 .. left_cells(flip, m, k) - 1));
    requires \separated(c + CELLS(m, n), b + CELLS(k, n));
    assigns c[CELLS(m, n)];
    ensures \forall integer p, q; 0 <= p < m && 0 <= q < n && (!lower || q <= p) ==>
      TOOK_PRODUCT(p, q, k); */
static void multiply(bool flip, bool lower, size_t m, size_t n, size_t k, const double *a,
                     const double *b, int mode, double *c) {
  /*@ loop invariant 0 <= i <= m;
      loop invariant done: \forall integer p, q; 0 <= p < i && 0 <= q < n && (!lower || q <= p) ==>
        TOOK_PRODUCT(p, q, k);
      loop invariant kept: \forall integer p, q; i <= p < m && 0 <= q < n ==> KEPT(p, q);
      loop assigns i, c[CELLS(m, n)];
      loop variant m - i; */
  for (size_t i = 0; i < m; i++) {
    size_t past_diagonal = i / 8 * 8 + 8;
    size_t end = lower && past_diagonal < n ? past_diagonal : n;
    //@ assert a_kept: flip ? unchanged{Pre, Here}(a, k, m) : unchanged{Pre, Here}(a, m, k);
    //@ assert b_kept: unchanged{Pre, Here}(b, k, n);
    /*@ assert same: \forall integer q; 0 <= q < n ==>
          product(flip, m, n, k, a, b, i, q, k) == product{Pre}(flip, m, n, k, a, b, i, q, k); */
    /*@ assert sizes: IF_ROUNDED(\forall integer q; 0 <= q < n ==>
          product_size(flip, m, n, k, a, b, i, q, k) ==
          product_size{Pre}(flip, m, n, k, a, b, i, q, k)); */
    aniso_update_row(flip, m, n, k, a, b, i, end, k, mode, c);
  }
}

/* A Bᵀ; with `lower`, its lower triangle. */
/*@ requires shape(m, k) && shape(n, k) && shape(m, n) && (lower ==> m == n);
    requires \valid_read(a + CELLS(m, k)) && \valid_read(b + CELLS(n, k));
    requires \valid(c + CELLS(m, n));
    requires \separated(c + CELLS(m, n), a + CELLS(m, k));
    requires \separated(c + CELLS(m, n), b + CELLS(n, k));
    assigns c[CELLS(m, n)];
    ensures \forall integer p, q; 0 <= p < m && 0 <= q < n && (!lower || q <= p) ==>
      TOOK_ROWS(p, q); */
static void multiply_rows(bool lower, size_t m, size_t n, size_t k, const double *a,
                          const double *b, int mode, double *c) {
  /*@ loop invariant 0 <= i <= m;
      loop invariant done: \forall integer p, q; 0 <= p < i && 0 <= q < n && (!lower || q <= p) ==>
        TOOK_ROWS(p, q);
      loop invariant kept: \forall integer p, q; i <= p < m && 0 <= q < n ==> KEPT(p, q);
      loop assigns i, c[CELLS(m, n)];
      loop variant m - i; */
  for (size_t i = 0; i < m; i++) {
    size_t end = lower ? i + 1 : n;
    /*@ loop invariant 0 <= j <= end;
        loop invariant done: \forall integer p, q; 0 <= p && 0 <= q < n && (!lower || q <= p) ==>
          p < i || (p == i && q < j) ==> TOOK_ROWS(p, q);
        loop invariant kept: \forall integer p, q; p < m && 0 <= q < n ==>
          p > i || (p == i && q >= j) ==> KEPT(p, q);
        loop assigns j, c[CELLS(m, n)];
        loop variant end - j; */
    for (size_t j = 0; j < end; j++) {
      //@ assert unchanged{Pre, Here}(a, m, k) && unchanged{Pre, Here}(b, n, k);
      double sum = dot_rows(m, n, k, a, b, i, j, k);
      //@ assert row_dot(a, b, k, i, j, k) == row_dot{Pre}(a, b, k, i, j, k);
      //@ assert IF_ROUNDED(abs_row_dot(a, b, k, i, j, k) == abs_row_dot{Pre}(a, b, k, i, j, k));
      //@ assert SUMMED(sum, row_dot{Pre}(a, b, k, i, j, k), abs_row_dot{Pre}(a, b, k, i, j, k), k);
      size_t e = idx(m, n, i, j);
      c[e] = update_cell(mode, c[e], sum);
    }
  }
}

/* Whether packing pays, against `multiply` and against `multiply_rows`, which has no vectors. */
/*@ requires shape(m, n);
    assigns \nothing;
    ensures \result ==> k > 0; */
static bool beats_strips(size_t m, size_t n, size_t k) {
  return m >= 4 && cells(m, n) >= 400 && k > 0;
}

/*@ requires shape(m, n);
    assigns \nothing;
    ensures \result ==> k > 0; */
static bool beats_dots(size_t m, size_t n, size_t k) { return cells(m, n) >= 64 && k >= 8; }

/*@ requires shape(m, n) && \valid(c + CELLS(m, n)) && k > 0;
    requires feeds(a, m, k, c, m, n, 0, 0) && feeds(b, n, k, c, m, n, 0, 0);
    assigns c[CELLS(m, n)];
    ensures \forall integer p, q; 0 <= p < m && 0 <= q < n && (!lower || q <= p) ==>
      PRODUCT_CELL(AT(c, n, p, q), mode, \old(AT(c, n, p, q)), line_dot{Pre}(a, b, p, q, k),
                   abs_line_dot{Pre}(a, b, p, q, k), k); */
static void multiply_packed(operand a, operand b, bool lower, size_t m, size_t n, size_t k,
                            int mode, double *c) {
  aniso_multiply_blocked(a, b, k, lower, 0, m, 0, n, mode, m, n, c);
}

void aniso_portable_gemm(size_t m, size_t n, size_t k, const double *a, const double *b, int mode,
                         double *c) {
  operand rows = {a, m, k, false}, columns = {b, k, n, true};
  if (beats_strips(m, n, k))
    multiply_packed(rows, columns, false, m, n, k, mode, c);
  else
    multiply(false, false, m, n, k, a, b, mode, c);
}

void aniso_portable_gemm_columns(size_t m, size_t n, size_t k, const double *a, const double *b,
                                 int mode, double *c) {
  operand left = {a, k, m, true}, right = {b, k, n, true};
  if (beats_strips(m, n, k))
    multiply_packed(left, right, false, m, n, k, mode, c);
  else
    multiply(true, false, m, n, k, a, b, mode, c);
}

void aniso_portable_syrk_columns(size_t n, size_t k, const double *x, int mode, double *c) {
  operand columns = {x, k, n, true};
  if (beats_strips(n, n, k))
    multiply_packed(columns, columns, true, n, n, k, mode, c);
  else
    multiply(true, true, n, n, k, x, x, mode, c);
}

void aniso_portable_gemm_rows(size_t m, size_t n, size_t k, const double *a, const double *b,
                              int mode, double *c) {
  operand left = {a, m, k, false}, right = {b, n, k, false};
  if (beats_dots(m, n, k))
    multiply_packed(left, right, false, m, n, k, mode, c);
  else
    multiply_rows(false, m, n, k, a, b, mode, c);
}

void aniso_portable_syrk_rows(size_t n, size_t k, const double *x, int mode, double *c) {
  operand rows = {x, n, k, false};
  if (beats_dots(n, n, k))
    multiply_packed(rows, rows, true, n, n, k, mode, c);
  else
    multiply_rows(true, n, n, k, x, x, mode, c);
}
