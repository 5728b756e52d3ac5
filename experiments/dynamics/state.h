/* Everything that a run has computed so far: what a checkpoint stores. */
#ifndef LAB_STATE_H
#define LAB_STATE_H

#include <stdint.h>

#include "config/settings.h"
#include "dynamics/table.h"
#include "model/network.h"

typedef enum { RUN_UNFINISHED, RUN_FINISHED, RUN_DIVERGED } run_status;

enum {
  METRIC_STEP,
  METRIC_TRAIN_LOSS,
  METRIC_TRAIN_ERROR,
  METRIC_TEST_LOSS,
  METRIC_TEST_ERROR,
  METRIC_GRADIENT_TRACE,
  METRIC_NOISE_TRACE,
  METRIC_REALISED_TRACE,
  METRIC_TOP_SHARE,
  METRIC_KL,
  METRIC_KL_ERROR,
  METRIC_COLUMNS
};

enum {
  SPECTRUM_STEP,
  SPECTRUM_MEANS,
  SPECTRUM_GROUP,
  SPECTRUM_BITS,
  SPECTRUM_RANK,
  SPECTRUM_FIRST,
  SPECTRUM_INDEXED,
  SPECTRUM_TRACE,
  SPECTRUM_ROOT_TRACE,
  SPECTRUM_LEADING_SHARE,
  SPECTRUM_COLUMNS
};

/* A row of eigenvalues starts as its row of spectra does. The index counts from 1. */
enum { EIGENVALUE_INDEX = SPECTRUM_RANK + 1, EIGENVALUE_VALUE, EIGENVALUE_COLUMNS };

typedef struct {
  double noise_trace, realised_trace; /* summed since the last row of metrics */
  double kl, kl_variance, last_window_kl;
} running_sums;

typedef struct {
  run_status status;
  uint64_t step;
  running_sums sums;
  size_t parameter_count;
  float *parameters;
  float *average; /* of the parameters over steps; null unless the run keeps one */
  table metrics, spectra;
  table schedule;    /* one column: tr C at each refresh */
  table eigenvalues; /* of the last step, so no checkpoint needs them */
} run_state;

/* Step 0, empty tables and zero parameters. Free the state even after a failure. */
bool state_create(run_state *state, const network_model *model, io_error *error);

/* Makes a fresh state keep an average. */
bool state_keep_average(run_state *state, io_error *error);

/* Gives the parameters, and their average, the first values. */
void state_draw_parameters(run_state *state, const run_settings *settings);

/* The weights that the run is scored by, and ends with. */
const float *state_output(const run_state *state);

void state_free(run_state *state);

#endif
