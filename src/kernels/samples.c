#include "kernels/samples.h"

#include "kernels/arrays.h"
#include "kernels/guards.h"

/*@ requires weights != \null && \valid_read(weights + (0 .. n - 1));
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

/*@ requires usable_samples(x, weights, n, d) && anchor < n;
    requires \valid(shift + (0 .. d - 1)) && \valid(spread + (0 .. d - 1));
    requires clear_of_samples(shift, d, x, weights, n, d);
    requires clear_of_samples(spread, d, x, weights, n, d);
    assigns shift[0 .. d - 1], spread[0 .. d - 1]; */
ANISO_VECTORIZED
static void survey_rows(size_t n, size_t d, const double *x, const double *weights, size_t anchor,
                        double gain, double total, double *restrict shift,
                        double *restrict spread) {
  double per_weight = 1 / total;
  /*@ loop invariant 0 <= k <= n;
      loop assigns k, shift[0 .. d - 1], spread[0 .. d - 1];
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) {
    //@ assert weight_of(weights, k) == weight_of{Pre}(weights, k);
    double root = root_weight(weights, k, gain), share = root * root * per_weight;
    /*@ loop invariant 0 <= j <= d;
        loop assigns j, shift[0 .. d - 1], spread[0 .. d - 1];
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) {
      double gap = QUARTER * x[idx(n, d, k, j)] - QUARTER * x[idx(n, d, anchor, j)];
      double reach = root * real_abs(gap);
      shift[j] += share * gap;
      spread[j] = reach > spread[j] ? reach : spread[j];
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
