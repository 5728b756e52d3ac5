/* What the readers of every format share: how to read a table, and which columns to take. */
#ifndef IO_TABLE_H
#define IO_TABLE_H

#include <stddef.h>

#include "program/error.h"

/* How the cells were stored, which tells how finely they were rounded. */
typedef struct {
  bool is_text;
  size_t digits;     /* text: the most significant digits in any cell */
  size_t decimals;   /* text: as many as every cell has after its mark, or 0 if they differ */
  size_t float_size; /* binary: the bytes of a cell, or 0 for integers */
} io_storage;

enum {
  IO_READ_FINITE = 1,    /* refuse NaN and infinity, naming the cell */
  IO_READ_QUIET = 2,     /* do not mention what is skipped */
  IO_READ_HEADER = 4,    /* CSV: there is a header, even if it holds numbers */
  IO_READ_NO_HEADER = 8, /* CSV: there is none */
  IO_READ_POINT = 16,    /* CSV: the decimal mark is a point */
  IO_READ_COMMA = 32,    /* CSV: the decimal mark is a comma */
  IO_READ_GAPS = 64,     /* give missing cells as NaN */
  IO_READ_DROP = 128,    /* with IO_READ_GAPS: leave out the rows that have any */
  IO_READ_SHAPED = 256,  /* the caller checks the shape, which exposes a stray header or index */
  IO_READ_LABELS = 512   /* CSV: keep the labels of the rows */
};

typedef struct {
  unsigned options;            /* a sum of the constants above */
  size_t header_line;          /* CSV: the line on which the header ends, or 0 */
  const char *index, *columns; /* lists of names, numbers and ranges, or null */
  const char *encoding;        /* CSV: a name that iconv knows, or null */
  const char *key;             /* NPZ: the array to take if the path names none, or null */
} io_reading;

/* Whether a whole number above a lone column of CSV could be pandas' 0, a year or a ticker. */
static inline bool io_may_name_a_column(double value) {
  return value == 0 || (value >= 1e3 && value < 1e7);
}

/* A column of a file has a place in the matrix, from 0, or one of these reasons to have none. */
typedef ptrdiff_t io_place;
enum { IO_INDEX = -1, IO_LABELS = -2, IO_BLANK = -3, IO_UNCHOSEN = -4 };

/* Applies the index and columns of `reading` to `places`, which hold 0 or a reason, and numbers
   the `columns` that are left. `names` may be null. */
bool io_place_columns(const io_reading *reading, const char *file, size_t width,
                      const char *const *names, io_place *places, size_t *columns, io_error *error);

#endif
