#include "kernels/gaussian/support.h"

#include "kernels/common/divergence.h"
#include "kernels/gaussian/support_span.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/common/sizes.acsl"
#endif

#define PAIR (order(n) && READABLE_PAIR(n, mean_p, p, mean_q, q) && HELD)
#define HELD holds_pair(g, n, mean_p, p, mean_q, q)
#define INPUTS_KEPT(state)                                               \
  (unchanged{state, Here}(p, n, n) && unchanged{state, Here}(q, n, n) && \
   unchanged{state, Here}(mean_p, n) && unchanged{state, Here}(mean_q, n))

/* A constant has no unit to measure an error in, so its means must agree to their last digits. */
/*@ requires PAIR && are_margins(within, n);
    assigns \nothing;
    ensures \result != ANISO_SUPPORTS_SAME ==> constants_differ(g, n, within.tolerance); */
static aniso_supports compare_constants(size_t n, const double *mean_p, const double *p,
                                        const double *mean_q, const double *q,
                                        support_margins within) /*@ ghost (pair_values g) */ {
  aniso_supports supports = ANISO_SUPPORTS_SAME;
  /*@ loop invariant 0 <= i <= n;
      loop invariant supports != ANISO_SUPPORTS_SAME ==> constants_differ(g, n, within.tolerance);
      loop assigns i, supports;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    size_t cell = idx(n, n, i, i);
    double mean = read_mean(mean_q, i), gap = read_mean(mean_p, i) - mean;
    bool alike = (p[cell] > 0) == (q[cell] > 0);
    bool moved = q[cell] <= 0 && real_abs(gap) > within.steady * real_abs(mean);
    //@ assert cells: p[cell] == gram_cell(g.p, i, i) && q[cell] == gram_cell(g.q, i, i);
    //@ assert means: mean == gram_row_cell(g.mean_q, i) && gap == value_gap(g, i);
    //@ assert !alike || moved ==> constant_differs(g, i, steadiness(n, within.tolerance));
    if (!alike) return ANISO_SPANS_DIFFER;
    if (moved) supports = ANISO_MEANS_APART;
  }
  return supports;
}

/* The gap of the means in Q's units. Returns the largest mean in those units. */
/*@ requires PAIR && \valid_read(SPAN(units, n)) && holds_row(of_q, units, n);
    requires \valid(SPAN(gap, n));
    requires \separated(\union(PAIR_CELLS(n, mean_p, p, mean_q, q), SPAN(units, n)), SPAN(gap, n));
    assigns *SPAN(gap, n);
    ensures \result >= 0;
    ensures \forall integer r; 0 <= r < n ==> is_same(gap[r], scaled_gap(g, of_q, r)); */
static double gap_in_units(size_t n, const double *mean_p, const double *mean_q, const double *q,
                           const double *units, double *gap)
/*@ ghost (const double *p, pair_values g, gram_row of_q) */ {
  double largest = 0;
  /*@ loop invariant 0 <= i <= n && largest >= 0;
      loop invariant \forall integer r; 0 <= r < i ==> is_same(gap[r], scaled_gap(g, of_q, r));
      loop assigns i, largest, *SPAN(gap, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    double mean = read_mean(mean_q, i), apart = read_mean(mean_p, i) - mean;
    double variance = q[idx(n, n, i, i)], size = real_abs(mean) * units[i];
    //@ assert cell: variance == gram_cell(g.q, i, i);
    //@ assert means: apart == value_gap(g, i) && units[i] == gram_row_cell(of_q, i);
    gap[i] = variance > 0 ? apart * units[i] : 0;
    if (variance > 0 && size > largest) largest = size;
  }
  return largest;
}

/*@ requires noise >= 0 && size >= 0;
    assigns \nothing;
    ensures \result >= distance; */
static double slack_of_means(double distance, double noise, double size) {
  return distance + noise * size;
}

#define SPAN_WORK(n) SPAN(work, 3 * ix(n, n, 0))
#define FRAME_CELLS(units, f, pivots) SPAN(units, n), SQUARE(f, n), SPAN(pivots, n)
#define FRAME_HELD(s, in_units, f, pivots) \
  (holds_row((s).units, in_units, n) && holds_frame(s, f, pivots, rank, n))
#define FRAMED(s, units, f, pivots)                                                            \
  (\valid_read(SPAN(units, n)) && \valid_read(SQUARE(f, n)) && \valid_read(SPAN(pivots, n)) && \
      FRAME_HELD(s, units, f, pivots) && is_staircase(s, rank, n))
#define FRAME_KEPT(state, units, f, pivots)                               \
  (unchanged{state, Here}(units, n) && unchanged{state, Here}(f, n, n) && \
   unchanged{state, Here}(pivots, n))

/* Whether the gap of the means lies in the span of f, which is Q's factor in `units`. */
/*@ requires PAIR && n > 0 && FRAMED(s, units, f, pivots) && are_margins(within, n);
    requires \valid(SPAN_WORK(n));
    requires \separated(\union(PAIR_CELLS(n, mean_p, p, mean_q, q), FRAME_CELLS(units, f, pivots)),
                        SPAN_WORK(n));
    assigns *SPAN_WORK(n);
    ensures !\result ==> gap_leaves(g, s, rank, n, within.tolerance); */
static bool spans_gap(size_t n, const double *f, size_t rank, const double *pivots,
                      const double *units, const double *mean_p, const double *mean_q,
                      const double *q, support_margins within, double *work)
/*@ ghost (const double *p, pair_values g, support_frame s) */ {
  double *x = work, *triangle = x + cells(n, n), *coordinates = triangle + cells(n, n);
  //@ assert room: n == ix(1, n, 0) <= ix(n, n, 0);
  double largest = gap_in_units(n, mean_p, mean_q, q, units, x) /*@ ghost (p, g, s.units) */;
  double slack = slack_of_means(within.distance, within.noise, largest);
  //@ assert kept: FRAME_KEPT(Pre, units, f, pivots);
  //@ ghost gram_matrix vectors = matrix_value(AS_COLUMNS, n, 1, x);
  //@ assert gap: is_gap(line_of(vectors, 0), g, s, n);
  return aniso_spans(n, f, rank, pivots, 1, x, within, slack, NULL, triangle, coordinates)
      /*@ ghost (s, vectors, true) */;
}

/* The same for the columns of a covariance a, whose own units and factor are given too. */
/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid_read(SPAN(column_units, n));
    requires \valid_read(SQUARE(own_f, n));
    requires holds_lower(values, a, n) && holds_row(own.units, column_units, n);
    requires FRAMED(s, units, f, pivots) && are_margins(within, n) && \valid(SPAN_WORK(n));
    requires \separated(\union(SQUARE(a, n), SPAN(column_units, n), FRAME_CELLS(units, f, pivots)),
                        SPAN_WORK(n));
    assigns *SPAN_WORK(n);
    ensures !\result ==> column_leaves(values, own, s, rank, n, within.tolerance); */
static bool spans_columns(size_t n, const double *f, size_t rank, const double *pivots,
                          const double *units, const double *a, const double *column_units,
                          const double *own_f, support_margins within, double *work)
/*@ ghost (gram_matrix values, support_frame own, support_frame s) */ {
  double *x = work, *triangle = x + cells(n, n), *coordinates = triangle + cells(n, n);
  aniso_in_units(n, a, units, column_units, x) /*@ ghost (values, s.units, own.units) */;
  //@ assert kept: FRAME_KEPT(Pre, units, f, pivots);
  bool was_cut = within.cut > 0 && within.leeway > 0;
  //@ ghost gram_matrix vectors = matrix_value(AS_COLUMNS, n, n, x);
  /*@ assert columns: \forall integer j; 0 <= j < n ==>
        is_column(line_of(vectors, j), values, own, s, n, j); */
  return aniso_spans(n, f, rank, pivots, n, x, within, 0, was_cut ? own_f : NULL, triangle,
                     coordinates)
      /*@ ghost (s, vectors, false) */;
}

/* A matrix's columns miss even its own span by what its pivots leave unexplained. The rule takes
   that for noise, and it can exceed the angle where a small variance was cut to a few decimals. */
/*@ requires order(n) && rank <= n && \valid_read(SQUARE(a, n)) && \valid_read(SQUARE(f, n));
    requires are_margins(within, n);
    assigns \nothing;
    ensures are_margins(\result, n) && \result.tolerance == within.tolerance; */
static support_margins for_columns(size_t n, const double *a, const double *f, size_t rank,
                                   support_margins within) {
  if (within.tolerance >= 0) return within;
  double left = 0;
  /*@ loop invariant 0 <= i <= n && left >= 0;
      loop assigns i, left;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    if (a[idx(n, n, i, i)] > 0) left = greater(left, 1 - aniso_row_squares(n, n, f, i, rank));
  within.angle += greater(lesser(left, within.share), 0);
  return within;
}

/* Both ways, since a part of P that is far narrower than Q shows only in P's units. */
/*@ requires PAIR && n > 0 && are_margins(within, n) && \valid(SPAN_WORK(n));
    requires FRAMED(of_p, units_p, f_p, pivots_p) && FRAMED(of_q, units_q, f_q, pivots_q);
    requires \separated(SPAN_WORK(n), \union(PAIR_CELLS(n, mean_p, p, mean_q, q),
      FRAME_CELLS(units_p, f_p, pivots_p), FRAME_CELLS(units_q, f_q, pivots_q)));
    assigns *SPAN_WORK(n);
    ensures \result != ANISO_SUPPORTS_SAME ==>
      spans_differ(g, of_p, of_q, rank, n, within.tolerance); */
static aniso_supports compare_spans(size_t n, const double *mean_p, const double *p,
                                    const double *mean_q, const double *q, support_margins within,
                                    size_t rank, const double *units_p, const double *f_p,
                                    const double *pivots_p, const double *units_q,
                                    const double *f_q, const double *pivots_q, double *work)
/*@ ghost (pair_values g, support_frame of_p, support_frame of_q) */ {
  support_margins for_p = for_columns(n, p, f_p, rank, within);
  support_margins for_q = for_columns(n, q, f_q, rank, within);
  bool inside = spans_columns(n, f_q, rank, pivots_q, units_q, p, units_p, f_p, for_p, work)
      /*@ ghost (g.p, of_p, of_q) */;
  if (!inside) return ANISO_SPANS_DIFFER;
  //@ assert q_kept: unchanged{Pre, Here}(q, n, n) && unchanged{Pre, Here}(units_q, n);
  //@ assert p_frame: FRAME_KEPT(Pre, units_p, f_p, pivots_p);
  inside = spans_columns(n, f_p, rank, pivots_p, units_p, q, units_q, f_q, for_q, work)
      /*@ ghost (g.q, of_q, of_p) */;
  if (!inside) return ANISO_SPANS_DIFFER;
  //@ assert inputs: INPUTS_KEPT(Pre);
  //@ assert q_frame: FRAME_KEPT(Pre, units_q, f_q, pivots_q);
  //@ assert held: HELD;
  //@ assert q_held: FRAME_HELD(of_q, units_q, f_q, pivots_q);
  inside = spans_gap(n, f_q, rank, pivots_q, units_q, mean_p, mean_q, q, within, work)
      /*@ ghost (p, g, of_q) */;
  return inside ? ANISO_SUPPORTS_SAME : ANISO_MEANS_APART;
}

/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid_read(SPAN(units, n));
    requires \valid_read(SQUARE(f, n)) && \valid(SQUARE(work, n));
    requires \separated(\union(SQUARE(a, n), SPAN(units, n), SQUARE(f, n)), SQUARE(work, n));
    requires within.accepted ==> rank <= n;
    assigns *SQUARE(work, n);
    ensures \result ? !within.accepted : rank <= n; */
static bool is_indefinite(size_t n, const double *a, const double *units, const double *f,
                          size_t rank, support_margins within, double *work) {
  if (within.accepted || rank == n) return false;
  return rank > n || aniso_leaves_remainder(n, a, units, f, within.angle, work);
}

#define FRAME_READ(units, f, pivots) \
  (\valid_read(SPAN(units, n)) && \valid_read(SQUARE(f, n)) && \valid_read(SPAN(pivots, n)))

/*@ predicate is_found{L}(support_frame s, double *f, double *pivots, integer rank,
                          gram_matrix values, integer n, support_margins within) =
      (within.accepted ==> rank <= n) && (rank <= n ==>
        holds_frame(s, f, pivots, rank, n) &&
        is_support(s, rank, values, n, within.tolerance, within.remainder)); */
#define FOUND(s, in_units, f, pivots, rank, values)                        \
  (FRAME_READ(in_units, f, pivots) && holds_row((s).units, in_units, n) && \
   is_found(s, f, pivots, rank, values, n, within))

/*@ requires PAIR && are_margins(within, n) && \valid(SPAN_WORK(n));
    requires FOUND(of_p, units_p, f_p, pivots_p, rank_p, g.p);
    requires FOUND(of_q, units_q, f_q, pivots_q, rank_q, g.q);
    requires \separated(SPAN_WORK(n), \union(PAIR_CELLS(n, mean_p, p, mean_q, q),
      FRAME_CELLS(units_p, f_p, pivots_p), FRAME_CELLS(units_q, f_q, pivots_q)));
    assigns *SPAN_WORK(n);
    ensures within.accepted ==> \result.rank <= n;
    ensures ranks: \result.rank <= n ==> \result.rank == rank_q &&
      are_supports(g, n, within.tolerance, within.remainder, of_p, rank_p, of_q, rank_q);
    ensures verdict: \result.rank <= n ==> (\result.supports == ANISO_SUPPORTS_SAME
      ? rank_p == rank_q : rank_p != rank_q || constants_differ(g, n, within.tolerance) ||
                           spans_differ(g, of_p, of_q, rank_q, n, within.tolerance)); */
static support_verdict judge(size_t n, const double *mean_p, const double *p, const double *mean_q,
                             const double *q, support_margins within, size_t rank_p,
                             const double *units_p, const double *f_p, const double *pivots_p,
                             size_t rank_q, const double *units_q, const double *f_q,
                             const double *pivots_q, double *work)
/*@ ghost (pair_values g, support_frame of_p, support_frame of_q) */ {
  support_verdict verdict = {ANISO_RANKS_DIFFER, n + 1};
  if (is_indefinite(n, p, units_p, f_p, rank_p, within, work) ||
      is_indefinite(n, q, units_q, f_q, rank_q, within, work))
    return verdict;
  verdict.rank = rank_q;
  if (rank_p != rank_q) return verdict;
  //@ assert inputs: INPUTS_KEPT(Pre);
  //@ assert p_frame: FRAME_KEPT(Pre, units_p, f_p, pivots_p);
  //@ assert q_frame: FRAME_KEPT(Pre, units_q, f_q, pivots_q);
  verdict.supports = compare_constants(n, mean_p, p, mean_q, q, within) /*@ ghost (g) */;
  if (verdict.supports == ANISO_SUPPORTS_SAME && rank_q < n)
    verdict.supports = compare_spans(n, mean_p, p, mean_q, q, within, rank_q, units_p, f_p,
                                     pivots_p, units_q, f_q, pivots_q, work)
        /*@ ghost (g, of_p, of_q) */;
  return verdict;
}

#define REST SPAN(work, 3 * ix(n, n, 0) + 4 * n)

/*@ requires PAIR && are_margins(within, n) && \valid_read(SPAN(units_p, n));
    requires \valid_read(SPAN(units_q, n)) && \valid(SQUARE(f_p, n)) && \valid(SQUARE(f_q, n));
    requires \valid(SPAN(pivots_p, n)) && \valid(SPAN(pivots, n)) && \valid(REST);
    requires \separated(\union(PAIR_CELLS(n, mean_p, p, mean_q, q), SPAN(units_p, n),
                               SPAN(units_q, n)), SQUARE(f_p, n), SPAN(pivots_p, n),
                        SQUARE(f_q, n), SPAN(pivots, n), REST);
    requires holds_row(in_p, units_p, n) && standardises(in_p, g.p, n);
    requires holds_row(in_q, units_q, n) && standardises(in_q, g.q, n);
    assigns *SQUARE(f_p, n), *SPAN(pivots_p, n), *SQUARE(f_q, n), *SPAN(pivots, n),
      *REST;
    ensures is_verdict(\result, pivots, g, n, within); */
static support_verdict compare_in_units(size_t n, const double *mean_p, const double *p,
                                        const double *mean_q, const double *q,
                                        support_margins within, size_t proposed_p,
                                        const double *units_p, double *f_p, double *pivots_p,
                                        size_t proposed_q, const double *units_q, double *f_q,
                                        double *pivots, double *work)
/*@ ghost (pair_values g, gram_row in_p, gram_row in_q) */ {
  pair_traits traits = {mean_p, units_p, mean_q, units_q};
  size_t rank_p = aniso_pivoted_rank(n, p, units_p, traits, within, proposed_p, f_p, pivots_p, work)
      /*@ ghost (g.p, in_p) */;
  //@ ghost support_frame of_p = frame_value(n, f_p, pivots_p, rank_p, g.p, in_p, within);
  //@ ghost First:;
  //@ assert first_q: unchanged{Pre, Here}(q, n, n);
  //@ assert first_p_units: unchanged{Pre, Here}(units_p, n);
  //@ assert first_q_units: unchanged{Pre, Here}(units_q, n);
  size_t rank_q = aniso_pivoted_rank(n, q, units_q, traits, within, proposed_q, f_q, pivots, work)
      /*@ ghost (g.q, in_q) */;
  //@ ghost support_frame of_q = frame_value(n, f_q, pivots, rank_q, g.q, in_q, within);
  //@ ghost Both:;
  //@ assert p_kept: unchanged{Pre, Here}(p, n, n);
  //@ assert q_kept: unchanged{Pre, Here}(q, n, n);
  //@ assert mean_p_kept: unchanged{Pre, Here}(mean_p, n);
  //@ assert mean_q_kept: unchanged{Pre, Here}(mean_q, n);
  //@ assert p_units: unchanged{First, Here}(units_p, n);
  //@ assert q_units: unchanged{First, Here}(units_q, n);
  //@ assert p_factor: unchanged{First, Here}(f_p, n, n);
  //@ assert p_pivots: unchanged{First, Here}(pivots_p, n);
  //@ assert p_held: rank_p <= n ==> holds_frame(of_p, f_p, pivots_p, rank_p, n);
  //@ assert p_found: is_found(of_p, f_p, pivots_p, rank_p, g.p, n, within);
  support_verdict verdict = judge(n, mean_p, p, mean_q, q, within, rank_p, units_p, f_p, pivots_p,
                                  rank_q, units_q, f_q, pivots, work) /*@ ghost (g, of_p, of_q) */;
  //@ assert pivots: unchanged{Both, Here}(pivots, n);
  //@ assert held: verdict.rank <= n ==> holds_row(of_q.pivots, pivots, rank_q);
  return verdict;
}

support_verdict aniso_compare_supports(size_t n, const double *mean_p, const double *p,
                                       size_t proposed_p, const double *mean_q, const double *q,
                                       size_t proposed_q, support_margins within, double *pivots,
                                       double *work) /*@ ghost (pair_values g) */ {
  double *units_p = work, *units_q = units_p + n, *pivots_p = units_q + n, *f_p = pivots_p + n;
  double *f_q = f_p + cells(n, n), *rest = f_q + cells(n, n);
  aniso_correlation_units(n, p, units_p) /*@ ghost (g.p) */;
  //@ ghost gram_row in_p = row_value(n, units_p);
  //@ assert first: unchanged{Pre, Here}(q, n, n);
  aniso_correlation_units(n, q, units_q) /*@ ghost (g.q) */;
  //@ ghost gram_row in_q = row_value(n, units_q);
  //@ assert p_kept: unchanged{Pre, Here}(p, n, n);
  //@ assert q_kept: unchanged{Pre, Here}(q, n, n);
  //@ assert means: unchanged{Pre, Here}(mean_p, n) && unchanged{Pre, Here}(mean_q, n);
  return compare_in_units(n, mean_p, p, mean_q, q, within, proposed_p, units_p, f_p, pivots_p,
                          proposed_q, units_q, f_q, pivots, rest) /*@ ghost (g, in_p, in_q) */;
}
