/* The polar factor by one-sided Jacobi: rotations J make the rows of J M = Σ Vᵀ orthogonal, and
   then W = Jᵀ Vᵀ. */
#include "linalg/polar.h"

#include "linalg/portable/portable.h"
#include "linalg/scalar.h"

#define MAX_SWEEPS 100
/* A row whose squared length is below this counts as zero. */
#define VANISHED 0x1p-900

/*@ requires order(n) && p < n && q < n && \valid_read(a + CELLS(n, n));
    assigns \nothing; */
ANISO_INLINE double rows_product(size_t n, const double *a, size_t p, size_t q) {
  double sum = 0;
  /*@ loop invariant 0 <= k <= n;
      loop assigns k, sum;
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) sum += a[idx(n, n, p, k)] * a[idx(n, n, q, k)];
  return sum;
}

/*@ requires order(n) && p < n && q < n && \valid(a + CELLS(n, n));
    assigns a[CELLS(n, n)]; */
ANISO_INLINE void turn_rows(size_t n, double *a, size_t p, size_t q, double c, double s) {
  /*@ loop invariant 0 <= k <= n;
      loop assigns k, a[CELLS(n, n)];
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) {
    size_t e = idx(n, n, p, k), f = idx(n, n, q, k);
    double x = a[e], y = a[f];
    a[e] = c * x - s * y;
    a[f] = s * x + c * y;
  }
}

/* Makes rows p and q orthogonal, and returns whether they were not. */
/*@ requires order(n) && p < n && q < n;
    requires \valid(rows + CELLS(n, n)) && \valid(turns + CELLS(n, n));
    assigns rows[CELLS(n, n)], turns[CELLS(n, n)]; */
ANISO_INLINE bool separate(size_t n, double *rows, double *turns, size_t p, size_t q) {
  double pp = rows_product(n, rows, p, p), qq = rows_product(n, rows, q, q);
  if (pp < VANISHED || qq < VANISHED) return false;
  double pq = rows_product(n, rows, p, q), tolerance = ANISO_EPSILON * real_sqrt((double)n + 2);
  if (real_abs(pq) <= tolerance * real_sqrt(pp) * real_sqrt(qq)) return false;
  double size = real_abs(qq - pp) + real_abs(pq), x = (qq - pp) / size, y = 2 * pq / size;
  double t = y / (x + with_sign_of(real_sqrt(real_abs(x * x + y * y)), x));
  double c = 1 / real_sqrt(real_abs(1 + t * t));
  turn_rows(n, rows, p, q, c, c * t);
  turn_rows(n, turns, p, q, c, c * t);
  return true;
}

/*@ requires order(n) && \valid(rows + CELLS(n, n)) && \valid(turns + CELLS(n, n));
    assigns rows[CELLS(n, n)], turns[CELLS(n, n)]; */
ANISO_VECTORIZED static bool sweep_rows(size_t n, double *rows, double *turns) {
  bool turned = false;
  /*@ loop invariant 0 <= p <= n;
      loop assigns p, turned, rows[CELLS(n, n)], turns[CELLS(n, n)];
      loop variant n - p; */
  for (size_t p = 0; p < n; p++)
    /*@ loop invariant p < q <= n;
        loop assigns q, turned, rows[CELLS(n, n)], turns[CELLS(n, n)];
        loop variant n - q; */
    for (size_t q = p + 1; q < n; q++)
      if (separate(n, rows, turns, p, q)) turned = true;
  return turned;
}

/*@ requires order(n) && \valid_read(rows + CELLS(n, n)) && \valid(units + CELLS(n, n));
    assigns units[CELLS(n, n)]; */
static void normalize_rows(size_t n, const double *rows, double *units) {
  /*@ loop invariant 0 <= p <= n;
      loop assigns p, units[CELLS(n, n)];
      loop variant n - p; */
  for (size_t p = 0; p < n; p++) {
    double square = rows_product(n, rows, p, p);
    double factor = square < VANISHED ? 0 : 1 / real_sqrt(square);
    /*@ loop invariant 0 <= k <= n;
        loop assigns k, units[CELLS(n, n)];
        loop variant n - k; */
    for (size_t k = 0; k < n; k++) units[idx(n, n, p, k)] = factor * rows[idx(n, n, p, k)];
  }
}

/*@ requires order(n) && \valid(a + CELLS(n, n));
    assigns a[CELLS(n, n)]; */
static void start_turns(size_t n, double *a) {
  /*@ loop invariant 0 <= p <= n;
      loop assigns p, a[CELLS(n, n)];
      loop variant n - p; */
  for (size_t p = 0; p < n; p++)
    /*@ loop invariant 0 <= q <= n;
        loop assigns q, a[CELLS(n, n)];
        loop variant n - q; */
    for (size_t q = 0; q < n; q++) a[idx(n, n, p, q)] = p == q ? 1.0 : 0.0;
}

bool aniso_portable_polar(size_t n, double *m, double *work) {
  double *turns = work, *units = work + cells(n, n);
  start_turns(n, turns);
  bool turned = true;
  /*@ loop invariant 0 <= sweep <= MAX_SWEEPS;
      loop assigns sweep, turned, m[CELLS(n, n)], turns[CELLS(n, n)];
      loop variant MAX_SWEEPS - sweep; */
  for (int sweep = 0; sweep < MAX_SWEEPS && turned; sweep++) turned = sweep_rows(n, m, turns);
  normalize_rows(n, m, units);
  aniso_portable_gemm_columns(n, n, n, turns, units, ANISO_STORE, m);
  return !turned;
}
