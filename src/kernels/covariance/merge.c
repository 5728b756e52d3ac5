/* Merging two summaries, by the update of Chan, Golub and LeVeque. */
#include "kernels/covariance/summary.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/covariance/merging.acsl"
#endif

/*@ assigns \nothing;
    ensures \result >= a && \result >= b && (\result == a || \result == b); */
static double larger(double a, double b) { return a > b ? a : b; }

#define POOLED(q)                                                               \
  pooled_mean(share_of(own, theirs), \at(true_mean(centre[q], residual[q]), Pre),             \
              \at(true_mean(other_centre[q], other_residual[q]), Pre), gap[q], \
              true_mean(centre[q], residual[q]))

/* The step is taken from the heavier side, so that a light outlier cannot swamp the mean. */
/*@ requires own + theirs > 0;
    requires \valid_read(SPAN(other_centre, d)) && \valid_read(SPAN(other_residual, d));
    requires \valid(SPAN(centre, d)) && \valid(SPAN(residual, d));
    requires \valid(SPAN(gap, d));
    requires \separated(SPAN(other_centre, d), SPAN(other_residual, d),
                        SPAN(centre, d), SPAN(residual, d), SPAN(gap, d));
    assigns centre[0 .. d - 1], residual[0 .. d - 1], gap[0 .. d - 1];
    ensures \forall integer q; 0 <= q < d ==> POOLED(q); */
static void merge_means(size_t d, double own, double theirs, const double *other_centre,
                        const double *other_residual, double *centre, double *residual,
                        double *gap) {
  bool stay = own >= theirs;
  double fraction = (stay ? theirs : -own) / (own + theirs);
  /*@ loop invariant 0 <= j <= d;
      loop invariant done: \forall integer q; 0 <= q < j ==> POOLED(q);
      loop invariant kept: \forall integer q; j <= q < d ==>
        centre[q] == \at(centre[q], Pre) && residual[q] == \at(residual[q], Pre);
      loop assigns j, centre[0 .. d - 1], residual[0 .. d - 1], gap[0 .. d - 1];
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    double high = centre[j], low = residual[j];
    double other_high = other_centre[j], other_low = other_residual[j];
    double apart = (other_high - high) + (other_low - low), start = stay ? high : other_high;
    double step = (stay ? low : other_low) + fraction * apart;
    double end = start + step, rest = (start - end) + step;
    /*@ assert stepped(own, theirs, fraction, true_mean(high, low),
                       true_mean(other_high, other_low), apart, true_mean(end, rest)); */
    centre[j] = end;
    residual[j] = rest;
    gap[j] = apart;
  }
}

#define REFITTED(q) \
  refitted(fade, other_fade, coupling, \at(unit[q], Pre), \at(other_unit[q], Pre),        \
           \at(gap[q], Pre), unit[q], factor[q], other_factor[q], gap[q])

/* Chooses for each column a unit that suits both scatters and the gap between the means, and gives
   the factors that bring each of the three into it. */
/*@ requires \valid_read(SPAN(other_unit, d)) && \valid(SPAN(unit, d));
    requires \valid(SPAN(gap, d)) && \valid(SPAN(factor, d));
    requires \valid(SPAN(other_factor, d));
    requires \separated(SPAN(other_unit, d), SPAN(unit, d), SPAN(gap, d),
                        SPAN(factor, d), SPAN(other_factor, d));
    assigns unit[0 .. d - 1], gap[0 .. d - 1], factor[0 .. d - 1], other_factor[0 .. d - 1];
    ensures \forall integer q; 0 <= q < d ==> REFITTED(q); */
static void merge_units(size_t d, double fade, double other_fade, double coupling,
                        const double *other_unit, double *unit, double *gap, double *factor,
                        double *other_factor) {
  /*@ loop invariant 0 <= j <= d;
      loop invariant done: \forall integer q; 0 <= q < j ==> REFITTED(q);
      loop invariant kept: \forall integer q; j <= q < d ==>
        unit[q] == \at(unit[q], Pre) && gap[q] == \at(gap[q], Pre);
      loop assigns j, unit[0 .. d - 1], gap[0 .. d - 1], factor[0 .. d - 1],
                   other_factor[0 .. d - 1];
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    double own = unit[j] * fade, theirs = other_unit[j] * other_fade, apart = gap[j];
    /* The floor under the coupling keeps apart·scale finite. */
    double between = real_abs(apart) * (coupling + 0x1p-1000) + LEAST_SPREAD;
    double scale = unit_scale(larger(larger(own, theirs), between));
    double merged = 1 / scale, link = apart * scale * coupling;
    /*@ assert refitted(fade, other_fade, coupling, unit[j], other_unit[j], apart, merged,
                        own * scale, theirs * scale, link); */
    //@ assert \let q = j; other_unit[q] == \at(other_unit[q], Pre);
    factor[j] = own * scale;
    other_factor[j] = theirs * scale;
    gap[j] = link;
    unit[j] = merged;
  }
}

