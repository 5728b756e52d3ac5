/* Samples and their weights, from files into a stream, in blocks. */
#ifndef CLI_SAMPLES_H
#define CLI_SAMPLES_H

#include "cli/stream.h"

size_t samples_block_rows(size_t d);

/* Starts the stream, and adds the rows that are `held` already and then the reader's. */
bool samples_stream(cli_job *job, const char *name, const io_matrix *held, io_reader *reader,
                    cli_stream *stream);

/* All the samples at once, and their weights, which are null without --weights. */
bool samples_read(cli_job *job, const char *path, cli_input *x, double **weights);

/* Returns null on failure. The caller closes the reader. */
io_reader *samples_open(cli_job *job, const char *path);

#endif
