/* A streaming covariance, its results, and its state as a file that `aniso merge` reads. */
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
  double *stored, *state; /* `stored` is the file's header, followed by `state` */
  double *result, *work;
} cli_stream;

bool stream_read_flags(cli_job *job, cli_stream *stream);
bool stream_start(cli_job *job, const char *name, size_t d, cli_stream *stream);
bool stream_add(cli_job *job, const char *name, size_t rows, const double *x, const double *weights,
                cli_stream *stream);

/* Merges a stored state, and starts the stream if this is the first. */
bool stream_merge_file(cli_job *job, const char *path, cli_stream *stream);

/* Writes the part that was asked for. */
bool stream_finish(cli_job *job, const char *name, cli_stream *stream);

#endif
