/* The polar factor by one-sided Jacobi: rotations J make the rows of J M = Σ Vᵀ orthogonal, and
   then W = Jᵀ Vᵀ. */
#include "linalg/polar.h"

#include "linalg/portable/portable.h"
#include "linalg/scalar.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/linalg/polar_kept.acsl"
#include "proofs/lemmas/linalg/turns.acsl"
#endif

#define MAX_SWEEPS 100
/* A row whose squared length is below this counts as zero. */
#define VANISHED 0x1p-900

#define OLD(a, i, j) \at(AT(a, n, i, j), Pre)
#define NEW(a, i, j) AT(a, n, i, j)
#define ARRAYS \
  (order(n) && \valid(SQUARE(rows, n)) && \valid(SQUARE(turns, n)) && \
   \separated(SQUARE(rows, n), SQUARE(turns, n)))

/*@ // The pairs of rows before (p, q) are orthogonal.
    predicate settled_before{L}(double *rows, integer n, integer p, integer q) =
      \forall integer i, j; 0 <= i < j < n && (i < p || (i == p && j < q)) ==>
        rows_at_right_angles(rows, n, i, j); */

/*@ requires order(n) && p < n && q < n && \valid_read(SQUARE(a, n));
    assigns \nothing;
    ensures \result == row_dot(a, a, n, p, q, n) && (p == q ==> \result >= 0); */
