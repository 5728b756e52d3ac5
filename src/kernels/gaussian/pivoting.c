/* Rounded or repaired matrices are singular only nearly, so their KL depends on the pivots. But the
   diagonal of correlations is one large tie, and regular matrices tie again at each step. So W R W
   is factored, with weights W that settle the ties, and the factor's rows are divided by them. */
#include "kernels/gaussian/pivoting.h"

#include "kernels/common/divergence.h"
#include "kernels/gaussian/factor.h"
#include "linalg/layout.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/gaussian/weights.acsl"
#endif

/* What lowers a weight: a short row of R, which explains little of the others; the ratio of the two
   deviations; a small gap of the means; and, in a tie of all three, coming later. */
#define BY_ROW 0x1p-6
#define BY_RATIO 0x1p-8
#define BY_GAP 0x1p-10
#define BY_PLACE 0x1p-30
/* A small variance that was cut to some decimals has few digits, and makes a poor pivot. It is
   weighed down from where the cut is a sixteenth of the noise. */
#define BY_CUT 16
/* Beside a much lighter pivot, the rounding that heavy coordinates leave could pass for one. */
#define MOST_CUT 1024
#define LIGHTEST 0x1p-6

/*@ requires order(n) && k < n && \valid_read(SQUARE(r, n)) && READABLE_TRAITS(traits, n);
    assigns \nothing;
    ensures \result > 0; */
static double weight_of(size_t n, const double *r, size_t k, pair_traits traits,
                        support_margins within) {
  double unit_p = traits.units_p[k], unit_q = traits.units_q[k], unit = greater(unit_p, unit_q);
  double gap = real_abs(read_mean(traits.mean_p, k) - read_mean(traits.mean_q, k)) * unit_q;
  double shortfall = (double)n - aniso_row_squares(n, n, r, k, n);
  double weight = 1 - (BY_ROW * shortfall + BY_PLACE * (double)k) / (double)n -
                  BY_RATIO * unit_q / (unit_p + unit_q) - BY_GAP / (1 + gap);
  double cut = lesser(BY_CUT * (within.cut * unit * unit) / within.noise, MOST_CUT);
  return greater(cut > 0 ? weight / real_sqrt(1 + cut) : weight, LIGHTEST);
}

/* Returns the least weight. */
/*@ requires order(n) && \valid_read(SQUARE(r, n)) && READABLE_TRAITS(traits, n);
    requires \valid(SPAN(weights, n));
    assigns *SPAN(weights, n);
    ensures \result > 0 && \forall integer i; 0 <= i < n ==> weights[i] >= \result; */
static double choose_weights(size_t n, const double *r, pair_traits traits, support_margins within,
                             double *weights) {
  double least = 1;
  /*@ loop invariant 0 <= k <= n && least > 0;
      loop invariant \forall integer i; 0 <= i < k ==> weights[i] >= least;
      loop assigns k, least, *SPAN(weights, n);
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) {
    double weight = weight_of(n, r, k, traits, within);
    weights[k] = weight;
    least = lesser(least, weight);
  }
  return least;
}

/*@ requires weight > 0;
    assigns \nothing;
    ensures is_divided(\result, cell, weight); */
ANISO_INLINE double divided(double cell, double weight) { return cell * (1 / weight); }

#define DIVIDED(p, q) is_divided(AT(f, n, p, q), \at(AT(f, n, p, q), Pre), \at(weights[p], Pre))
#define KEPT(p, q) (AT(f, n, p, q) == \at(AT(f, n, p, q), Pre))

/*@ requires order(n) && rank <= n && \valid_read(SPAN(weights, n)) && \valid(SQUARE(f, n));
    requires are_units(weights, n) && \separated(SPAN(weights, n), SQUARE(f, n));
    assigns *SQUARE(f, n);
    ensures divided: rows_divided{Pre, Post}(f, weights, n, rank);
    ensures kept: \forall integer p, q; 0 <= p < n && rank <= q < n ==> KEPT(p, q); */
static void divide_rows(size_t n, size_t rank, const double *weights, double *f) {
  /*@ loop invariant 0 <= i <= n;
      loop invariant done: \forall integer p, q; 0 <= p < i && 0 <= q < rank ==> DIVIDED(p, q);
      loop invariant kept: \forall integer p, q;
        0 <= p < n && 0 <= q < n && (p >= i || q >= rank) ==> KEPT(p, q);
      loop assigns i, *SQUARE(f, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    double weight = weights[i];
    //@ assert \let p = i; weight == \at(weights[p], Pre);
    /*@ loop invariant 0 <= t <= rank;
        loop invariant done: \forall integer p, q;
          0 <= p <= i && 0 <= q < rank && (p < i || q < t) ==> DIVIDED(p, q);
        loop invariant kept: \forall integer p, q;
          0 <= p < n && 0 <= q < n && (p > i || q >= rank || (p == i && q >= t)) ==> KEPT(p, q);
        loop assigns t, *SQUARE(f, n);
        loop variant rank - t; */
    for (size_t t = 0; t < rank; t++) f[idx(n, n, i, t)] = divided(f[idx(n, n, i, t)], weight);
  }
}

