#include "dynamics/table.h"

#include <stdlib.h>
#include <string.h>

bool table_append(table *numbers, size_t rows, const void *cells, io_error *error) {
  if (rows == 0) return true;
  size_t row_size = numbers->columns * sizeof(double);
  if (numbers->rows + rows > numbers->capacity) {
    size_t capacity = 2 * numbers->rows + rows;
    double *grown = realloc(numbers->cells, capacity * row_size);
    if (!grown) return io_fail(error, "out of memory for a table of %zu rows", capacity);
    numbers->cells = grown;
    numbers->capacity = capacity;
  }
  memcpy(numbers->cells + numbers->rows * numbers->columns, cells, rows * row_size);
  numbers->rows += rows;
  return true;
}

const double *table_row(const table *numbers, size_t row) {
  return numbers->cells + row * numbers->columns;
}

const double *table_last(const table *numbers) { return table_row(numbers, numbers->rows - 1); }

void table_free(table *numbers) {
  free(numbers->cells);
  *numbers = (table){.columns = numbers->columns};
}
