/* Cholesky succeeds on every positive definite matrix, over the reals: wherever it fails,
   `factor_or_refute` builds a vector x ≠ 0 with xᵀ A x ≤ 0. */
#include "linalg/portable/dot.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/linalg/columns.acsl"
#include "proofs/lemmas/linalg/definite.acsl"
#include "proofs/lemmas/linalg/symmetry.acsl"
#endif

// clang-format off
#define VECTOR (x + (0 .. n - 1))
// clang-format on

/*@ requires order(n) && \valid_read(l + CELLS(n, n)) && \valid(VECTOR) && t < n;
    requires \separated(l + CELLS(n, n), VECTOR) && is_positive(AT(l, n, t, t)) && is_zero(x[t]);
    assigns x[t];
    ensures set: weight_set{Pre, Post}(l, x, n, t);
    ensures cancelled: is_zero(weighed(l, x, n, t, n)); */
static void cancel_column(size_t n, const double *l, size_t t, double *x) {
  double sum = 0;
  /*@ loop invariant 0 <= i <= n && sum == weighed(l, x, n, t, i);
      loop assigns i, sum;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) sum += l[idx(n, n, i, t)] * x[i];
  double diagonal = l[idx(n, n, t, t)], weight = -sum / diagonal;
  //@ assert sum + diagonal * weight == 0;
  x[t] = weight;
  //@ assert weight_set{Pre, Here}(l, x, n, t);
}

/* Back substitution: x ends with a 1 in cell j, and is orthogonal to L's first j columns. */
/*@ requires order(n) && \valid_read(l + CELLS(n, n)) && \valid(VECTOR) && j < n;
    requires \separated(l + CELLS(n, n), VECTOR) && leading_factor(l, n, j);
    assigns x[0 .. n - 1];
    ensures ends_at(x, n, j);
    ensures \forall integer u; 0 <= u < j ==> is_zero(weighed(l, x, n, u, n)); */
static void null_vector(size_t n, const double *l, size_t j, double *x) {
  /*@ loop invariant 0 <= k <= n;
      loop invariant \forall integer i; 0 <= i < k ==> is_delta(i, j, x[i]);
      loop assigns k, x[0 .. n - 1];
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) x[k] = k == j ? 1.0 : 0.0;
  /*@ loop invariant 0 <= t <= j && ends_at(x, n, j);
      loop invariant unset: \forall integer i; 0 <= i < t ==> is_zero(x[i]);
      loop invariant done: \forall integer u; t <= u < j ==> is_zero(weighed(l, x, n, u, n));
      loop assigns t, x[0 .. n - 1];
      loop variant t; */
  for (size_t t = j; t > 0; t--) {
    //@ assert unchanged{Pre, Here}(l, n, n);
    cancel_column(n, l, t - 1, x);
    //@ assert \forall integer u; t <= u < j ==> is_zero(AT(l, n, t - 1, u));
  }
}

/*@ requires order(n) && \valid_read(a + CELLS(n, n)) && \valid_read(l + CELLS(n, n));
    requires \valid(VECTOR) && \separated(a + CELLS(n, n), l + CELLS(n, n), VECTOR);
    requires symmetric(a, n) && failed_pivot{Here, Here}(a, l, n, j);
    assigns x[0 .. n - 1];
    ensures nonzero: is_positive(x[j]);
    ensures not_definite: energy(a, x, n, n) <= 0; */
static void refute(size_t n, const double *a, const double *l, size_t j, double *x) {
  (void)a;
  null_vector(n, l, j, x);
  //@ assert unchanged{Pre, Here}(a, n, n) && same_columns{Pre, Here}(l, n, n);
#define SLACK (AT(a, n, j, j) - row_dot(l, l, n, j, j, j))
  /*@ assert lower: \forall integer p, q; 0 <= q <= p <= j && q < j ==>
        AT(a, n, p, q) == row_dot(l, l, n, p, q, j); */
  //@ assert split: symmetric(a, n) && splits(a, l, x, n, j, SLACK) && SLACK <= 0;
  /*@ loop invariant 0 <= t <= j;
      loop invariant \forall integer p; gram_applied(l, x, n, p, t, n) == 0;
      loop assigns t;
      loop variant j - t; */
  for (size_t t = 0; t < j; t++) {
    /*@ assert \forall integer p; adds_multiple(gram_applied(l, x, n, p, t, n), AT(l, n, p, t),
          weighed(l, x, n, t, n), gram_applied(l, x, n, p, t + 1, n)); */
  }
  //@ assert only_slack(a, x, n, j, SLACK);
}

// clang-format off
#define FAILED(j) failed_pivot{Here, Here}(a, l, n, j)
// clang-format on

/*@ requires order(n) && \valid_read(a + CELLS(n, n)) && \valid_read(l + CELLS(n, n));
    requires \exists integer f; FAILED(f);
    assigns \nothing;
    ensures FAILED(\result); */
static size_t find_failure(size_t n, const double *a, const double *l) {
  size_t j = 0;
  /*@ loop invariant 0 <= j < n && \forall integer f; FAILED(f) ==> j <= f;
      loop assigns j;
      loop variant n - j; */
  while (a[idx(n, n, j, j)] > dot_rows(n, n, n, l, l, j, j, j)) j++;
  /*@ assert step: row_dot(l, l, n, j, j, j + 1) ==
        mac(row_dot(l, l, n, j, j, j), AT(l, n, j, j), AT(l, n, j, j)); */
  return j;
}

/*@ requires order(n) && \valid_read(a + CELLS(n, n)) && \valid(l + CELLS(n, n)) && \valid(VECTOR);
    requires \separated(a + CELLS(n, n), l + CELLS(n, n), VECTOR) && symmetric(a, n);
    assigns l[CELLS(n, n)], x[0 .. n - 1];
    ensures nonzero: !\result ==> \exists integer i; 0 <= i < n && is_positive(x[i]);
    ensures not_definite: !\result ==> energy(a, x, n, n) <= 0; */
bool factor_or_refute(size_t n, const double *a, double *l, double *x) {
  if (aniso_cholesky(n, a, l)) return true;
  //@ assert unchanged{Pre, Here}(a, n, n);
  //@ assert \forall integer f; failed_pivot{Pre, Here}(a, l, n, f) ==> FAILED(f);
  refute(n, a, l, find_failure(n, a, l), x);
  return false;
}
