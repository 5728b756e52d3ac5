#include "dynamics/state.h"

#include <math.h>
#include <stdlib.h>

#include "dynamics/picker.h"
#include "program/memory.h"
#include "program/random.h"

#define DEVIATION 0.02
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

void state_draw_parameters(run_state *state, uint64_t seed) {
  enum { BLOCK = 256 };
  double normals[BLOCK];
  for (size_t drawn = 0, kept = 0; kept < state->parameter_count; drawn++) {
    if (drawn % BLOCK == 0) io_random_normals(seed, STREAM_PARAMETERS, drawn, BLOCK, normals);
    double z = normals[drawn % BLOCK];
    if (fabs(z) <= CUT) state->parameters[kept++] = (float)(DEVIATION * z);
  }
}

void state_free(run_state *state) {
  free(state->parameters);
  state->parameters = NULL;
  table_free(&state->metrics);
  table_free(&state->spectra);
  table_free(&state->schedule);
  table_free(&state->eigenvalues);
}
