/* Matrices from CSV or NPY, told apart by content. The path "-" is standard input. */
#ifndef IO_READER_H
#define IO_READER_H

#include <stddef.h>

#include "program/error.h"

/* How the cells were stored, which tells how finely they were rounded. */
typedef struct {
  bool is_text;
  size_t digits;     /* text: the most significant digits in any cell */
  size_t decimals;   /* text: as many as every cell has after its mark, or 0 if they differ */
  size_t float_size; /* binary: the bytes of a cell, or 0 for integers */
} io_storage;

/* A 1-D NPY array is one column. */
typedef struct {
  size_t rows, columns;
  double *values; /* row-major */
  io_storage storage;
  const char **names; /* the header's `columns` cells, or null */
} io_matrix;

enum {
  IO_READ_FINITE = 1,    /* refuse NaN and infinity, naming the cell */
  IO_READ_QUIET = 2,     /* do not mention what is skipped */
  IO_READ_HEADER = 4,    /* CSV: the first row is a header, even one of numbers */
  IO_READ_NO_HEADER = 8, /* CSV: every row is data */
  IO_READ_POINT = 16,    /* CSV: the decimal mark is a point */
  IO_READ_COMMA = 32     /* CSV: the decimal mark is a comma */
};

/* Reads a whole file. `options` is a sum of the constants above. */
bool io_matrix_read(const char *path, unsigned options, io_matrix *matrix, io_error *error);

/* Frees the values and the names. Harmless on a zeroed matrix. */
void io_matrix_free(io_matrix *matrix);

/* Reading in blocks of rows, in memory that does not grow with the file. */
typedef struct io_reader io_reader;

/* Returns null on failure. `path` must outlive the reader. */
io_reader *io_reader_open(const char *path, unsigned options, io_error *error);
size_t io_reader_columns(const io_reader *reader);

/* The number of rows if a header gives it, or else 0. */
size_t io_reader_known_rows(const io_reader *reader);

/* Reads up to `capacity` rows. `rows` is below `capacity` only at the end of the file. */
bool io_reader_next(io_reader *reader, size_t capacity, double *values, size_t *rows,
                    io_error *error);

/* Reads until `matrix` holds at least `enough` rows, or all that are left. */
bool io_reader_some(io_reader *reader, size_t enough, io_matrix *matrix, io_error *error);

/* Reads all the rows that are left. */
bool io_reader_rest(io_reader *reader, io_matrix *matrix, io_error *error);

/* Harmless on null. */
void io_reader_close(io_reader *reader);

/* The name of a path in messages. */
const char *io_input_name(const char *path);

#endif
