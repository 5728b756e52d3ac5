#include "kernels/covariance/survey.h"

#include "kernels/common/arrays.h"

/* Rows surveyed in one pass over the running figures. */
#define BAND 4
/* A skim reads one row in eight, as a run in the middle of each quarter of the rows. */
#define SKIMMED_RUN 32

/* Surveys `height` rows that are `step` apart, from row `first` on. */
/*@ requires usable_rows(ROWS, n, d) && anchor < n && height <= BAND;
    requires step <= n && first + 3 * step < n;
    requires \valid(SPAN(shift, d)) && \valid(SPAN(spread, d));
    assigns shift[0 .. d - 1], spread[0 .. d - 1]; */
ANISO_INLINE void survey_band(size_t n, size_t d, samples x, const double *weights, size_t anchor,
                              double gain, double per_weight, size_t first, size_t step,
                              size_t height, double *restrict shift, double *restrict spread) {
  size_t rows[BAND] = {first, first + step, first + 2 * step, first + 3 * step};
  //@ assert \forall integer p; 0 <= p < BAND ==> 0 <= rows[p] < n;
  double roots[BAND] = {0};
  /*@ loop invariant 0 <= k <= height;
      loop assigns k, roots[0 .. BAND - 1];
      loop variant height - k; */
  for (size_t k = 0; k < height; k++) roots[k] = root_weight(weights, rows[k], gain);
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, shift[0 .. d - 1], spread[0 .. d - 1];
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    double origin = QUARTER * sample_at(x, n, d, anchor, j), sum = shift[j], widest = spread[j];
    /*@ loop invariant 0 <= k <= height;
        loop assigns k, sum, widest;
        loop variant height - k; */
    for (size_t k = 0; k < height; k++) {
      double gap = QUARTER * sample_at(x, n, d, rows[k], j) - origin;
      double reach = roots[k] * real_abs(gap);
      sum += roots[k] * roots[k] * per_weight * gap;
      widest = reach > widest ? reach : widest;
    }
    shift[j] = sum;
    spread[j] = widest;
  }
}

/* clang-format off */
#define WEIGHTS_KEPT \
  (\forall integer k; 0 <= k < n ==> weight_of(weights, k) == weight_of{Pre}(weights, k))
/* clang-format on */

/* Surveys `run` rows in each quarter, side by side as in centring.c, and those from `rest` on. */
/*@ requires usable_rows(ROWS, n, d) && anchor < n && 4 * run <= n && rest <= n;
    requires \valid(SPAN(shift, d)) && \valid(SPAN(spread, d));
    requires clear_of_rows(shift, d, ROWS, n, d) && clear_of_rows(spread, d, ROWS, n, d);
    assigns shift[0 .. d - 1], spread[0 .. d - 1]; */
ANISO_VECTORIZED
static void survey_rows(size_t n, size_t d, samples x, const double *weights, size_t anchor,
                        double gain, double total, size_t run, size_t rest, double *restrict shift,
                        double *restrict spread) {
  double per_weight = 1 / total;
  size_t step = n / 4, start = (step - run) / 2;
  samples doubles = double_samples(x.doubles, x.stride);
  /*@ loop invariant start <= row <= start + run;
      loop assigns row, shift[0 .. d - 1], spread[0 .. d - 1];
      loop variant start + run - row; */
  for (size_t row = start; row < start + run; row++) {
    //@ assert WEIGHTS_KEPT;
    if (x.floats) {
      survey_band(n, d, x, weights, anchor, gain, per_weight, row, step, BAND, shift, spread);
    } else {
      survey_band(n, d, doubles, weights, anchor, gain, per_weight, row, step, BAND, shift, spread);
    }
  }
  /*@ loop invariant rest <= row <= n;
      loop assigns row, shift[0 .. d - 1], spread[0 .. d - 1];
      loop variant n - row; */
  for (size_t row = rest; row < n; row++) {
    //@ assert WEIGHTS_KEPT;
    survey_band(n, d, x, weights, anchor, gain, per_weight, row, 0, 1, shift, spread);
  }
}

void aniso_survey(size_t n, size_t d, samples x, const double *weights, size_t anchor, double gain,
                  double total, bool skim, double *shift, double *spread) {
  size_t run = n / 4, rest = 4 * run;
  if (skim && n >= SKIMMED_RUN) {
    run = n / SKIMMED_RUN + 1;
    rest = n;
    total = 4 * (double)run;
  }
  aniso_fill(d, 0, shift);
  aniso_fill(d, LEAST_SPREAD, spread);
  //@ assert WEIGHTS_KEPT;
  survey_rows(n, d, x, weights, anchor, gain, total, run, rest, shift, spread);
}

void aniso_choose_frame(size_t n, size_t d, samples x, const double *weights, size_t anchor,
                        double gain, double total, bool skim, double *centre, double *scale) {
  aniso_survey(n, d, x, weights, anchor, gain, total, skim, centre, scale);
  /*@ loop invariant 0 <= j <= d && all_positive(scale, j);
      loop assigns j, centre[0 .. d - 1], scale[0 .. d - 1];
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    centre[j] += QUARTER * sample_at(x, n, d, anchor, j);
    scale[j] = unit_scale(scale[j]);
  }
}
