#include "kernels/gaussian/low_rank_triangle.h"

#include "kernels/common/arrays.h"
#include "kernels/gaussian/low_rank_capacitance.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/common/outer_sums.acsl"
#include "proofs/lemmas/linalg/symmetry.acsl"
#endif

/*@
  // The Gram matrix with 1 added for each vector of length 0 from the k-th on.
  logic real padding_for(real length) = length > 0 ? 0.0 : 1.0;
  logic real padded_cell{L}(double *gram, integer n, integer i, integer j, integer k) =
    AT(gram, n, i, j) + (k <= i == j ? padding_for(AT(gram, n, i, i)) : 0.0);
*/

/*@ requires order(n) && i < n && \valid_read(SQUARE(r, n));
    assigns \nothing;
    ensures \result ==> \forall integer q; 0 <= q < n ==> is_zero(AT(r, n, i, q)); */
static bool is_zero_row(size_t n, const double *r, size_t i) {
  /*@ loop invariant 0 <= j <= n && \forall integer q; 0 <= q < j ==> is_zero(AT(r, n, i, q));
      loop assigns j;
      loop variant n - j; */
  for (size_t j = 0; j < n; j++)
    if (real_abs(r[idx(n, n, i, j)]) > 0) return false;
  return true;
}

/* A vector of length 0 has no pivot, so a unit vector in a direction of its own stands in. */
/*@ requires order(n) && \valid(SQUARE(gram, n));
    assigns *SQUARE(gram, n);
    ensures \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
      AT(gram, n, i, j) == padded_cell{Pre}(gram, n, i, j, 0); */
