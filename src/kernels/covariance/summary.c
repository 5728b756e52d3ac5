#include "kernels/covariance/summary.h"

#include "kernels/common/guards.h"
#include "kernels/covariance/survey.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/covariance/moments.acsl"
#include "proofs/lemmas/covariance/same_moments.acsl"
#endif

/*@ requires n > 0 && weights_readable(weights, n);
    assigns \nothing;
    ensures \result < n; */
static size_t heaviest_row(size_t n, const double *weights) {
  size_t heaviest = 0;
  if (!weights) return heaviest;
  /*@ loop invariant heaviest < k <= n;
      loop assigns k, heaviest;
      loop variant n - k; */
  for (size_t k = 1; k < n; k++)
    if (weights[k] > weights[heaviest]) heaviest = k;
  return heaviest;
}

typedef struct {
  double total, pairs;
} tally;

/*@ requires weights_readable(weights, n) && weights_nonnegative(weights, n);
    requires weights == \null ==> gain == 1;
    assigns \nothing;
    ensures tallied(\result.total, \result.pairs, gain, weight_sum(weights, n),
                    weight_squares(weights, n)); */
static tally weigh(size_t n, const double *weights, double gain) {
  if (!weights) {
    double count = (double)n;
    //@ assert weight_sum(weights, n) == count && weight_squares(weights, n) == count;
    return (tally){count, count * (count - 1)};
  }
  double total = 0, pairs = 0;
  /*@ loop invariant 0 <= k <= n;
      loop invariant
        tallied(total, pairs, gain, weight_sum(weights, k), weight_squares(weights, k));
      loop assigns k, total, pairs;
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) {
    double root = root_weight(weights, k, gain), weight = root * root;
    //@ assert is_root(root, weight_of(weights, k), gain);
    pairs += 2 * total * weight;
    total += weight;
    /*@ assert tally_grew(\at(total, LoopCurrent), \at(pairs, LoopCurrent), root, total, pairs); */
  }
  return (tally){total, pairs};
}

#define MOVED(p, q)         \
  (AT(products, d, p, q) == \
   recentred(\at(AT(products, d, p, q), Pre), \at(sums[p], Pre), \at(sums[q], Pre), total))

/* The centre missed the mean by a rounding error. This moves the products to the mean itself. */
/*@ requires order(d) && \valid_read(SPAN(sums, d)) && \valid(SQUARE(products, d));
    requires \separated(SPAN(sums, d), SQUARE(products, d));
    assigns products[CELLS(d, d)];
    ensures \forall integer p, q; 0 <= q <= p < d ==> MOVED(p, q); */
ANISO_VECTORIZED
static void recentre(size_t d, double total, const double *sums, double *restrict products) {
  /*@ loop invariant 0 <= i <= d;
      loop invariant moved: \forall integer p, q; 0 <= q <= p < i ==> MOVED(p, q);
      loop invariant kept: \forall integer p, q; i <= p < d && 0 <= q <= p ==>
        AT(products, d, p, q) == \at(AT(products, d, p, q), Pre);
      loop assigns i, products[CELLS(d, d)];
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double mean = sums[i] / total;
    /*@ loop invariant 0 <= j <= i + 1;
        loop invariant moved: \forall integer p, q; 0 <= q <= p < d ==>
          p < i || (p == i && q < j) ==> MOVED(p, q);
        loop invariant kept: \forall integer p, q; 0 <= q <= p < d ==>
          p > i || (p == i && q >= j) ==> AT(products, d, p, q) == \at(AT(products, d, p, q), Pre);
        loop assigns j, products[CELLS(d, d)];
        loop variant i + 1 - j; */
    for (size_t j = 0; j <= i; j++) products[idx(d, d, i, j)] -= mean * sums[j];
  }
}

