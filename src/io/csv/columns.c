/* Finds the names of the columns, and which of them are an index, labels or empty. */
#include <stdlib.h>
#include <string.h>

#include "io/csv/layout.h"
#include "io/names.h"
#include "program/memory.h"

/* The cell of a header's row above column j, or "". */
static const char *cell_above(const io_layout *l, const io_row *r, size_t j) {
  j -= r->count + 1 == l->width && r->end != l->typical->end;
  return j < r->count ? r->cells[j].text : "";
}

/* The levels of a header are joined with spaces. */
static bool find_names(io_layout *l, io_error *error) {
  io_string all = {0};
  bool done = true;
  for (size_t j = 0; done && j < l->width; j++) {
    for (size_t i = l->header, start = all.length; done && i < l->top; i++) {
      const char *text = io_name_unguarded(cell_above(l, l->rows[i], j));
      done = io_string_append(&all, " ", *text && all.length > start, l->file, error) &&
             io_string_append(&all, text, strlen(text), l->file, error);
    }
    done = done && io_string_append(&all, "", 1, l->file, error);
  }
  if (done) l->names = io_names_split(l->width, all.bytes, all.length, error);
  free(all.bytes);
  return l->names != NULL;
}

static bool is_unnamed(const io_layout *l, size_t j) {
  const char *name = l->names ? cell_above(l, l->rows[l->header], j) : "-";
  return !*name || strncmp(name, "Unnamed: ", 9) == 0;
}

bool io_ask_for_index(const io_layout *l, size_t column, io_error *error) {
  return IO_REFUSE(
      l, l->rows[l->top]->line, column, error,
      "this column may number the rows or be a variable; give --index %zu or --index none", column);
}

/* Judges the first column of numbers, j, if it holds integers and is not the only one. */
static bool judge_index(io_layout *l, size_t j, io_error *error) {
  io_column c = io_survey(l, l->top, j);
  bool others = false, fractions = false;
  for (size_t k = j + 1; k < l->width; k++) {
    io_column other = io_survey(l, l->top, k);
    others |= l->places[k] == 0;
    fractions |= l->places[k] == 0 && other.integers < other.numbers;
  }
  if (!others || c.integers < c.numbers || c.low < 0 || c.numbers < 2) return true;
  bool sorted = c.rises + 1 == c.numbers || c.falls + 1 == c.numbers, many = c.numbers >= 6;
  bool counts = c.numbers >= 3 && 4 * c.counts >= 3 * (c.numbers - 1);
  bool key = l->names && io_has_form(l->names[j], IO_KEY);
  if (key && sorted) l->places[j] = IO_INDEX;
  if ((key && sorted) || (l->reading.options & IO_READ_SHAPED)) return true;
  if (c.rises + 1 == c.numbers && (many || (counts && c.first == 0))) l->rising = j + 1;
  double gaps = c.high - c.low + 1 - (double)c.numbers;
  bool shuffled = c.rises + c.falls + 1 == c.numbers && gaps >= 0 && (!l->names || gaps == 0);
  bool stands_out = counts || (many && (sorted || shuffled));
  return !(key || (stands_out && (fractions || j > 0))) || io_ask_for_index(l, j + 1, error);
}

bool io_find_columns(io_layout *l, io_error *error) {
  const io_reading *reading = &l->reading;
  l->places = io_allocate((double)l->width, sizeof *l->places, l->file, error);
  if (!l->places || (l->header < l->top && !find_names(l, error))) return false;
  bool no_index = reading->index && strcmp(reading->index, "none") == 0;
  size_t first = 0, end = l->width;
  for (size_t j = 0; j < l->width; j++) {
    io_column c = io_survey(l, l->top, j);
    if (c.labels && !c.numbers && !c.dressed) l->places[j] = IO_LABELS;
    if (j == first && c.filled && is_unnamed(l, j) && !no_index) l->places[j] = IO_INDEX;
    if (j == first && !c.filled && (!l->names || is_unnamed(l, j))) l->places[j] = IO_BLANK;
    first += j == first && l->places[j] < 0;
  }
  while (end > first && !io_survey(l, l->top, end - 1).filled &&
         !(l->names && *l->names[end - 1])) {
    l->places[--end] = IO_BLANK;
  }
  return (first == end || reading->index || reading->columns || judge_index(l, first, error)) &&
         io_place_columns(reading, l->file, l->width, l->names, l->places, &l->columns, error);
}
