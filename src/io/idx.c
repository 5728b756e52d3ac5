#include "io/idx.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "program/memory.h"

enum { UNSIGNED_BYTES = 0x08, DEFLATE_BEST_RATIO = 1032 };

static bool check_stream(gzFile file, const char *path, io_error *error) {
  int code;
  gzerror(file, &code);
  if (code == Z_OK) return true;
  if (code == Z_ERRNO) return io_fail(error, "cannot read %s: %s", path, strerror(errno));
  return io_fail(error, "%s: the gzip data is %s", path,
                 code == Z_BUF_ERROR ? "cut short" : "corrupt");
}

static bool read_exactly(gzFile file, const char *path, uint8_t *bytes, size_t size,
                         io_error *error) {
  if (gzfread(bytes, 1, size, file) == size) return true;
  return check_stream(file, path, error) && io_fail(error, "%s: the IDX file is cut short", path);
}

static bool read_shape(gzFile file, const char *path, io_idx *idx, double *cells, io_error *error) {
  uint8_t word[4];
  if (!read_exactly(file, path, word, sizeof word, error)) return false;
  if (word[0] || word[1] || word[3] < 1 || word[3] > IO_IDX_MAX_RANK) {
    return io_fail(error, "%s: not an IDX file of 1 to %d dimensions", path, IO_IDX_MAX_RANK);
  }
  if (word[2] != UNSIGNED_BYTES) {
    return io_fail(error, "%s: the IDX type is 0x%02x, not unsigned bytes (0x08)", path, word[2]);
  }
  idx->rank = word[3];
  *cells = 1;
  for (size_t axis = 0; axis < idx->rank; axis++) {
    if (!read_exactly(file, path, word, sizeof word, error)) return false;
    for (size_t i = 0; i < sizeof word; i++) idx->shape[axis] = idx->shape[axis] << 8 | word[i];
    *cells *= (double)idx->shape[axis];
  }
  return true;
}

static bool check_claim(gzFile file, const char *path, double cells, io_error *error) {
  struct stat status;
  if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
    double size = (double)status.st_size;
    if (cells > (gzdirect(file) ? size : size * DEFLATE_BEST_RATIO)) {
      return io_fail(error, "%s: the header claims %.0f bytes, more than the file holds", path,
                     cells);
    }
  }
  return true;
}

static bool read_contents(gzFile file, const char *path, io_idx *idx, io_error *error) {
  double cells;
  if (!read_shape(file, path, idx, &cells, error) || !check_claim(file, path, cells, error)) {
    return false;
  }
  idx->bytes = io_allocate(cells, 1, path, error);
  if (!idx->bytes || !read_exactly(file, path, idx->bytes, (size_t)cells, error)) return false;
  /* Reading past the end also makes zlib verify the checksum. */
  if (gzgetc(file) >= 0)
    return io_fail(error, "%s: the file holds more than its header says", path);
  return check_stream(file, path, error);
}

bool io_idx_read(const char *path, io_idx *idx, io_error *error) {
  *idx = (io_idx){0};
  gzFile file = gzopen(path, "rbe");
  if (!file) return io_fail(error, "cannot read %s: %s", path, strerror(errno));
  bool done = read_contents(file, path, idx, error);
  gzclose(file);
  if (!done) {
    free(idx->bytes);
    *idx = (io_idx){0};
  }
  return done;
}
