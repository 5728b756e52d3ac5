#include "kernels/gaussian/support_rank.h"

#include "kernels/gaussian/factor.h"
#include "linalg/layout.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/gaussian/support.acsl"
#endif

void aniso_correlation_units(size_t n, const double *a, double *units)
/*@ ghost (gram_matrix values) */ {
  double largest = 0x1p-1074;
  /*@ loop invariant 0 <= i <= n && largest > 0;
      loop assigns i, largest;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    if (a[idx(n, n, i, i)] > largest) largest = a[idx(n, n, i, i)];
  /*@ loop invariant 0 <= i <= n;
      loop invariant \forall integer r; 0 <= r < i && gram_cell(values, r, r) > 0 ==>
        is_same(units[r], inverse_deviation(gram_cell(values, r, r)));
      loop assigns i, *SPAN(units, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    double variance = a[idx(n, n, i, i)];
    //@ assert variance == gram_cell(values, i, i);
    units[i] = 1 / real_sqrt(variance > 0 ? variance : largest);
  }
}

#define SCALED(r, c) is_same(AT(scaled, n, r, c), scaled_cell(values, of_rows, of_columns, r, c))

void aniso_in_units(size_t n, const double *a, const double *row_units, const double *column_units,
                    double *scaled)
/*@ ghost (gram_matrix values, gram_row of_rows, gram_row of_columns) */ {
  /*@ loop invariant 0 <= i <= n;
      loop invariant \forall integer r, c; 0 <= r < i && 0 <= c < n ==> SCALED(r, c);
      loop assigns i, *SQUARE(scaled, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    /*@ loop invariant 0 <= j <= n;
        loop invariant \forall integer r, c; 0 <= r <= i && 0 <= c < n && (r < i || c < j) ==>
          SCALED(r, c);
        loop assigns j, *SQUARE(scaled, n);
        loop variant n - j; */
    for (size_t j = 0; j < n; j++) {
      double cell = a[j <= i ? idx(n, n, i, j) : idx(n, n, j, i)];
      //@ assert cell: cell == gram_cell(values, i, j);
      //@ assert row: row_units[i] == gram_row_cell(of_rows, i);
      //@ assert column: column_units[j] == gram_row_cell(of_columns, j);
      scaled[idx(n, n, i, j)] = apply_units(cell, column_units[j], row_units[i]);
    }
}

bool aniso_any_exceeds(size_t n, size_t m, const double *x, double limit) {
  /*@ loop invariant 0 <= i <= n;
      loop assigns i;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    /*@ loop invariant 0 <= j <= m;
        loop assigns j;
        loop variant m - j; */
    for (size_t j = 0; j < m; j++)
      if (real_abs(x[idx(n, m, i, j)]) > limit) return true;
  return false;
}

bool aniso_leaves_remainder(size_t n, const double *a, const double *units, const double *f,
                            double allowance, double *work) {
  //@ ghost gram_matrix values = matrix_value(FROM_LOWER, n, n, a);
  //@ ghost gram_row in_units = row_value(n, units);
  aniso_in_units(n, a, units, units, work) /*@ ghost (values, in_units, in_units) */;
  aniso_syrk_rows(n, n, f, ANISO_SUBTRACT, work);
  aniso_mirror_lower(n, work);
  return aniso_any_exceeds(n, n, work, allowance);
}

/* An eigenvalue that the rule keeps exceeds 16·n·ε, and so leaves an n-th of that to its pivot. */
#define LEAST_BY_RULE 0x1p-48

#define CORRELATION(i, j) scaled_cell(values, in_units, in_units, i, j)
#define CORRELATIONS \
  (\forall integer i, j; 0 <= i < n && 0 <= j<n ==> is_same(AT(r, n, i, j), CORRELATION(i, j)))

/* What a cut leaves of a small variance is no direction. As a pivot it would tilt the span. */
/*@ requires order(n) && least <= limit;
    assigns \nothing;
    ensures least <= \result <= limit; */
static double may_leave(size_t n, double unit, support_margins within, double least, double limit) {
  double cut = lesser(within.cut * unit * unit, within.leeway);
  return greater(lesser(within.share + 2 * real_sqrt((double)n) * cut, limit), least);
}

/*@ requires order(n) && rank <= n && \valid_read(SQUARE(r, n)) && \valid_read(SQUARE(f, n));
    requires CORRELATIONS && \valid_read(SPAN(units, n)) && least <= limit;
    assigns \nothing;
    ensures \result ? explains(f, rank, n, values, in_units, limit, n)
                    : falls_short(f, rank, n, values, in_units, least); */
static bool are_explained(size_t n, const double *r, const double *units, const double *f,
                          size_t rank, support_margins within, double least, double limit)
/*@ ghost (gram_matrix values, gram_row in_units) */ {
  /*@ loop invariant 0 <= i <= n && explains(f, rank, n, values, in_units, limit, i);
      loop assigns i;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    double left = r[idx(n, n, i, i)] - aniso_row_squares(n, n, f, i, rank);
    if (left > may_leave(n, units[i], within, least, limit)) return false;
  }
  return true;
}

#define NEEDED(rank) ((rank) == 0 || falls_short(f, (rank)-1, n, values, in_units, least))

/*@ requires order(n) && \valid_read(SQUARE(r, n)) && \valid_read(SQUARE(f, n)) && CORRELATIONS;
    requires \valid_read(SPAN(units, n)) && is_pivoted(f, pivots, found, n, values, in_units);
    requires explains(f, found, n, values, in_units, least, n) && least <= limit;
    assigns \nothing;
    ensures pivoted: is_pivoted(f, pivots, \result, n, values, in_units);
    ensures explained: explains(f, \result, n, values, in_units, limit, n);
    ensures needed: NEEDED(\result); */
static size_t enough_pivots(size_t n, const double *r, const double *units, const double *f,
                            size_t found, size_t proposed, support_margins within, double least,
                            double limit)
/*@ ghost (const double *pivots, gram_matrix values, gram_row in_units) */ {
  size_t rank = proposed < found ? proposed : found;
  /*@ loop invariant 0 <= rank <= found;
      loop assigns rank;
      loop variant rank; */
  while (rank > 0 && are_explained(n, r, units, f, rank - 1, within, least, least)
         /*@ ghost (values, in_units) */)
    rank--;
  /*@ loop invariant 0 <= rank <= found && NEEDED(rank);
      loop assigns rank;
      loop variant found - rank; */
  while (rank < found && !are_explained(n, r, units, f, rank, within, least, limit)
         /*@ ghost (values, in_units) */)
    rank++;
  /*@ assert ended: \forall integer s; 0 <= s < rank ==>
        ends_before(f, n, as_index(pivots[s]), rank); */
  return rank;
}

/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid_read(SPAN(units, n));
    requires \valid(SQUARE(r, n)) && \separated(\union(SQUARE(a, n), SPAN(units, n)), SQUARE(r, n));
    requires holds_lower(values, a, n) && holds_row(in_units, units, n);
    assigns *SQUARE(r, n);
    ensures symmetric(r, n) && CORRELATIONS; */
static void correlate(size_t n, const double *a, const double *units, double *r)
/*@ ghost (gram_matrix values, gram_row in_units) */ {
  aniso_rescale(n, a, units, r);
  /*@ assert lower: \forall integer i, j; 0 <= j <= i < n ==> AT(r, n, i, j) == CORRELATION(j, i); */
  /*@ assert mirrored: \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
        gram_cell(values, i, j) == gram_cell(values, j, i); */
  /*@ assert commuted: \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
        CORRELATION(i, j) == CORRELATION(j, i); */
}

size_t aniso_pivoted_rank(size_t n, const double *a, const double *units, pair_traits traits,
                          support_margins within, size_t proposed, double *f, double *pivots,
                          double *work)
/*@ ghost (gram_matrix values, gram_row in_units) */ {
  correlate(n, a, units, work) /*@ ghost (values, in_units) */;
  bool by_rule = within.tolerance < 0;
  if (!within.accepted && aniso_any_exceeds(n, n, work, 1 + within.angle)) return n + 1;
  double least = by_rule ? lesser(LEAST_BY_RULE, within.remainder) : within.remainder;
  /* A full rank takes every pivot. A tolerance within rounding needs exact cells to stay exact. */
  bool any_order = by_rule ? proposed == n : within.tolerance < noise_of_doubles(n);
  //@ ghost Correlated:;
  double *rest = work + cells(n, n);
  size_t found = any_order ? aniso_cholesky_pivoted(n, work, least, f, pivots, rest)
                           : aniso_pivot_steadily(n, work, traits, within, least, f, pivots, rest);
  //@ assert kept: unchanged{Correlated, Here}(work, n, n);
  return enough_pivots(n, work, units, f, found, by_rule ? proposed : n, within, least,
                       within.remainder) /*@ ghost (pivots, values, in_units) */;
}

/*@ ghost
  support_frame frame_value(size_t n, const double *f, const double *pivots, size_t rank,
                            gram_matrix values, gram_row units, support_margins within) {
    support_frame s;
    s.factor = matrix_value(AS_ROWS, n, n, f);
    s.units = units;
    s.pivots = row_value(n, pivots);
    /@ loop invariant 0 <= t <= n && t <= rank;
       loop invariant \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
         combined(s.factor, line_of(s.factor, j), i, t) == row_dot(f, f, n, i, j, t);
       loop invariant before: \forall integer i; 0 <= i < n && t > 0 ==>
         combined(s.factor, line_of(s.factor, i), i, t - 1) == row_dot(f, f, n, i, i, t - 1);
       loop assigns t;
       loop variant n - t; @/
    for (size_t t = 0; t < rank && t < n; t++) {}
    /@ assert pivots: \forall integer t; 0 <= t < n ==> pivot_at(s, t) == as_index(pivots[t]); @/
    /@ assert stairs: rank <= n ==> is_staircase(s, rank, n); @/
    /@ assert shorter: 0 < rank <= n ==> \forall integer i; 0 <= i < n ==>
         unexplained(s, rank - 1, values, i, i) ==
           scaled_cell(values, units, units, i, i) - row_dot(f, f, n, i, i, rank - 1); @/
    /@ assert needed: rank <= n ==> needs_last_pivot(s, rank, values, n, LEAST_SHARE); @/
    return s;
  }
*/
