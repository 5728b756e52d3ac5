/* The records of a CSV file, less comments and blank rows, and their cells. */
#ifndef IO_CSV_RECORD_H
#define IO_CSV_RECORD_H

#include "io/text.h"

typedef struct {
  io_string text;
  size_t line; /* where it starts: a quoted cell may span lines */
} io_record;

typedef struct {
  io_text text;
  size_t comments, blanks; /* how many were skipped */
} io_records;

/* `found` is false at the end of the file. */
bool io_records_next(io_records *records, io_record *record, bool *found, io_error *error);

/* Reused from record to record. */
typedef struct {
  char **cell;
  size_t count, capacity;
  char *bytes;
  size_t bytes_capacity;
} io_cells;

/* The delimiter ' ' stands for any run of spaces and tabs. */
bool io_cells_split(io_cells *cells, const io_record *record, char delimiter, io_error *error);
void io_cells_free(io_cells *cells);

#endif
