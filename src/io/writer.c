#include "io/writer.h"

#include <string.h>
#include <strings.h>

#include "io/npy/npy.h"
#include "program/number.h"

static bool names_npy(const char *path) {
  const char *extension = strrchr(path, '.');
  return extension && strcasecmp(extension, ".npy") == 0;
}

static size_t cell_size(io_cell_type type) {
  return type == IO_FLOAT32 ? sizeof(float) : sizeof(double);
}

bool io_writer_open(io_writer *writer, const char *path, io_cell_type type, size_t rows,
                    size_t columns, io_error *error) {
  *writer = (io_writer){.type = type,
                        .npy = names_npy(path),
                        .columns = columns == IO_VECTOR ? 1 : columns,
                        .rows = rows};
  if (!io_output_open(&writer->output, path, error)) return false;
  if (writer->npy) io_npy_write_header(writer->output.stream, cell_size(type), rows, columns);
  return true;
}

/* A spreadsheet would run a label such as =A1 as a formula, unless an apostrophe comes first. */
static void put_label(FILE *stream, const char *const *labels, size_t i) {
  if (!labels) {
    fprintf(stream, "%zu", i);
    return;
  }
  fputs(strspn(labels[i], "=+-@\t\r") ? "\"'" : "\"", stream);
  for (const char *c = labels[i]; *c; c++) {
    if (*c == '"') putc('"', stream);
    putc(*c, stream);
  }
  putc('"', stream);
}

bool io_writer_label(io_writer *writer, io_labels labels, io_error *error) {
  if (writer->npy) return true;
  writer->labelled = true;
  writer->row_labels = labels.rows;
  for (size_t j = 0; j < writer->columns; j++) {
    putc(',', writer->output.stream);
    put_label(writer->output.stream, labels.columns, j);
  }
  putc('\n', writer->output.stream);
  return io_output_check(&writer->output, error);
}

static void put_text(const io_writer *writer, size_t count, const void *cells) {
  FILE *stream = writer->output.stream;
  for (size_t i = 0; i < count && !ferror(stream); i++) {
    if (writer->labelled && i % writer->columns == 0) {
      put_label(stream, writer->row_labels, writer->next_row + i / writer->columns);
      putc(',', stream);
    }
    char text[IO_NUMBER_SIZE];
    double value =
        writer->type == IO_FLOAT32 ? ((const float *)cells)[i] : ((const double *)cells)[i];
    fputs(io_format_double(value, text), stream);
    putc((i + 1) % writer->columns ? ',' : '\n', stream);
  }
}

bool io_writer_put(io_writer *writer, size_t rows, const void *cells, io_error *error) {
  if (rows > writer->rows - writer->next_row) {
    return io_fail(error, "%s: more rows than were promised", writer->output.name);
  }
  if (!writer->npy) {
    put_text(writer, rows * writer->columns, cells);
  } else if (rows > 0) {
    fwrite(cells, cell_size(writer->type), rows * writer->columns, writer->output.stream);
  }
  writer->next_row += rows;
  return io_output_check(&writer->output, error);
}

bool io_writer_commit(io_writer *writer, io_error *error) {
  if (writer->next_row == writer->rows) return io_output_commit(&writer->output, error);
  io_describe(error, "%s: fewer rows than were promised", writer->output.name);
  io_writer_discard(writer);
  return false;
}

void io_writer_discard(io_writer *writer) { io_output_discard(&writer->output); }

bool io_matrix_write(const char *path, io_cell_type type, size_t rows, size_t columns,
                     const void *cells, io_error *error) {
  io_writer writer;
  bool done = io_writer_open(&writer, path, type, rows, columns, error) &&
              io_writer_put(&writer, rows, cells, error) && io_writer_commit(&writer, error);
  io_writer_discard(&writer);
  return done;
}
