/* A mean and a covariance in an NPZ file, under the keys that FID's tools use. */
#ifndef CLI_STATISTICS_H
#define CLI_STATISTICS_H

#include "cli/job.h"

/* Whether `path` is such a file. */
bool statistics_are_in(const char *path);

bool statistics_read(cli_job *job, const char *path, cli_input *mean, cli_input *cov);

/* Writes to --out. `names` may be null. */
bool statistics_write(cli_job *job, size_t d, const double *mean, const double *cov,
                      const char *const *names);

#endif
