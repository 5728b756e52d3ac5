/* NumPy's NPZ format, a zip archive of NPY files, through libzip. */
#ifndef IO_NPY_NPZ_H
#define IO_NPY_NPZ_H

#include "io/source.h"

#define IO_NPZ_MAGIC "PK\x03\x04"

/* Splits FILE.npz:key, unless a file has that whole name. Returns the file's path, to free(). */
char *io_npz_split_path(const char *path, const char **key);

/* Whether the file at `path` is an archive that holds this array. */
bool io_npz_has(const char *path, const char *key);

/* Turns the open source of the archive at `path` into that of one array. With no key, the archive
   must hold one array alone. */
bool io_npz_enter(io_source *source, const char *path, const char *key, io_error *error);

typedef struct {
  const char *key, *type; /* the type is f8 or u1 */
  size_t rows, columns;   /* with no columns, the array is 1-D */
  const void *cells;
} io_npz_array;

bool io_npz_write(const char *path, size_t count, const io_npz_array *arrays, io_error *error);

#endif
