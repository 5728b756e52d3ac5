#include "io/reader.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "io/csv/reader.h"
#include "io/npy/npy.h"
#include "program/memory.h"

enum { BLOCK_CELLS = 1 << 12 };

struct io_reader {
  io_source source;
  unsigned options;
  bool is_npy;
  io_npy npy;
  io_csv csv;
};

static bool check_not_packed(const io_source *source, io_error *error) {
  static const struct {
    const char *magic, *advice;
  } kinds[] = {{"\x1F\x8B", "gzip data; pipe it through zcat, and give - as the file"},
               {"PK\x03\x04", "a zip archive, such as .npz, .xlsx or .pt; save it as CSV or NPY"},
               {"\xD0\xCF\x11\xE0", "an Excel workbook; save it as CSV"},
               {"\x89HDF", "HDF5; save it as CSV or NPY"},
               {"PAR1\x15", "Parquet; save it as CSV or NPY"}};
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
    if (io_source_starts_with(source, kinds[i].magic, strlen(kinds[i].magic))) {
      return io_fail(error, "%s: this is %s", source->name, kinds[i].advice);
    }
  }
  return true;
}

static bool start(io_reader *reader, const char *path, io_error *error) {
  io_source *source = &reader->source;
  if (!io_source_open(source, path, error) || !check_not_packed(source, error)) return false;
  reader->is_npy = io_source_starts_with(source, IO_NPY_MAGIC, strlen(IO_NPY_MAGIC));
  return reader->is_npy ? io_npy_open(&reader->npy, source, error)
                        : io_csv_open(&reader->csv, source, reader->options, error);
}

io_reader *io_reader_open(const char *path, unsigned options, io_error *error) {
  io_reader *reader = io_allocate(1, sizeof *reader, path, error);
  if (!reader) return NULL;
  reader->options = options;
  if (start(reader, path, error)) return reader;
  io_reader_close(reader);
  return NULL;
}

size_t io_reader_columns(const io_reader *reader) {
  const io_csv_layout *layout = &reader->csv.layout;
  return reader->is_npy ? reader->npy.header.columns : layout->end - layout->first;
}

size_t io_reader_known_rows(const io_reader *reader) { return reader->npy.header.rows; }

bool io_reader_next(io_reader *reader, size_t capacity, double *values, size_t *rows,
                    io_error *error) {
  if (!reader->is_npy) return io_csv_next(&reader->csv, capacity, values, rows, error);
  size_t first_row = reader->npy.next_row, columns = io_reader_columns(reader);
  if (!io_npy_next(&reader->npy, capacity, values, rows, error)) return false;
  for (size_t i = 0; (reader->options & IO_READ_FINITE) && i < *rows * columns; i++) {
    if (isfinite(values[i])) continue;
    return io_fail(error, "%s, row %zu, column %zu: the cell is %s", reader->source.name,
                   first_row + i / columns + 1, i % columns + 1,
                   isnan(values[i]) ? "NaN" : "infinite");
  }
  return true;
}

void io_reader_close(io_reader *reader) {
  if (!reader) return;
  io_csv_close(&reader->csv);
  io_source_close(&reader->source);
  free(reader);
}

static io_storage storage_of(const io_reader *reader) {
  const io_npy_header *header = &reader->npy.header;
  if (reader->is_npy)
    return (io_storage){.float_size = header->kind == 'f' ? header->cell_size : 0};
  return (io_storage){
      .is_text = true, .digits = reader->csv.digits, .decimals = reader->csv.decimals};
}

static bool read_rows(io_reader *reader, size_t enough, io_matrix *matrix, io_error *error) {
  size_t columns = matrix->columns, capacity = 0, known = io_reader_known_rows(reader);
  size_t block = known ? known : BLOCK_CELLS / columns + 1, rows;
  if (block > enough) block = enough;
  do {
    double *grown = io_grow(matrix->values, &capacity, matrix->rows + block,
                            columns * sizeof(double), reader->source.name, error);
    if (!grown) return false;
    matrix->values = grown;
    if (!io_reader_next(reader, block, grown + matrix->rows * columns, &rows, error)) return false;
    matrix->rows += rows;
  } while (!known && rows == block && matrix->rows < enough);
  return true;
}

bool io_reader_some(io_reader *reader, size_t enough, io_matrix *matrix, io_error *error) {
  *matrix = (io_matrix){.columns = io_reader_columns(reader)};
  if (!read_rows(reader, enough, matrix, error) ||
      !io_csv_names(&reader->csv, (char ***)&matrix->names, error)) {
    io_matrix_free(matrix);
    return false;
  }
  matrix->storage = storage_of(reader);
  return true;
}

bool io_reader_rest(io_reader *reader, io_matrix *matrix, io_error *error) {
  return io_reader_some(reader, SIZE_MAX, matrix, error);
}

bool io_matrix_read(const char *path, unsigned options, io_matrix *matrix, io_error *error) {
  *matrix = (io_matrix){0};
  io_reader *reader = io_reader_open(path, options, error);
  bool done = reader && io_reader_rest(reader, matrix, error);
  io_reader_close(reader);
  return done;
}

void io_matrix_free(io_matrix *matrix) {
  free(matrix->values);
  free(matrix->names);
  *matrix = (io_matrix){0};
}
