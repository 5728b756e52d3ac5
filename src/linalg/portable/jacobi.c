/* The symmetric eigenproblem by cyclic Jacobi rotations. Every step keeps V orthogonal and Vᵀ D V
   equal to the input, so what is left off D's diagonal is the whole error. Convergence is checked
   at run time. The stopping rule is relative, which keeps graded definite matrices accurate
   (Demmel and Veselić, Jacobi's method is more accurate than QR, 1992). */
#include "linalg/layout.h"
#include "linalg/portable/portable.h"
#include "linalg/portable/rotate.h"

/* Ten are typical. Each level of a singular matrix's rounding noise can take a few more. */
#define MAX_SWEEPS 200
#define BATCH 8

// clang-format off
#define KEPT (jacobi_state(d, n, v, width) && (width == n ==> same_congruent{Pre, Here}(v, d, n)))
// clang-format on
#define SMALL(i, j) \
  negligible(AT(d, n, i, j), AT(d, n, i, i), AT(d, n, j, j), ANISO_EIGEN_TOLERANCE)

/*@ // g would clear cell (p, q), which is not zero yet.
    predicate would_clear{L}(double *d, integer n, integer p, integer q, rotation g) =
      0 <= p < q < n && !is_zero(AT(d, n, p, q)) && is_zero(g.pq) &&
      leaves(g, AT(d, n, p, p), AT(d, n, p, q), AT(d, n, q, q)); */

/*@ requires jacobi_arrays(d, n, v, width) && jacobi_state(d, n, v, width);
    requires would_clear(d, n, p, q, g);
    assigns d[CELLS(n, n)], v[CELLS(n, width)];
    ensures kept: KEPT;
    ensures others: \forall integer i, j, rotation h; OFF_PLANE(i) && OFF_PLANE(j) &&
      would_clear{Pre}(d, n, i, j, h) ==> would_clear(d, n, i, j, h);
    ensures lowers_mass: !is_zero(OLD(d, p, q)) &&
      off_mass(d, n, n) == \old(off_mass(d, n, n)) - 2 * (OLD(d, p, q) * OLD(d, p, q)); */
ANISO_INLINE void clear_cell(size_t n, double *d, size_t width, double *v, size_t p, size_t q,
                             rotation g) {
  rotate(n, d, width, v, p, q, g);
}

/*@ logic integer partner(integer n, integer round, integer p) =
      p <= round ? round - p : round + n - p; */

/* A round takes the pairs p < q with one value of p + q modulo n. */
/*@ requires order(n) && round < n && p < n;
    assigns \nothing;
    ensures \result == partner(n, round, p) && \result < n; */
ANISO_INLINE size_t partner_of(size_t n, size_t round, size_t p) {
  return p <= round ? round - p : round + n - p;
}

/* A sum bounds the geometric mean, and settles most cells without its two roots. */
/*@ assigns \nothing;
    ensures \result ==> !is_zero(pq); */
ANISO_INLINE bool needs_clearing(double pp, double pq, double qq) {
  if (real_abs(pq) > ANISO_EIGEN_TOLERANCE * (real_abs(pp) + real_abs(qq))) return true;
  return pq != 0 && !is_negligible(pq, pp, qq, ANISO_EIGEN_TOLERANCE);
}

#define PLANNED(u) would_clear(d, n, rows[u], partner(n, round, rows[u]), plan[u])

/* Clears a batch of a round's cells from row `first` on, and returns the row to go on from. The
   pairs share no row, so their angles are found first, and the roots and divisions overlap. */
/*@ requires jacobi_arrays(d, n, v, width) && jacobi_state(d, n, v, width);
    requires round < n && first < n;
    assigns d[CELLS(n, n)], v[CELLS(n, width)];
    ensures first < \result <= n;
    ensures kept: KEPT; */
