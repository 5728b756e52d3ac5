/* One run in its folder: started, resumed from its checkpoint, or found finished. */
#ifndef LAB_RUN_H
#define LAB_RUN_H

#include "dynamics/dataset.h"
#include "runs/record.h"

typedef struct {
  const char *folder;
  const run_settings *settings;
  /* For trace = replay: a folder that may hold the finished SREC run, or null. Failing that, the
     job first makes that run in its own subfolder `leader`. */
  const char *leader_folder;
} run_job;

typedef struct {
  const dataset *data;
  int threads;
  double checkpoint_seconds; /* the least time between checkpoints */
  /* Told the share of the steps done, before each. Returning false abandons the run. May be null. */
  bool (*watch)(void *context, double share);
  void *context;
} run_options;

/* Refuses a job that its folder or the data rules out. `record` says how far it has come. */
bool run_inspect(const run_job *job, const dataset *data, run_record *record, io_error *error);

/* The memory of a job, counting a leader that it may have to make. */
double run_bytes(const run_settings *settings);

bool run_execute(const run_job *job, const run_options *options, io_error *error);

#endif
