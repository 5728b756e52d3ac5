/* A run's state as bytes: a header, the parameters, their average if the run keeps one, three
   tables and a CRC-32. */
#ifndef LAB_CHECKPOINT_H
#define LAB_CHECKPOINT_H

#include "dynamics/state.h"

/* `owner` identifies the settings and the data, so that a checkpoint serves no other run. */
bool checkpoint_write(const char *path, uint32_t owner, const run_state *state, io_error *error);

/* These fill a state that is fresh from state_create, and keeps an average if the run does. */
bool checkpoint_parse(const void *bytes, size_t size, uint32_t *owner, run_state *state,
                      io_error *error);
bool checkpoint_read(const char *path, uint32_t *owner, run_state *state, io_error *error);

#endif
