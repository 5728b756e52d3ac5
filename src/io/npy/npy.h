/* NumPy's NPY format, versions 1 to 3: the layer under io/reader.h and io/writer.h. */
#ifndef IO_NPY_NPY_H
#define IO_NPY_NPY_H

#include <sys/types.h>

#include "io/source.h"
#include "io/table.h"

#define IO_NPY_MAGIC "\x93NUMPY"

typedef struct {
  char kind; /* f, i, u or b */
  size_t cell_size, rows, columns;
  bool big_endian, by_columns;
} io_npy_header;

/* Leaves the source at the first cell. */
bool io_npy_read_header(io_source *source, io_npy_header *header, io_error *error);

enum { IO_NPY_HEADER_SIZE = 128 };

/* `type`, such as f8, has this machine's byte order. With no columns, the array is 1-D. */
void io_npy_format_header(const char *type, size_t rows, size_t columns,
                          char header[IO_NPY_HEADER_SIZE]);

typedef struct {
  io_source *source;
  unsigned options;
  io_npy_header header;
  io_place *places; /* of each column, or null if all are taken as they stand */
  size_t columns, next_row;
  off_t first_cell;
} io_npy;

/* Call io_npy_close whether or not this succeeds. */
bool io_npy_open(io_npy *npy, io_source *source, const io_reading *reading, io_error *error);
bool io_npy_next(io_npy *npy, size_t capacity, double *values, size_t *rows, io_error *error);
void io_npy_close(io_npy *npy);

#endif
