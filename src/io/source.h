/* The bytes of a file, of standard input or of an archive's member, with a look at the first few. */
#ifndef IO_SOURCE_H
#define IO_SOURCE_H

#include <stdio.h>

#include "io/progress.h"
#include "program/error.h"

enum { IO_SOURCE_HEAD = 8 };

typedef struct {
  FILE *stream; /* null while `member` is read */
  struct zip *archive;
  struct zip_file *member;
  const char *name;
  unsigned char head[IO_SOURCE_HEAD]; /* the first bytes, which reading still delivers */
  size_t head_size, head_used;
  double size, done; /* in bytes; a pipe has size 0 */
  io_progress progress;
} io_source;

/* The name of a path in messages. */
const char *io_input_name(const char *path);

/* `path` must outlive the source. */
bool io_source_open(io_source *source, const char *path, io_error *error);
void io_source_close(io_source *source);

bool io_source_starts_with(const io_source *source, const char *bytes, size_t size);

/* Gives fewer bytes at the end of the file and on failure. */
size_t io_source_read(io_source *source, void *bytes, size_t size);

/* Fails if a read has failed. */
bool io_source_check(const io_source *source, io_error *error);

#endif
