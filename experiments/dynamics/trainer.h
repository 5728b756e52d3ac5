/* SGD and Langevin dynamics (Eq. 2 and 3 of the paper): W ← W − η g + N(0, C). */
#ifndef LAB_TRAINER_H
#define LAB_TRAINER_H

#include "dynamics/noise.h"
#include "dynamics/state.h"

typedef struct {
  run_state *state;
  const table *replayed;
  workbench bench;
  noise_source noise;
  float *gradient;
} trainer;

/* The memory that a run takes, and its work in rough microseconds, for estimates of time left. */
double trainer_bytes(const run_settings *settings);
double trainer_cost(const run_settings *settings);

/* `state` is at a multiple of `refresh`, since C is not part of it. `replayed` is the schedule for
   trace = replay. Returns null on failure. */
trainer *trainer_create(const run_settings *settings, const dataset *data, run_state *state,
                        const table *replayed, int threads, io_error *error);
void trainer_destroy(trainer *training);

/* Takes one step and the measurements that follow it; the very first call only measures. Divergence
   is a result and no failure: it sets the state's status, as the last step does. */
bool trainer_advance(trainer *training, io_error *error);

#endif
