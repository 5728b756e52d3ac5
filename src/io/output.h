/* Files that appear under their name whole or not at all. A file that is replaced keeps its owner,
   mode and ACL, and a symbolic link is followed. Pipes, devices and open descriptors (/dev/stderr,
   /dev/fd/N) are written as they stand. One thread at a time may use these. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include <stdio.h>

#include "program/error.h"

typedef struct {
  FILE *stream; /* write here without checking: io_output_commit reports any failure */
  char *name;   /* as the user gave it */
  char *target; /* null if the stream is written as it stands */
  const char *temporary;
  bool copy_back; /* a rename would change the target's owner or permissions */
} io_output;

/* From now on, no output may be the file that the input `path` names. "-" is standard input. */
void io_output_protect(const char *path);

/* Fails if `path` plainly cannot be written, so that a long job can learn it at the start. */
bool io_output_check_path(const char *path, io_error *error);

/* Whether writing one path would replace what was written to the other. */
bool io_output_same_file(const char *path, const char *other);

/* Starts a temporary file beside `path`. "-" is standard output. */
bool io_output_open(io_output *output, const char *path, io_error *error);

/* Fails if a write has failed, so that a long job can stop early. */
bool io_output_check(const io_output *output, io_error *error);

/* Sets the disk to work on what is written so far, so that io_output_commit has less to wait for. */
void io_output_start_saving(const io_output *output);

/* Flushes to disk and renames. Ends the output either way; on failure an earlier file stays. */
bool io_output_commit(io_output *output, io_error *error);

/* Ends the output and removes the temporary file. Harmless on a zeroed or ended output. */
void io_output_discard(io_output *output);

#endif
