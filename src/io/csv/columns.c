/* Finds the names of the columns, and which of them are an index, labels or empty. */
#include <stdlib.h>
#include <string.h>

#include "io/csv/reader.h"
#include "io/names.h"
#include "program/memory.h"

/* The cell of a header's row above column j, or "". */
static const char *cell_above(const io_csv *csv, const io_row *r, size_t j) {
  j -= r->has.cells + 1 == csv->width && r->end != csv->typical->end;
  return j < r->has.cells ? r->cells[j].text : "";
}

/* The levels of a header are joined with spaces. */
static bool find_names(io_csv *csv, io_error *error) {
  io_string all = {0};
  bool done = true;
  for (size_t j = 0; done && j < csv->width; j++) {
    for (size_t i = csv->header, start = all.length; done && i < csv->top; i++) {
      const char *text = io_name_unguarded(cell_above(csv, csv->rows + i, j));
      done = io_string_append(&all, " ", *text && all.length > start, csv->file, error) &&
             io_string_append(&all, text, strlen(text), csv->file, error);
    }
    done = done && io_string_append(&all, "", 1, csv->file, error);
  }
  if (done) csv->names = io_names_split(csv->width, all.bytes, all.length, error);
  free(all.bytes);
  return csv->names != NULL;
}

bool io_find_columns(io_csv *csv, io_error *error) {
  const io_reading *reading = &csv->reading;
  io_place *places = csv->places =
      io_allocate((double)csv->width, sizeof *places, csv->file, error);
  if (!places || (csv->header < csv->top && !find_names(csv, error))) return false;
  bool no_index = reading->index && strcmp(reading->index, "none") == 0;
  size_t first = 0;
  for (size_t j = 0; j < csv->width; j++) {
    io_tally c = io_survey(csv, csv->top, j, 1);
    const char *name = csv->names ? cell_above(csv, csv->rows + csv->header, j) : "-";
    bool unnamed = !*name || strncmp(name, "Unnamed: ", 9) == 0;
    if (c.labels && !c.numbers && !c.dressed) places[j] = IO_LABELS;
    if (j == first && unnamed && !no_index) places[j] = IO_INDEX;
    if (!c.filled && (!csv->names || !*csv->names[j] || places[j])) places[j] = IO_BLANK;
    first += j == first && places[j] < 0;
  }
  bool settled = first == csv->width || reading->index || reading->columns;
  return (settled || io_judge_index(csv, first, error)) &&
         io_place_columns(reading, csv->file, csv->width, csv->names, places, &csv->columns, error);
}
