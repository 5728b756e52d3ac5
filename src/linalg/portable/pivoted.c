/* Pivoted Cholesky. No rows move: `taken` marks those that have been pivots, and `left` holds the
   diagonal of the Schur complement. */
#include "linalg/portable/dot.h"
#include "linalg/portable/portable.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/linalg/pivot_step.acsl"
#include "proofs/lemmas/linalg/symmetry.acsl"
#endif

// clang-format off
#define IN(i) (0 <= (i) < n)
#define INPUT(i, j) \at(AT(a, n, i, j), Pre)
#define LIST(x) ((x) + (0 .. n - 1))
#define ARRAYS                                                                     \
  (order(n) && \valid_read(a + CELLS(n, n)) && \valid(f + CELLS(n, n)) &&          \
   \valid(LIST(left)) && \valid(LIST(taken)) &&                                    \
   \separated(a + CELLS(n, n), f + CELLS(n, n), LIST(left), LIST(taken)))
/* After s columns: F Fᵀ matches A in the columns that were taken, and `left` is the rest. */
#define NARROW(s) (\forall integer i, t; IN(i) && (s) <= t < n ==> is_zero(AT(f, n, i, t)))
#define LEFT(s) (\forall integer i; IN(i) ==> left[i] == INPUT(i, i) - row_dot(f, f, n, i, i, s))
#define MATCHED(s)                                                        \
  (\forall integer i, j; IN(i) && IN(j) && is_positive(taken[j]) ==> \
   row_dot(f, f, n, i, j, s) == INPUT(i, j))
// clang-format on

/*@ requires ARRAYS;
    assigns f[CELLS(n, n)], left[0 .. n - 1], taken[0 .. n - 1];
    ensures NARROW(0) && no_flags(taken, n);
    ensures \forall integer i; IN(i) ==> left[i] == INPUT(i, i); */
