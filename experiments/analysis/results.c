#include "analysis/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "program/memory.h"
#include "runs/path.h"

static ensemble *find(const results *found, const char *name) {
  for (size_t i = 0; i < found->count; i++) {
    if (strcmp(found->ensembles[i].name, name) == 0) return &found->ensembles[i];
  }
  return NULL;
}

static bool add_ensemble(results *found, const planned_run *run, io_error *error) {
  ensemble *runs = &found->ensembles[found->count++];
  *runs = (ensemble){.name = run->name, .settings = &run->settings};
  for (size_t i = 0; i < found->plan->count; i++) {
    runs->planned += strcmp(found->plan->runs[i].name, run->name) == 0;
  }
  runs->records = io_allocate((double)runs->planned, sizeof *runs->records, "the results", error);
  return runs->records != NULL;
}

static bool load_run(results *found, const planned_run *run, io_error *error) {
  ensemble *runs = find(found, run->name);
  run_record *record = &runs->records[runs->count];
  path_text path = path_in(found->folder, run->folder);
  bool exists = false;
  if (!record_inspect(path.text, &run->settings, record, &exists, error)) return false;
  if (record->status == RUN_UNFINISHED) return true;
  if (!found->first) found->first = record;
  if (found->first->data.checksum != record->data.checksum) {
    return io_fail(error, "%s was made from other data than the runs before it", path.text);
  }
  runs->count++;
  found->ended++;
  return record_read_tables(path.text, record, error);
}

bool results_load(const preset *plan, const char *folder, results *found, io_error *error) {
  *found = (results){.plan = plan, .folder = folder};
  found->ensembles = io_allocate((double)plan->count, sizeof(ensemble), "the results", error);
  if (!found->ensembles) return false;
  for (const planned_run *run = plan->runs; run < plan->runs + plan->count; run++) {
    if (!find(found, run->name) && !add_ensemble(found, run, error)) return false;
    if (!load_run(found, run, error)) return false;
  }
  return found->ended > 0 || io_fail(error, "%s holds no finished run of %s", folder, plan->name);
}

void results_free(results *found) {
  for (size_t i = 0; i < found->count; i++) {
    ensemble *runs = &found->ensembles[i];
    for (size_t r = 0; r < runs->count; r++) record_free(&runs->records[r]);
    free(runs->records);
  }
  free(found->ensembles);
  *found = (results){0};
}

const ensemble *results_named(const results *found, const char *name) {
  static const ensemble NONE = {.name = ""};
  const ensemble *runs = find(found, name);
  return runs ? runs : &NONE;
}

const run_record *ensemble_seed(const ensemble *runs, uint64_t seed) {
  for (size_t i = 0; i < runs->count; i++) {
    if (runs->records[i].settings.seed == seed) return &runs->records[i];
  }
  return NULL;
}

size_t ensemble_diverged(const ensemble *runs) {
  size_t diverged = 0;
  for (size_t i = 0; i < runs->count; i++) diverged += runs->records[i].status == RUN_DIVERGED;
  return diverged;
}

double train_loss(const double *row) { return row[METRIC_TRAIN_LOSS]; }
double train_error(const double *row) { return row[METRIC_TRAIN_ERROR]; }
double test_error(const double *row) { return row[METRIC_TEST_ERROR]; }
double loss_gap(const double *row) { return row[METRIC_TEST_LOSS] - row[METRIC_TRAIN_LOSS]; }
double error_gap(const double *row) { return row[METRIC_TEST_ERROR] - row[METRIC_TRAIN_ERROR]; }
double realised_trace(const double *row) { return row[METRIC_REALISED_TRACE]; }
double top_share(const double *row) { return row[METRIC_TOP_SHARE]; }

double spectrum_ratio(const double *row) {
  return fabs(row[SPECTRUM_FIRST] / row[SPECTRUM_INDEXED]);
}

bool spectrum_is_roundoff(const run_settings *settings, const double *row) {
  return row[SPECTRUM_RANK] < (double)settings->spectrum_index;
}

bool spectrum_same_estimator(const double *row, const double *other) {
  return row[SPECTRUM_MEANS] == other[SPECTRUM_MEANS] &&
         row[SPECTRUM_GROUP] == other[SPECTRUM_GROUP] && row[SPECTRUM_BITS] == other[SPECTRUM_BITS];
}

void spectrum_describe(const double *row, char *text, size_t size) {
  if (row[SPECTRUM_GROUP] == 1) {
    snprintf(text, size, "%.0f per-example gradients, float%.0f", row[SPECTRUM_MEANS],
             row[SPECTRUM_BITS]);
  } else {
    snprintf(text, size, "%.0f means of %.0f gradients, float%.0f", row[SPECTRUM_MEANS],
             row[SPECTRUM_GROUP], row[SPECTRUM_BITS]);
  }
}
