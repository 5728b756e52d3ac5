/* The intensity of Ledoit and Wolf (2004), and that of Chen, Wiesel, Eldar and Hero (2010), each
   with the formula that scikit-learn uses. Both ignore the scale of the samples, so every sum is
   taken in the unit of the widest column, where no fourth power overflows. */
#include "kernels/covariance/intensity.h"

#include "kernels/common/arrays.h"
#include "kernels/covariance/summary.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/covariance/intensity.acsl"
#endif

#define SUMMARY (order(d) && \valid_read(SPAN(state, stream_size(d))) && summarises(state, x, n, d))

/*@ assigns \nothing;
    ensures \result == mac(sum, y, y); */
ANISO_INLINE double plus_square(double sum, double y) { return sum + y * y; }

/*@ assigns \nothing;
    ensures \result == with_line(sum, squares, diagonal, level); */
ANISO_INLINE double with_line(double sum, double squares, double diagonal, double level) {
  return sum + (2 * squares + (diagonal - level) * (diagonal - level));
}

/*@ assigns \nothing;
    ensures quadratic(scale, true_scatter(cell, row_unit, column_unit, root_unit), \result); */
ANISO_INLINE double rescaled(double cell, double row_unit, double column_unit, double root_unit,
                             double scale) {
  return cell * (row_unit * (scale * root_unit) * (column_unit * (scale * root_unit)));
}

/*@ requires SUMMARY && j <= i < d;
    assigns \nothing;
    ensures quadratic(scale, scatter_cell(x, n, d, i, j), \result); */
ANISO_INLINE double scatter_at(size_t d, const double *state, double scale, size_t i, size_t j)
/*@ ghost (size_t n, const double *x) */ {
  //@ assert stream_scatter(state, d, i, j) == scatter_cell(x, n, d, i, j);
  const double *unit = UNIT(state, d);
  return rescaled(SCATTER(state, d)[idx(d, d, i, j)], unit[i], unit[j], ROOT_UNIT(state), scale);
}

/*@ requires SUMMARY;
    assigns \nothing;
    ensures quadratic(scale, scatter_trace(x, n, d, d), \result); */
static double scaled_trace(size_t d, const double *state, double scale)
/*@ ghost (size_t n, const double *x) */ {
  double sum = 0;
  /*@ loop invariant 0 <= i <= d && quadratic(scale, scatter_trace(x, n, d, i), sum);
      loop assigns i, sum;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double cell = scatter_at(d, state, scale, i, i) /*@ ghost (n, x) */;
    /*@ assert quadratic_terms(scale, scatter_trace(x, n, d, i), sum,
                               scatter_cell(x, n, d, i, i), cell); */
    sum += cell;
  }
  return sum;
}

/*@ requires SUMMARY && quadratic(scale, scatter_level(x, n, d), level);
    assigns \nothing;
    ensures quartic(scale, scatter_distance(x, n, d, scatter_level(x, n, d), d), \result); */
static double squared_distance(size_t d, const double *state, double scale, double level)
/*@ ghost (size_t n, const double *x) */ {
  double sum = 0;
  /*@ loop invariant 0 <= i <= d;
      loop invariant quartic(scale, scatter_distance(x, n, d, scatter_level(x, n, d), i), sum);
      loop assigns i, sum;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double row = 0;
    /*@ loop invariant 0 <= j <= i && quartic(scale, scatter_squares(x, n, d, i, j), row);
        loop assigns j, row;
        loop variant i - j; */
    for (size_t j = 0; j < i; j++)
      row = plus_square(row, scatter_at(d, state, scale, i, j) /*@ ghost (n, x) */);
    sum = with_line(sum, row, scatter_at(d, state, scale, i, i) /*@ ghost (n, x) */, level);
  }
  return sum;
}

/*@ assigns \nothing;
    ensures linear(scale, cell - true_mean(centre, residual), \result); */
ANISO_INLINE double off_centre(double cell, double centre, double residual, double scale) {
  return (QUARTER * cell - centre - residual) * scale;
}

/*@ requires SUMMARY && shape(n, d) && \valid_read(x + CELLS(n, d));
    assigns \nothing;
    ensures quartic(scale, fourth_powers(x, n, d, n), \result); */
static double sum_fourth_powers(size_t n, size_t d, const double *x, const double *state,
                                double scale) {
  const double *centre = CENTRE(state), *residual = RESIDUAL(state, d);
  double sum = 0;
  /*@ loop invariant 0 <= k <= n && quartic(scale, fourth_powers(x, n, d, k), sum);
      loop assigns k, sum;
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) {
    double norm = 0;
    /*@ loop invariant 0 <= j <= d && quadratic(scale, centred_squares(x, n, d, k, j), norm);
        loop assigns j, norm;
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) {
      double y = off_centre(x[idx(n, d, k, j)], centre[j], residual[j], scale);
      //@ assert stream_centre(state, d, j) == sample_mean(x, \null, n, d, j);
      //@ assert linear(scale, off_mean(x, \null, n, d, k, j), y);
      norm = plus_square(norm, y);
    }
    sum = plus_square(sum, norm);
  }
  return sum;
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

double aniso_find_intensity(size_t n, size_t d, const double *x, const double *state,
                            aniso_shrinkage method) {
  if (d < 2) {
    //@ assert d == 1 ==> scatter_level(x, n, d) == scatter_cell(x, n, d, 0, 0);
    //@ assert scatter_distance(x, n, d, scatter_level(x, n, d), d) == 0;
    return 0;
  }
  double scale = unit_scale(aniso_largest_magnitude(d, UNIT(state, d)));
  double trace = scaled_trace(d, state, scale) /*@ ghost (n, x) */, level = trace / (double)d;
  /*@ assert quadratic_mean(scale, scatter_trace(x, n, d, d), trace, d, scatter_level(x, n, d),
                            level); */
  double distance = squared_distance(d, state, scale, level) /*@ ghost (n, x) */;
  double fourth = method == ANISO_OAS ? 0 : sum_fourth_powers(n, d, x, state, scale);
  double found = intensity_from(method, (double)n, trace, level, distance, fourth);
  /*@ assert found_in_scale(found, method, n, scale, scatter_trace(x, n, d, d), trace,
        scatter_level(x, n, d), level, scatter_distance(x, n, d, scatter_level(x, n, d), d),
        distance, fourth_powers(x, n, d, n), fourth); */
  return found;
}
