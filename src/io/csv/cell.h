/* What one cell of a CSV file holds, and what a row or column of them does. */
#ifndef IO_CSV_CELL_H
#define IO_CSV_CELL_H

#include "io/digits.h"

typedef enum {
  IO_CELL_EMPTY,
  IO_CELL_MISSING, /* NA, or a spreadsheet's error */
  IO_CELL_NUMBER,  /* nan and inf too */
  IO_CELL_DRESSED, /* a quantity that is no plain number: 12%, $5, 1,234.5, True */
  IO_CELL_WORD     /* dates too */
} io_cell_kind;

typedef struct {
  const char *text;
  io_cell_kind kind;
  io_number number; /* zeroed unless it is one */
} io_cell;

io_cell io_cell_inspect(const char *text);

typedef enum { IO_ERROR, IO_ABSENT, IO_DATE, IO_CODE, IO_QUANTITY, IO_THOUSANDS, IO_KEY } io_form;
bool io_has_form(const char *text, io_form form);

typedef struct {
  size_t cells, filled, labels, dressed, numbers, integers, digits;
  size_t rises, falls, counts; /* steps from a number to the next: up, down, and up by one */
  double first, last, low, high;
} io_tally;

void io_tally_add(io_tally *tally, const io_cell *cell);

static inline bool io_counts(io_tally t, double from) {
  return t.first == from && t.integers == t.numbers && t.counts + 1 == t.filled - t.labels;
}

#endif
