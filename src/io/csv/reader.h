/* The rows of a CSV file: the layer under io/reader.h. */
#ifndef IO_CSV_READER_H
#define IO_CSV_READER_H

#include "io/csv/layout.h"

typedef struct {
  size_t line, column;
} io_csv_place;

typedef struct {
  const char *name;
  unsigned options;
  io_records records;
  io_record sample[IO_CSV_SAMPLE], current;
  size_t sample_count, sample_used, first_line;
  io_csv_layout layout;
  io_cells cells;
  char mark;               /* the decimal mark, once it is known */
  io_csv_place mark_place; /* where it was first seen; line 0 if an option set it */
  bool mark_certain;       /* some cell shows that the mark does not separate thousands */
  size_t digits;           /* the most significant digits in any cell */
  size_t decimals;         /* as many as every cell has after its mark, or 0 if they differ */
  bool ended;
} io_csv;

/* Call io_csv_close whether or not this succeeds. */
bool io_csv_open(io_csv *csv, io_source *source, unsigned options, io_error *error);
bool io_csv_next(io_csv *csv, size_t capacity, double *values, size_t *rows, io_error *error);

/* The names of the columns in one block to free(), or null if there is no header. */
bool io_csv_names(io_csv *csv, char ***names, io_error *error);
void io_csv_close(io_csv *csv);

#endif