/*@ assigns \nothing;
    ensures \result == pooled_cell(own, own_i, own_j, theirs, theirs_i, theirs_j, gap_i, gap_j); */
ANISO_INLINE double pooled_cell(double own, double own_i, double own_j, double theirs,
                                double theirs_i, double theirs_j, double gap_i, double gap_j) {
  return own * own_i * own_j + (theirs * theirs_i * theirs_j + gap_i * gap_j);
}

#define MERGED(p, q)                                                                \
  (AT(scatter, d, p, q) ==                                                                   \
   \at(pooled_cell(AT(scatter, d, p, q), factor[p], factor[q], AT(other, d, p, q), \
                    other_factor[p], other_factor[q], gap[p], gap[q]),              \
        Pre))
#define KEPT(p, q) (AT(scatter, d, p, q) == \at(AT(scatter, d, p, q), Pre))

/*@ requires order(d) && \valid_read(SQUARE(other, d)) && \valid(SQUARE(scatter, d));
    requires \valid_read(SPAN(factor, d)) && \valid_read(SPAN(other_factor, d));
    requires \valid_read(SPAN(gap, d));
    requires \separated(SQUARE(scatter, d), SQUARE(other, d), SPAN(factor, d),
                        SPAN(other_factor, d), SPAN(gap, d));
    assigns scatter[CELLS(d, d)];
    ensures \forall integer p, q; 0 <= q <= p < d ==> MERGED(p, q); */
ANISO_VECTORIZED
static void merge_scatter(size_t d, const double *other, const double *factor,
                          const double *other_factor, const double *gap, double *restrict scatter) {
  /*@ loop invariant 0 <= i <= d;
      loop invariant done: \forall integer p, q; 0 <= q <= p < i ==> MERGED(p, q);
      loop invariant kept: \forall integer p, q; i <= p < d && 0 <= q <= p ==> KEPT(p, q);
      loop assigns i, scatter[CELLS(d, d)];
      loop variant d - i; */
  for (size_t i = 0; i < d; i++)
    /*@ loop invariant 0 <= j <= i + 1;
        loop invariant done: \forall integer p, q; 0 <= q <= p < d ==>
          p < i || (p == i && q < j) ==> MERGED(p, q);
        loop invariant kept: \forall integer p, q; 0 <= q <= p < d ==>
          p > i || (p == i && q >= j) ==> KEPT(p, q);
        loop assigns j, scatter[CELLS(d, d)];
        loop variant i + 1 - j; */
    for (size_t j = 0; j <= i; j++) {
      size_t e = idx(d, d, i, j);
      double cell = pooled_cell(scatter[e], factor[i], factor[j], other[e], other_factor[i],
                                other_factor[j], gap[i], gap[j]);
      /*@ assert \let p = i; \let q = j; cell ==
            \at(pooled_cell(AT(scatter, d, p, q), factor[p], factor[q], AT(other, d, p, q),
                            other_factor[p], other_factor[q], gap[p], gap[q]), Pre); */
      scatter[e] = cell;
    }
}

/* Both sides' weights in the larger of their units. The fades convert their root units to it, and
   the coupling is the root of the weight that the gap between the means carries. */
typedef struct {
  double root_unit, fade, other_fade, own, theirs, coupling, pairs;
} balance;

/*@ requires \valid_read(state + (0 .. 2)) && \valid_read(other + (0 .. 2));
    requires is_stream(state) && is_stream(other) && is_positive(TOTAL(other));
    assigns \nothing;
    ensures balanced: \let b = \result;
      balanced(ROOT_UNIT(state), ROOT_UNIT(other), stream_weight(state), stream_weight(other),
               b.root_unit, b.fade, b.other_fade, b.own, b.theirs, b.coupling);
    ensures squares: \let b = \result; true_squares(b.own + b.theirs, b.pairs, b.root_unit) ==
      stream_squares(state) + stream_squares(other); */
