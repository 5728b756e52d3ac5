/* First looks at the samples: their checks, and where each column lies. */
#ifndef ANISO_KERNELS_COVARIANCE_SAMPLES_H
#define ANISO_KERNELS_COVARIANCE_SAMPLES_H

#include "linalg/scalar.h"
#ifdef __FRAMAC__
#include "spec/centring.acsl"
#endif

/* Samples are taken at a quarter of their size, so that no weighted difference overflows. */
#define QUARTER 0.25
/* The spread given to a constant column. Any other spread outweighs it. */
#define LEAST_SPREAD 0x1p-1022

/*@ predicate usable_samples{L}(double *x, double *w, integer n, integer d) =
      shape(n, d) && \valid_read(x + CELLS(n, d)) && weights_readable(w, n) &&
      weights_nonnegative(w, n); */

/* The root of the weight of row k, times `gain`, a power of two that brings the largest near 1. */
/*@ requires weights == \null || \valid_read(weights + k);
    requires weight_of(weights, k) >= 0;
    assigns \nothing;
    ensures \result == root_of(weights, k, gain); */
ANISO_INLINE double root_weight(const double *weights, size_t k, double gain) {
  return weights ? real_sqrt(weights[k]) * gain : gain;
}

/*@ assigns \nothing;
    ensures \result == centred(x, centre, root, scale); */
ANISO_INLINE double centred(double x, double centre, double root, double scale) {
  return (QUARTER * x - centre) * root * scale;
}

/* In this order, nothing overflows unless the result does. */
/*@ assigns \nothing;
    ensures \result == unscaled(cell, divisor, row_unit, column_unit); */
ANISO_INLINE double unscaled(double cell, double divisor, double row_unit, double column_unit) {
  return cell / divisor * row_unit * column_unit;
}

/*@ requires shape(n, d) && \valid_read(x + CELLS(n, d)) && weights_readable(weights, n);
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==>
      rows_finite(x, weights, n, d) && weights_nonnegative(weights, n);
    ensures cause: \result != ANISO_OK ==> rows_refused(\result, x, weights, n, d); */
aniso_status aniso_check_samples(size_t n, size_t d, const double *x, const double *weights);

/* `status`, unless the rounding is directed or the `count` cells of `work` overlap the samples. */
/*@ requires shape(n, d) && clear_of_samples(work, count, x, weights, n, d);
    assigns \nothing;
    ensures \result == status; */
aniso_status aniso_unless_samples_misused(aniso_status status, size_t n, size_t d, const double *x,
                                          const double *weights, const double *work, size_t count);

/* Measures each column from row `anchor`, in quarters: `shift` is the mean difference and `spread`
   the largest weighted one. `total` is the sum of the squared root weights. The heaviest row makes
   a safe anchor, since it lies within √n standard deviations of the mean. */
/*@ requires usable_samples(x, weights, n, d) && anchor < n;
    requires \valid(SPAN(shift, d)) && \valid(SPAN(spread, d));
    requires \separated(SPAN(shift, d), SPAN(spread, d));
    requires clear_of_samples(shift, d, x, weights, n, d);
    requires clear_of_samples(spread, d, x, weights, n, d);
    assigns shift[0 .. d - 1], spread[0 .. d - 1]; */
void aniso_survey(size_t n, size_t d, const double *x, const double *weights, size_t anchor,
                  double gain, double total, double *shift, double *spread);

/* For each column, the double nearest its mean and a power of two that undoes its spread. They
   serve accuracy alone: the results are proved for any centre and any positive scale. */
/*@ requires usable_samples(x, weights, n, d) && anchor < n;
    requires \valid(SPAN(centre, d)) && \valid(SPAN(scale, d));
    requires \separated(SPAN(centre, d), SPAN(scale, d));
    requires clear_of_samples(centre, d, x, weights, n, d);
    requires clear_of_samples(scale, d, x, weights, n, d);
    assigns centre[0 .. d - 1], scale[0 .. d - 1];
    ensures positive: \forall integer j; 0 <= j < d ==> is_positive(scale[j]); */
void aniso_choose_frame(size_t n, size_t d, const double *x, const double *weights, size_t anchor,
                        double gain, double total, double *centre, double *scale);

#endif