static void start(size_t n, const double *a, double *f, double *left, double *taken) {
  size_t count = cells(n, n);
  /*@ loop invariant 0 <= k <= count;
      loop invariant \forall integer e; 0 <= e < k ==> is_zero(f[e]);
      loop assigns k, f[CELLS(n, n)];
      loop variant count - k; */
  for (size_t k = 0; k < count; k++) f[k] = 0;
  /*@ loop invariant 0 <= k <= n && no_flags(taken, k);
      loop invariant \forall integer i; 0 <= i < k ==> left[i] == INPUT(i, i);
      loop assigns k, left[0 .. n - 1], taken[0 .. n - 1];
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) {
    left[k] = a[idx(n, n, k, k)];
    taken[k] = 0;
  }
}

/*@ requires n > 0 && \valid_read(LIST(left));
    assigns \nothing;
    ensures \result < n && \forall integer i; IN(i) ==> left[i] <= left[\result]; */
static size_t largest_left(size_t n, const double *left) {
  size_t best = 0;
  /*@ loop invariant 0 <= best < k <= n;
      loop invariant \forall integer i; 0 <= i < k ==> left[i] <= left[best];
      loop assigns k, best;
      loop variant n - k; */
  for (size_t k = 1; k < n; k++) {
    if (left[k] > left[best]) best = k;
  }
  return best;
}

/* Column s of F for the pivot p, with zeros in the rows that are taken. */
/*@ requires order(n) && \valid_read(a + CELLS(n, n)) && \valid(f + CELLS(n, n));
    requires \valid_read(LIST(taken)) && p < n && s < n && root > 0;
    requires \separated(a + CELLS(n, n), f + CELLS(n, n), LIST(taken));
    requires new_cell(root, taken[p], row_dot(f, f, n, p, p, s), root, AT(a, n, p, p));
    assigns f[CELLS(n, n)];
    ensures pivot: AT(f, n, p, s) == root;
    ensures kept: \forall integer i, t; IN(i) && IN(t) && t != s ==>
      AT(f, n, i, t) == \old(AT(f, n, i, t));
    ensures column: \forall integer i; IN(i) ==> new_cell(AT(f, n, i, s), \old(taken[i]),
      row_dot{Pre}(f, f, n, i, p, s), root, INPUT(p, i)); */
static void fill_column(size_t n, const double *a, const double *taken, size_t p, size_t s,
                        double root, double *f) {
  /*@ loop invariant 0 <= k <= n;
      loop invariant pivot: p < k ==> AT(f, n, p, s) == root;
      loop invariant kept: \forall integer i, t; IN(i) && IN(t) && t != s ==>
        AT(f, n, i, t) == \at(AT(f, n, i, t), Pre);
      loop invariant column: \forall integer i; 0 <= i < k ==> new_cell(AT(f, n, i, s),
        \at(taken[i], Pre), row_dot{Pre}(f, f, n, i, p, s), root, INPUT(p, i));
      loop assigns k, f[CELLS(n, n)];
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) {
    //@ assert same_columns{Pre, Here}(f, n, s);
    double cell = 0, x = a[idx(n, n, p, k)], flag = taken[k];
    //@ assert \let i = k; x == INPUT(p, i) && flag == \at(taken[i], Pre);
    if (k == p) {
      cell = root;
    } else if (!(flag > 0)) {
      cell = fl_div(x - dot_rows(n, n, n, f, f, k, p, s), root);
    }
    //@ assert new_cell(cell, flag, row_dot{Pre}(f, f, n, k, p, s), root, x);
    f[idx(n, n, k, s)] = cell;
  }
}

/*@ requires order(n) && s < n && \valid_read(f + CELLS(n, n)) && \valid(LIST(left));
    requires \separated(f + CELLS(n, n), LIST(left));
    assigns left[0 .. n - 1];
    ensures \forall integer i; IN(i) ==>
      left[i] == \old(left[i] - AT(f, n, i, s) * AT(f, n, i, s)); */
static void reduce_left(size_t n, const double *f, size_t s, double *left) {
  /*@ loop invariant 0 <= k <= n;
      loop invariant \forall integer i; 0 <= i < k ==>
        left[i] == \at(left[i] - AT(f, n, i, s) * AT(f, n, i, s), Pre);
      loop invariant \forall integer i; k <= i < n ==> left[i] == \at(left[i], Pre);
      loop assigns k, left[0 .. n - 1];
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) {
    double cell = f[idx(n, n, k, s)];
    //@ assert \let i = k; cell == \at(AT(f, n, i, s), Pre);
    left[k] -= cell * cell;
  }
}

/* Rounding leaves a trace of the pivot in `left`, which must not be chosen again. */
/*@ requires p < n && \valid(LIST(left)) && \valid(LIST(taken));
    requires \separated(LIST(left), LIST(taken));
    assigns left[p], taken[p];
    ensures is_zero(left[p]) && is_positive(taken[p]);
    ensures \forall integer i; IN(i) && i != p ==> taken[i] == \old(taken[i]); */
static void mark_taken(size_t n, size_t p, double *left, double *taken) {
  (void)n;
  left[p] = 0;
  taken[p] = 1;
}

/*@ requires ARRAYS && symmetric(a, n) && p < n && s < n && is_positive(left[p]);
    requires NARROW(s) && LEFT(s) && MATCHED(s);
    assigns f[CELLS(n, n)], left[0 .. n - 1], taken[p];
    ensures narrow: NARROW(s + 1);
    ensures left: LEFT(s + 1);
    ensures matched: MATCHED(s + 1);
    ensures pivot: pivot_added{Pre, Post}(f, taken, n, p, s); */
static void take_pivot(size_t n, const double *a, size_t p, size_t s, double *f, double *left,
                       double *taken) {
  double root = fl_sqrt(left[p]);
  fill_column(n, a, taken, p, s, root, f);
  //@ ghost Filled:;
  reduce_left(n, f, s, left);
  mark_taken(n, p, left, taken);
  //@ assert factor: unchanged{Filled, Here}(f, n, n);
  //@ assert raised: flag_raised{Pre, Here}(taken, n, p);
  //@ assert column: column_added{Pre, Here}(a, f, taken, n, p, s, root);
  //@ assert diagonal: diagonal_reduced{Pre, Here}(f, left, n, s);
}

/*@ requires order(n) && p < n && s < n && \valid(LIST(pivots));
    requires \separated(\union(f + CELLS(n, n), LIST(left), LIST(taken)), LIST(pivots));
    assigns pivots[s];
    ensures stored: is_index(pivots[s], n) && as_index(pivots[s]) == p;
    ensures earlier: unchanged{Pre, Post}(pivots, s);
    ensures kept: same_factor{Pre, Post}(f, left, taken, n); */
static void record_pivot(size_t n, size_t p, size_t s, double *pivots)
/*@ ghost (double *f, double *left, double *taken) */ {
  (void)n;
  pivots[s] = (double)p;
}

// clang-format off
#define PIVOTS(count)                                                  \
  (\forall integer u; 0 <= u < (count) ==> is_index(pivots[u], n) && \
   was_pivot(f, taken, n, as_index(pivots[u]), u))
// clang-format on

/*@ requires ARRAYS && symmetric(a, n) && p < n && s < n && is_positive(left[p]);
    requires \valid(LIST(pivots));
    requires \separated(a + CELLS(n, n), f + CELLS(n, n), LIST(left), LIST(taken), LIST(pivots));
    requires NARROW(s) && LEFT(s) && MATCHED(s) && PIVOTS(s) && flags_set(taken, n) == s;
    assigns f[CELLS(n, n)], left[0 .. n - 1], taken[0 .. n - 1], pivots[0 .. n - 1];
    ensures narrow: NARROW(s + 1);
    ensures left: LEFT(s + 1);
    ensures matched: MATCHED(s + 1);
    ensures pivots: PIVOTS(s + 1);
    ensures count: flags_set(taken, n) == s + 1; */
static void add_column(size_t n, const double *a, size_t p, size_t s, double *f, double *pivots,
                       double *left, double *taken) {
  take_pivot(n, a, p, s, f, left, taken);
  record_pivot(n, p, s, pivots) /*@ ghost (f, left, taken) */;
  //@ assert earlier: \forall integer u; 0 <= u < s ==> pivots[u] == \at(pivots[u], Pre);
}

/*@ requires ARRAYS && symmetric(a, n) && threshold >= 0 && \valid(LIST(pivots));
    requires \separated(a + CELLS(n, n), f + CELLS(n, n), LIST(left), LIST(taken), LIST(pivots));
    assigns f[CELLS(n, n)], left[0 .. n - 1], taken[0 .. n - 1], pivots[0 .. n - 1];
    ensures state: \result <= n && NARROW(\result) && PIVOTS(\result);
    ensures product: \forall integer i, u; IN(i) && 0 <= u < \result ==>
      \let p = as_index(pivots[u]); row_dot(f, f, n, i, p, \result) == INPUT(i, p);
    ensures remainder: \forall integer i; IN(i) ==>
      INPUT(i, i) - row_dot(f, f, n, i, i, \result) <= threshold; */
static size_t factor_pivoted(size_t n, const double *a, double threshold, double *f, double *pivots,
                             double *left, double *taken) {
  start(n, a, f, left, taken);
  /*@ loop invariant 0 <= s <= n;
      loop invariant input: unchanged{Pre, Here}(a, n, n);
      loop invariant narrow: NARROW(s);
      loop invariant left: LEFT(s);
      loop invariant matched: MATCHED(s);
      loop invariant pivots: PIVOTS(s);
      loop invariant count: flags_set(taken, n) == s;
      loop assigns s, f[CELLS(n, n)], left[0 .. n - 1], taken[0 .. n - 1], pivots[0 .. n - 1];
      loop variant n - s; */
  for (size_t s = 0; s < n; s++) {
    size_t p = largest_left(n, left);
    if (!(left[p] > threshold)) return s;
    add_column(n, a, p, s, f, pivots, left, taken);
  }
  //@ assert all_taken: \forall integer i; IN(i) ==> is_positive(taken[i]);
  return n;
}

size_t aniso_portable_cholesky_pivoted(size_t n, const double *a, double threshold, double *f,
                                       double *pivots, double *work) {
  return factor_pivoted(n, a, threshold, f, pivots, work, work + n);
}