static balance weigh_up(const double *state, const double *other) {
  double root_unit = larger(ROOT_UNIT(state), ROOT_UNIT(other));
  double fade = ROOT_UNIT(state) / root_unit, other_fade = ROOT_UNIT(other) / root_unit;
  double square = fade * fade, other_square = other_fade * other_fade;
  double own = TOTAL(state) * square, theirs = TOTAL(other) * other_square;
  //@ assert faded(ROOT_UNIT(state), TOTAL(state), root_unit, fade, own);
  //@ assert faded(ROOT_UNIT(other), TOTAL(other), root_unit, other_fade, theirs);
  /* The fades stay outside the root, since their squares may underflow. */
  double ratio = TOTAL(state) * TOTAL(other) / (own + theirs);
  //@ assert is_harmonic(ratio, TOTAL(state), TOTAL(other), own + theirs);
  double root = real_sqrt(ratio), coupling = root * fade * other_fade;
  //@ assert is_coupling(coupling, root, ratio, fade, other_fade);
  double pairs = PAIRS(state) * square * square + PAIRS(other) * other_square * other_square +
                 2 * own * theirs;
  //@ assert pooled_pairs(pairs, PAIRS(state), fade, own, PAIRS(other), other_fade, theirs);
  return (balance){root_unit, fade, other_fade, own, theirs, coupling, pairs};
}

#define THREE_SCATTERS(scatter, unit, other, other_unit, gap, i, j)                               \
  three_scatters(AT(scatter, d, i, j), (unit)[i], (unit)[j], AT(other, d, i, j), (other_unit)[i], \
                 (other_unit)[j], (gap)[i], (gap)[j], b.fade, b.other_fade, b.coupling,           \
                 b.root_unit)

/* `work` starts with the gap between the means. */
/*@ requires order(d) && \valid_read(SQUARE(other, d)) && \valid(SQUARE(scatter, d));
    requires \valid_read(SPAN(other_unit, d)) && \valid(SPAN(unit, d));
    requires \valid(SPAN(work, MERGE_WORK(d)));
    requires \separated(SQUARE(other, d), SPAN(other_unit, d), SQUARE(scatter, d),
                        SPAN(unit, d), SPAN(work, MERGE_WORK(d)));
    assigns scatter[CELLS(d, d)], unit[0 .. d - 1], work[0 .. MERGE_WORK(d) - 1];
    ensures \forall integer i, j; 0 <= j <= i < d ==>
      true_scatter(AT(scatter, d, i, j), unit[i], unit[j], b.root_unit) ==
      \old(THREE_SCATTERS(scatter, unit, other, other_unit, work, i, j)); */
static void pool_scatters(size_t d, balance b, const double *other, const double *other_unit,
                          double *scatter, double *unit, double *work) {
  double *factor = work + d, *other_factor = work + 2 * d;
  merge_units(d, b.fade, b.other_fade, b.coupling, other_unit, unit, work, factor, other_factor);
  /*@ assert cells: \forall integer i, j; 0 <= j <= i < d ==>
        true_scatter(pooled_cell(AT(scatter, d, i, j), factor[i], factor[j], AT(other, d, i, j),
                                 other_factor[i], other_factor[j], work[i], work[j]),
                     unit[i], unit[j], b.root_unit) ==
        \at(THREE_SCATTERS(scatter, unit, other, other_unit, work, i, j), Pre); */
  merge_scatter(d, other, factor, other_factor, work, scatter);
}

#define SUMMARIES state, other, work, d
#define WEIGHT true_weight(b.own + b.theirs, b.root_unit)
#define SHARE share_of(b.own, b.theirs)
/* clang-format off */
#define SCATTERS_ADD_TO(cell) (\forall integer i, j; 0 <= j <= i < d ==> \
  (cell) == scatter_sum{Pre, Averaged}(SUMMARIES, WEIGHT, SHARE, i, j))
/* clang-format on */

void aniso_merge_summaries(size_t d, const double *other, double *state, double *work) {
  balance b = weigh_up(state, other);
  merge_means(d, b.own, b.theirs, CENTRE(other), RESIDUAL(other, d), CENTRE(state),
              RESIDUAL(state, d), work);
  //@ ghost Averaged:;
  //@ assert means: means_pooled{Pre, Averaged, Here}(SUMMARIES, SHARE);
  /*@ assert scatters: SCATTERS_ADD_TO(THREE_SCATTERS(
        SCATTER(state, d), UNIT(state, d), SCATTER(other, d), UNIT(other, d), work, i, j)); */
  pool_scatters(d, b, SCATTER(other, d), UNIT(other, d), SCATTER(state, d), UNIT(state, d), work);
  //@ assert pooled: SCATTERS_ADD_TO(scatter_in(state, d, i, j, b.root_unit));
  //@ assert centres: means_pooled{Pre, Averaged, Here}(SUMMARIES, SHARE);
  store_weights(d, b.root_unit, b.own + b.theirs, b.pairs, state);
  //@ assert sums: summaries_pooled{Pre, Averaged, Here}(SUMMARIES, WEIGHT, SHARE);
}
