#define _GNU_SOURCE /* memfd_create */
#include "fuzz/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "io/reader.h"

void fuzz_require(bool holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "not true: %s\n", what);
  abort();
}

void fuzz_require_message(const io_error *error, const char *path) {
  fuzz_require(strstr(error->text, path) != NULL, "the message names the file");
}

const char *fuzz_file(const uint8_t *data, size_t size) {
  static int file = -1;
  static char path[32];
  if (file < 0) {
    file = memfd_create("input", 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
  }
  fuzz_require(pwrite(file, data, size, 0) == (ssize_t)size && ftruncate(file, (off_t)size) == 0,
               "the input is stored");
  return path;
}

static void require_same_rows(const char *path, const io_reading *reading, const io_matrix *whole) {
  io_error error;
  io_reader *reader = io_reader_open(path, reading, &error);
  double *row = malloc(whole->columns * sizeof *row);
  fuzz_require(reader && row && io_reader_columns(reader) == whole->columns, "it opens again");
  for (size_t i = 0, rows; i <= whole->rows; i++) {
    fuzz_require(io_reader_next(reader, 1, row, &rows, &error) && rows == (i < whole->rows),
                 "it has as many rows");
    for (size_t j = 0; j < rows * whole->columns; j++) {
      double expected = whole->values[i * whole->columns + j];
      fuzz_require(row[j] == expected || (isnan(row[j]) && isnan(expected)), "the cells agree");
      fuzz_require(isfinite(row[j]) || !(reading->options & IO_READ_FINITE),
                   "the cells are finite");
    }
  }
  free(row);
  io_reader_close(reader);
}

void fuzz_matrix(const char *path, io_reading reading) {
  io_matrix matrix;
  io_error error;
  reading.options |= IO_READ_QUIET;
  io_reader *reader = io_reader_open(path, &reading, &error);
  bool read = reader && io_reader_some(reader, SIZE_MAX, &matrix, &error);
  io_reader_close(reader);
  if (!read) {
    fuzz_require_message(&error, path);
    return;
  }
  fuzz_require(matrix.rows > 0 && matrix.columns > 0, "the matrix is not empty");
  for (size_t j = 0; matrix.names && j < matrix.columns; j++) {
    fuzz_require(matrix.names[j] != NULL, "each column has a name");
  }
  require_same_rows(path, &reading, &matrix);
  io_matrix_free(&matrix);
}
