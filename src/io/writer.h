/* Matrices to NPY, if the path ends in .npy, or else to headerless CSV that round-trips every
   double. The path "-" is standard output. Files are written as io/output.h describes. */
#ifndef IO_WRITER_H
#define IO_WRITER_H

#include <stddef.h>

#include "io/output.h"
#include "io/progress.h"
#include "program/error.h"

typedef enum { IO_FLOAT64, IO_FLOAT32 } io_cell_type;

/* As `columns`, asks for a vector: 1-D in NPY, and one value a line in CSV. */
enum { IO_VECTOR = 0 };

/* The names of a result's rows and columns. Numbers from 0 stand in for those that are null. */
typedef struct {
  const char *const *rows, *const *columns;
} io_labels;

typedef struct {
  io_output output;
  io_cell_type type;
  bool npy, labelled;
  char delimiter;
  const char *const *row_labels;
  size_t columns, rows, next_row;
  size_t unsaved; /* bytes of text since the disk was last set to work */
  io_progress progress;
} io_writer;

/* `extension` has no dot. */
bool io_has_extension(const char *path, const char *extension);

/* Fails if the path promises a format that the writer does not have, such as .npz or .xlsx. */
bool io_writer_check_format(const char *path, io_error *error);

bool io_writer_open(io_writer *writer, const char *path, io_cell_type type, size_t rows,
                    size_t columns, io_error *error);

/* Gives CSV a header and an index, as pandas writes them. Call it before the first row. */
bool io_writer_label(io_writer *writer, io_labels labels, io_error *error);

/* Appends rows of doubles or floats, as the writer's type says. */
bool io_writer_put(io_writer *writer, size_t rows, const void *cells, io_error *error);

/* Ends the writer either way, and fails unless every promised row was put. */
bool io_writer_commit(io_writer *writer, io_error *error);

/* Harmless on a zeroed or ended writer. */
void io_writer_discard(io_writer *writer);

/* All of the above in one call. */
bool io_matrix_write(const char *path, io_cell_type type, size_t rows, size_t columns,
                     const void *cells, io_error *error);

#endif
