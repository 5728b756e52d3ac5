/* The intensity of Ledoit and Wolf (2004), and that of Chen, Wiesel, Eldar and Hero (2010), each
   with the formula that scikit-learn uses. Both ignore the scale of the samples, so every sum is
   taken in the units of the widest column and the heaviest row, where no fourth power overflows. */
#include "kernels/covariance/intensity.h"

#include "kernels/common/arrays.h"
#include "kernels/covariance/summary.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/covariance/intensity.acsl"
#endif

#define SAMPLES x, weights, n, d
#define SUMMARY                                                                          \
  (order(d) && \valid_read(SPAN(state, stream_size(d))) && summarises(state, SAMPLES) && \
   gain * ROOT_UNIT(state) == 1)
/* The scatter's scale, since its weights are held times gain². */
#define SCALE with_gain(scale, gain)

/*@ assigns \nothing;
    ensures \result == mac(sum, y, y); */
ANISO_INLINE double plus_square(double sum, double y) { return sum + y * y; }

/*@ assigns \nothing;
    ensures \result == with_line(sum, squares, diagonal, level); */
ANISO_INLINE double with_line(double sum, double squares, double diagonal, double level) {
  return sum + (2 * squares + (diagonal - level) * (diagonal - level));
}

/*@ requires gain * root_unit == 1;
    assigns \nothing;
    ensures quadratic(SCALE, true_scatter(cell, row_unit, column_unit, root_unit), \result); */
ANISO_INLINE double rescaled(double cell, double row_unit, double column_unit, double scale)
/*@ ghost (double root_unit, double gain) */ {
  return cell * (row_unit * scale * (column_unit * scale));
}

/*@ requires SUMMARY && j <= i < d;
    assigns \nothing;
    ensures quadratic(SCALE, scatter_cell(SAMPLES, i, j), \result); */
ANISO_INLINE double scatter_at(size_t d, const double *state, double scale, size_t i, size_t j)
/*@ ghost (size_t n, const double *x, const double *weights, double gain) */ {
  //@ assert stream_scatter(state, d, i, j) == scatter_cell(SAMPLES, i, j);
  const double *unit = UNIT(state, d);
  return rescaled(SCATTER(state, d)[idx(d, d, i, j)], unit[i], unit[j], scale)
      /*@ ghost (ROOT_UNIT(state), gain) */;
}

/*@ requires SUMMARY;
    assigns \nothing;
    ensures quadratic(SCALE, scatter_trace(SAMPLES, d), \result); */
static double scaled_trace(size_t d, const double *state, double scale)
/*@ ghost (size_t n, const double *x, const double *weights, double gain) */ {
  double sum = 0;
  /*@ loop invariant 0 <= i <= d && quadratic(SCALE, scatter_trace(SAMPLES, i), sum);
      loop assigns i, sum;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double cell = scatter_at(d, state, scale, i, i) /*@ ghost (n, x, weights, gain) */;
    /*@ assert quadratic_terms(SCALE, scatter_trace(SAMPLES, i), sum,
                               scatter_cell(SAMPLES, i, i), cell); */
    sum += cell;
  }
  return sum;
}

/*@ requires SUMMARY && quadratic(SCALE, scatter_level(SAMPLES), level);
    assigns \nothing;
    ensures quartic(SCALE, scatter_distance(SAMPLES, scatter_level(SAMPLES), d), \result); */
static double squared_distance(size_t d, const double *state, double scale, double level)
/*@ ghost (size_t n, const double *x, const double *weights, double gain) */ {
  double sum = 0;
  /*@ loop invariant 0 <= i <= d;
      loop invariant quartic(SCALE, scatter_distance(SAMPLES, scatter_level(SAMPLES), i), sum);
      loop assigns i, sum;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double row = 0;
    /*@ loop invariant 0 <= j <= i && quartic(SCALE, scatter_squares(SAMPLES, i, j), row);
        loop assigns j, row;
        loop variant i - j; */
    for (size_t j = 0; j < i; j++)
      row = plus_square(row, scatter_at(d, state, scale, i, j) /*@ ghost (n, x, weights, gain) */);
    double diagonal = scatter_at(d, state, scale, i, i) /*@ ghost (n, x, weights, gain) */;
    sum = with_line(sum, row, diagonal, level);
  }
  return sum;
}

/*@ assigns \nothing;
    ensures linear(scale, cell - true_mean(centre, residual), \result); */
ANISO_INLINE double off_centre(double cell, double centre, double residual, double scale) {
  return (QUARTER * cell - centre - residual) * scale;
}

/* A row of weight 0 may lie so far out that its norm is infinite. */
/*@ requires weight >= 0;
    assigns \nothing;
    ensures \forall real exact, squares;
      weighted_quartic(scale, gain, exact, sum) && quadratic(scale, squares, norm) ==>
      weighted_quartic(scale, gain, weighted_mac(exact, weight, squares, squares), \result); */
ANISO_INLINE double plus_weighted_square(double sum, double weight, double gain, double norm)
/*@ ghost (double scale) */ {
  double root = real_sqrt(weight) * gain;
  return weight > 0 ? sum + root * norm * (root * norm) : sum;
}

/*@ requires weights == \null || \valid_read(weights + k);
    assigns \nothing;
    ensures \result == weight_of(weights, k); */
ANISO_INLINE double weight_at(const double *weights, size_t k) { return weights ? weights[k] : 1; }

/*@ requires SUMMARY && shape(n, d) && \valid_read(x + CELLS(n, d)) && weights_readable(weights, n);
    assigns \nothing;
    ensures weighted_quartic(scale, gain, fourth_powers(SAMPLES, n), \result); */
