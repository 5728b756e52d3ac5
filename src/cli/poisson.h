/* aniso bound --poisson: the KL of one step whose batch stays hidden. */
#ifndef CLI_POISSON_H
#define CLI_POISSON_H

#include "cli/job.h"

/* Reads --kl as posterior or prior, if it was given. */
bool poisson_read_direction(cli_job *job, aniso_kl_direction *direction);

bool poisson_bound(cli_job *job);

#endif
