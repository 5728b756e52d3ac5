#define _DEFAULT_SOURCE /* MAP_ANONYMOUS */
#include "runs/pool.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "dynamics/trainer.h"
#include "program/memory.h"
#include "runs/progress.h"

#define CHECKPOINT_SECONDS 1.0

/* In memory that the workers share with their parent. */
typedef struct {
  _Atomic double share;
  double cost, bytes;
  bool done;
  pid_t worker; /* 0 unless running */
  io_error error;
} slot;

typedef struct {
  const run_job *jobs;
  slot *slots;
  size_t count, current;
  run_options options;
  progress meter;
  bool forked;
} pool;

static double share_done(const pool *work) {
  double done = 0, total = 0;
  for (const slot *job = work->slots; job < work->slots + work->count; job++) {
    done += job->cost * (job->done ? 1 : job->share);
    total += job->cost;
  }
  return done / total;
}

static size_t count_done(const pool *work) {
  size_t done = 0;
  for (size_t i = 0; i < work->count; i++) done += work->slots[i].done;
  return done;
}

static void report(pool *work) {
  if (!progress_due(&work->meter)) return;
  char what[64] = "training";
  if (work->count > 1) {
    snprintf(what, sizeof what, "training, %zu of %zu runs done", count_done(work), work->count);
  }
  progress_show(&work->meter, what, share_done(work));
}

static bool watch(void *context, double share) {
  pool *work = context;
  /* An exact spectrum takes most of its run's time, after the last step. */
  if (work->jobs[work->current].settings->exact_spectrum) share /= 10;
  work->slots[work->current].share = share;
  if (!work->forked) report(work);
  return true;
}

static bool survey(pool *work, io_error *error) {
  for (size_t i = 0; i < work->count; i++) {
    const run_job *job = &work->jobs[i];
    run_record record;
    if (!run_inspect(job, work->options.data, &record, error)) return false;
    slot *next = &work->slots[i];
    next->done = record.status != RUN_UNFINISHED;
    next->share = (double)record.step / (double)(job->settings->steps + 1);
    next->cost = trainer_cost(job->settings);
    next->bytes = run_bytes(job->settings);
    if (!next->done && !io_memory_check(next->bytes, job->folder, error)) return false;
  }
  return true;
}

static bool work_alone(pool *work, io_error *error) {
  for (work->current = 0; work->current < work->count; work->current++) {
    slot *job = &work->slots[work->current];
    if (!job->done && !run_execute(&work->jobs[work->current], &work->options, error)) return false;
    job->done = true;
  }
  return true;
}

static bool start_worker(pool *work, io_error *error) {
  slot *job = &work->slots[work->current];
  pid_t parent = getpid();
  fflush(NULL);
  pid_t worker = fork();
  if (worker < 0) return io_fail(error, "cannot start a worker: %s", strerror(errno));
  if (worker == 0) {
    /* However the parent ends, no worker stays behind to hold a folder. */
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    bool done =
        getppid() == parent && run_execute(&work->jobs[work->current], &work->options, &job->error);
    exit(done ? IO_EXIT_DONE : IO_EXIT_REFUSED);
  }
  job->worker = worker;
  return true;
}

static bool collect_workers(pool *work, io_error *error) {
  for (size_t i = 0; i < work->count; i++) {
    slot *job = &work->slots[i];
    int status = 0;
    if (!job->worker || waitpid(job->worker, &status, WNOHANG) == 0) continue;
    job->worker = 0;
    if (WIFSIGNALED(status)) {
      return io_fail(error, "%s: %s; the same command resumes it", work->jobs[i].folder,
                     strsignal(WTERMSIG(status)));
    }
    if (WEXITSTATUS(status) != IO_EXIT_DONE) return io_fail(error, "%s", job->error.text);
    job->done = true;
  }
  return true;
}

/* Whether a worker is free for the next job, and the memory holds it beside those running. */
static bool has_room(const pool *work, int workers) {
  double bytes = work->slots[work->current].bytes;
  int running = 0;
  for (const slot *job = work->slots; job < work->slots + work->count; job++) {
    running += job->worker != 0;
    if (job->worker) bytes += job->bytes;
  }
  io_error ignored;
  return running == 0 || (running < workers && io_memory_check(bytes, "the runs", &ignored));
}

static void stop_workers(const pool *work) {
  for (const slot *job = work->slots; job < work->slots + work->count; job++) {
    if (job->worker && kill(job->worker, SIGTERM) == 0) waitpid(job->worker, NULL, 0);
  }
}

static bool work_together(pool *work, int workers, io_error *error) {
  bool healthy = true;
  work->forked = true;
  /* Inherited as ignored, the signal would take the workers' exit statuses with it. */
  signal(SIGCHLD, SIG_DFL);
  while (healthy && count_done(work) < work->count) {
    while (work->current < work->count && work->slots[work->current].done) work->current++;
    if (work->current < work->count && has_room(work, workers)) {
      healthy = start_worker(work, error);
      work->current++;
      continue;
    }
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    healthy = collect_workers(work, error);
    report(work);
  }
  stop_workers(work);
  return healthy;
}

static bool work_through(pool *work, int workers, io_error *error) {
  if (!survey(work, error)) return false;
  if (count_done(work) == work->count) {
    io_note("nothing to train: already finished");
    return true;
  }
  work->meter = progress_start(share_done(work));
  if (work->meter.start_share > 0) io_note("resuming");
  if (!(workers > 1 ? work_together(work, workers, error) : work_alone(work, error))) return false;
  progress_finish(&work->meter, "training");
  return true;
}

bool pool_execute(const run_job *jobs, size_t count, const dataset *data, int workers, int threads,
                  io_error *error) {
  size_t size = count * sizeof(slot);
  slot *slots = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (slots == MAP_FAILED) return io_fail(error, "out of memory for %zu runs", count);
  pool work = {.jobs = jobs, .slots = slots, .count = count};
  work.options = (run_options){data, threads, CHECKPOINT_SECONDS, watch, &work};
  bool done = work_through(&work, workers, error);
  munmap(slots, size);
  return done;
}
