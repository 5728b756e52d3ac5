#include "cli/seed.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/random.h>

bool seed_read(cli_job *job, uint64_t *seed) {
  return io_flag_count(job->arguments, "seed", 0, UINT64_MAX, seed, job->error);
}

bool seed_choose(cli_job *job, uint64_t *seed) {
  if (job_has(job, "seed")) return true;
  if (getentropy(seed, sizeof *seed) != 0) {
    return io_fail(job->error, "the system gave no seed (%s): give --seed", strerror(errno));
  }
  io_note("--seed %" PRIu64 " repeats these draws", *seed);
  return true;
}
