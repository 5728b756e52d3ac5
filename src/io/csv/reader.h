/* A CSV file, whose layout is judged from its first rows. docs/files.md has the rules. */
#ifndef IO_CSV_READER_H
#define IO_CSV_READER_H

#include "io/csv/row.h"

enum { IO_CSV_SAMPLE = 100 };

typedef struct {
  const char *file;
  io_reading reading;
  io_rows input;
  char delimiter, mark; /* of cells and of decimals */
  /* The first rows: titles up to `header`, the header up to `top`, and then data. */
  io_row rows[IO_CSV_SAMPLE], *typical, current;
  size_t count, header, top, used;
  size_t width, columns; /* the cells of a row, and how many of them are taken */
  io_place *places;      /* of each cell */
  const char **names;    /* of each cell, or null */
  io_string labels;      /* under IO_READ_LABELS: one for each row, with its terminator */
  io_storage storage;
  size_t footers, footer_line;
} io_csv;

/* `csv` must be zeroed. Call io_csv_close whether or not this succeeds. */
bool io_csv_open(io_csv *csv, io_source *source, const io_reading *reading, io_error *error);
bool io_csv_next(io_csv *csv, size_t capacity, double *values, size_t *rows, io_error *error);
void io_csv_close(io_csv *csv);

/* The steps of opening, in order. Each refuses a form that could be read in two ways. */
bool io_find_rows(io_csv *csv, io_error *error);
bool io_check_top(const io_csv *csv, io_error *error);
bool io_find_columns(io_csv *csv, io_error *error);
bool io_judge_index(io_csv *csv, size_t column, io_error *error);
bool io_find_mark(io_csv *csv, io_error *error);

static inline bool io_told(const io_csv *csv, unsigned options) {
  return csv->reading.options & options;
}

bool io_is_comment(const io_csv *csv, const io_row *row);

/* The cells of the samples from row `first` on, in `count` columns from `column`. */
io_tally io_survey(const io_csv *csv, size_t first, size_t column, size_t count);

/* io_fail, with a place in the file before the text. */
#define IO_REFUSE(csv, line, column, error, ...)                                                \
  (io_describe(error, __VA_ARGS__), io_fail(error, "%s, line %zu, column %zu: %s", (csv)->file, \
                                            line, (size_t)(column), error->text))

#endif
