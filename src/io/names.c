#include "io/names.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/text.h"
#include "program/memory.h"

const char **io_names_split(size_t count, const char *bytes, size_t size, io_error *error) {
  const char **names = io_allocate((double)(count * sizeof *names + size), 1, "the names", error);
  const char *next = names ? memcpy(names + count, bytes, size) : NULL;
  for (size_t j = 0; names && j < count; j++, next += strlen(next) + 1) names[j] = next;
  return names;
}

const char **io_names_from_cells(const char *file, size_t count, size_t size, const double *cells,
                                 io_error *error) {
  unsigned char *bytes = io_allocate((double)size, 1, file, error);
  size_t ends = 0, i = 0;
  if (!bytes) return NULL;
  for (; i < size && cells[i] >= 0 && cells[i] <= UCHAR_MAX; i++) {
    bytes[i] = (unsigned char)cells[i];
    ends += !bytes[i];
  }
  bool whole = (i == size && ends == count && !bytes[size - 1]) ||
               io_fail(error, "%s: the names are damaged", file);
  const char **names = whole ? io_names_split(count, (char *)bytes, size, error) : NULL;
  free(bytes);
  return names;
}

size_t io_names_join(size_t count, const char *const *names, char *bytes) {
  size_t size = 0;
  for (size_t j = 0; j < count; size += strlen(names[j++]) + 1) {
    if (bytes) stpcpy(bytes + size, names[j]);
  }
  return size;
}

bool io_name_needs_guard(const char *name) {
  return strspn(name + strspn(name, "'"), "=+-@\t\r") > 0;
}

const char *io_name_unguarded(const char *text) {
  return text + (*text == '\'' && io_name_needs_guard(text));
}

bool io_names_check(const char *file, size_t count, const char *const *names, io_error *error) {
  for (size_t j = 0; names && j < count; j++) {
    if (io_is_utf8(names[j])) continue;
    return io_fail(error,
                   "%s: name %zu is not UTF-8; give the file's encoding, as in --encoding latin1",
                   file, j + 1);
  }
  return true;
}

static bool count_from(const char *prefix, size_t first, size_t count, const char *const *names) {
  for (size_t j = 0; j < count; j++) {
    char counted[32];
    snprintf(counted, sizeof counted, "%s%zu", prefix, first + j);
    if (strcmp(names[j], counted) != 0) return false;
  }
  return true;
}

bool io_names_only_count(size_t count, const char *const *names) {
  return count_from("", 0, count, names) || count_from("", 1, count, names) ||
         count_from("V", 1, count, names);
}

typedef struct {
  const char *name;
  size_t place;
} entry;

static int by_name(const void *a, const void *b) {
  return strcmp(((const entry *)a)->name, ((const entry *)b)->name);
}

static void sort(size_t count, const char *const *names, entry *sorted) {
  for (size_t j = 0; j < count; j++) sorted[j] = (entry){names[j], j};
  qsort(sorted, count, sizeof *sorted, by_name);
}

static bool pair(size_t count, io_named wanted, io_named given, entry *a, entry *b,
                 io_error *error) {
  sort(count, wanted.names, a);
  sort(count, given.names, b);
  for (size_t j = 0; j < count; j++) {
    int sign = by_name(a + j, b + j);
    const char *name = sign < 0 ? a[j].name : b[j].name;
    const char *holder = sign < 0 ? wanted.file : given.file;
    if (j > 0 && strcmp(name, a[j - 1].name) == 0) {
      return io_fail(error, "%s names '%.60s' twice, so it cannot be paired by name", holder, name);
    }
    if (sign == 0) continue;
    return io_fail(error, "%s names '%.60s', but %s does not; both must have the same names",
                   holder, name, sign < 0 ? given.file : wanted.file);
  }
  return true;
}

bool io_names_match(size_t count, io_named wanted, io_named given, size_t *order, io_error *error) {
  bool same = true;
  for (size_t j = 0; j < count; j++) {
    order[j] = j;
    same = same && strcmp(wanted.names[j], given.names[j]) == 0;
  }
  if (same) return true;
  if (!io_names_check(wanted.file, count, wanted.names, error) ||
      !io_names_check(given.file, count, given.names, error)) {
    return false;
  }
  entry *a = io_allocate(2 * (double)count, sizeof *a, "the names", error);
  if (!a) return false;
  bool paired = pair(count, wanted, given, a, a + count, error);
  for (size_t j = 0; paired && j < count; j++) order[a[j].place] = a[count + j].place;
  free(a);
  return paired || io_names_only_count(count, wanted.names) ||
         io_names_only_count(count, given.names);
}
