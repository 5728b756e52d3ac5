#include "analysis/statistics.h"

#include <math.h>

#include "dynamics/bound.h"

void tally_add(tally *values, double value) {
  if (isnan(value)) return;
  bool first = values->count++ == 0;
  values->least = first ? value : fmin(values->least, value);
  values->most = first ? value : fmax(values->most, value);
  if (isinf(value) || isinf(values->mean)) {
    values->mean += value;
    values->squares = NAN;
    return;
  }
  double deviation = value - values->mean;
  values->mean += deviation / (double)values->count;
  values->squares += deviation * (value - values->mean);
}

/* The 97.5th percentile. Past the table, a series in 1/freedom is right to 0.1%. */
static double student_quantile(size_t freedom) {
  static const double TABLE[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
  if (freedom <= sizeof TABLE / sizeof *TABLE) return TABLE[freedom - 1];
  double inverse = 1 / (double)freedom;
  return 1.96 + inverse * (2.372 + inverse * (2.823 + inverse * 2.556));
}

double tally_margin(const tally *values) {
  if (values->count < 2) return NAN;
  double n = (double)values->count;
  return student_quantile(values->count - 1) * sqrt(values->squares / (n - 1) / n);
}

static double mean_of(const tally *values) { return values->count ? values->mean : NAN; }

double quarter_mean(const run_record *record, quantity measure, int quarter) {
  if (record->status != RUN_FINISHED) return NAN;
  double length = (double)record->settings.steps / 4;
  tally values = {0};
  for (size_t r = 0; r < record->metrics.rows; r++) {
    const double *row = table_row(&record->metrics, r);
    if (row[METRIC_STEP] > (quarter - 1) * length && row[METRIC_STEP] <= quarter * length) {
      tally_add(&values, measure(row));
    }
  }
  return mean_of(&values);
}

double second_half_mean(const run_record *record, quantity measure) {
  return (quarter_mean(record, measure, 3) + quarter_mean(record, measure, 4)) / 2;
}

double final_mean(const run_record *record, quantity measure) {
  return quarter_mean(record, measure, 4);
}

tally final_tally(const ensemble *runs, quantity measure) {
  tally values = {0};
  for (size_t i = 0; i < runs->count; i++)
    tally_add(&values, final_mean(&runs->records[i], measure));
  return values;
}

static bool run_at_chance(const run_record *record) {
  double chance = record->chance_error;
  double deviation = sqrt(chance * (1 - chance) / (double)record->settings.test_examples);
  return record->status == RUN_FINISHED &&
         !(final_mean(record, test_error) < chance - fmax(chance / 5, 3 * deviation));
}

bool ensemble_at_chance(const ensemble *runs) {
  for (size_t i = 0; i < runs->count; i++) {
    if (run_at_chance(&runs->records[i])) return true;
  }
  return false;
}

tally final_difference(const ensemble *runs, const ensemble *baseline, quantity measure) {
  tally values = {0};
  for (size_t i = 0; i < runs->count; i++) {
    const run_record *run = &runs->records[i], *other = ensemble_seed(baseline, run->settings.seed);
    if (other) tally_add(&values, final_mean(run, measure) - final_mean(other, measure));
  }
  return values;
}

double first_at_loss(const run_record *record, quantity measure, double level) {
  const table *metrics = &record->metrics;
  size_t r = 0;
  while (r < metrics->rows && train_loss(table_row(metrics, r)) > level) r++;
  if (record->status != RUN_FINISHED || r == 0 || r == metrics->rows) return NAN;
  const double *above = table_row(metrics, r - 1), *below = table_row(metrics, r);
  double share = (train_loss(above) - level) / (train_loss(above) - train_loss(below));
  return measure(above) + share * (measure(below) - measure(above));
}

double mean_at_loss(const run_record *record, quantity measure, double level) {
  if (record->status != RUN_FINISHED) return NAN;
  tally values = {0};
  for (size_t r = 0; r < record->metrics.rows; r++) {
    const double *row = table_row(&record->metrics, r);
    if (fabs(train_loss(row) - level) <= 0.15 * level) tally_add(&values, measure(row));
  }
  return mean_of(&values);
}

double mean_log_ratio(const run_record *record, const double *like) {
  if (record->status != RUN_FINISHED) return NAN;
  tally values = {0};
  for (size_t r = 0; r < record->spectra.rows; r++) {
    const double *row = table_row(&record->spectra, r);
    if (row[SPECTRUM_STEP] > 0 && spectrum_same_estimator(row, like)) {
      tally_add(&values, log10(spectrum_ratio(row)));
    }
  }
  return mean_of(&values);
}

double bound_at(const double *row, double standard_errors) {
  if (isinf(row[METRIC_KL])) return INFINITY;
  return bound_from_kl(fmax(0, row[METRIC_KL] + standard_errors * row[METRIC_KL_ERROR]));
}
