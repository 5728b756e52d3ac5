/* The bytes of a file or of standard input, with a look at the first few. */
#ifndef IO_SOURCE_H
#define IO_SOURCE_H

#include <stdio.h>

#include "program/error.h"

enum { IO_SOURCE_HEAD = 8 };

typedef struct {
  FILE *stream;
  const char *name;
  unsigned char head[IO_SOURCE_HEAD]; /* the first bytes, which reading still delivers */
  size_t head_size, head_used;
} io_source;

/* `path` must outlive the source. */
bool io_source_open(io_source *source, const char *path, io_error *error);
void io_source_close(io_source *source);

bool io_source_starts_with(const io_source *source, const char *bytes, size_t size);

/* These give EOF, or fewer bytes, at the end of the file and on failure. */
static inline int io_source_byte(io_source *source) {
  if (source->head_used < source->head_size) return source->head[source->head_used++];
  return getc_unlocked(source->stream);
}
size_t io_source_read(io_source *source, void *bytes, size_t size);

/* Fails if a read has failed. */
bool io_source_check(const io_source *source, io_error *error);

#endif
