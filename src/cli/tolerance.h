/* The tolerance for symmetry, definiteness and rank, which follows the input's precision.

   An input is first taken as exact, since a loose tolerance would also drop its small eigenvalues.
   Only if the kernel finds it asymmetric or indefinite is its rounding allowed for. */
#ifndef CLI_TOLERANCE_H
#define CLI_TOLERANCE_H

#include "cli/job.h"

/* clang-format off */
#define TOLERANCE_FLAG \
  {"tolerance", "T", "relative tolerance for symmetry, definiteness and rank", 0}
/* clang-format on */

/* --tolerance, or ANISO_DEFAULT_TOLERANCE. */
bool tolerance_read(cli_job *job, double *tolerance);

/* The relative error of a cell as stored: 0 for full precision, at most 5e-6. */
double tolerance_rounding(const cli_input *input);

/* Whether to call the kernel again, with the tolerance that this sets. */
bool tolerance_loosen(aniso_status status, size_t order, double rounding, double *tolerance);

/* job_check, with a word on the tolerance where it decided the outcome. */
bool tolerance_check(cli_job *job, const char *name, aniso_status status, double tolerance);

#endif
