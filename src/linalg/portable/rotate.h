/* One step of Jacobi's method: D := G D Gᵀ and V := G V, for a rotation G in the plane (p, q). */
#ifndef ANISO_LINALG_PORTABLE_ROTATE_H
#define ANISO_LINALG_PORTABLE_ROTATE_H

#include "linalg/portable/angle.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/linalg/jacobi_step.acsl"
#include "proofs/lemmas/linalg/symmetry.acsl"
#endif

#define OLD(a, i, j) \at(AT(a, n, i, j), Pre)
#define NEW(a, i, j) AT(a, n, i, j)

/*@ requires shape(m, n) && \valid(a + CELLS(m, n)) && p < q < m && on_circle(c, s);
    assigns a[CELLS(m, n)];
    ensures rows_rotated{Pre, Post}(a, m, n, p, q, c, s); */
ANISO_INLINE void rotate_rows(size_t m, size_t n, double *a, size_t p, size_t q, double c,
                              double s) {
  /*@ loop invariant 0 <= k <= n;
      loop invariant done: \forall integer j; 0 <= j < k ==>
        rotates(c, s, OLD(a, p, j), OLD(a, q, j), NEW(a, p, j), NEW(a, q, j));
      loop invariant kept: \forall integer i, j; 0 <= i < m && IN(j) ==>
        j >= k || (i != p && i != q) ==> NEW(a, i, j) == OLD(a, i, j);
      loop assigns k, a[CELLS(m, n)];
      loop variant n - k; */
  ANISO_INDEPENDENT
  for (size_t k = 0; k < n; k++) {
    size_t e = idx(m, n, p, k), f = idx(m, n, q, k);
    double x = a[e], y = a[f];
    a[e] = c * x - s * y;
    a[f] = s * x + c * y;
    //@ assert rotates(c, s, x, y, a[e], a[f]);
  }
}

/* Copies rows p and q over columns p and q. Where they cross, it leaves scratch. */
/*@ requires shape(n, n) && \valid(d + CELLS(n, n)) && p < q < n;
    assigns d[CELLS(n, n)];
    ensures copied: \forall integer i; OFF_PLANE(i) ==>
      NEW(d, i, p) == OLD(d, p, i) && NEW(d, i, q) == OLD(d, q, i);
    ensures kept: \forall integer i, j; IN(i) && OFF_PLANE(j) ==> NEW(d, i, j) == OLD(d, i, j); */
ANISO_INLINE void mirror_rows(size_t n, double *d, size_t p, size_t q) {
  /*@ loop invariant 0 <= k <= n;
      loop invariant copied: \forall integer i; i < k && OFF_PLANE(i) ==>
        NEW(d, i, p) == OLD(d, p, i) && NEW(d, i, q) == OLD(d, q, i);
      loop invariant kept: \forall integer i, j; IN(i) && OFF_PLANE(j) ==>
        NEW(d, i, j) == OLD(d, i, j);
      loop assigns k, d[CELLS(n, n)];
      loop variant n - k; */
  ANISO_ROLLED
  for (size_t k = 0; k < n; k++) {
    double x = d[idx(n, n, p, k)], y = d[idx(n, n, q, k)];
    d[idx(n, n, k, p)] = x;
    d[idx(n, n, k, q)] = y;
  }
}

/*@ predicate holds_block{L}(double *d, integer n, integer p, integer q, rotation g) =
      AT(d, n, p, p) == g.pp && AT(d, n, p, q) == g.pq &&
      AT(d, n, q, p) == g.pq && AT(d, n, q, q) == g.qq; */

/*@ requires shape(n, n) && \valid(d + CELLS(n, n)) && p < q < n;
    assigns d[CELLS(n, n)];
    ensures block: holds_block(d, n, p, q, g);
    ensures kept: \forall integer i, j; IN(i) && IN(j) && (OFF_PLANE(i) || OFF_PLANE(j)) ==>
      NEW(d, i, j) == OLD(d, i, j); */
ANISO_INLINE void store_block(size_t n, double *d, size_t p, size_t q, rotation g) {
  d[idx(n, n, p, p)] = g.pp;
  d[idx(n, n, p, q)] = g.pq;
  d[idx(n, n, q, p)] = g.pq;
  d[idx(n, n, q, q)] = g.qq;
}

/*@ // Rows p and q of a symmetric matrix have been rotated, and g holds the block to come.
    predicate half_turned{L}(double *d, integer n, integer p, integer q, rotation g) =
      0 <= p < q < n && on_circle(g.c, g.s) &&
      rotates(g.c, g.s, AT(d, n, p, p), AT(d, n, p, q), g.pp, g.pq) &&
      rotates(g.c, g.s, AT(d, n, q, p), AT(d, n, q, q), g.pq, g.qq) &&
      (\forall integer i; OFF_PLANE(i) ==>
         rotates(g.c, g.s, AT(d, n, i, p), AT(d, n, i, q), AT(d, n, p, i), AT(d, n, q, i))) &&
      (\forall integer i, j; OFF_PLANE(i) && OFF_PLANE(j) ==> AT(d, n, i, j) == AT(d, n, j, i)); */

