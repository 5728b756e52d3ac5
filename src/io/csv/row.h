/* The rows of a CSV file, less comments and blank rows, and their cells. */
#ifndef IO_CSV_ROW_H
#define IO_CSV_ROW_H

#include "io/csv/cell.h"
#include "io/text.h"

typedef struct {
  io_string text; /* if it starts with #, the table's shape tells whether it is a comment */
  size_t line;    /* where it starts: a quoted cell may span lines */
  bool after_blank;
  /* The rest is set by io_row_split. */
  io_string bytes;
  io_cell *cells;
  size_t capacity, margin, end; /* the cells that are not empty lie from `margin` up to `end` */
  io_tally has;
} io_row;

typedef struct {
  io_text text;
  size_t comments, blanks, octave_variables; /* how many of each there were */
} io_rows;

/* `found` is false at the end of the file. */
bool io_rows_next(io_rows *rows, io_row *row, bool *found, io_error *error);

/* The delimiter ' ' stands for any run of spaces and tabs. */
bool io_row_split(io_row *row, char delimiter, io_error *error);
void io_row_free(io_row *row);

static inline const char *io_skip_blanks(const char *at, char delimiter) {
  while (*at == ' ' || (*at == '\t' && delimiter != '\t')) at++;
  return at;
}

static inline bool io_ends_quoted(const io_row *row) {
  return row->text.bytes[row->text.length - 1] == '"';
}

/* The delimiter, or the end of the row, after the cell that starts `at`. */
const char *io_cell_end(const char *at, char delimiter);

#endif
