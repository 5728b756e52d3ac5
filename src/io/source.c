#include "io/source.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <zip.h>

const char *io_input_name(const char *path) {
  return strcmp(path, "-") == 0 ? "standard input" : path;
}

bool io_source_open(io_source *source, const char *path, io_error *error) {
  *source = (io_source){.name = io_input_name(path)};
  source->stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
  if (!source->stream) return io_fail(error, "cannot read %s: %s", path, strerror(errno));
  struct stat status;
  if (fstat(fileno(source->stream), &status) == 0 && S_ISREG(status.st_mode)) {
    source->size = (double)(status.st_size - ftello(source->stream));
  }
  source->progress = io_progress_start(source->stream);
  source->head_size = fread(source->head, 1, IO_SOURCE_HEAD, source->stream);
  if (io_source_check(source, error)) return true;
  io_source_close(source);
  return false;
}

void io_source_close(io_source *source) {
  io_progress_erase(&source->progress);
  if (source->stream && source->stream != stdin) fclose(source->stream);
  if (source->member) zip_fclose(source->member);
  if (source->archive) zip_discard(source->archive);
  *source = (io_source){.name = source->name, .progress = source->progress};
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
  if (source->member) {
    zip_int64_t inflated = zip_fread(source->member, to + done, size - done);
    done += inflated > 0 ? (size_t)inflated : 0;
  } else {
    done += fread(to + done, 1, size - done, source->stream);
  }
  source->done += (double)done;
  io_progress_show(&source->progress, "reading", source->done, source->size);
  if (done < size) io_progress_erase(&source->progress);
  return done;
}

bool io_source_check(const io_source *source, io_error *error) {
  bool failed = source->member ? zip_error_code_zip(zip_file_get_error(source->member)) != ZIP_ER_OK
                               : ferror(source->stream);
  return !failed || io_fail(error, "cannot read %s: %s", source->name,
                            source->member ? zip_file_strerror(source->member) : strerror(errno));
}
