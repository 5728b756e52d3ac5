/* The rows of a CSV file: the layer under io/reader.h. */
#ifndef IO_CSV_READER_H
#define IO_CSV_READER_H

#include "io/csv/layout.h"

typedef struct {
  io_rows rows;
  io_row sample[IO_CSV_SAMPLE], current;
  size_t sample_count, sample_used;
  io_layout layout;
  io_storage storage;
  io_string labels;              /* under IO_READ_LABELS: one for each row, with its terminator */
  char mark;                     /* the decimal mark, once it is known */
  size_t mark_line, mark_column; /* where it was first seen; 0 if an option set it */
  bool mark_certain;             /* some cell shows that the mark does not separate thousands */
  size_t footers, footer_line;
  double last; /* in the column that is rising */
  bool ended;
} io_csv;

/* `csv` must be zeroed. Call io_csv_close whether or not this succeeds. */
bool io_csv_open(io_csv *csv, io_source *source, const io_reading *reading, io_error *error);
bool io_csv_next(io_csv *csv, size_t capacity, double *values, size_t *rows, io_error *error);
void io_csv_close(io_csv *csv);

#endif
