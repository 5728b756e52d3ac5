/* rational.c proposes a factor X of the root, or the root, whose Cholesky factor is then X.
   Whatever X is, S = XᵀX is semidefinite, and it is the root if its square is A. The inverse root
   is then S⁻¹, through S's Cholesky factor: a check of S A S - I would cost more, and rounding
   alone fails it from a condition number of 1e4. */
#include "kernels/matrix/checked.h"

#include "kernels/common/arrays.h"
#include "kernels/matrix/rational.h"
#include "kernels/matrix/residual.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/matrix/gram_form.acsl"
#include "proofs/lemmas/matrix/root_moved.acsl"
#endif

/* Below this order Jacobi's method ends sooner on simple matrices, such as equal correlations. */
#define LEAST_ORDER 13
/* Beyond this order the eigenvectors can give the inverse root sooner. */
#define LARGEST_INVERTED 128

/* The squares of the workspace: a factor, the root, and one of scratch. */
#define D2 ix(d, d, 0)
#define X (work)
#define S (work + D2)

/*@ requires order(d) && \valid_read(SQUARE(x, d)) && \valid(SQUARE(s, d));
    requires \separated(SQUARE(x, d), SQUARE(s, d));
    assigns *SQUARE(s, d);
    ensures symmetric(s, d) && is_gram(s, x, d); */
static void form_gram(size_t d, const double *x, double *s) {
  aniso_syrk_columns(d, d, x, ANISO_STORE, s);
  aniso_mirror_lower(d, s);
  //@ assert kept: unchanged{Pre, Here}(x, d, d);
  //@ assert held: holds_lower_gram{Pre, Here}(s, x, d);
}

#define SQUARES(p, q, r) \
  (order(d) && \valid(SQUARE(p, d)) && \valid(SQUARE(q, d)) && \valid(SQUARE(r, d)) && \
   \separated(SQUARE(p, d), SQUARE(q, d), SQUARE(r, d)))

/* Completes s from its lower triangle. */
/*@ requires SQUARES(s, x, l);
    assigns *SQUARE(s, d), *SQUARE(x, d), *SQUARE(l, d);
    ensures \result ==> symmetric(s, d) && is_gram(s, x, d); */
static bool factor_root(size_t d, double *s, double *x, double *l) {
  aniso_mirror_lower(d, s);
  //@ ghost Mirrored:;
  if (!aniso_cholesky(d, s, l)) return false;
  //@ ghost Factored:;
  aniso_transpose(d, d, l, x);
  //@ assert kept: unchanged{Mirrored, Here}(s, d, d);
  //@ assert symmetric: symmetric(s, d);
  //@ assert held: holds_transposed_factor{Factored, Here}(s, x, l, d);
  return true;
}

/*@ requires order(d) && d >= 8 && \valid_read(SQUARE(a, d)) && \valid(SPAN(work, mend_work(d)));
    requires \separated(SQUARE(a, d), SPAN(work, mend_work(d)));
    assigns *SPAN(work, mend_work(d));
    ensures \result ==> symmetric(S, d) && is_gram(S, X, d); */
static bool find_candidate(size_t d, const double *a, double *work) {
  double *x = work, *s = x + cells(d, d);
  proposal made = aniso_propose_root(d, a, work);
  if (made != PROPOSED_FACTOR)
    return made == PROPOSED_ROOT && factor_root(d, s, x, s + cells(d, d));
  form_gram(d, x, s);
  return true;
}

/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SPAN(work, mend_work(d)));
    requires \separated(SQUARE(a, d), SPAN(work, mend_work(d)));
    assigns *SPAN(work, mend_work(d));
    ensures gram: \result ==> symmetric(S, d) && is_gram(S, X, d);
    ensures square: \result ==> squares_to(S, a, d, 0.0); */
static bool find_root(size_t d, const double *a, double *work) {
  double *s = work + cells(d, d);
  if (d < LEAST_ORDER || !find_candidate(d, a, work)) return false;
  //@ ghost Formed:;
  bool close = aniso_squares_back(d, a, s, s + cells(d, d));
  //@ assert root: unchanged{Formed, Here}(s, d, d);
  //@ assert factor: moved_beside{Formed, Here}(s, s, X, d);
  //@ assert input: moved_beside{Formed, Here}(s, s, a, d);
  return close;
}

