/* A growing table of numbers. */
#ifndef LAB_TABLE_H
#define LAB_TABLE_H

#include <stddef.h>

#include "program/error.h"

/* Start one as {.columns = n}. */
typedef struct {
  size_t columns, rows, capacity;
  double *cells;
} table;

bool table_append(table *numbers, size_t rows, const void *cells, io_error *error);
const double *table_row(const table *numbers, size_t row);
const double *table_last(const table *numbers);
void table_free(table *numbers);

#endif
