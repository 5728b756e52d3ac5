/* --tolerance, and the words for what the rule of aniso/precision.h finds in its place. */
#ifndef CLI_TOLERANCE_H
#define CLI_TOLERANCE_H

#include "cli/job.h"

/* clang-format off */
#define TOLERANCE_FLAG \
  {"tolerance", "T", "relative tolerance for symmetry, definiteness and rank", 0}
/* clang-format on */

/* --tolerance, or ANISO_DEFAULT_TOLERANCE. */
bool tolerance_read(cli_job *job, double *tolerance);

static inline bool is_beyond_tolerance(aniso_status status) {
  return status == ANISO_ASYMMETRIC || status == ANISO_INDEFINITE;
}

/* Refuses `matrix`, for a status that is beyond the tolerance. `finding` is the kernel's, which is
   empty under --tolerance. */
bool tolerance_refuse(cli_job *job, const cli_input *matrix, aniso_status status, double tolerance,
                      aniso_finding finding);

/* Mentions a repair and a reduced rank. */
void tolerance_note(const cli_input *matrix, double tolerance, aniso_finding finding);

/* Either of those, as a kernel's status asks, and any other refusal. */
bool tolerance_check(cli_job *job, const cli_input *matrix, aniso_status status, double tolerance,
                     const aniso_finding *finding);

#endif
