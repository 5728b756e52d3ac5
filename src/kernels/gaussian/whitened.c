#include "kernels/common/arrays.h"
#include "kernels/gaussian/routes.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/gaussian/cholesky.acsl"
#include "proofs/lemmas/gaussian/whitening.acsl"
#endif

/* E = L⁻¹ D L⁻ᵀ into e, for a symmetric D, which is destroyed. */
/*@ requires order(n) && \valid_read(SQUARE(lq, n)) && \valid(SQUARE(difference, n)) &&
      \valid(SQUARE(e, n)) && \separated(SQUARE(lq, n), SQUARE(difference, n), SQUARE(e, n));
    requires is_triangle(lq, n);
    assigns *SQUARE(difference, n), *SQUARE(e, n);
    ensures whitened: \forall double *m, *lp; is_difference{Pre}(difference, m, lp, lq, n) ==>
      is_excess{Pre, Post}(m, e, n); */
static void whiten(size_t n, const double *lq, double *difference, double *e) {
  aniso_solve(n, n, lq, difference);
  //@ ghost Solved:;
  //@ assert first_kept: unchanged{Pre, Here}(lq, n, n);
  aniso_transpose(n, n, difference, e);
  aniso_solve(n, n, lq, e);
  //@ assert second_kept: unchanged{Pre, Here}(lq, n, n);
  //@ assert solved: solved_twice{Pre, Solved, Here}(lq, difference, e, n);
  /*@ assert named: \forall double *m, *lp; is_difference{Pre}(difference, m, lp, lq, n) ==>
        whitening{Pre, Solved, Here}(lq, difference, e, m, lp, n); */
}

/*@ predicate identity_added{K, L}(double *e, integer n, integer k) =
      \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
        \at(AT(e, n, i, j), L) == \at(AT(e, n, i, j), K) + (i == j && i < k ? 1.0 : 0.0); */

/* Keeps the diagonal in `excess`, since adding 1 rounds its digits away. */
/*@ requires order(n) && \valid(SQUARE(e, n)) && \valid(SPAN(excess, n)) &&
      \separated(SQUARE(e, n), SPAN(excess, n));
    assigns *SQUARE(e, n), *SPAN(excess, n);
    ensures added: identity_added{Pre, Post}(e, n, n);
    ensures saved: \forall integer s; 0 <= s < n ==> excess[s] == \old(AT(e, n, s, s)); */
static void add_identity(size_t n, double *e, double *excess) {
  /*@ loop invariant 0 <= i <= n;
      loop invariant added: identity_added{Pre, Here}(e, n, i);
      loop invariant saved: \forall integer s; 0 <= s < i ==> excess[s] == \at(AT(e, n, s, s), Pre);
      loop assigns i, *SQUARE(e, n), *SPAN(excess, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    size_t cell = idx(n, n, i, i);
    double x = e[cell];
    excess[i] = x;
    e[cell] = x + 1;
  }
}

/* M's diagonal would round the digits of a small KL away, so `excess` stands in for it. */
/*@ requires order(n) && \valid_read(SQUARE(m, n)) && \valid_read(SPAN(excess, n)) &&
      \valid_read(SPAN(z, n)) && is_triangle(m, n);
    requires \forall integer s; 0 <= s < n ==> row_dot(m, m, n, s, s, n) == excess[s] + 1;
    assigns \nothing;
    ensures value: \result == kl_terms(m, z, n, n);
    ensures nonnegative: \result >= 0; */
static double whitened_sum(size_t n, const double *m, const double *excess, const double *z) {
  double sum = 0;
  /*@ loop invariant 0 <= i <= n && sum >= 0;
      loop invariant value: sum == kl_terms(m, z, n, i);
      loop assigns i, sum;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    double squares = aniso_row_squares(n, n, m, i, i);
    //@ assert ends_at_diagonal(m, n, i);
    //@ assert pivot: 1 + (excess[i] - squares) == AT(m, n, i, i) * AT(m, n, i, i);
    sum += squares + x_minus_log1p(excess[i] - squares) + z[i] * z[i];
  }
  return sum;
}

double aniso_kl_whitened(size_t n, const double *lq, const double *z, double estimate,
                         double *difference, double *scratch, double *excess) {
  whiten(n, lq, difference, scratch);
  add_identity(n, scratch, excess);
  //@ ghost Shifted:;
  //@ assert saved: \forall integer s; 0 <= s < n ==> AT(scratch, n, s, s) == excess[s] + 1;
  /*@ assert factored: \forall double *m, *lp; is_difference{Pre}(difference, m, lp, lq, n) ==>
        is_factor{Here, Pre}(scratch, m, n); */
  if (!aniso_cholesky(n, scratch, difference)) return estimate;
  //@ assert found: is_factor{Shifted, Here}(scratch, difference, n);
  //@ assert kept: unchanged{Pre, Here}(z, n) && unchanged{Shifted, Here}(excess, n);
  /*@ assert unique: \forall double *m, *lp; is_difference{Pre}(difference, m, lp, lq, n) ==>
        both_factor{Shifted, Pre, Here}(scratch, m, difference, n); */
  return whitened_sum(n, difference, excess, z) / 2;
}