/* Turns each scale into a unit, and each sum into the residual of the mean. */
/*@ requires \valid(SPAN(sums, d)) && \valid(SPAN(scale, d));
    requires \separated(SPAN(sums, d), SPAN(scale, d));
    assigns sums[0 .. d - 1], scale[0 .. d - 1];
    ensures \forall integer q; 0 <= q < d ==>
      in_units(\old(sums[q]), \old(scale[q]), total, sums[q], scale[q]); */
static void to_units(size_t d, double total, double *sums, double *scale) {
  /*@ loop invariant 0 <= j <= d;
      loop invariant done: \forall integer q; 0 <= q < j ==>
        in_units(\at(sums[q], Pre), \at(scale[q], Pre), total, sums[q], scale[q]);
      loop invariant kept: \forall integer q; j <= q < d ==>
        sums[q] == \at(sums[q], Pre) && scale[q] == \at(scale[q], Pre);
      loop assigns j, sums[0 .. d - 1], scale[0 .. d - 1];
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    double unit = 1 / scale[j], residual = sums[j] / total * unit;
    //@ assert in_units(sums[j], scale[j], total, residual, unit);
    sums[j] = residual;
    scale[j] = unit;
  }
}

#define WEIGHT weight_sum{Pre}(weights, n)
#define FIRST(j) strided_first{Pre}(ROWS, j, n)
#define SECOND(i, j) strided_second{Pre}(ROWS, i, j, n)

/* What take_moments knows after its first step, and after its last. */
/* clang-format off */
#define COLUMNS(fact) (\forall integer j; 0 <= j < d ==> (fact))
#define LOWER_CELLS(value) \
  (\forall integer i, j; 0 <= j <= i < d ==> AT(scatter, d, i, j) == (value))
/* clang-format on */
#define FRAME(j) \at(centre[j], Summed), \at(unit[j], Summed)
#define PRODUCT bilinear_form(gain, FRAME(i), FRAME(j), WEIGHT, FIRST(i), FIRST(j), SECOND(i, j))
#define SUM(j) \at(residual[j], Summed)

/* Completes a summary whose centres and scales are chosen, if the samples are finite. */
/*@ requires usable_rows(ROWS, n, d) && order(d) && (weights == \null ==> gain == 1);
    requires is_scaled_weight(total, gain, weight_sum(weights, n));
    requires \valid_read(SPAN(centre, d)) && \valid(SPAN(unit, d));
    requires \valid(SPAN(residual, d)) && \valid(SQUARE(scatter, d));
    requires \valid(SPAN(work, SUMMARY_WORK(d)));
    requires \separated(SPAN(centre, d), SPAN(unit, d), SPAN(residual, d),
                        SQUARE(scatter, d), SPAN(work, SUMMARY_WORK(d)));
    requires clear_of_rows(unit, d, ROWS, n, d) && clear_of_rows(residual, d, ROWS, n, d);
    requires clear_of_rows(scatter, ix(d, d, 0), ROWS, n, d);
    requires clear_of_rows(work, SUMMARY_WORK(d), ROWS, n, d);
    requires all_positive(unit, d);
    assigns residual[0 .. d - 1], unit[0 .. d - 1], scatter[CELLS(d, d)],
            work[0 .. SUMMARY_WORK(d) - 1];
    ensures finite: \result <==> samples_finite{Pre}(VIEW(x), n, d);
    ensures first: \result ==> \forall integer j; 0 <= j < d ==>
      WEIGHT * true_mean(centre[j], residual[j]) == FIRST(j);
    ensures second: \result ==> \forall integer i, j; 0 <= j <= i < d ==>
      weighted_mac(true_scatter(AT(scatter, d, i, j), unit[i], unit[j], 1 / gain), WEIGHT,
                   true_mean(centre[i], residual[i]), true_mean(centre[j], residual[j])) ==
      SECOND(i, j); */
static bool take_moments(size_t n, size_t d, samples x, const double *weights, double gain,
                         double total, const double *centre, double *residual, double *unit,
                         double *scatter, double *work) {
  if (!aniso_scatter(n, d, x, weights, gain, centre, unit, residual, scatter, work)) return false;
  //@ ghost Summed:;
  //@ assert sums: COLUMNS(residual[j] == linear_form(gain, FRAME(j), WEIGHT, FIRST(j)));
  //@ assert products: LOWER_CELLS(PRODUCT);
  recentre(d, total, residual, scatter);
  to_units(d, total, residual, unit);
  //@ assert centres: COLUMNS(centre[j] == \at(centre[j], Summed));
  /*@ assert columns: COLUMNS(column_done(gain, total, WEIGHT, FIRST(j), centre[j],
                                          \at(unit[j], Summed), SUM(j), residual[j], unit[j])); */
  //@ assert cells: LOWER_CELLS(recentred(PRODUCT, SUM(i), SUM(j), total));
  return true;
}

/* All of a summary but its weights. */
/*@ requires usable_rows(ROWS, n, d) && order(d) && anchor < n && (weights == \null ==> gain == 1);
    requires is_scaled_weight(total, gain, weight_sum(weights, n));
    requires \valid(SPAN(state, stream_size(d))) && \valid(SPAN(work, SUMMARY_WORK(d)));
    requires \separated(SPAN(state, stream_size(d)), SPAN(work, SUMMARY_WORK(d)));
    requires clear_of_rows(state, stream_size(d), ROWS, n, d);
    requires clear_of_rows(work, SUMMARY_WORK(d), ROWS, n, d);
    assigns state[0 .. stream_size(d) - 1], work[0 .. SUMMARY_WORK(d) - 1];
    ensures finite: \result <==> samples_finite{Pre}(VIEW(x), n, d);
    ensures first: \result ==> \forall integer j; 0 <= j < d ==>
      WEIGHT * stream_centre(state, d, j) == FIRST(j);
    ensures second: \result ==> \forall integer i, j; 0 <= j <= i < d ==>
      weighted_mac(scatter_in(state, d, i, j, 1 / gain), WEIGHT, stream_centre(state, d, i),
                   stream_centre(state, d, j)) == SECOND(i, j); */
static bool summarise_columns(size_t n, size_t d, samples x, const double *weights, size_t anchor,
                              double gain, double total, double *state, double *work) {
  aniso_choose_frame(n, d, x, weights, anchor, gain, total, !weights, CENTRE(state),
                     UNIT(state, d));
  //@ assert rows: same_rows{Pre, Here}(ROWS, n, d);
  //@ assert finite: samples_finite(VIEW(x), n, d) <==> samples_finite{Pre}(VIEW(x), n, d);
  //@ assert moments: same_strided_moments{Pre, Here}(ROWS, n, d);
  return take_moments(n, d, x, weights, gain, total, CENTRE(state), RESIDUAL(state, d),
                      UNIT(state, d), SCATTER(state, d), work);
}

aniso_status aniso_summarise(size_t n, size_t d, samples x, const double *weights, double *state,
                             double *work) {
  if (n == 0) return ANISO_BAD_WEIGHTS;
  size_t anchor = heaviest_row(n, weights);
  double gain = weights ? unit_scale(root_weight(weights, anchor, 1)) : 1;
  tally sum = weigh(n, weights, gain);
  if (sum.total <= 0) return first_fault(aniso_check_cells(n, d, x), ANISO_BAD_WEIGHTS);
  //@ assert weight: is_scaled_weight(sum.total, gain, WEIGHT);
  if (!summarise_columns(n, d, x, weights, anchor, gain, sum.total, state, work)) {
    //@ assert rows: same_rows{Pre, Here}(ROWS, n, d);
    return aniso_check_cells(n, d, x);
  }
  store_weights(d, 1 / gain, sum.total, sum.pairs, state);
  //@ assert holds: stream_holds_strided{Pre, Here}(state, ROWS, n, d);
  return ANISO_OK;
}
