#include "io/reader.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "io/csv/reader.h"
#include "io/names.h"
#include "io/npy/npy.h"
#include "io/npy/npz.h"
#include "program/memory.h"

enum { BLOCK_CELLS = 1 << 12 };

struct io_reader {
  io_source source;
  unsigned options;
  bool is_npy, ended;
  size_t kept, dropped;
  io_npy npy;
  io_csv csv;
};

static bool starts_with(const io_source *source, const char *magic) {
  return io_source_starts_with(source, magic, strlen(magic));
}

static bool check_not_packed(const io_source *source, io_error *error) {
  static const struct {
    const char *magic, *advice;
  } kinds[] = {{"\x1F\x8B", "gzip data; pipe it through zcat, and give - as the file"},
               {"\xD0\xCF\x11\xE0", "an Excel workbook; save it as CSV"},
               {"\x89HDF", "HDF5; save it as CSV or NPY"},
               {"PAR1\x15", "Parquet; save it as CSV or NPY"}};
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
    if (starts_with(source, kinds[i].magic)) {
      return io_fail(error, "%s: this is %s", source->name, kinds[i].advice);
    }
  }
  return true;
}

static bool open_source(io_source *source, const char *path, const char *key, io_error *error) {
  const char *named_key;
  char *file = io_npz_split_path(path, &named_key);
  if (!file) return io_fail(error, "there is not enough memory for %s", path);
  if (named_key) key = named_key;
  bool done = io_source_open(source, file, error);
  source->name = io_input_name(path);
  done = done && (key || starts_with(source, IO_NPZ_MAGIC) ? io_npz_enter(source, file, key, error)
                                                           : check_not_packed(source, error));
  free(file);
  return done;
}

io_reader *io_reader_open(const char *path, const io_reading *reading, io_error *error) {
  io_reader *reader = io_allocate(1, sizeof *reader, path, error);
  if (!reader) return NULL;
  io_source *source = &reader->source;
  reader->options = reading->options;
  if (open_source(source, path, reading->key, error)) {
    reader->is_npy = starts_with(source, IO_NPY_MAGIC);
    if (reader->is_npy ? io_npy_open(&reader->npy, source, reading, error)
                       : io_csv_open(&reader->csv, source, reading, error)) {
      return reader;
    }
  }
  io_reader_close(reader);
  return NULL;
}

size_t io_reader_columns(const io_reader *reader) {
  return reader->is_npy ? reader->npy.columns : reader->csv.columns;
}

bool io_reader_names(const io_reader *reader, const char ***names, io_error *error) {
  const io_csv *csv = &reader->csv;
  *names = NULL;
  if (!csv->names) return true;
  size_t size = io_names_join(csv->width, csv->names, NULL);
  *names = io_allocate((double)(csv->columns * sizeof **names + size), 1, "the names", error);
  if (!*names) return false;
  char *next = (char *)(*names + csv->columns);
  for (size_t j = 0; j < csv->width; j++) {
    if (csv->places[j] < 0) continue;
    (*names)[csv->places[j]] = next;
    next = stpcpy(next, csv->names[j]) + 1;
  }
  return true;
}

size_t io_drop_gaps(size_t rows, size_t columns, double *values, double *weights) {
  size_t kept = 0;
  for (size_t i = 0; i < rows; i++) {
    bool gap = weights && isnan(weights[i]);
    for (size_t j = 0; j < columns; j++) gap |= isnan(values[i * columns + j]) != 0;
    if (gap) continue;
    if (weights) weights[kept] = weights[i];
    memmove(values + kept++ * columns, values + i * columns, columns * sizeof *values);
  }
  return kept;
}

bool io_report_gaps(const char *file, size_t dropped, size_t kept, io_error *error) {
  if (dropped && !kept) return io_fail(error, "%s: every row has a missing cell", file);
  if (dropped) {
    io_note("%s: dropped %zu row%s with missing cells, and kept %zu", file, dropped,
            dropped == 1 ? "" : "s", kept);
  }
  return true;
}

bool io_reader_next(io_reader *reader, size_t capacity, double *values, size_t *rows,
                    io_error *error) {
  size_t columns = io_reader_columns(reader);
  for (*rows = 0; *rows < capacity && !reader->ended;) {
    size_t room = capacity - *rows, read;
    double *block = values + *rows * columns;
    if (reader->is_npy ? !io_npy_next(&reader->npy, room, block, &read, error)
                       : !io_csv_next(&reader->csv, room, block, &read, error)) {
      return false;
    }
    size_t kept = reader->options & IO_READ_DROP ? io_drop_gaps(read, columns, block, NULL) : read;
    *rows += kept;
    reader->kept += kept;
    reader->dropped += read - kept;
    reader->ended = reader->is_npy ? reader->npy.next_row == reader->npy.header.rows : read < room;
    if (!reader->ended || (reader->kept && (reader->options & IO_READ_QUIET))) continue;
    if (!reader->kept && !reader->dropped) {
      return io_fail(error, "%s: there are no rows", reader->source.name);
    }
    return io_report_gaps(reader->source.name, reader->dropped, reader->kept, error);
  }
  return true;
}

void io_reader_close(io_reader *reader) {
  if (!reader) return;
  io_npy_close(&reader->npy);
  io_csv_close(&reader->csv);
  io_source_close(&reader->source);
  free(reader);
}

static bool read_rows(io_reader *reader, size_t enough, io_matrix *matrix, io_error *error) {
  size_t columns = matrix->columns, capacity = 0, rows;
  size_t block = reader->is_npy ? reader->npy.header.rows : BLOCK_CELLS / columns + 1;
  if (block > enough) block = enough;
  do {
    double *grown = io_grow(matrix->values, &capacity, matrix->rows + block,
                            columns * sizeof(double), reader->source.name, error);
    if (!grown) return false;
    matrix->values = grown;
    if (!io_reader_next(reader, block, grown + matrix->rows * columns, &rows, error)) return false;
    matrix->rows += rows;
  } while (!reader->ended && matrix->rows < enough);
  return true;
}

bool io_reader_some(io_reader *reader, size_t enough, io_matrix *matrix, io_error *error) {
  const io_string *labels = &reader->csv.labels;
  const io_npy_header *header = &reader->npy.header;
  *matrix = (io_matrix){.columns = io_reader_columns(reader)};
  bool done =
      read_rows(reader, enough, matrix, error) && io_reader_names(reader, &matrix->names, error);
  if (done && labels->length) {
    matrix->labels = io_names_split(matrix->rows, labels->bytes, labels->length, error);
    done = matrix->labels != NULL;
  }
  matrix->storage = reader->csv.storage;
  if (header->kind == 'f') matrix->storage.float_size = header->cell_size;
  if (!done) io_matrix_free(matrix);
  return done;
}

bool io_matrix_read(const char *path, unsigned options, io_matrix *matrix, io_error *error) {
  *matrix = (io_matrix){0};
  io_reader *reader = io_reader_open(path, &(io_reading){.options = options}, error);
  bool done = reader && io_reader_some(reader, SIZE_MAX, matrix, error);
  io_reader_close(reader);
  return done;
}

void io_matrix_free(io_matrix *matrix) {
  free(matrix->values);
  free(matrix->names);
  free(matrix->labels);
  *matrix = (io_matrix){0};
}
