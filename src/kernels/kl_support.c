#include "kernels/kl_support.h"

#include "kernels/arrays.h"

/* How many times the noise in a cell may remain once the pivots are taken out. */
#define REMAINDER_ALLOWANCE 64

#define SQUARE(x) ((x) + CELLS(n, n))
#define VECTOR(x) ((x) + (0..n - 1))

/* The error assumed in a cell of a correlation matrix: the caller's, and that of rounding here. */
/*@ assigns \nothing; */
static double noise_level(size_t n, double tolerance) {
  return tolerance + (double)n * ANISO_EPSILON;
}

/* Units in which every positive variance is 1. The others borrow the unit of the largest. */
/*@ requires order(n) && \valid_read(SQUARE(a)) && \valid(VECTOR(units));
    assigns *VECTOR(units); */
static void correlation_units(size_t n, const double *a, double *units) {
  double largest = 0x1p-1074;
  /*@ loop invariant 0 <= i <= n && largest > 0;
      loop assigns i, largest;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    if (a[idx(n, n, i, i)] > largest) largest = a[idx(n, n, i, i)];
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, *VECTOR(units);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    double variance = a[idx(n, n, i, i)];
    units[i] = 1 / real_sqrt(variance > 0 ? variance : largest);
  }
}

/* The symmetric matrix that a's lower triangle stands for, with units for its rows and columns. */
/*@ requires order(n) && \valid_read(SQUARE(a)) && \valid(SQUARE(scaled));
    requires \valid_read(VECTOR(row_units)) && \valid_read(VECTOR(column_units));
    assigns *SQUARE(scaled); */
static void in_units(size_t n, const double *a, const double *row_units, const double *column_units,
                     double *scaled) {
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, *SQUARE(scaled);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    /*@ loop invariant 0 <= j <= n;
        loop assigns j, *SQUARE(scaled);
        loop variant n - j; */
    for (size_t j = 0; j < n; j++)
      scaled[idx(n, n, i, j)] = read_lower(n, a, i, j) * column_units[j] * row_units[i];
}

/*@ requires \valid_read(x + (0 .. count - 1));
    assigns \nothing; */
static bool any_exceeds(size_t count, const double *x, double limit) {
  /*@ loop invariant 0 <= e <= count;
      loop assigns e;
      loop variant count - e; */
  for (size_t e = 0; e < count; e++)
    if (real_abs(x[e]) > limit) return true;
  return false;
}

/* The pivoted Cholesky factor f of a's correlation matrix. Returns false if a is indefinite. */
/*@ requires order(n) && tolerance >= 0 && \valid(rank) && \valid_read(SQUARE(a));
    requires \valid(VECTOR(units)) && \valid(SQUARE(f)) && \valid(VECTOR(pivots));
    requires \valid(work + (0 .. ix(n, n, 0) + 3 * n - 1));
    requires \separated(SQUARE(f), VECTOR(pivots), work + (0 .. ix(n, n, 0) + 3 * n - 1));
    assigns *rank, *VECTOR(units), *SQUARE(f), *VECTOR(pivots), work[0 .. ix(n, n, 0) + 3 * n - 1];
    ensures \result ==> *rank <= n && indices(pivots, *rank, n); */
static bool reveal_rank(size_t n, const double *a, double tolerance, size_t *rank, double *units,
                        double *f, double *pivots, double *work) {
  size_t square = cells(n, n);
  double allowance = REMAINDER_ALLOWANCE * noise_level(n, tolerance);
  correlation_units(n, a, units);
  in_units(n, a, units, units, work);
  aniso_mirror_lower(n, work);
  if (any_exceeds(square, work, 1 + allowance)) return false;
  *rank = aniso_cholesky_pivoted(n, work, tolerance, f, pivots, work + square);
  if (*rank == n) return true;
  aniso_syrk_rows(n, n, f, ANISO_SUBTRACT, work);
  aniso_mirror_lower(n, work);
  return !any_exceeds(square, work, allowance);
}

/* The pivots' rows of `from` (n×m), cut to their first `width` cells. */
/*@ requires order(n) && shape(n, m) && shape(rank, width) && width <= m;
    requires \valid_read(from + CELLS(n, m)) && \valid(to + CELLS(rank, width));
    requires \valid_read(pivots + (0 .. rank - 1)) && indices(pivots, rank, n);
    requires APART(pivots, rank, to, ix(width, rank, 0));
    assigns to[CELLS(rank, width)]; */
static void gather_rows(size_t n, size_t m, const double *from, size_t rank, const double *pivots,
                        size_t width, double *to) {
  /*@ loop invariant 0 <= s <= rank;
      loop assigns s, to[CELLS(rank, width)];
      loop variant rank - s; */
  for (size_t s = 0; s < rank; s++) {
    size_t i = to_index(pivots[s], n);
    /*@ loop invariant 0 <= j <= width;
        loop assigns j, to[CELLS(rank, width)];
        loop variant width - j; */
    for (size_t j = 0; j < width; j++) to[idx(rank, width, s, j)] = from[idx(n, m, i, j)];
  }
}

/* Whether the columns of x (n×m), which is destroyed, lie in the span of the factor f. The span is
   only as certain as f's last pivot is large, and `slack` is a known error in x. */
static bool spans(size_t n, const double *f, size_t rank, const double *pivots, size_t m, double *x,
                  double noise, double slack, double *triangle, double *coordinates) {
  size_t count = cells(n, m);
  double limit = slack + REMAINDER_ALLOWANCE * noise * aniso_largest_magnitude(count, x);
  if (rank > 0) {
    aniso_fill(count, 0, coordinates);
    gather_rows(n, m, x, rank, pivots, m, coordinates);
    gather_rows(n, n, f, rank, pivots, rank, triangle);
    aniso_solve(rank, m, triangle, coordinates);
    aniso_gemm(n, m, n, f, coordinates, ANISO_SUBTRACT, x);
    limit += 2 * noise * aniso_largest_magnitude(count, coordinates) /
             triangle[idx(rank, rank, rank - 1, rank - 1)];
  }
  return !any_exceeds(count, x, limit);
}

/* A coordinate without variance has no unit to measure an error in, so it must match exactly. */
/*@ requires order(n) && \valid_read(SQUARE(p)) && \valid_read(SQUARE(q));
    requires NULL_OR_READABLE(mean_p, n) && NULL_OR_READABLE(mean_q, n);
    assigns \nothing; */
static bool same_constants(size_t n, const double *mean_p, const double *p, const double *mean_q,
                           const double *q) {
  /*@ loop invariant 0 <= i <= n;
      loop assigns i;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    size_t cell = idx(n, n, i, i);
    if (!is_same_line(read_mean(mean_p, i) - read_mean(mean_q, i), p[cell], q[cell])) return false;
  }
  return true;
}

/* The gap of the means in Q's units. Returns the largest mean in those units. */
/*@ requires order(n) && \valid_read(SQUARE(q)) && \valid_read(VECTOR(units)) && \valid(VECTOR(gap));
    requires NULL_OR_READABLE(mean_p, n) && NULL_OR_READABLE(mean_q, n);
    assigns *VECTOR(gap); */
static double gap_in_units(size_t n, const double *mean_p, const double *mean_q, const double *q,
                           const double *units, double *gap) {
  double largest = 0;
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, largest, *VECTOR(gap);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    double mean = read_mean(mean_q, i), size = real_abs(mean) * units[i];
    gap[i] = (read_mean(mean_p, i) - mean) * units[i];
    if (q[idx(n, n, i, i)] > 0 && size > largest) largest = size;
  }
  return largest;
}

support_verdict aniso_compare_supports(size_t n, const double *mean_p, const double *p,
                                       const double *mean_q, const double *q, double tolerance,
                                       size_t *rank, double *pivots, double *work) {
  size_t square = cells(n, n), rank_p = 0;
  double *units_p = work, *units_q = units_p + n, *pivots_p = units_q + n, *f_p = pivots_p + n;
  double *f_q = f_p + square, *x = f_q + square, *triangle = x + square;
  double *scratch = triangle + square;
  if (!reveal_rank(n, p, tolerance, &rank_p, units_p, f_p, pivots_p, scratch) ||
      !reveal_rank(n, q, tolerance, rank, units_q, f_q, pivots, scratch))
    return SUPPORT_INDEFINITE;
  if (rank_p != *rank || !same_constants(n, mean_p, p, mean_q, q)) return SUPPORT_DIFFERS;
  if (rank_p == n) return SUPPORT_SHARED;

  double noise = noise_level(n, tolerance);
  double slack = noise * gap_in_units(n, mean_p, mean_q, q, units_q, x);
  if (!spans(n, f_q, rank_p, pivots, 1, x, noise, slack, triangle, scratch)) return SUPPORT_DIFFERS;
  /* Both ways, since a part of P that is far narrower than Q shows only in P's units. */
  in_units(n, p, units_q, units_p, x);
  if (!spans(n, f_q, rank_p, pivots, n, x, noise, 0, triangle, scratch)) return SUPPORT_DIFFERS;
  in_units(n, q, units_p, units_q, x);
  return spans(n, f_p, rank_p, pivots_p, n, x, noise, 0, triangle, scratch) ? SUPPORT_SHARED
                                                                            : SUPPORT_DIFFERS;
}
