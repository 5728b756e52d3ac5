/* A streaming covariance, and its results. */
#ifndef CLI_STREAM_H
#define CLI_STREAM_H

#include "cli/job.h"

/* The values of --only, and its absence. */
typedef enum { PART_MEAN, PART_DIAGONAL, PART_TRACE, PART_STATE, PART_MATRIX } cli_part;

/* clang-format off */
#define STREAM_FLAGS \
  {"ddof", "0|1", "the divisor is the number of rows less this (default 1)", 0}, \
  {"only", "PART", "mean, diagonal, trace or state, in place of the matrix", 0}
/* clang-format on */

typedef struct {
  cli_part part;
  size_t ddof, d, work_size;
  double *state, *work, *result; /* the result has room for a covariance and then a mean */
  const char **names;            /* of the columns, or null */
} cli_stream;

bool stream_read_flags(cli_job *job, cli_stream *stream);
bool stream_start(cli_job *job, const char *name, size_t d, cli_stream *stream);
bool stream_add(cli_job *job, const char *name, size_t rows, const double *x, const double *weights,
                cli_stream *stream);

/* The mean and the covariance, as if they had been read from files of doubles. */
bool stream_gaussian(cli_job *job, const char *name, const cli_stream *stream, cli_input *mean,
                     cli_input *cov);

/* Writes the part that was asked for, unless it is the state. */
bool stream_finish(cli_job *job, const char *name, const cli_stream *stream);

/* Writes a covariance, with its mean if --out is NPZ. */
bool stream_write_matrix(cli_job *job, const double *mean, const cli_input *cov);

/* Writes the mean, the diagonal or the trace, whichever was asked for. */
bool stream_write_part(cli_job *job, const cli_stream *stream, const double *values);

#endif
