/* Matrices from CSV, NPY or NPZ, told apart by content. The path "-" is standard input, and
   FILE.npz:key is one array of an archive. */
#ifndef IO_READER_H
#define IO_READER_H

#include "io/source.h"
#include "io/table.h"

/* A 1-D array is one column. */
typedef struct {
  size_t rows, columns;
  double *values; /* row-major */
  io_storage storage;
  const char **names;  /* of the columns, or null */
  const char **labels; /* of the rows, under IO_READ_LABELS, or null */
} io_matrix;

/* Reads a whole file. `options` is a sum of the constants of io/table.h. */
bool io_matrix_read(const char *path, unsigned options, io_matrix *matrix, io_error *error);

/* Harmless on a zeroed matrix. */
void io_matrix_free(io_matrix *matrix);

/* Reading in blocks of rows, in memory that does not grow with the file. */
typedef struct io_reader io_reader;

/* Returns null on failure. `path` and the strings of `reading` must outlive the reader. */
io_reader *io_reader_open(const char *path, const io_reading *reading, io_error *error);
size_t io_reader_columns(const io_reader *reader);

/* Sets `names` to those of the columns, in one block to free(), or to null. */
bool io_reader_names(const io_reader *reader, const char ***names, io_error *error);

/* Reads up to `capacity` rows. `rows` is below `capacity` only at the end of the file. */
bool io_reader_next(io_reader *reader, size_t capacity, double *values, size_t *rows,
                    io_error *error);

/* Reads until `matrix` holds at least `enough` rows, or all that are left. */
bool io_reader_some(io_reader *reader, size_t enough, io_matrix *matrix, io_error *error);

/* Harmless on null. */
void io_reader_close(io_reader *reader);

/* Leaves out the rows that hold a NaN, or whose weight is one, and returns how many are left.
   `weights` may be null. */
size_t io_drop_gaps(size_t rows, size_t columns, double *values, double *weights);

/* Says how many rows were dropped, and fails if none was kept. */
bool io_report_gaps(const char *file, size_t dropped, size_t kept, io_error *error);

#endif