static void pad_zero_vectors(size_t n, double *gram) {
  /*@ loop invariant 0 <= i <= n;
      loop invariant \forall integer p, q; 0 <= p < n && 0 <= q < n ==> AT(gram, n, p, q) ==
        (p < i ? padded_cell{Pre}(gram, n, p, q, 0) : (real)\at(AT(gram, n, p, q), Pre));
      loop assigns i, *SQUARE(gram, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    size_t cell = idx(n, n, i, i);
    if (gram[cell] <= 0) gram[cell] += 1;
  }
}

/* Takes that unit vector from row i of R, and returns whether nothing is left. */
/*@ requires order(n) && i < n && \valid(SQUARE(r, n));
    assigns *SQUARE(r, n);
    ensures \result ==> \forall integer p, q; 0 <= p < n && 0 <= q < n ==>
      OUTER_SUM(r, n, p, q, n) == \old(OUTER_SUM(r, n, p, q, n)) - (p == q == i ? 1.0 : 0.0); */
static bool drop_unit(size_t n, size_t i, double *r) {
  r[idx(n, n, i, i)] -= 1;
  bool gone = is_zero_row(n, r, i);
  //@ assert others: same_but_row{Pre, Here}(r, n, n, i);
  /*@ assert unit: gone ==> \forall integer q; 0 <= q < n ==>
        is_delta(i, q, \at(AT(r, n, i, q), Pre)); */
  return gone;
}

/* Takes those directions out of R again. That fails if a length was 0 only by underflow. */
/*@ requires order(n) && \valid_read(SQUARE(gram, n)) && \valid(SQUARE(r, n));
    requires \separated(SQUARE(gram, n), SQUARE(r, n));
    requires \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
      OUTER_SUM(r, n, i, j, n) == padded_cell(gram, n, i, j, 0);
    assigns *SQUARE(r, n);
    ensures \result ==> \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
      OUTER_SUM(r, n, i, j, n) == \old(AT(gram, n, i, j)); */
static bool drop_padding(size_t n, const double *gram, double *r) {
  /*@ loop invariant 0 <= i <= n;
      loop invariant sums: \forall integer p, q; 0 <= p < n && 0 <= q < n ==>
        OUTER_SUM(r, n, p, q, n) == padded_cell{Pre}(gram, n, p, q, i);
      loop assigns i, *SQUARE(r, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    //@ assert read: \let p = i; AT(gram, n, p, p) == \at(AT(gram, n, p, p), Pre);
    if (gram[idx(n, n, i, i)] > 0) continue;
    if (!drop_unit(n, i, r)) return false;
  }
  return true;
}

/* Replaces A by the transpose of its Cholesky factor, unless that loses too much. */
/*@ requires order(n) && \valid(SQUARE(a, n)) && \valid(SQUARE(l, n)) && \valid(SQUARE(scratch, n));
    requires \separated(SQUARE(a, n), SQUARE(l, n), SQUARE(scratch, n)) && symmetric(a, n);
    assigns *SQUARE(a, n), *SQUARE(l, n), *SQUARE(scratch, n);
    ensures \result ==> \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
      OUTER_SUM(a, n, i, j, n) == \old(AT(a, n, i, j)); */
static bool factor_accurately(size_t d, size_t n, double *a, double *l, double *scratch)
/*@ ghost (gram_matrix g) */ {
  if (!aniso_cholesky(n, a, l)) return false;
  //@ ghost Factored:;
  bool accurate = aniso_gram_loss(n, a, l, scratch) /*@ ghost (g, 0, 0, 1) */ <= loss_allowed(d);
  aniso_transpose(n, n, l, a);
  //@ assert flipped: is_flipped{Factored, Here}(l, a, n, n);
  /*@ assert product: \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
        row_dot{Factored}(l, l, n, i, j, n) == \at(AT(a, n, i, j), Pre); */
  return accurate;
}

bool aniso_triangle_from_gram(size_t d, size_t n, double *gram, double *work)
/*@ ghost (gram_matrix g) */ {
  size_t square = cells(n, n);
  double *given = work, *l = given + square;
  aniso_copy(square, gram, given);
  //@ assert spared: unchanged{Pre, Here}(gram, n, n);
  pad_zero_vectors(n, gram);
  /*@ assert padded: \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
        AT(gram, n, i, j) == padded_cell{Pre}(gram, n, i, j, 0); */
  if (!factor_accurately(d, n, gram, l, l + square) /*@ ghost (g) */) return false;
  /*@ assert given: \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
        AT(given, n, i, j) == \at(AT(gram, n, i, j), Pre); */
  return drop_padding(n, given, gram);
}

/*@ requires order(n) && to <= from < n && \valid(SQUARE(r, n));
    assigns *SQUARE(r, n);
    ensures same_but_row{Pre, Post}(r, n, n, to);
    ensures \forall integer q; 0 <= q < n ==> AT(r, n, to, q) == \old(AT(r, n, from, q)); */
static void move_row(size_t n, size_t from, size_t to, double *r) {
  /*@ loop invariant 0 <= j <= n;
      loop invariant \forall integer p, q; 0 <= p < n && 0 <= q < n ==>
        \let row = p == to && q < j ? from : p; AT(r, n, p, q) == \at(AT(r, n, row, q), Pre);
      loop assigns j, *SQUARE(r, n);
      loop variant n - j; */
  for (size_t j = 0; j < n; j++) r[idx(n, n, to, j)] = r[idx(n, n, from, j)];
}

size_t aniso_gather_directions(size_t n, double *r) {
  size_t m = 0;
  /*@ loop invariant 0 <= m <= i <= n;
      loop invariant rest: \forall integer p, q; i <= p < n && 0 <= q < n ==>
        AT(r, n, p, q) == \at(AT(r, n, p, q), Pre);
      loop invariant sums: \forall integer p, q; 0 <= p < n && 0 <= q < n ==>
        OUTER_SUM(r, n, p, q, m) == col_dot{Pre}(r, n, r, n, p, q, i);
      loop assigns i, m, *SQUARE(r, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    if (!is_zero_row(n, r, i)) move_row(n, i, m++, r);
  return m;
}
