/* Where the numbers of a CSV file are, judged from its first records. */
#ifndef IO_CSV_LAYOUT_H
#define IO_CSV_LAYOUT_H

#include "io/csv/record.h"

enum { IO_CSV_SAMPLE = 100 };

/* A row of data has `width` cells: empty ones up to `margin`, an index up to `first`, numbers up to
   `end`, and then empty ones. */
typedef struct {
  char delimiter;
  size_t width, margin, first, end;
  size_t titles; /* records before the header, or before the data if there is no header */
  bool has_header;
  size_t first_name;  /* the header's cell that names column `first` */
  bool may_be_header; /* the first row of data reads 0, 1, 2 and so on */
  bool may_be_index;  /* the first column of data numbers the rows */
} io_csv_layout;

/* Takes 1 to IO_CSV_SAMPLE records, and the options of io/reader.h. Refuses an ambiguous form. */
bool io_csv_find_layout(const char *name, const io_record *records, size_t count, unsigned options,
                        io_csv_layout *layout, io_error *error);

#endif
