#include "tight/estimate.h"

#include <math.h>

#include "analysis/statistics.h"
#include "aniso/account.h"
#include "dynamics/bound.h"

bool tight_applies(const run_settings *settings) {
  return settings->redraw_split && settings->bound != BOUND_NONE && !settings->stop_at_bound;
}

/* A run also logs the step at which its own bound reaches 1, and the other seeds lack that row. */
static const double *planned_row(const run_record *record, size_t before) {
  for (size_t r = record->metrics.rows; r-- > 0;) {
    const double *row = table_row(&record->metrics, r);
    bool planned = r + 1 == record->metrics.rows ||
                   fmod(row[METRIC_STEP], (double)record->settings.evaluate_every) == 0;
    if (planned && row[METRIC_STEP] > 0 && before-- == 0) return row;
  }
  return NULL;
}

size_t tight_evaluations(const ensemble *runs) {
  if (runs->count == 0 || ensemble_diverged(runs) > 0) return 0;
  return (runs->settings->steps + runs->settings->evaluate_every - 1) /
         runs->settings->evaluate_every;
}

static aniso_bounds bounds_of(const ensemble *runs, double kl, double train_error) {
  aniso_bounds bounds = {.gap = INFINITY, .risk = INFINITY};
  aniso_account_bounds((aniso_account){kl, 0}, bound_direction(runs->settings), 1, train_error,
                       &bounds);
  return bounds;
}

tight_estimate tight_estimate_at(const ensemble *runs, size_t before) {
  tight_estimate none = {NAN, NAN, NAN, INFINITY, INFINITY, INFINITY, INFINITY};
  if (before >= tight_evaluations(runs)) return none;
  tally kl = {0}, train = {0}, test = {0};
  const double *row = planned_row(runs->records, before);
  for (size_t i = 0; i < runs->count; i++) {
    row = planned_row(&runs->records[i], before);
    if (!row) return none;
    tally_add(&kl, row[METRIC_KL]);
    tally_add(&train, train_error(row));
    tally_add(&test, test_error(row));
  }
  double margin = runs->count > 1 ? tally_margin(&kl) : 2 * row[METRIC_KL_ERROR];
  aniso_bounds mean = bounds_of(runs, kl.mean, train.mean);
  return (tight_estimate){.step = row[METRIC_STEP],
                          .test_error = test.mean,
                          .gap = test.mean - train.mean,
                          .bound = mean.gap,
                          .risk = mean.risk,
                          .low = bounds_of(runs, fmax(kl.mean - margin, 0), train.mean).gap,
                          .high = bounds_of(runs, kl.mean + margin, train.mean).gap};
}
