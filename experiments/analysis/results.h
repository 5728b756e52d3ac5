/* The stored results of a preset's runs. */
#ifndef LAB_RESULTS_H
#define LAB_RESULTS_H

#include "config/preset.h"
#include "runs/record.h"

/* The seeds of one named run that have ended, whether finished or diverged. */
typedef struct {
  const char *name;
  const run_settings *settings; /* of the first seed */
  size_t planned, count;
  run_record *records;
} ensemble;

typedef struct {
  const preset *plan;
  const char *folder;
  const run_record *first; /* to have ended; the others are from the same data */
  size_t count;            /* of names */
  ensemble *ensembles;
  size_t ended; /* of the plan's runs */
} results;

/* Passes over unfinished runs, but fails if none has ended. Free it even after a failure. */
bool results_load(const preset *plan, const char *folder, results *found, io_error *error);
void results_free(results *found);

/* Never null: a name that the preset lacks has no records. */
const ensemble *results_named(const results *found, const char *name);

/* Null if that seed has not ended. */
const run_record *ensemble_seed(const ensemble *runs, uint64_t seed);
size_t ensemble_diverged(const ensemble *runs);

/* A number computed from one row of metrics. */
typedef double (*quantity)(const double *row);
double train_loss(const double *row);
double train_error(const double *row);
double test_error(const double *row);
double loss_gap(const double *row);
double error_gap(const double *row);
double realised_trace(const double *row);
double top_share(const double *row);

/* |λ₁ / λ_index| in a row of spectra, and whether that eigenvalue lies past the numerical rank. */
double spectrum_ratio(const double *row);
bool spectrum_is_roundoff(const run_settings *settings, const double *row);

/* Whether two rows of spectra come from the same estimator, and its description. */
bool spectrum_same_estimator(const double *row, const double *other);
void spectrum_describe(const double *row, char *text, size_t size);

#endif
