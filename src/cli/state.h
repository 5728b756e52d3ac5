/* A stream's state as a file, with the names of its columns. docs/files.md gives the format. */
#ifndef CLI_STATE_H
#define CLI_STATE_H

#include "cli/stream.h"

bool state_write(cli_job *job, const char *name, const cli_stream *stream);

/* Starts the stream, and merges the states that the operands name. */
bool state_merge_all(cli_job *job, cli_stream *stream);

#endif
