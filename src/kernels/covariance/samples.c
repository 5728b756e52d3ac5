#include "kernels/covariance/samples.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"

/*@ requires weights != \null && \valid_read(SPAN(weights, n));
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==>
      all_finite(weights, n) && weights_nonnegative(weights, n);
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_NAN && has_nan(weights, n)) ||
      (\result == ANISO_INFINITE && !all_finite(weights, n)) ||
      (\result == ANISO_BAD_WEIGHTS && !weights_nonnegative(weights, n)); */
static aniso_status check_weights(size_t n, const double *weights) {
  aniso_status status = aniso_check_finite(n, weights);
  if (status != ANISO_OK) return status;
  /*@ loop invariant 0 <= k <= n && weights_nonnegative(weights, k);
      loop assigns k;
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) {
    //@ assert weight_of(weights, k) == weights[k];
    if (weights[k] < 0) return ANISO_BAD_WEIGHTS;
  }
  return ANISO_OK;
}

aniso_status aniso_check_samples(size_t n, size_t d, const double *x, const double *weights) {
  aniso_status status = aniso_check_finite(cells(n, d), x);
  if (status != ANISO_OK || !weights) return status;
  return check_weights(n, weights);
}

aniso_status aniso_unless_samples_misused(aniso_status status, size_t n, size_t d, const double *x,
                                          const double *weights, const double *work, size_t count) {
  status = unless_overlapping(status, work, count, x, cells(n, d));
  status = unless_overlapping(status, work, count, weights, n);
  return unless_directed_rounding(status);
}

/* Rows surveyed in one pass over the running figures. */
#define BAND 4

/*@ requires usable_samples(x, weights, n, d) && anchor < n && count <= BAND && first + count <= n;
    requires \valid(SPAN(shift, d)) && \valid(SPAN(spread, d));
    assigns shift[0 .. d - 1], spread[0 .. d - 1]; */
ANISO_INLINE void survey_band(size_t n, size_t d, const double *x, const double *weights,
                              size_t anchor, double gain, double per_weight, size_t first,
                              size_t count, double *restrict shift, double *restrict spread) {
  double roots[BAND] = {0};
  /*@ loop invariant 0 <= k <= count;
      loop assigns k, roots[0 .. BAND - 1];
      loop variant count - k; */
  for (size_t k = 0; k < count; k++) roots[k] = root_weight(weights, first + k, gain);
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, shift[0 .. d - 1], spread[0 .. d - 1];
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    double origin = QUARTER * x[idx(n, d, anchor, j)], sum = shift[j], widest = spread[j];
    /*@ loop invariant 0 <= k <= count;
        loop assigns k, sum, widest;
        loop variant count - k; */
    for (size_t k = 0; k < count; k++) {
      double gap = QUARTER * x[idx(n, d, first + k, j)] - origin, reach = roots[k] * real_abs(gap);
      sum += roots[k] * roots[k] * per_weight * gap;
      widest = reach > widest ? reach : widest;
    }
    shift[j] = sum;
    spread[j] = widest;
  }
}

/*@ requires usable_samples(x, weights, n, d) && anchor < n;
    requires \valid(SPAN(shift, d)) && \valid(SPAN(spread, d));
    requires clear_of_samples(shift, d, x, weights, n, d);
    requires clear_of_samples(spread, d, x, weights, n, d);
    assigns shift[0 .. d - 1], spread[0 .. d - 1]; */
ANISO_VECTORIZED
static void survey_rows(size_t n, size_t d, const double *x, const double *weights, size_t anchor,
                        double gain, double total, double *restrict shift,
                        double *restrict spread) {
  double per_weight = 1 / total;
  /*@ loop invariant 0 <= first <= n;
      loop assigns first, shift[0 .. d - 1], spread[0 .. d - 1];
      loop variant n - first; */
  for (size_t first = 0; first < n;) {
    /*@ assert \forall integer k; 0 <= k < n ==>
          weight_of(weights, k) == weight_of{Pre}(weights, k); */
    if (n - first >= BAND) {
      survey_band(n, d, x, weights, anchor, gain, per_weight, first, BAND, shift, spread);
      first += BAND;
    } else {
      survey_band(n, d, x, weights, anchor, gain, per_weight, first++, 1, shift, spread);
    }
  }
}

void aniso_survey(size_t n, size_t d, const double *x, const double *weights, size_t anchor,
                  double gain, double total, double *shift, double *spread) {
  aniso_fill(d, 0, shift);
  aniso_fill(d, LEAST_SPREAD, spread);
  //@ assert \forall integer k; 0 <= k < n ==> weight_of(weights, k) == weight_of{Pre}(weights, k);
  survey_rows(n, d, x, weights, anchor, gain, total, shift, spread);
}

void aniso_choose_frame(size_t n, size_t d, const double *x, const double *weights, size_t anchor,
                        double gain, double total, double *centre, double *scale) {
  aniso_survey(n, d, x, weights, anchor, gain, total, centre, scale);
  /*@ loop invariant 0 <= j <= d;
      loop invariant \forall integer q; 0 <= q < j ==> is_positive(scale[q]);
      loop assigns j, centre[0 .. d - 1], scale[0 .. d - 1];
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    centre[j] += QUARTER * x[idx(n, d, anchor, j)];
    scale[j] = unit_scale(scale[j]);
  }
}
