#include "kernels/gaussian/support.h"

#include "kernels/common/arrays.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/common/sizes.acsl"
#endif

/* How many times the noise in a cell may remain once the pivots are taken out. */
#define REMAINDER_ALLOWANCE 64

/*@ // The pivots' rows of f (n×n) form a lower triangle with a positive diagonal.
    predicate is_pivoted{L}(double *f, double *pivots, integer rank, integer n) =
      0 <= rank <= n && indices(pivots, rank, n) &&
      (\forall integer s; 0 <= s < rank ==> is_positive(AT(f, n, as_index(pivots[s]), s))) &&
      (\forall integer s, t; 0 <= s < t < rank ==> is_zero(AT(f, n, as_index(pivots[s]), t))); */

/* In units of correlation: the error of a cell, the angle by which a vector may miss a span, and
   the distance by which a mean may. `steady` is how closely two constants agree, relatively. */
typedef struct {
  double noise, angle, distance, steady;
} margins;

/*@ requires tolerance >= 0;
    assigns \nothing; */
static margins choose_margins(size_t n, double tolerance, bool by_rule) {
  double noise = tolerance + (double)n * ANISO_EPSILON, root = real_sqrt(tolerance);
  margins ruled = {noise, root, root, (double)n * 0x1p-48};
  margins given = {noise, REMAINDER_ALLOWANCE * noise, 0, 0};
  return by_rule ? ruled : given;
}

/* Units in which every positive variance is 1. The others borrow the unit of the largest. */
/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid(SPAN(units, n));
    assigns *SPAN(units, n); */
