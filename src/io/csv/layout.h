/* Where the numbers of a CSV file are, judged from its first rows. docs/files.md has the rules. */
#ifndef IO_CSV_LAYOUT_H
#define IO_CSV_LAYOUT_H

#include "io/csv/row.h"
#include "io/table.h"

enum { IO_CSV_SAMPLE = 100 };

typedef struct {
  const char *file;
  io_reading reading;
  char delimiter;
  /* The first rows, less comments: titles up to `header`, the header up to `top`, then data. */
  const io_row *rows[IO_CSV_SAMPLE], *typical;
  size_t count, header, top;
  size_t width, columns; /* the cells of a row, and how many of them are taken */
  io_place *places;      /* of each cell; free() it */
  const char **names;    /* of each cell, or null; free() it */
  size_t rising;         /* a column, from 1, that may be an index if it rises to the end; or 0 */
} io_layout;

/* Sets the fields up to `width`, given `file` and `reading`. Refuses an ambiguous form. */
bool io_find_rows(io_layout *layout, io_row *sample, size_t count, io_error *error);

/* Sets the rest. */
bool io_find_columns(io_layout *layout, io_error *error);
bool io_ask_for_index(const io_layout *layout, size_t column, io_error *error);

/* Puts a place in the file before the error's text, and is false. */
bool io_fail_at(const io_layout *layout, size_t line, size_t column, io_error *error);
#define IO_REFUSE(layout, line, column, error, ...) \
  (io_describe(error, __VA_ARGS__), io_fail_at(layout, line, column, error))

/* One column of the rows of numbers, from row `first` of the layout on. */
typedef struct {
  size_t rows, filled, labels, dressed, numbers, integers;
  size_t rises, falls, counts; /* steps from a number to the next: up, down, and up by one */
  double first, low, high;
} io_column;

io_column io_survey(const io_layout *layout, size_t first, size_t column);

#endif
