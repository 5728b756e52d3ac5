/* Samples and their weights, from files into a stream, in blocks. */
#ifndef CLI_SAMPLES_H
#define CLI_SAMPLES_H

#include "cli/stream.h"

size_t samples_block_rows(size_t d);

/* Starts the stream, and adds the rows that are `held` already and then the reader's. */
bool samples_stream(cli_job *job, const char *name, const io_matrix *held, io_reader *reader,
                    cli_stream *stream);

/* Returns null on failure. The caller closes the reader. */
io_reader *samples_open(cli_job *job, const char *path);

#endif
