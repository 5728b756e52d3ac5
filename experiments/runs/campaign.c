#include "runs/campaign.h"

#include <stdlib.h>
#include <string.h>

#include "io/folder.h"
#include "io/lock.h"
#include "program/memory.h"
#include "runs/path.h"
#include "runs/pool.h"
#include "runs/threads.h"

static const planned_run *leader_of(const preset *plan, const run_settings *settings) {
  if (settings->trace != TRACE_REPLAY) return NULL;
  run_settings leader = settings_leader(settings);
  io_error ignored;
  for (size_t i = 0; i < plan->count; i++) {
    if (settings_match(&plan->runs[i].settings, &leader, &ignored)) return &plan->runs[i];
  }
  return NULL;
}

static bool train_jobs(const run_job *jobs, size_t count, campaign_resources resources,
                       io_error *error) {
  int workers = resources.workers ? resources.workers : threads_available() / resources.threads;
  dataset data;
  if (!dataset_load(resources.data_folder, &data, error)) return false;
  bool done = pool_execute(jobs, count, &data, count > 1 ? workers : 1, resources.threads, error);
  dataset_free(&data);
  return done;
}

bool campaign_train(const preset *plan, size_t first, size_t end, const char *folder,
                    campaign_resources resources, io_error *error) {
  path_text *paths = io_allocate((double)plan->count, sizeof *paths, "the runs", error);
  run_job *jobs = paths ? io_allocate((double)plan->count, sizeof *jobs, "the runs", error) : NULL;
  for (size_t i = 0; jobs && i < plan->count; i++) {
    const planned_run *run = &plan->runs[i], *leader = leader_of(plan, &run->settings);
    paths[i] = path_in(folder, run->folder);
    jobs[i] =
        (run_job){paths[i].text, &run->settings, leader ? paths[leader - plan->runs].text : NULL};
  }
  bool done = jobs && train_jobs(jobs + first, end - first, resources, error);
  free(jobs);
  free(paths);
  return done;
}

static bool same_table(const table *a, const table *b) {
  return a->rows == b->rows &&
         (a->rows == 0 || memcmp(a->cells, b->cells, a->rows * a->columns * sizeof(double)) == 0);
}

/* A finished record stays as it is, and so does a run that is under way. */
static bool store(const run_record *record, const char *source, const char *target,
                  io_error *error) {
  run_record old;
  bool found = false;
  if (!record_inspect(target, &record->settings, &old, &found, error)) return false;
  if (found && old.status == RUN_UNFINISHED && path_exists(target, "checkpoint")) {
    return io_fail(error, "%s holds an unfinished run; merge into another folder", target);
  }
  if (old.status == RUN_UNFINISHED) {
    /* First a bare run.json, so that an interrupted merge can be repeated. */
    run_record bare = {.settings = record->settings,
                       .data = record->data,
                       .chance_error = record->chance_error,
                       .origin = record->origin};
    return record_write(target, &bare, error) && record_write(target, record, error);
  }
  bool same = record_read_tables(target, &old, error) &&
              (same_table(&old.metrics, &record->metrics) ||
               io_fail(error, "%s and %s hold different results; remove one", source, target));
  record_free(&old);
  return same;
}

static bool merge_run(const planned_run *run, const char *source_folder, const char *folder,
                      bool *merged, io_error *error) {
  path_text source = path_in(source_folder, run->folder), target = path_in(folder, run->folder);
  run_record record;
  bool found = false;
  if (!record_inspect(source.text, &run->settings, &record, &found, error)) return false;
  if (record.status == RUN_UNFINISHED) return true;
  io_lock lock;
  *merged = record_read_tables(source.text, &record, error) && io_make_folder(target.text, error) &&
            io_lock_folder(target.text, false, &lock, error);
  if (*merged) {
    *merged = store(&record, source.text, target.text, error);
    io_unlock_folder(&lock);
  }
  record_free(&record);
  return *merged;
}

bool campaign_merge(const preset *plan, const char *const *sources, size_t source_count,
                    const char *folder, io_error *error) {
  for (size_t s = 0; s < source_count; s++) {
    if (!path_exists(sources[s], ".")) return io_fail(error, "%s is not a folder", sources[s]);
  }
  size_t total = 0;
  for (size_t i = 0; i < plan->count; i++) {
    bool merged = false;
    for (size_t s = 0; s < source_count; s++) {
      if (!merge_run(&plan->runs[i], sources[s], folder, &merged, error)) return false;
    }
    total += merged;
  }
  if (total == 0) return io_fail(error, "found no finished run of %s to merge", plan->name);
  io_note("merged %zu of the %zu runs of %s into %s", total, plan->count, plan->name, folder);
  return true;
}
