#include "io/source.h"

#include <errno.h>
#include <string.h>

#include "io/reader.h"

const char *io_input_name(const char *path) {
  return strcmp(path, "-") == 0 ? "standard input" : path;
}

bool io_source_open(io_source *source, const char *path, io_error *error) {
  *source = (io_source){.name = io_input_name(path)};
  source->stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
  if (!source->stream) return io_fail(error, "cannot read %s: %s", path, strerror(errno));
  source->head_size = fread(source->head, 1, IO_SOURCE_HEAD, source->stream);
  if (io_source_check(source, error)) return true;
  io_source_close(source);
  return false;
}

void io_source_close(io_source *source) {
  if (source->stream && source->stream != stdin) fclose(source->stream);
  source->stream = NULL;
}

bool io_source_starts_with(const io_source *source, const char *bytes, size_t size) {
  return source->head_size >= size && memcmp(source->head, bytes, size) == 0;
}

size_t io_source_read(io_source *source, void *bytes, size_t size) {
  unsigned char *to = bytes;
  size_t done = 0;
  while (done < size && source->head_used < source->head_size) {
    to[done++] = source->head[source->head_used++];
  }
  return done + fread(to + done, 1, size - done, source->stream);
}

bool io_source_check(const io_source *source, io_error *error) {
  return !ferror(source->stream) ||
         io_fail(error, "cannot read %s: %s", source->name, strerror(errno));
}
