/* --error, which writes a proved bound beside a result. */
#ifndef CLI_ERROR_FILE_H
#define CLI_ERROR_FILE_H

#include "cli/job.h"

/* clang-format off */
#define ERROR_FLAG \
  {"error", "FILE", "write to FILE a proved bound on the error of each cell", 0}
/* clang-format on */

/* Whether --error was left out, or has somewhere of its own to go. */
bool error_file_check(cli_job *job);

/* Fails under --error if `applies`. `what` names the result that has no bound. */
bool error_file_excludes(cli_job *job, bool applies, const char *what);

/* Turns a certificate's refusal into a message about `name`. `cause` explains ANISO_NO_BOUND. */
bool error_file_proved(cli_job *job, const char *name, aniso_status status, const char *cause);

/* Writes both or neither. For a result in text, `bounds` first grow to cover its digits. */
bool error_file_write(cli_job *job, size_t rows, size_t columns, const double *values,
                      double *bounds, io_labels labels);

#endif
