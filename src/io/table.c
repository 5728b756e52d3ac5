#include "io/table.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "io/names.h"

typedef struct {
  const char *file;
  size_t width;
  const char *const *names;
  io_place *places;
  size_t *columns;
  io_error *error;
} chooser;

/* The columns, from 1, of a name, or else of a number or a range such as 2-5. */
static bool find(const chooser *c, const char *item, size_t length, size_t *first, size_t *last) {
  size_t matches = 0;
  for (size_t j = 0; c->names && j < c->width; j++) {
    if (strncmp(c->names[j], item, length) != 0 || c->names[j][length]) continue;
    *first = *last = j + 1;
    matches++;
  }
  if (matches > 1) {
    return io_fail(c->error, "%s: %zu columns are called '%.*s'; give a number", c->file, matches,
                   (int)length, item);
  }
  if (matches) return true;
  char *end = NULL;
  *first = *last = isdigit((unsigned char)*item) ? strtoull(item, &end, 10) : 0;
  if (end && *end == '-') *last = strtoull(end + 1, &end, 10);
  if (end == item + length && *first >= 1 && *first <= *last && *last <= c->width) return true;
  return io_names_check(c->file, c->width, c->names, c->error) &&
         io_fail(c->error, "%s: there is no column '%.*s'; give %s from 1 to %zu", c->file,
                 (int)length, item, c->names ? "a name, or a number" : "a number", c->width);
}

static bool take(const chooser *c, const char *list, bool as_index) {
  for (size_t length, first, last;; list += length + 1) {
    length = strcspn(list, ",");
    if (!find(c, list, length, &first, &last)) return false;
    for (size_t j = first; j <= last; j++) {
      if (!as_index && c->places[j - 1] >= 0) {
        return io_fail(c->error, "%s: --columns takes column %zu twice", c->file, j);
      }
      c->places[j - 1] = as_index ? IO_INDEX : (io_place)(*c->columns)++;
    }
    if (!list[length]) return true;
  }
}

bool io_place_columns(const io_reading *reading, const char *file, size_t width,
                      const char *const *names, io_place *places, size_t *columns,
                      io_error *error) {
  const chooser c = {file, width, names, places, columns, error};
  /* The flags hold for every input, but are not meant for a lone column of weights or means. */
  size_t taken = 0;
  for (size_t j = 0; j < width; j++) taken += places[j] == 0;
  bool applies = taken > 1 || !(reading->options & IO_READ_SHAPED);
  bool indexed = applies && reading->index && strcmp(reading->index, "none") != 0;
  bool chosen = applies && reading->columns;
  *columns = 0;
  if (indexed && !take(&c, reading->index, true)) return false;
  for (size_t j = 0; j < width; j++) {
    if (places[j] == 0) places[j] = chosen ? IO_UNCHOSEN : (io_place)(*columns)++;
  }
  return (!chosen || take(&c, reading->columns, false)) &&
         (*columns > 0 || io_fail(error, "%s: there is no column of numbers", file));
}