#define WEIGHED(value, i, j) with_units(value, \at(weights[i], Pre), \at(weights[j], Pre))
#define GIVEN(i, j) \at(AT(r, n, i, j), Pre)

/*@ requires order(n) && threshold >= 0 && \valid_read(SQUARE(r, n)) && symmetric(r, n);
    requires \valid_read(SPAN(weights, n)) && least > 0;
    requires \forall integer i; 0 <= i < n ==> weights[i] >= least;
    requires \valid(SQUARE(f, n)) && \valid(SPAN(pivots, n)) && \valid(SQUARE(b, n));
    requires \valid(SPAN(work, 3 * n));
    requires \separated(\union(SQUARE(r, n), SPAN(weights, n)), SQUARE(f, n), SPAN(pivots, n),
                        SQUARE(b, n), SPAN(work, 3 * n));
    assigns *SQUARE(f, n), *SPAN(pivots, n), *SQUARE(b, n), *SPAN(work, 3 * n);
    ensures pivots: HAS_PIVOTS(\result);
    ensures product: MATCHES_PIVOTS(\result);
    ensures remainder: LEAVES_THRESHOLD(\result); */
static size_t factor_weighed(size_t n, const double *r, const double *weights, double least,
                             double threshold, double *f, double *pivots, double *b, double *work) {
  aniso_rescale(n, r, weights, b);
  /*@ assert cells: \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
        AT(b, n, i, j) == WEIGHED(GIVEN(i, j), i, j); */
  size_t rank = aniso_cholesky_pivoted(n, b, apply_units(threshold, least, least), f, pivots, work);
  //@ ghost Factored:;
  //@ assert weights: unchanged{Pre, Here}(weights, n);
  divide_rows(n, rank, weights, f);
  //@ assert pivots: unchanged{Factored, Here}(pivots, n);
  /*@ assert diagonal: \forall integer s; 0 <= s < rank ==> \let p = as_index(pivots[s]);
        0 <= p < n && is_positive(\at(AT(f, n, p, s), Factored)) &&
        is_divided(AT(f, n, p, s), \at(AT(f, n, p, s), Factored), \at(weights[p], Factored)); */
  /*@ assert beyond: \forall integer s, t; 0 <= s < t < rank ==> \let p = as_index(pivots[s]);
        is_divided(AT(f, n, p, t), 0.0, \at(weights[p], Factored)); */
  /*@ assert products: \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
        WEIGHED(row_dot(f, f, n, i, j, rank), i, j) == row_dot{Factored}(f, f, n, i, j, rank); */
  /*@ assert matched: \forall integer i, s; 0 <= i < n && 0 <= s < rank ==>
        \let p = as_index(pivots[s]);
        same_in_units(row_dot(f, f, n, i, p, rank), GIVEN(i, p), \at(weights[i], Pre),
                      \at(weights[p], Pre)); */
  /*@ assert left: \forall integer i; 0 <= i < n ==>
        close_in_units(GIVEN(i, i), row_dot(f, f, n, i, i, rank), \at(weights[i], Pre), threshold,
                       least); */
  return rank;
}

size_t aniso_pivot_steadily(size_t n, const double *r, pair_traits traits, support_margins within,
                            double threshold, double *f, double *pivots, double *work) {
  double *weights = work, *b = weights + n;
  double least = choose_weights(n, r, traits, within, weights);
  //@ assert kept: unchanged{Pre, Here}(r, n, n);
  return factor_weighed(n, r, weights, least, threshold, f, pivots, b, b + cells(n, n));
}
