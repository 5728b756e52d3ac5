/* Carries out a list of runs, several at a time. */
#ifndef LAB_POOL_H
#define LAB_POOL_H

#include "runs/run.h"

/* Checks every folder and the memory before it starts any run, and skips those that are finished.
   With `workers` above 1, each run has a process of its own. */
bool pool_execute(const run_job *jobs, size_t count, const dataset *data, int workers, int threads,
                  io_error *error);

#endif
