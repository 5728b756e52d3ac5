#include "dynamics/state.h"

#include <math.h>

#include "dynamics/picker.h"
#include "program/random.h"

#define DEVIATION 0.02
#define CUT 2.0

void state_empty(run_state *state) {
  *state = (run_state){.metrics = {.columns = METRIC_COLUMNS},
                       .spectra = {.columns = SPECTRUM_COLUMNS},
                       .schedule = {.columns = 1}};
}

void state_start(run_state *state, uint64_t seed) {
  state_empty(state);
  enum { BLOCK = 256 };
  double normals[BLOCK];
  for (size_t drawn = 0, kept = 0; kept < NETWORK_PARAMETERS; drawn++) {
    if (drawn % BLOCK == 0) io_random_normals(seed, STREAM_PARAMETERS, drawn, BLOCK, normals);
    double z = normals[drawn % BLOCK];
    if (fabs(z) <= CUT) state->parameters[kept++] = (float)(DEVIATION * z);
  }
}

void state_free(run_state *state) {
  table_free(&state->metrics);
  table_free(&state->spectra);
  table_free(&state->schedule);
}
