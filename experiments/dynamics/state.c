#include "dynamics/state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "dynamics/picker.h"
#include "program/memory.h"
#include "program/random.h"

#define CUT 2.0

bool state_create(run_state *state, const network_model *model, io_error *error) {
  *state = (run_state){.parameter_count = model->parameter_count,
                       .metrics = {.columns = METRIC_COLUMNS},
                       .spectra = {.columns = SPECTRUM_COLUMNS},
                       .schedule = {.columns = 1},
                       .eigenvalues = {.columns = EIGENVALUE_COLUMNS}};
  state->parameters =
      io_allocate((double)model->parameter_count, sizeof(float), "the parameters", error);
  return state->parameters != NULL;
}

bool state_keep_average(run_state *state, io_error *error) {
  state->average = io_allocate((double)state->parameter_count, sizeof(float), "the average", error);
  return state->average != NULL;
}

void state_draw_parameters(run_state *state, const run_settings *settings) {
  uint64_t seed = settings->seed;
  enum { BLOCK = 256 };
  double normals[BLOCK];
  for (size_t drawn = 0, kept = 0; kept < state->parameter_count; drawn++) {
    if (drawn % BLOCK == 0) io_random_normals(seed, STREAM_PARAMETERS, drawn, BLOCK, normals);
    double z = normals[drawn % BLOCK];
    if (fabs(z) <= CUT) state->parameters[kept++] = (float)(settings->deviation * z);
  }
  if (state->average) {
    memcpy(state->average, state->parameters, state->parameter_count * sizeof *state->average);
  }
}

const float *state_output(const run_state *state) {
  return state->average ? state->average : state->parameters;
}

void state_free(run_state *state) {
  free(state->parameters);
  free(state->average);
  state->parameters = state->average = NULL;
  table_free(&state->metrics);
  table_free(&state->spectra);
  table_free(&state->schedule);
  table_free(&state->eigenvalues);
}
