/* What one cell of a CSV file holds. */
#ifndef IO_CSV_CELL_H
#define IO_CSV_CELL_H

#include "io/digits.h"

typedef enum {
  IO_CELL_EMPTY,
  IO_CELL_MISSING, /* NA, or a spreadsheet's error */
  IO_CELL_NUMBER,  /* nan and inf too */
  IO_CELL_DRESSED, /* a quantity that is no plain number: 12%, $5, (3), 1,234.5 */
  IO_CELL_WORD,
  IO_CELL_DATE
} io_cell_kind;

typedef struct {
  const char *text;
  io_cell_kind kind;
  io_number number; /* zeroed unless it is one */
} io_cell;

/* Trims `text` in place, and makes its typographic signs and digits plain. */
io_cell io_cell_inspect(char *text);

static inline bool io_cell_is_label(const io_cell *cell) { return cell->kind >= IO_CELL_WORD; }

typedef enum { IO_SHEET_ERROR, IO_ABSENT, IO_DATE, IO_QUANTITY, IO_THOUSANDS, IO_KEY } io_form;

/* Whether `text` starts in that form. */
bool io_has_form(const char *text, io_form form);

#endif