ANISO_INLINE size_t clear_batch(size_t n, double *d, size_t width, double *v, size_t round,
                                size_t first) {
  rotation plan[BATCH];
  size_t rows[BATCH], count = 0, p = first;
  /*@ loop invariant first <= p <= n && 0 <= count <= BATCH && count <= p - first;
      loop invariant planned: \forall integer u; 0 <= u < count ==> rows[u] < p && PLANNED(u);
      loop invariant distinct: \forall integer u, w; 0 <= u < w < count ==> rows[u] < rows[w];
      loop assigns p, count, plan[0 .. BATCH - 1], rows[0 .. BATCH - 1];
      loop variant n - p; */
  for (; p < n && count < BATCH; p++) {
    size_t q = partner_of(n, round, p);
    if (q <= p) {
      p = p <= round ? round : n - 1;
      continue;
    }
    double pp = d[idx(n, n, p, p)], pq = d[idx(n, n, p, q)], qq = d[idx(n, n, q, q)];
    if (!needs_clearing(pp, pq, qq)) continue;
    rotation g = clearing_rotation(pp, pq, qq);
    //@ assert would_clear(d, n, p, q, g);
    plan[count] = g;
    rows[count++] = p;
  }
  /*@ loop invariant 0 <= k <= count;
      loop invariant kept: KEPT;
      loop invariant planned: \forall integer u; k <= u < count ==> PLANNED(u);
      loop assigns k, d[CELLS(n, n)], v[CELLS(n, width)];
      loop variant count - k; */
  for (size_t k = 0; k < count; k++) {
    //@ assert PLANNED(k);
    clear_cell(n, d, width, v, rows[k], partner_of(n, round, rows[k]), plan[k]);
  }
  return p;
}

/*@ requires jacobi_arrays(d, n, v, width) && jacobi_state(d, n, v, width);
    assigns d[CELLS(n, n)], v[CELLS(n, width)];
    ensures kept: KEPT; */
ANISO_VECTORIZED static void sweep(size_t n, double *d, size_t width, double *v) {
  /*@ loop invariant 0 <= round <= n;
      loop invariant kept: KEPT;
      loop assigns round, d[CELLS(n, n)], v[CELLS(n, width)];
      loop variant n - round; */
  for (size_t round = 0; round < n; round++) {
    /*@ loop invariant 0 <= p <= n;
        loop invariant kept: KEPT;
        loop assigns p, d[CELLS(n, n)], v[CELLS(n, width)];
        loop variant n - p; */
    for (size_t p = 0; p < n;) p = clear_batch(n, d, width, v, round, p);
  }
}

/*@ requires order(n) && \valid_read(d + CELLS(n, n)) && symmetric(d, n);
    assigns \nothing;
    ensures \result <==> nearly_diagonal(d, n, ANISO_EIGEN_TOLERANCE); */
static bool is_nearly_diagonal(size_t n, const double *d) {
  /*@ loop invariant 0 <= p <= n;
      loop invariant rows: \forall integer i, j; 0 <= j < i < p ==> SMALL(i, j);
      loop assigns p;
      loop variant n - p; */
  for (size_t p = 0; p < n; p++) {
    /*@ loop invariant 0 <= q <= p;
        loop invariant cells: \forall integer j; 0 <= j < q ==> SMALL(p, j);
        loop assigns q;
        loop variant p - q; */
    for (size_t q = 0; q < p; q++) {
      double pp = d[idx(n, n, p, p)], pq = d[idx(n, n, p, q)], qq = d[idx(n, n, q, q)];
      if (!is_negligible(pq, pp, qq, ANISO_EIGEN_TOLERANCE)) return false;
    }
  }
  //@ assert upper: \forall integer i, j; 0 <= i < j < n ==> SMALL(j, i) && SMALL(i, j);
  return true;
}

/*@ requires order(n) && \valid_read(d + CELLS(n, n)) && first < n;
    assigns \nothing;
    ensures first <= \result < n;
    ensures \forall integer i; first <= i < n ==> AT(d, n, i, i) <= AT(d, n, \result, \result); */
ANISO_INLINE size_t largest_from(size_t n, const double *d, size_t first) {
  size_t best = first;
  /*@ loop invariant first <= best < k <= n;
      loop invariant \forall integer i; first <= i < k ==> AT(d, n, i, i) <= AT(d, n, best, best);
      loop assigns k, best;
      loop variant n - k; */
  for (size_t k = first + 1; k < n; k++) {
    if (d[idx(n, n, k, k)] > d[idx(n, n, best, best)]) best = k;
  }
  return best;
}

