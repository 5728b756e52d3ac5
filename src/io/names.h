/* The names of a table's columns. */
#ifndef IO_NAMES_H
#define IO_NAMES_H

#include <stddef.h>

#include "program/error.h"

/* A list of the `count` strings that follow each other in `bytes`, each with its terminator, in
   one block to free(). Returns null on failure. */
const char **io_names_split(size_t count, const char *bytes, size_t size, io_error *error);

/* The same from bytes that were stored as the cells of `file`, and may be damaged. */
const char **io_names_from_cells(const char *file, size_t count, size_t size, const double *cells,
                                 io_error *error);

/* The reverse: fills `bytes`, unless it is null, and returns their size. */
size_t io_names_join(size_t count, const char *const *names, char *bytes);

/* A spreadsheet runs a name such as =A1 as a formula, unless an apostrophe guards it. */
bool io_name_needs_guard(const char *name);
const char *io_name_unguarded(const char *text);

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
