#include "analysis/measures.h"

#include <math.h>

static double excess(const run_record *const *runs, quantity gap) {
  return final_mean(runs[0], gap) - final_mean(runs[1], gap);
}

double loss_gap_excess(const run_record *const *runs) { return excess(runs, loss_gap); }
double error_gap_excess(const run_record *const *runs) { return excess(runs, error_gap); }

static double distance_excess(const run_record *const *runs, quantity gap) {
  double reference = final_mean(runs[0], gap);
  return fabs(final_mean(runs[1], gap) - reference) - fabs(final_mean(runs[2], gap) - reference);
}

double loss_gap_distance(const run_record *const *runs) { return distance_excess(runs, loss_gap); }

double error_gap_distance(const run_record *const *runs) {
  return distance_excess(runs, error_gap);
}

static double mean_gap(const run_record *const *runs, quantity gap) {
  double sum = 0;
  for (size_t i = 0; i < 3; i++) sum += second_half_mean(runs[i], gap);
  return sum / 3;
}

double mean_loss_gap(const run_record *const *runs) { return mean_gap(runs, loss_gap); }
double mean_error_gap(const run_record *const *runs) { return mean_gap(runs, error_gap); }

/* If only some diverged, they are as unlike as can be: leaving that seed out would favour the
   claim. */
static double spread(const run_record *const *runs, quantity measure) {
  for (size_t i = 1; runs[i]; i++) {
    if (runs[i]->status != runs[0]->status) return 2;
  }
  double widest = 0;
  for (int quarter = 2; quarter <= 4; quarter++) {
    tally means = {0};
    size_t count = 0;
    for (; runs[count]; count++) tally_add(&means, quarter_mean(runs[count], measure, quarter));
    if (means.count < count) return NAN;
    widest = fmax(widest, 2 * (means.most - means.least) / (means.most + means.least));
  }
  return widest;
}

double loss_spread(const run_record *const *runs) { return spread(runs, train_loss); }
double error_spread(const run_record *const *runs) { return spread(runs, train_error); }

/* A network that has diverged classifies nothing. */
static double final_error(const run_record *record) {
  return record->status == RUN_DIVERGED ? 1 : final_mean(record, train_error);
}

double error_excess(const run_record *const *runs) {
  return final_error(runs[0]) - final_error(runs[1]);
}

/* A run's first spectrum comes from the estimator whose rank can exceed the index. */
double log_ratio(const run_record *const *runs) {
  return runs[0]->spectra.rows ? mean_log_ratio(runs[0], table_row(&runs[0]->spectra, 0)) : NAN;
}

double least_leading_share(const run_record *const *runs) {
  double least = 1;
  for (; *runs; runs++) {
    if ((*runs)->spectra.rows == 0) return NAN;
    least = fmin(least, table_last(&(*runs)->spectra)[SPECTRUM_LEADING_SHARE]);
  }
  return least;
}