static double sum_fourth_powers(size_t n, size_t d, const double *x, const double *weights,
                                const double *state, double scale, double gain) {
  const double *centre = CENTRE(state), *residual = RESIDUAL(state, d);
  double sum = 0;
  /*@ loop invariant 0 <= k <= n && weighted_quartic(scale, gain, fourth_powers(SAMPLES, k), sum);
      loop assigns k, sum;
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) {
    double norm = 0;
    /*@ loop invariant 0 <= j <= d && quadratic(scale, centred_squares(SAMPLES, k, j), norm);
        loop assigns j, norm;
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) {
      double y = off_centre(x[idx(n, d, k, j)], centre[j], residual[j], scale);
      //@ assert stream_centre(state, d, j) == sample_mean(SAMPLES, j);
      //@ assert linear(scale, off_mean(SAMPLES, k, j), y);
      norm = plus_square(norm, y);
    }
    sum = plus_weighted_square(sum, weight_at(weights, k), gain, norm) /*@ ghost (scale) */;
  }
  return sum;
}

typedef struct {
  double sum, squares;
} weighing;

/*@ requires weight >= 0;
    assigns \nothing;
    ensures \forall real sum, squares; weighs(gain, sum, squares, held.sum, held.squares) ==>
      weighs(gain, sum + weight, mac(squares, weight, weight), \result.sum, \result.squares); */
ANISO_INLINE weighing plus_weight(weighing held, double weight, double gain) {
  double scaled = weight * gain * gain;
  weighing grown = {held.sum + scaled, held.squares + scaled * scaled};
  return grown;
}

/* The summary's Σ w² is a difference, which loses a factor n. */
/*@ requires weights_readable(weights, n) && weights_nonnegative(weights, n);
    assigns \nothing;
    ensures weighs(gain, weight_sum(weights, n), weight_squares(weights, n), \result.sum,
                   \result.squares); */
static weighing sum_weights(size_t n, const double *weights, double gain) {
  weighing held = {0, 0};
  /*@ loop invariant 0 <= k <= n;
      loop invariant
        weighs(gain, weight_sum(weights, k), weight_squares(weights, k), held.sum, held.squares);
      loop assigns k, held;
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) held = plus_weight(held, weight_at(weights, k), gain);
  return held;
}

#define WEIGHED \
  (gain > 0 && sum > 0 && squares > 0 && weighs(gain, sum, squares, held.sum, held.squares))

/*@ assigns \nothing;
    ensures \forall real gain, sum, squares; WEIGHED ==>
      \result > 0 && \result == effective_size(sum, squares); */
static double effective_size(weighing held) { return held.sum / held.squares * held.sum; }

/*@ assigns \nothing;
    ensures \forall real scale, gain, sum, squares, exact;
      WEIGHED && weighted_quartic(scale, gain, exact, fourth) ==>
      quartic(SCALE, effective_fourth(sum, squares, exact), \result); */
static double effective_fourth(weighing held, double fourth) {
  return held.squares / held.sum * fourth;
}

/*@ assigns \nothing;
    ensures range: 0 <= \result <= 1;
    ensures value: distance > 0 ==> \result == at_most_all(error / distance); */
static double capped_ratio(double error, double distance) {
  if (error >= distance) return 1;
  return error > 0 ? error / distance : 0;
}

/*@ requires n > 0;
    assigns \nothing;
    ensures range: 0 <= \result <= 1;
    ensures value: intensity_from(\result, method, n, trace, level, distance, fourth); */
static double intensity_from(aniso_shrinkage method, double n, double trace, double level,
                             double distance, double fourth) {
  double norm = distance + trace * level;
  if (method == ANISO_OAS) return capped_ratio(norm + trace * trace, (n + 1) * distance);
  return distance > 0 ? capped_ratio(fourth - norm / n, distance) : 0;
}

double aniso_find_intensity(size_t n, size_t d, const double *x, const double *weights,
                            const double *state, aniso_shrinkage method) {
  if (d < 2) {
    //@ assert d == 1 ==> scatter_level(SAMPLES) == scatter_cell(SAMPLES, 0, 0);
    //@ assert scatter_distance(SAMPLES, scatter_level(SAMPLES), d) == 0;
    return 0;
  }
  double scale = unit_scale(aniso_largest_magnitude(d, UNIT(state, d)));
  double gain = 1 / ROOT_UNIT(state);
  //@ assert gain > 0 && SCALE > 0 && weight_squares(weights, n) > 0;
  double trace = scaled_trace(d, state, scale) /*@ ghost (n, x, weights, gain) */;
  double level = trace / (double)d;
  /*@ assert quadratic_mean(SCALE, scatter_trace(SAMPLES, d), trace, d, scatter_level(SAMPLES),
                            level); */
  double distance = squared_distance(d, state, scale, level) /*@ ghost (n, x, weights, gain) */;
  weighing held = sum_weights(n, weights, gain);
  double size = effective_size(held), fourth = 0;
  if (method != ANISO_OAS)
    fourth = effective_fourth(held, sum_fourth_powers(n, d, x, weights, state, scale, gain));
  double found = intensity_from(method, size, trace, level, distance, fourth);
  /*@ assert found_in_scale(found, method, size, SCALE, scatter_trace(SAMPLES, d), trace,
        scatter_level(SAMPLES), level, scatter_distance(SAMPLES, scatter_level(SAMPLES), d),
        distance, effective_fourth(weight_sum(weights, n), weight_squares(weights, n),
                                   fourth_powers(SAMPLES, n)), fourth); */
  return found;
}
