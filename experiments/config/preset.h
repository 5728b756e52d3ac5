/* A preset: a list of independent runs, each with a name and a seed. */
#ifndef LAB_PRESET_H
#define LAB_PRESET_H

#include <limits.h>

#include "config/settings.h"

enum { PRESET_NAME_SIZE = 128 };

typedef struct {
  char name[PRESET_NAME_SIZE];        /* shared by all its seeds */
  char folder[PRESET_NAME_SIZE + 24]; /* NAME-SEED */
  run_settings settings;
} planned_run;

/* Runs are ordered seed by seed, so that the first to finish cover every figure. */
typedef struct {
  char name[NAME_MAX + 1];
  size_t count;
  planned_run *runs;
} preset;

/* `source` names a built-in preset, or is a path if it holds a slash or a dot. `overrides` are
   "key=value" for every run, and end with null. */
bool preset_load(const char *source, const char *const *overrides, preset *plan, io_error *error);
void preset_free(preset *plan);

/* The faults of preset_load that lie in the command line, and not in a file. */
bool preset_check_source(const char *source, io_error *error);
bool preset_check_override(const char *assignment, io_error *error);

#endif
