/* What one cell of a CSV file holds. */
#ifndef IO_CSV_CELL_H
#define IO_CSV_CELL_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
  IO_CELL_EMPTY,
  IO_CELL_NUMBER, /* nan and inf too */
  IO_CELL_WORD,   /* could be a column's name */
  IO_CELL_OTHER   /* a missing value such as NA, or a number gone wrong */
} io_cell_kind;

typedef struct {
  io_cell_kind kind;
  char mark;       /* the decimal mark, or 0 */
  bool integer;    /* a sign and digits alone */
  bool grouped;    /* like 1,234, whose mark might separate thousands */
  size_t digits;   /* significant ones, as printed */
  size_t decimals; /* digits after the mark, or 0 if there is an exponent */
} io_cell;

/* Removes the padding of a cell, and makes typographic signs and digits plain. Returns its new start. */
char *io_cell_tidy(char *text);

io_cell io_cell_inspect(const char *text);

/* Whether a cell that is not a number starts like 1,234.5 or 1 234. */
bool io_cell_has_thousands(const char *text);

/* The value of a cell that holds a number. */
double io_cell_value(char *text);

/* Whether `text` starts with a spreadsheet's error, such as #N/A, which is no comment. */
bool io_starts_with_sheet_error(const char *text);

#endif
