/* The names of a table's columns. */
#ifndef IO_NAMES_H
#define IO_NAMES_H

#include <stddef.h>

#include "program/error.h"

/* Names that are compared or written must be UTF-8. Harmless on null. */
bool io_names_check(const char *file, size_t count, const char *const *names, io_error *error);

/* Whether they only count, as pandas' 0, 1, 2 and R's V1, V2, V3 do. */
bool io_names_only_count(size_t count, const char *const *names);

typedef struct {
  const char *file;
  const char *const *names;
} io_named;

/* Sets order[j] to the place in `given` of the j-th name that is `wanted`. Refuses different sets,
   unless one of them only counts. */
bool io_names_match(size_t count, io_named wanted, io_named given, size_t *order, io_error *error);

#endif
