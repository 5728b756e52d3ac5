#include "io/writer.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "io/digits.h"
#include "io/names.h"
#include "io/npy/npy.h"

enum { TEXT_BLOCK = 1 << 16, SAVING_STEP = 1 << 23 };

bool io_has_extension(const char *path, const char *extension) {
  const char *dot = strrchr(path, '.');
  return dot && strcasecmp(dot + 1, extension) == 0;
}

bool io_writer_check_format(const char *path, io_error *error) {
  static const char *const others[] = {
      "npz", "zip",  "gz",  "bz2", "xz",  "zst", "xls",         "xlsx", "ods", "parquet", "feather",
      "h5",  "hdf5", "mat", "pt",  "pth", "pkl", "safetensors", "json", "mtx", "rds"};
  if (strstr(path, ".npz:")) return io_fail(error, "%s: a key can only be read; use .npy", path);
  for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
    if (!io_has_extension(path, others[i])) continue;
    return io_fail(error, "%s: this result cannot be written as .%s; use .csv or .npy", path,
                   others[i]);
  }
  return true;
}

static size_t cell_size(io_cell_type type) {
  return type == IO_FLOAT32 ? sizeof(float) : sizeof(double);
}

bool io_writer_open(io_writer *writer, const char *path, io_cell_type type, size_t rows,
                    size_t columns, io_error *error) {
  *writer = (io_writer){.type = type,
                        .npy = io_has_extension(path, "npy"),
                        .delimiter = io_has_extension(path, "tsv") ? '\t' : ',',
                        .columns = columns == IO_VECTOR ? 1 : columns,
                        .rows = rows};
  if (!io_writer_check_format(path, error) || !io_output_open(&writer->output, path, error)) {
    return false;
  }
  writer->progress = io_progress_start(writer->output.stream);
  char header[IO_NPY_HEADER_SIZE];
  io_npy_format_header(type == IO_FLOAT32 ? "f4" : "f8", rows, columns, header);
  if (writer->npy) fwrite(header, 1, sizeof header, writer->output.stream);
  return true;
}

static void put_label(FILE *stream, const char *const *labels, size_t i) {
  if (!labels) {
    fprintf(stream, "%zu", i);
    return;
  }
  fputs(io_name_needs_guard(labels[i]) ? "\"'" : "\"", stream);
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
    putc(writer->delimiter, writer->output.stream);
    put_label(writer->output.stream, labels.columns, j);
  }
  putc('\n', writer->output.stream);
  return io_output_check(&writer->output, error);
}

static double cell_at(const io_writer *writer, const void *cells, size_t k) {
  return writer->type == IO_FLOAT32 ? ((const float *)cells)[k] : ((const double *)cells)[k];
}

/* Whether the first cell could be taken for a name, an index or, as in -0,5, half of a decimal.
   With a point it cannot: see io/csv/doubts.c. */
static bool needs_point(const io_writer *writer, size_t rows, const void *cells) {
  double first = cell_at(writer, cells, 0);
  if (writer->labelled || first != rint(first) || fabs(first) >= IO_DIGITS_PLAIN) return false;
  if (first == 0 && signbit(first)) return true;
  if (writer->rows == 1) return false;
  if (writer->columns == 1) return io_may_name_a_column(first);
  bool symmetric = rows == writer->rows && rows == writer->columns;
  for (size_t j = 1; symmetric && j < rows; j++) {
    symmetric = cell_at(writer, cells, j) == cell_at(writer, cells, j * rows);
  }
  return !symmetric;
}

static void put_text(io_writer *writer, size_t rows, const void *cells) {
  FILE *stream = writer->output.stream;
  char text[TEXT_BLOCK + IO_DIGITS_MOST + 1];
  size_t used = 0;
  for (size_t i = 0, k = 0; i < rows && !ferror(stream); i++) {
    if (writer->labelled) {
      put_label(stream, writer->row_labels, writer->next_row + i);
      text[used++] = writer->delimiter;
    }
    for (size_t j = 1; j <= writer->columns; j++, k++) {
      used += io_digits_write(cell_at(writer, cells, k), text + used);
      if (k + writer->next_row == 0 && needs_point(writer, rows, cells)) {
        used = (size_t)(stpcpy(text + used, ".0") - text);
      }
      text[used++] = (char)(j < writer->columns ? writer->delimiter : '\n');
      bool ends = j == writer->columns && (writer->labelled || i + 1 == rows);
      if (used < TEXT_BLOCK && !ends) continue;
      fwrite(text, 1, used, stream);
      writer->unsaved += used;
      used = 0;
      if (writer->unsaved >= SAVING_STEP) {
        io_output_start_saving(&writer->output);
        writer->unsaved = 0;
      }
      io_progress_show(&writer->progress, "writing", (double)(writer->next_row + i),
                       (double)writer->rows);
    }
  }
}

bool io_writer_put(io_writer *writer, size_t rows, const void *cells, io_error *error) {
  if (rows > writer->rows - writer->next_row) {
    return io_fail(error, "%s: more rows than were promised", writer->output.name);
  }
  if (!writer->npy) {
    put_text(writer, rows, cells);
  } else if (rows > 0) {
    fwrite(cells, cell_size(writer->type), rows * writer->columns, writer->output.stream);
  }
  writer->next_row += rows;
  io_progress_show(&writer->progress, "writing", (double)writer->next_row, (double)writer->rows);
  return io_output_check(&writer->output, error);
}

bool io_writer_commit(io_writer *writer, io_error *error) {
  io_progress_erase(&writer->progress);
  if (writer->next_row == writer->rows) return io_output_commit(&writer->output, error);
  io_describe(error, "%s: fewer rows than were promised", writer->output.name);
  io_writer_discard(writer);
  return false;
}

void io_writer_discard(io_writer *writer) {
  io_progress_erase(&writer->progress);
  io_output_discard(&writer->output);
}

bool io_matrix_write(const char *path, io_cell_type type, size_t rows, size_t columns,
                     const void *cells, io_error *error) {
  io_writer writer;
  bool done = io_writer_open(&writer, path, type, rows, columns, error) &&
              io_writer_put(&writer, rows, cells, error) && io_writer_commit(&writer, error);
  io_writer_discard(&writer);
  return done;
}