bool aniso_checked_root(size_t d, const double *a, double *result, double *work) {
  if (!find_root(d, a, work)) return false;
  //@ ghost Found:;
  aniso_copy(cells(d, d), work + cells(d, d), result);
  //@ assert root: moved{Found, Here}(S, result, d);
  //@ assert factor: moved_beside{Found, Here}(S, result, X, d);
  //@ assert input: moved_beside{Found, Here}(S, result, a, d);
  //@ assert gram: is_gram(result, X, d);
  return true;
}

/*@ requires order(d) && \valid(SQUARE(x, d));
    assigns *SQUARE(x, d);
    ensures \forall integer p, q; 0 <= p < d && 0 <= q < d ==> is_delta(p, q, AT(x, d, p, q)); */
static void set_identity(size_t d, double *x) {
  aniso_fill(cells(d, d), 0, x);
  /*@ loop invariant 0 <= i <= d;
      loop invariant \forall integer p, q; 0 <= p < d && 0 <= q < d ==>
        is_same(AT(x, d, p, q), p == q && p < i ? 1.0 : 0.0);
      loop assigns i, *SQUARE(x, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) x[idx(d, d, i, i)] = 1;
}

/* result = (L Lᵀ)⁻¹. */
/*@ requires SQUARES(l, x, result) && lower_triangular(l, d) && positive_diagonal(l, d);
    assigns *SQUARE(x, d), *SQUARE(result, d);
    ensures symmetric(result, d) && is_gram(result, x, d) && is_right_inverse(x, l, d); */
static void invert_product(size_t d, const double *l, double *x, double *result) {
  set_identity(d, x);
  //@ assert kept: unchanged{Pre, Here}(l, d, d);
  aniso_solve_triangular(d, l, x);
  //@ ghost Solved:;
  //@ assert solved: is_right_inverse(x, l, d);
  form_gram(d, x, result);
  //@ assert inverse: unchanged{Solved, Here}(x, d, d);
  //@ assert both: moved_beside{Solved, Here}(x, x, l, d);
}

/*@ requires SQUARES(l, x, result) && \valid_read(SQUARE(s, d));
    requires \separated(SQUARE(s, d), \union(SQUARE(l, d), SQUARE(x, d), SQUARE(result, d)));
    assigns *SQUARE(l, d), *SQUARE(x, d), *SQUARE(result, d);
    ensures gram: \result ==> symmetric(result, d) && is_gram(result, x, d);
    ensures inverse: \result ==> is_right_inverse(x, l, d);
    ensures factor: \result ==> is_factor{Post, Post}(s, l, d);
    ensures untouched: !\result ==> unchanged{Pre, Post}(result, D2); */
static bool invert(size_t d, const double *s, double *l, double *x, double *result) {
  if (!aniso_cholesky(d, s, l)) return false;
  //@ ghost Factored:;
  //@ assert input: unchanged{Pre, Here}(s, d, d);
  //@ assert factor: is_factor{Here, Here}(s, l, d);
  invert_product(d, l, x, result);
  //@ assert root: unchanged{Factored, Here}(s, d, d);
  //@ assert both: moved_beside{Factored, Here}(s, s, l, d);
  return true;
}

bool aniso_checked_inverse_root(size_t d, const double *a, double *result, double *work) {
  if (d > LARGEST_INVERTED || !find_root(d, a, work)) return false;
  //@ ghost Found:;
  //@ assert spared: unchanged{Pre, Here}(result, D2);
  double *x = work, *s = x + cells(d, d), *l = s + cells(d, d);
  bool inverted = invert(d, s, l, x, result);
  //@ assert root: unchanged{Found, Here}(s, d, d);
  //@ assert input: moved_beside{Found, Here}(s, s, a, d);
  //@ assert through: inverted ==> inverts_root(result, a, d, s, l, x);
  return inverted;
}
