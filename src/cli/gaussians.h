/* The distance of two Gaussians, for the commands that print it. */
#ifndef CLI_GAUSSIANS_H
#define CLI_GAUSSIANS_H

#include "cli/job.h"

/* The inputs are aligned, and a mean that is zeroed is zero. Each covariance is judged at the
   precision of its storage, unless `tolerance` is one of the user's. */
bool gaussians_distance(cli_job *job, const cli_input *mean_p, const cli_input *cov_p,
                        const cli_input *mean_q, const cli_input *cov_q, double tolerance,
                        double *distance);

#endif