static void correlation_units(size_t n, const double *a, double *units) {
  double largest = 0x1p-1074;
  /*@ loop invariant 0 <= i <= n && largest > 0;
      loop assigns i, largest;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    if (a[idx(n, n, i, i)] > largest) largest = a[idx(n, n, i, i)];
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, *SPAN(units, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    double variance = a[idx(n, n, i, i)];
    units[i] = 1 / real_sqrt(variance > 0 ? variance : largest);
  }
}

/* The symmetric matrix that a's lower triangle stands for, with units for its rows and columns. */
/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid(SQUARE(scaled, n));
    requires \valid_read(SPAN(row_units, n)) && \valid_read(SPAN(column_units, n));
    assigns *SQUARE(scaled, n); */
static void in_units(size_t n, const double *a, const double *row_units, const double *column_units,
                     double *scaled) {
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, *SQUARE(scaled, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    /*@ loop invariant 0 <= j <= n;
        loop assigns j, *SQUARE(scaled, n);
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

/* Whether anything beyond `allowance` is left of a once F Fᵀ is taken from it. */
/*@ requires order(n) && \valid_read(SQUARE(f, n)) && \valid(SQUARE(a, n)) &&
      \separated(SQUARE(f, n), SQUARE(a, n));
    assigns *SQUARE(a, n); */
static bool leaves_remainder(size_t n, const double *f, double allowance, double *a) {
  aniso_syrk_rows(n, n, f, ANISO_SUBTRACT, a);
  aniso_mirror_lower(n, a);
  return any_exceeds(cells(n, n), a, allowance);
}

/*@ requires is_pivoted(f, pivots, rank, n);
    assigns \nothing;
    ensures \result <= most && is_pivoted(f, pivots, \result, n); */
static size_t first_pivots(size_t rank, size_t most)
/*@ ghost (size_t n, const double *f, const double *pivots) */ {
  return rank < most ? rank : most;
}

#define RANK_WORK(n) (ix(n, n, 0) + 3 * (n))

/* The pivoted Cholesky factor f of a's correlation matrix. Returns the rank, or n + 1 if a is
   indefinite. */
/*@ requires order(n) && tolerance >= 0 && \valid_read(SQUARE(a, n)) && \valid(SPAN(units, n)) &&
      \valid(SQUARE(f, n)) && \valid(SPAN(pivots, n)) && \valid(SPAN(work, RANK_WORK(n)));
    requires \separated(SQUARE(f, n), SPAN(pivots, n), SPAN(work, RANK_WORK(n)));
    assigns *SPAN(units, n), *SQUARE(f, n), *SPAN(pivots, n), *SPAN(work, RANK_WORK(n));
    ensures known_rank <= n ==> \result <= n;
    ensures \result <= n ==> is_pivoted(f, pivots, \result, n); */
static size_t reveal_rank(size_t n, const double *a, double tolerance, size_t known_rank,
                          double allowance, double *units, double *f, double *pivots,
                          double *work) {
  size_t square = cells(n, n);
  correlation_units(n, a, units);
  in_units(n, a, units, units, work);
  aniso_mirror_lower(n, work);
  bool known = known_rank <= n;
  if (!known && any_exceeds(square, work, 1 + allowance)) return n + 1;
  size_t rank =
      aniso_cholesky_pivoted(n, work, known ? ANISO_EPSILON : tolerance, f, pivots, work + square);
  //@ assert pivoted: is_pivoted(f, pivots, rank, n);
  if (known) return first_pivots(rank, known_rank) /*@ ghost (n, f, pivots) */;
  //@ ghost Factored:;
  bool indefinite = rank < n && leaves_remainder(n, f, allowance, work);
  //@ assert kept: unchanged{Factored, Here}(f, n, n) && unchanged{Factored, Here}(pivots, n);
  //@ assert still: is_pivoted(f, pivots, rank, n);
  return indefinite ? n + 1 : rank;
}

/* The pivots' rows of `from` (n×m), cut to their first `width` cells. */
/*@ requires order(n) && shape(n, m) && shape(rank, width) && width <= m &&
      \valid_read(from + CELLS(n, m)) && \valid_read(SPAN(pivots, rank)) &&
      \valid(to + CELLS(rank, width)) &&
      \separated(\union(from + CELLS(n, m), SPAN(pivots, rank)), to + CELLS(rank, width));
    requires indices(pivots, rank, n);
    assigns to[CELLS(rank, width)];
    ensures gathered: \forall integer r, t; 0 <= r < rank && 0 <= t < width ==>
      AT(to, width, r, t) == \old(AT(from, m, as_index(pivots[r]), t)); */
static void gather_rows(size_t n, size_t m, const double *from, size_t rank, const double *pivots,
                        size_t width, double *to) {
  /*@ loop invariant 0 <= s <= rank;
      loop invariant rows: \forall integer r, t; 0 <= r < s && 0 <= t < width ==>
        AT(to, width, r, t) == \at(AT(from, m, as_index(pivots[r]), t), Pre);
      loop assigns s, to[CELLS(rank, width)];
      loop variant rank - s; */
  for (size_t s = 0; s < rank; s++) {
    size_t i = to_index(pivots[s], n);
    /*@ loop invariant 0 <= j <= width;
        loop invariant rows: \forall integer r, t;
          0 <= r <= s && 0 <= t < width && (r < s || t < j) ==>
          AT(to, width, r, t) == \at(AT(from, m, as_index(pivots[r]), t), Pre);
        loop assigns j, to[CELLS(rank, width)];
        loop variant width - j; */
    for (size_t j = 0; j < width; j++) to[idx(rank, width, s, j)] = from[idx(n, m, i, j)];
  }
}

/* The coordinates (n×m) along f's columns that match x (n×m) in the pivots' rows. */
/*@ requires order(n) && shape(n, m) && order(rank) && shape(rank, m) &&
      \valid_read(SQUARE(f, n)) && \valid_read(SPAN(pivots, n)) && \valid_read(x + CELLS(n, m)) &&
      \valid(SQUARE(triangle, n)) && \valid(coordinates + CELLS(n, m));
    requires \separated(\union(SQUARE(f, n), SPAN(pivots, n), x + CELLS(n, m)), SQUARE(triangle, n),
                        coordinates + CELLS(n, m));
    requires is_pivoted(f, pivots, rank, n);
    assigns *SQUARE(triangle, n), coordinates[CELLS(n, m)]; */
static void find_coordinates(size_t n, const double *f, size_t rank, const double *pivots, size_t m,
                             const double *x, double *triangle, double *coordinates) {
  //@ assert smaller: ix(rank, rank, 0) <= ix(n, n, 0) && ix(m, rank, 0) <= ix(m, n, 0);
  gather_rows(n, n, f, rank, pivots, rank, triangle);
  //@ assert triangle: is_triangle(triangle, rank);
  aniso_fill(cells(n, m), 0, coordinates);
  gather_rows(n, m, x, rank, pivots, m, coordinates);
  aniso_solve(rank, m, triangle, coordinates);
}

/* Whether the columns of x (n×m), which is destroyed, lie in the span of the factor f. The span is
   only as certain as f's last pivot is large, and `slack` is a known error in x. */
/*@ requires order(n) && m <= n && \valid_read(SQUARE(f, n)) && \valid_read(SPAN(pivots, n)) &&
      \valid(SQUARE(x, n)) && \valid(SQUARE(triangle, n)) && \valid(SQUARE(coordinates, n));
    requires \separated(\union(SQUARE(f, n), SPAN(pivots, n)), SQUARE(x, n), SQUARE(triangle, n),
                        SQUARE(coordinates, n));
    requires is_pivoted(f, pivots, rank, n);
    assigns *SQUARE(x, n), *SQUARE(triangle, n), *SQUARE(coordinates, n); */
static bool spans(size_t n, const double *f, size_t rank, const double *pivots, size_t m, double *x,
                  margins within, double slack, double *triangle, double *coordinates) {
  size_t count = cells(n, m);
  double limit = slack + within.angle * aniso_largest_magnitude(count, x);
  if (rank > 0) {
    find_coordinates(n, f, rank, pivots, m, x, triangle, coordinates);
    aniso_gemm(n, m, n, f, coordinates, ANISO_SUBTRACT, x);
    limit += 2 * within.noise * aniso_largest_magnitude(count, coordinates) /
             triangle[idx(rank, rank, rank - 1, rank - 1)];
  }
  return !any_exceeds(count, x, limit);
}

/* A constant has no unit to measure an error in, so its means must agree to their last digits. */
/*@ requires order(n) && \valid_read(SQUARE(p, n)) && \valid_read(SQUARE(q, n));
    requires NULL_OR_READABLE(mean_p, n) && NULL_OR_READABLE(mean_q, n);
    assigns \nothing; */
static aniso_supports compare_constants(size_t n, const double *mean_p, const double *p,
                                        const double *mean_q, const double *q, double steady) {
  aniso_supports supports = ANISO_SUPPORTS_SAME;
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, supports;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    size_t cell = idx(n, n, i, i);
    if ((p[cell] > 0) != (q[cell] > 0)) return ANISO_SPANS_DIFFER;
    double mean = read_mean(mean_q, i);
    if (q[cell] <= 0 && real_abs(read_mean(mean_p, i) - mean) > steady * real_abs(mean))
      supports = ANISO_MEANS_APART;
  }
  return supports;
}

/* The gap of the means in Q's units. Returns the largest mean in those units. */
/*@ requires order(n) && \valid_read(SQUARE(q, n)) && \valid_read(SPAN(units, n)) &&
      \valid(SPAN(gap, n));
    requires NULL_OR_READABLE(mean_p, n) && NULL_OR_READABLE(mean_q, n);
    assigns *SPAN(gap, n); */
static double gap_in_units(size_t n, const double *mean_p, const double *mean_q, const double *q,
                           const double *units, double *gap) {
  double largest = 0;
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, largest, *SPAN(gap, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    double mean = read_mean(mean_q, i), size = real_abs(mean) * units[i];
    bool varies = q[idx(n, n, i, i)] > 0;
    gap[i] = varies ? (read_mean(mean_p, i) - mean) * units[i] : 0;
    if (varies && size > largest) largest = size;
  }
  return largest;
}

#define SPAN_WORK(n) (3 * ix(n, n, 0))

/* Whether the gap of the means lies in the span of f, which is Q's factor in `units`. */
/*@ requires order(n) && n > 0 && NULL_OR_READABLE(mean_p, n) && NULL_OR_READABLE(mean_q, n) &&
      \valid_read(SQUARE(q, n)) && \valid_read(SPAN(units, n)) && \valid_read(SQUARE(f, n)) &&
      \valid_read(SPAN(pivots, n)) && \valid(SPAN(work, SPAN_WORK(n)));
    requires \separated(\union(SQUARE(f, n), SPAN(pivots, n)), SPAN(work, SPAN_WORK(n)));
    requires is_pivoted(f, pivots, rank, n);
    assigns *SPAN(work, SPAN_WORK(n)); */
static bool spans_gap(size_t n, const double *f, size_t rank, const double *pivots,
                      const double *units, const double *mean_p, const double *mean_q,
                      const double *q, margins within, double *work) {
  double *x = work, *triangle = x + cells(n, n), *coordinates = triangle + cells(n, n);
  //@ assert room: n == ix(1, n, 0) <= ix(n, n, 0);
  double slack = within.distance + within.noise * gap_in_units(n, mean_p, mean_q, q, units, x);
  return spans(n, f, rank, pivots, 1, x, within, slack, triangle, coordinates);
}

/* The same for the columns of a covariance a, whose own units are `column_units`. */
/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid_read(SPAN(units, n)) &&
      \valid_read(SPAN(column_units, n)) && \valid_read(SQUARE(f, n)) &&
      \valid_read(SPAN(pivots, n)) && \valid(SPAN(work, SPAN_WORK(n)));
    requires \separated(\union(SQUARE(f, n), SPAN(pivots, n)), SPAN(work, SPAN_WORK(n)));
    requires is_pivoted(f, pivots, rank, n);
    assigns *SPAN(work, SPAN_WORK(n)); */
static bool spans_columns(size_t n, const double *f, size_t rank, const double *pivots,
                          const double *units, const double *a, const double *column_units,
                          margins within, double *work) {
  double *x = work, *triangle = x + cells(n, n), *coordinates = triangle + cells(n, n);
  in_units(n, a, units, column_units, x);
  return spans(n, f, rank, pivots, n, x, within, 0, triangle, coordinates);
}

/* Both ways, since a part of P that is far narrower than Q shows only in P's units. */
/*@ requires order(n) && n > 0 && READABLE_PAIR(n, mean_p, p, mean_q, q) &&
      \valid_read(SPAN(units_p, n)) && \valid_read(SQUARE(f_p, n)) &&
      \valid_read(SPAN(pivots_p, n)) && \valid_read(SPAN(units_q, n)) &&
      \valid_read(SQUARE(f_q, n)) && \valid_read(SPAN(pivots_q, n)) &&
      \valid(SPAN(work, SPAN_WORK(n)));
    requires \separated(SPAN(work, SPAN_WORK(n)),
      \union(SQUARE(f_p, n), SPAN(pivots_p, n), SQUARE(f_q, n), SPAN(pivots_q, n)));
    requires is_pivoted(f_p, pivots_p, rank, n) && is_pivoted(f_q, pivots_q, rank, n);
    assigns *SPAN(work, SPAN_WORK(n)); */
static aniso_supports compare_spans(size_t n, const double *mean_p, const double *p,
                                    const double *mean_q, const double *q, margins within,
                                    size_t rank, const double *units_p, const double *f_p,
                                    const double *pivots_p, const double *units_q,
                                    const double *f_q, const double *pivots_q, double *work) {
  if (!spans_columns(n, f_q, rank, pivots_q, units_q, p, units_p, within, work) ||
      !spans_columns(n, f_p, rank, pivots_p, units_p, q, units_q, within, work))
    return ANISO_SPANS_DIFFER;
  return spans_gap(n, f_q, rank, pivots_q, units_q, mean_p, mean_q, q, within, work)
             ? ANISO_SUPPORTS_SAME
             : ANISO_MEANS_APART;
}

support_verdict aniso_compare_supports(size_t n, const double *mean_p, const double *p,
                                       const double *mean_q, const double *q, double tolerance,
                                       size_t known_rank, double *pivots, double *work) {
  double *units_p = work, *units_q = units_p + n, *pivots_p = units_q + n, *f_p = pivots_p + n;
  double *f_q = f_p + cells(n, n), *rest = f_q + cells(n, n);
  margins within = choose_margins(n, tolerance, known_rank <= n);
  size_t rank_p =
      reveal_rank(n, p, tolerance, known_rank, within.angle, units_p, f_p, pivots_p, rest);
  //@ ghost First:;
  size_t rank_q =
      reveal_rank(n, q, tolerance, known_rank, within.angle, units_q, f_q, pivots, rest);
  //@ assert factor_kept: unchanged{First, Here}(f_p, n, n) && unchanged{First, Here}(pivots_p, n);
  //@ assert pivoted: rank_p <= n ==> is_pivoted(f_p, pivots_p, rank_p, n);
  support_verdict verdict = {ANISO_RANKS_DIFFER, rank_p > n ? rank_p : rank_q};
  if (rank_p != rank_q || rank_q > n) return verdict;
  verdict.supports = compare_constants(n, mean_p, p, mean_q, q, within.steady);
  if (verdict.supports == ANISO_SUPPORTS_SAME && rank_q < n)
    verdict.supports = compare_spans(n, mean_p, p, mean_q, q, within, rank_q, units_p, f_p,
                                     pivots_p, units_q, f_q, pivots, rest);
  return verdict;
}
