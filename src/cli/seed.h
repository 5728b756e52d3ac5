/* --seed, for the commands that draw. */
#ifndef CLI_SEED_H
#define CLI_SEED_H

#include <stdint.h>

#include "cli/job.h"

/* clang-format off */
#define SEED_FLAG \
  {"seed", "S", "the seed of the draws (default: a fresh one, which it prints)", 0}
/* clang-format on */

bool seed_read(cli_job *job, uint64_t *seed);

/* Takes a seed from the system, and mentions it, unless one was given. */
bool seed_choose(cli_job *job, uint64_t *seed);

#endif