/* The result is symmetric, so its columns are copied from its rows and not computed. */
/*@ requires shape(n, n) && \valid(d + CELLS(n, n)) && half_turned(d, n, p, q, g);
    assigns d[CELLS(n, n)];
    ensures rotated: columns_rotated{Pre, Post}(d, n, p, q, g.c, g.s);
    ensures symmetric: symmetric(d, n);
    ensures block: holds_block(d, n, p, q, g); */
ANISO_INLINE void rotate_columns(size_t n, double *d, size_t p, size_t q, rotation g) {
  mirror_rows(n, d, p, q);
  store_block(n, d, p, q, g);
  /*@ assert copied: \forall integer i; OFF_PLANE(i) ==>
        NEW(d, i, p) == OLD(d, p, i) && NEW(d, i, q) == OLD(d, q, i); */
  //@ assert kept: \forall integer i, j; IN(i) && OFF_PLANE(j) ==> NEW(d, i, j) == OLD(d, i, j);
}

/* V := G V. */
/*@ requires shape(n, width) && \valid(v + CELLS(n, width)) && p < q < n && on_circle(c, s);
    requires width == n ==> is_orthogonal(v, n);
    assigns v[CELLS(n, width)];
    ensures rotated: rows_rotated{Pre, Post}(v, n, width, p, q, c, s);
    ensures rows: width == n ==> orthonormal_rows(v, n, n);
    ensures columns: width == n ==> orthonormal_columns(v, n, n); */
ANISO_INLINE void rotate_vectors(size_t n, size_t width, double *v, size_t p, size_t q, double c,
                                 double s) {
  rotate_rows(n, width, v, p, q, c, s);
#define BEFORE(i, j) row_dot{Pre}(v, v, n, i, j, n)
#define AFTER(i, j) row_dot(v, v, n, i, j, n)
  /*@ assert start: width == n ==> BEFORE(p, p) == 1 && BEFORE(p, q) == 0 && BEFORE(q, q) == 1; */
  /*@ assert block: width == n ==>
        rotates_block(c, s, 1, 0, 1, AFTER(p, p), AFTER(p, q), AFTER(q, q)); */
  /*@ assert mixed: width == n ==> \forall integer j; OFF_PLANE(j) ==>
        rotates(c, s, BEFORE(p, j), BEFORE(q, j), AFTER(p, j), AFTER(q, j)); */
  /*@ assert mixed_zero: width == n ==> \forall integer j; OFF_PLANE(j) ==>
        AFTER(p, j) == 0 && AFTER(q, j) == 0; */
  /*@ assert other: width == n ==> \forall integer i, j; OFF_PLANE(i) && OFF_PLANE(j) ==>
        AFTER(i, j) == BEFORE(i, j); */
}

/*@ // v has n columns, or none when only eigenvalues are wanted.
    predicate jacobi_arrays{L}(double *d, integer n, double *v, integer width) =
      order(n) && shape(n, width) && \valid(d + CELLS(n, n)) && \valid(v + CELLS(n, width)) &&
      \separated(d + CELLS(n, n), v + CELLS(n, width));
    predicate jacobi_state{L}(double *d, integer n, double *v, integer width) =
      symmetric(d, n) && (width == n ==> is_orthogonal(v, n)); */

/*@ requires jacobi_arrays(d, n, v, width) && jacobi_state(d, n, v, width) && p < q < n;
    requires leaves(g, AT(d, n, p, p), AT(d, n, p, q), AT(d, n, q, q));
    assigns d[CELLS(n, n)], v[CELLS(n, width)];
    ensures state: jacobi_state(d, n, v, width);
    ensures similar: width == n ==> same_congruent{Pre, Post}(v, d, n);
    ensures block: holds_block(d, n, p, q, g);
    ensures others: \forall integer i, j; OFF_PLANE(i) && OFF_PLANE(j) ==>
      NEW(d, i, j) == OLD(d, i, j);
    ensures mass: off_mass(d, n, n) ==
      \old(off_mass(d, n, n)) - 2 * (OLD(d, p, q) * OLD(d, p, q)) + 2 * (g.pq * g.pq); */
ANISO_INLINE void rotate(size_t n, double *d, size_t width, double *v, size_t p, size_t q,
                         rotation g) {
  rotate_rows(n, n, d, p, q, g.c, g.s);
  //@ ghost Rows:;
  /*@ assert block: rotates(g.c, g.s, OLD(d, p, p), OLD(d, p, q), NEW(d, p, p), NEW(d, q, p)) &&
                    rotates(g.c, g.s, OLD(d, p, q), OLD(d, q, q), NEW(d, p, q), NEW(d, q, q)); */
  rotate_columns(n, d, p, q, g);
  //@ ghost Columns:;
  //@ assert vectors: unchanged{Pre, Rows}(v, n, width) && unchanged{Pre, Columns}(v, n, width);
  rotate_vectors(n, width, v, p, q, g.c, g.s);
  //@ assert step: jacobi_step{Pre, Rows, Columns, Here}(v, d, n, width, p, q, g.c, g.s);
}

#endif
