#include "runs/run.h"

#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "dynamics/trainer.h"
#include "io/folder.h"
#include "io/lock.h"
#include "io/writer.h"
#include "program/memory.h"
#include "runs/checkpoint.h"
#include "runs/path.h"
#include "runs/processor.h"
#include "runs/threads.h"

static uint32_t owner_of(const run_record *record) {
  return settings_checksum(&record->settings, record->data.checksum);
}

bool run_inspect(const run_job *job, const dataset *data, run_record *record, io_error *error) {
  bool found = false;
  if (!dataset_suits(data, job->settings, error) ||
      !record_inspect(job->folder, job->settings, record, &found, error)) {
    return false;
  }
  if (found && record->data.checksum != data->identity.checksum) {
    return io_fail(error, "%s was made from other data; choose another folder", job->folder);
  }
  record->data = data->identity;
  record->chance_error = dataset_chance_error(data, job->settings);
  return true;
}

double run_bytes(const run_settings *settings) {
  if (settings->trace != TRACE_REPLAY) return trainer_bytes(settings);
  run_settings leader = settings_leader(settings);
  return fmax(trainer_bytes(settings), trainer_bytes(&leader));
}

static bool restore(const char *folder, const run_record *record, run_state *state,
                    io_error *error) {
  const run_settings *settings = &record->settings;
  uint32_t owner = 0;
  if (!checkpoint_read(path_in(folder, "checkpoint").text, &owner, state, error)) return false;
  bool resumable = state->step < settings->steps && state->step % settings->refresh == 0;
  if (owner == owner_of(record) && (resumable || state->status != RUN_UNFINISHED)) return true;
  return io_fail(error, "%s/checkpoint belongs to another run", folder);
}

static bool save(const char *folder, run_record record, const run_state *state, io_error *error) {
  record.status = state->status;
  record.step = state->step;
  record.metrics = state->metrics;
  record.spectra = state->spectra;
  record.schedule = state->schedule;
  if (!record_write_eigenvalues(folder, &state->eigenvalues, error) ||
      !checkpoint_write(path_in(folder, "checkpoint").text, owner_of(&record), state, error)) {
    return false;
  }
  if (state->status == RUN_FINISHED &&
      !io_matrix_write(path_in(folder, "parameters.npy").text, IO_FLOAT32, state->parameter_count,
                       IO_VECTOR, state_output(state), error)) {
    return false;
  }
  return record_write(folder, &record, error);
}

static void note_origin(const char *folder, const trainer *training, run_record *record) {
  run_origin now = {.threads = network_threads(training->bench.net)}, *then = &record->origin;
  snprintf(now.version, sizeof now.version, "%s", aniso_version());
  snprintf(now.backend, sizeof now.backend, "%s", aniso_backend());
  snprintf(now.compiler, sizeof now.compiler, "%s", __VERSION__);
  snprintf(now.network, sizeof now.network, "%s", network_path_name(training->bench.net));
  processor_name(now.processor, sizeof now.processor);
  if (training->state->step > 0 &&
      (now.threads != then->threads || strcmp(now.version, then->version) != 0 ||
       strcmp(now.backend, then->backend) != 0 || strcmp(now.compiler, then->compiler) != 0 ||
       strcmp(now.network, then->network) != 0 ||
       (*then->processor && strcmp(now.processor, then->processor) != 0))) {
    io_note(
        "%s began with another build, processor or thread count, so its bytes may differ from "
        "an unbroken run's",
        folder);
  }
  *then = now;
}

static bool train(const char *folder, const run_record *record, trainer *training,
                  const run_options *options, io_error *error) {
  const run_state *state = training->state;
  double saved_at = omp_get_wtime(), steps = (double)record->settings.steps + 1;
  while (state->status == RUN_UNFINISHED) {
    if (options->watch && !options->watch(options->context, (double)state->step / steps)) {
      return io_fail(error, "%s: stopped at step %" PRIu64, folder, state->step);
    }
    if (!trainer_advance(training, error)) return io_fail(error, "%s: %s", folder, error->text);
    if (state->status == RUN_UNFINISHED && state->step % record->settings.refresh == 0 &&
        omp_get_wtime() - saved_at >= options->checkpoint_seconds) {
      if (!save(folder, *record, state, error)) return false;
      saved_at = omp_get_wtime();
    }
  }
  if (state->status == RUN_DIVERGED) io_note("%s diverged at step %" PRIu64, folder, state->step);
  return save(folder, *record, state, error);
}

static bool complete(const char *folder, run_record *record, const table *replayed,
                     const run_options *options, io_error *error) {
  run_state state;
  bool ready = state_create(&state, record->settings.model, error) &&
               (record->settings.average == 1 || state_keep_average(&state, error));
  bool resumed = path_exists(folder, "checkpoint");
  if (ready && resumed) {
    ready = restore(folder, record, &state, error);
  } else if (ready) {
    state_draw_parameters(&state, &record->settings);
  }
  int threads = threads_use(options->threads);
  trainer *training =
      ready ? trainer_create(&record->settings, options->data, &state, replayed, threads, error)
            : NULL;
  if (training) note_origin(folder, training, record);
  bool done = training && (resumed || record_write(folder, record, error)) &&
              train(folder, record, training, options, error);
  trainer_destroy(training);
  state_free(&state);
  return done;
}

static bool read_finished(const run_job *job, const dataset *data, run_record *record,
                          io_error *error) {
  record_free(record);
  return run_inspect(job, data, record, error) && record->status != RUN_UNFINISHED &&
         record_read_tables(job->folder, record, error);
}

static bool fetch_leader(const run_job *job, const run_options *options, run_record *leader,
                         io_error *error) {
  run_settings settings = settings_leader(job->settings);
  run_job shared = {job->leader_folder, &settings, NULL};
  if (shared.folder && read_finished(&shared, options->data, leader, error) &&
      leader->schedule.rows > 0) {
    return true;
  }
  path_text folder = path_in(job->folder, "leader");
  run_job own = {folder.text, &settings, NULL};
  return run_execute(&own, options, error) && read_finished(&own, options->data, leader, error);
}

static bool execute_locked(const run_job *job, const run_options *options, io_error *error) {
  run_record record;
  if (!run_inspect(job, options->data, &record, error)) return false;
  if (record.status != RUN_UNFINISHED) return true;
  run_record leader = {0};
  bool done =
      (job->settings->trace != TRACE_REPLAY || fetch_leader(job, options, &leader, error)) &&
      complete(job->folder, &record, &leader.schedule, options, error);
  record_free(&leader);
  return done;
}

bool run_execute(const run_job *job, const run_options *options, io_error *error) {
  io_lock lock;
  if (!io_make_folder(job->folder, error) || !io_lock_folder(job->folder, false, &lock, error)) {
    return false;
  }
  bool done = execute_locked(job, options, error);
  io_unlock_folder(&lock);
  return done;
}