ANISO_INLINE double rows_product(size_t n, const double *a, size_t p, size_t q) {
  double sum = 0;
  /*@ loop invariant 0 <= k <= n && sum == row_dot(a, a, n, p, q, k) && (p == q ==> sum >= 0);
      loop assigns k, sum;
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) sum += a[idx(n, n, p, k)] * a[idx(n, n, q, k)];
  return sum;
}

/*@ requires order(n) && p < q < n && \valid(SQUARE(a, n)) && on_circle(c, s);
    assigns *SQUARE(a, n);
    ensures rows_rotated{Pre, Post}(a, n, n, p, q, c, s); */
ANISO_INLINE void turn_rows(size_t n, double *a, size_t p, size_t q, double c, double s) {
  /*@ loop invariant 0 <= k <= n;
      loop invariant done: \forall integer j; 0 <= j < k ==>
        rotates(c, s, OLD(a, p, j), OLD(a, q, j), NEW(a, p, j), NEW(a, q, j));
      loop invariant kept: \forall integer i, j; IN(i) && IN(j) ==>
        j >= k || (i != p && i != q) ==> NEW(a, i, j) == OLD(a, i, j);
      loop assigns k, *SQUARE(a, n);
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) {
    size_t e = idx(n, n, p, k), f = idx(n, n, q, k);
    double x = a[e], y = a[f];
    a[e] = c * x - s * y;
    a[f] = s * x + c * y;
    //@ assert rotates(c, s, x, y, a[e], a[f]);
  }
}

/*@ requires ARRAYS && p < q < n && on_circle(c, s);
    assigns *SQUARE(rows, n), *SQUARE(turns, n);
    ensures same_products{Pre, Post}(turns, rows, n); */
ANISO_INLINE void turn_both(size_t n, double *rows, double *turns, size_t p, size_t q, double c,
                            double s) {
  turn_rows(n, rows, p, q, c, s);
  //@ ghost Rows:;
  turn_rows(n, turns, p, q, c, s);
  //@ assert turns_kept: unchanged{Pre, Rows}(turns, n, n);
  //@ assert rows_kept: unchanged{Rows, Here}(rows, n, n);
  //@ assert turns: rows_rotated{Pre, Here}(turns, n, n, p, q, c, s);
  //@ assert rows: rows_rotated{Pre, Here}(rows, n, n, p, q, c, s);
  //@ assert both: both_rotated{Pre, Here}(turns, rows, n, p, q, c, s);
}

/*@ requires order(n);
    assigns \nothing;
    ensures \result <==> at_right_angles(pp, pq, qq, n); */
ANISO_INLINE bool at_right_angles(double pp, double pq, double qq, size_t n) {
  if (pp < VANISHED || qq < VANISHED) return true;
  return real_abs(pq) <= ANISO_EPSILON * real_sqrt((double)n + 2) * real_sqrt(pp) * real_sqrt(qq);
}

/*@ assigns \nothing; */
ANISO_INLINE double tangent_between(double pp, double pq, double qq) {
  double size = real_abs(qq - pp) + real_abs(pq), x = (qq - pp) / size, y = 2 * pq / size;
  return y / (x + with_sign_of(real_sqrt(real_abs(x * x + y * y)), x));
}

/*@ assigns \nothing;
    ensures on_circle(\result, \result * t); */
ANISO_INLINE double cosine_of(double t) { return 1 / real_sqrt(1 + t * t); }

/* Makes rows p and q orthogonal, and returns whether they were not. */
/*@ requires ARRAYS && p < q < n;
    assigns *SQUARE(rows, n), *SQUARE(turns, n);
    ensures products: same_products{Pre, Post}(turns, rows, n);
    ensures settled: !\result && settled_before{Pre}(rows, n, p, q) ==>
      settled_before(rows, n, p, q + 1); */
ANISO_INLINE bool separate(size_t n, double *rows, double *turns, size_t p, size_t q) {
  double pp = rows_product(n, rows, p, p), qq = rows_product(n, rows, q, q);
  if (pp < VANISHED || qq < VANISHED) return false;
  double pq = rows_product(n, rows, p, q);
  if (at_right_angles(pp, pq, qq, n)) return false;
  double t = tangent_between(pp, pq, qq), c = cosine_of(t);
  turn_both(n, rows, turns, p, q, c, c * t);
  return true;
}

/*@ requires ARRAYS;
    assigns *SQUARE(rows, n), *SQUARE(turns, n);
    ensures products: same_products{Pre, Post}(turns, rows, n);
    ensures settled: !\result ==> orthogonal_rows(rows, n); */
ANISO_VECTORIZED static bool sweep_rows(size_t n, double *rows, double *turns) {
  bool turned = false;
  /*@ loop invariant 0 <= p <= n;
      loop invariant products: same_products{Pre, Here}(turns, rows, n);
      loop invariant settled: !turned ==> settled_before(rows, n, p, 0);
      loop assigns p, turned, *SQUARE(rows, n), *SQUARE(turns, n);
      loop variant n - p; */
  for (size_t p = 0; p < n; p++)
    /*@ loop invariant p < q <= n;
        loop invariant products: same_products{Pre, Here}(turns, rows, n);
        loop invariant settled: !turned ==> settled_before(rows, n, p, q);
        loop assigns q, turned, *SQUARE(rows, n), *SQUARE(turns, n);
        loop variant n - q; */
    for (size_t q = p + 1; q < n; q++)
      if (separate(n, rows, turns, p, q)) turned = true;
  return turned;
}

/*@ requires ARRAYS;
    assigns *SQUARE(rows, n), *SQUARE(turns, n);
    ensures products: same_products{Pre, Post}(turns, rows, n);
    ensures settled: \result ==> orthogonal_rows(rows, n); */
static bool settle_rows(size_t n, double *rows, double *turns) {
  bool turned = true;
  /*@ loop invariant 0 <= sweep <= MAX_SWEEPS && same_products{Pre, Here}(turns, rows, n);
      loop invariant !turned ==> orthogonal_rows(rows, n);
      loop assigns sweep, turned, *SQUARE(rows, n), *SQUARE(turns, n);
      loop variant MAX_SWEEPS - sweep; */
  for (int sweep = 0; sweep < MAX_SWEEPS && turned; sweep++) turned = sweep_rows(n, rows, turns);
  return !turned;
}

/*@ assigns \nothing;
    ensures \result == to_unit_length(squares); */
static double to_unit_length(double squares) {
  return squares < VANISHED ? 0 : 1 / real_sqrt(squares);
}

#define NORMALIZED(i, j) \
  (NEW(units, i, j) == \at(unit_cell(row_dot(rows, rows, n, i, i, n), AT(rows, n, i, j)), Pre))

/*@ requires order(n) && \valid_read(SQUARE(rows, n)) && \valid(SQUARE(units, n));
    requires \separated(SQUARE(rows, n), SQUARE(units, n));
    assigns *SQUARE(units, n);
    ensures holds_unit_rows{Pre, Post}(units, rows, n); */
static void normalize_rows(size_t n, const double *rows, double *units) {
  /*@ loop invariant 0 <= p <= n;
      loop invariant \forall integer i, j; 0 <= i < p && IN(j) ==> NORMALIZED(i, j);
      loop assigns p, *SQUARE(units, n);
      loop variant n - p; */
  for (size_t p = 0; p < n; p++) {
    //@ assert kept: squares_kept{Pre, Here}(rows, rows, n);
    double factor = to_unit_length(rows_product(n, rows, p, p));
    //@ assert factor: factor == to_unit_length(row_dot{Pre}(rows, rows, n, p, p, n));
    /*@ loop invariant 0 <= k <= n;
        loop invariant \forall integer i, j; 0 <= i <= p && IN(j) && (i < p || j < k) ==>
          NORMALIZED(i, j);
        loop assigns k, *SQUARE(units, n);
        loop variant n - k; */
    for (size_t k = 0; k < n; k++) {
      size_t e = idx(n, n, p, k);
      //@ assert cell: \let c = e; rows[e] == \at(rows[c], Pre);
      units[e] = factor * rows[e];
    }
  }
}

/*@ requires ARRAYS && \valid_read(SQUARE(m, n));
    requires \separated(SQUARE(m, n), SQUARE(rows, n), SQUARE(turns, n));
    assigns *SQUARE(rows, n), *SQUARE(turns, n);
    ensures orthogonal: orthonormal_columns(turns, n, n);
    ensures product: \forall integer i, j; IN(i) && IN(j) ==>
      col_dot(turns, n, rows, n, i, j, n) == OLD(m, i, j); */
static void start_turns(size_t n, const double *m, double *rows, double *turns) {
  size_t count = cells(n, n);
  /*@ loop invariant 0 <= e <= count;
      loop invariant \forall integer k; 0 <= k < e ==> rows[k] == \at(m[k], Pre);
      loop assigns e, *SQUARE(rows, n);
      loop variant count - e; */
  for (size_t e = 0; e < count; e++) rows[e] = m[e];
  //@ ghost Copied:;
  /*@ loop invariant 0 <= p <= n;
      loop invariant \forall integer i, j; 0 <= i < p && IN(j) ==> is_delta(i, j, NEW(turns, i, j));
      loop assigns p, *SQUARE(turns, n);
      loop variant n - p; */
  for (size_t p = 0; p < n; p++)
    /*@ loop invariant 0 <= q <= n;
        loop invariant \forall integer i, j; 0 <= i <= p && IN(j) && (i < p || j < q) ==>
          is_delta(i, j, NEW(turns, i, j));
        loop assigns q, *SQUARE(turns, n);
        loop variant n - q; */
    for (size_t q = 0; q < n; q++) turns[idx(n, n, p, q)] = p == q ? 1.0 : 0.0;
  //@ assert kept: unchanged{Copied, Here}(rows, count);
  //@ assert identity: starts_turning(turns, n);
}

/*@ requires order(n) && \valid_read(SQUARE(rows, n)) && \valid_read(SQUARE(turns, n));
    requires \valid(SQUARE(w, n)) && \valid(SQUARE(units, n));
    requires \separated(SQUARE(w, n), SQUARE(units, n), SQUARE(rows, n), SQUARE(turns, n));
    requires orthonormal_columns(turns, n, n) && orthogonal_rows(rows, n);
    assigns *SQUARE(w, n), *SQUARE(units, n);
    ensures factor: polar_through(w, n, turns, rows);
    ensures product: \forall integer i, j; IN(i) && IN(j) ==>
      col_dot(turns, n, rows, n, i, j, n) == col_dot{Pre}(turns, n, rows, n, i, j, n); */
static void form_factor(size_t n, const double *rows, const double *turns, double *units,
                        double *w) {
  normalize_rows(n, rows, units);
  //@ assert first: unchanged{Pre, Here}(turns, n, n);
  aniso_portable_gemm_columns(n, n, n, turns, units, ANISO_STORE, w);
  //@ assert turns_kept: unchanged{Pre, Here}(turns, n, n);
  //@ assert rows_kept: unchanged{Pre, Here}(rows, n, n);
  //@ assert kept: squares_kept{Pre, Here}(turns, rows, n);
}

bool aniso_portable_polar(size_t n, double *m, double *work) {
  double *turns = work, *rows = work + cells(n, n);
  start_turns(n, m, rows, turns);
  bool settled = settle_rows(n, rows, turns);
  if (settled) form_factor(n, rows, turns, rows + cells(n, n), m);
  return settled;
}

/* Rounded rotations stretch a row of J as they do that of J M, so the quotient is five times as
   accurate as the length. */
/*@ requires ARRAYS && p < n;
    assigns \nothing;
    ensures \result == singular_value(turns, rows, n, p); */
static double singular_value_of(size_t n, const double *rows, const double *turns, size_t p) {
  return real_sqrt(rows_product(n, rows, p, p)) / real_sqrt(rows_product(n, turns, p, p));
}

/*@ requires ARRAYS && \valid(SPAN(values, n));
    requires \separated(SPAN(values, n), SQUARE(rows, n), SQUARE(turns, n));
    requires orthonormal_columns(turns, n, n) && orthogonal_rows(rows, n);
    assigns *SPAN(values, n);
    ensures orthonormal_columns(turns, n, n) && orthogonal_rows(rows, n);
    ensures values: holds_singular_values(values, turns, rows, n);
    ensures product: \forall integer i, j; IN(i) && IN(j) ==>
      col_dot(turns, n, rows, n, i, j, n) == col_dot{Pre}(turns, n, rows, n, i, j, n); */
static void take_values(size_t n, const double *rows, const double *turns, double *values) {
  /*@ loop invariant 0 <= p <= n;
      loop invariant \forall integer i; 0 <= i < p ==>
        values[i] == singular_value{Pre}(turns, rows, n, i);
      loop assigns p, *SPAN(values, n);
      loop variant n - p; */
  for (size_t p = 0; p < n; p++) {
    //@ assert kept: squares_kept{Pre, Here}(rows, rows, n);
    //@ assert turns: squares_kept{Pre, Here}(turns, turns, n);
    values[p] = singular_value_of(n, rows, turns, p);
  }
  //@ assert rows_kept: squares_kept{Pre, Here}(rows, rows, n);
  //@ assert turns_kept: squares_kept{Pre, Here}(turns, turns, n);
  //@ assert both_kept: squares_kept{Pre, Here}(turns, rows, n);
}

bool aniso_portable_singular_values(size_t n, const double *m, double *values, double *work) {
  double *turns = work, *rows = work + cells(n, n);
  start_turns(n, m, rows, turns);
  bool settled = settle_rows(n, rows, turns);
  if (settled) take_values(n, rows, turns, values);
  return settled;
}