/* A selection sort whose exchanges are rotations too. */
/*@ requires jacobi_arrays(d, n, v, width) && jacobi_state(d, n, v, width);
    assigns d[CELLS(n, n)], v[CELLS(n, width)];
    ensures kept: KEPT;
    ensures sorted: descending_diagonal(d, n); */
ANISO_VECTORIZED static void sort_diagonal(size_t n, double *d, size_t width, double *v) {
  /*@ loop invariant 0 <= p <= n;
      loop invariant kept: KEPT;
      loop invariant sorted: \forall integer i, j; 0 <= i < p && i <= j < n ==>
        AT(d, n, i, i) >= AT(d, n, j, j);
      loop assigns p, d[CELLS(n, n)], v[CELLS(n, width)];
      loop variant n - p; */
  for (size_t p = 0; p < n; p++) {
    size_t q = largest_from(n, d, p);
    if (q > p) {
      double pp = d[idx(n, n, p, p)], pq = d[idx(n, n, p, q)], qq = d[idx(n, n, q, q)];
      rotate(n, d, width, v, p, q, quarter_turn(pp, pq, qq));
    }
  }
}

/*@ requires jacobi_arrays(d, n, v, width) && jacobi_state(d, n, v, width);
    assigns d[CELLS(n, n)], v[CELLS(n, width)];
    ensures kept: KEPT;
    ensures sorted: descending_diagonal(d, n);
    ensures converged: \result <==> nearly_diagonal(d, n, ANISO_EIGEN_TOLERANCE); */
static bool diagonalize(size_t n, double *d, size_t width, double *v) {
  /*@ loop invariant 0 <= k <= MAX_SWEEPS;
      loop invariant kept: KEPT;
      loop assigns k, d[CELLS(n, n)], v[CELLS(n, width)];
      loop variant MAX_SWEEPS - k; */
  for (int k = 0; k < MAX_SWEEPS && !is_nearly_diagonal(n, d); k++) sweep(n, d, width, v);
  sort_diagonal(n, d, width, v);
  return is_nearly_diagonal(n, d);
}

/*@ requires order(n) && \valid(v + CELLS(n, n));
    assigns v[CELLS(n, n)];
    ensures is_identity(v, n); */
static void set_identity(size_t n, double *v) {
  /*@ loop invariant 0 <= p <= n;
      loop invariant \forall integer i, j; 0 <= i < p && IN(j) ==> is_delta(i, j, AT(v, n, i, j));
      loop assigns p, v[CELLS(n, n)];
      loop variant n - p; */
  for (size_t p = 0; p < n; p++) {
    /*@ loop invariant 0 <= q <= n;
        loop invariant \forall integer i, j; 0 <= i && IN(j) ==>
          i < p || (i == p && j < q) ==> is_delta(i, j, AT(v, n, i, j));
        loop assigns q, v[CELLS(n, n)];
        loop variant n - q; */
    for (size_t q = 0; q < n; q++) v[idx(n, n, p, q)] = p == q ? 1.0 : 0.0;
  }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the other back end writes to `work`. */
bool aniso_portable_eigen(size_t n, double *a, bool relative, double *v, double *work) {
  (void)relative;
  (void)work;
  set_identity(n, v);
  //@ assert unchanged{Pre, Here}(a, n, n);
  /*@ assert start: \forall integer i, j; IN(i) && IN(j) ==>
        congruent(v, a, n, i, j, n) == OLD(a, i, j); */
  return diagonalize(n, a, n, v);
}

bool aniso_portable_eigenvalues(size_t n, double *a, double *values, double *work) {
  aniso_mirror_lower(n, a);
  bool converged = diagonalize(n, a, 0, work);
  //@ ghost Sorted:;
  /*@ loop invariant 0 <= k <= n;
      loop invariant \forall integer i; 0 <= i < k ==> values[i] == \at(AT(a, n, i, i), Sorted);
      loop assigns k, values[0 .. n - 1];
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) values[k] = a[idx(n, n, k, k)];
  return converged;
}
