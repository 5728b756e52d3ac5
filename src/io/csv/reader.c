#include "io/csv/reader.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "io/csv/cell.h"
#include "io/reader.h"
#include "program/memory.h"

enum { LONGEST_LINE = 1 << 30, SAMPLE_BYTES = 1 << 18, FEWEST_LONG_RECORDS = 3 };

/* Stops early on wide files, though never before a row that follows a long header. */
static bool read_sample(io_csv *csv, io_error *error) {
  size_t bytes = 0, past_budget = 0;
  while (csv->sample_count < IO_CSV_SAMPLE && past_budget < FEWEST_LONG_RECORDS) {
    io_record *record = &csv->sample[csv->sample_count];
    bool found;
    if (!io_records_next(&csv->records, record, &found, error)) return false;
    if (!found) break;
    csv->sample_count++;
    bytes += record->text.length;
    past_budget += bytes > SAMPLE_BYTES;
  }
  return csv->sample_count > 0 || io_fail(error, "%s: there are no rows", csv->name);
}

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

static void mention_layout(const io_csv *csv) {
  const io_csv_layout *layout = &csv->layout;
  size_t line = csv->sample[layout->titles].line;
  size_t empty = layout->margin + (layout->width > layout->end ? layout->width - layout->end : 0);
  size_t index = layout->first - layout->margin;
  if (layout->titles) {
    io_note("%s: skipped %zu title line%s, from line %zu", csv->name, layout->titles,
            plural(layout->titles), csv->sample[0].line);
  }
  if (layout->has_header) io_note("%s: skipped the header on line %zu", csv->name, line);
  if (layout->may_be_header) {
    io_note("%s: line %zu is read as data; if it is pandas' header, give --header yes", csv->name,
            line);
  }
  if (layout->may_be_index) {
    io_note("%s: column %zu counts the rows, and is read as data; remove it if it is an index",
            csv->name, layout->first + 1);
  }
  if (index) io_note("%s: skipped %zu unnamed index column%s", csv->name, index, plural(index));
  if (empty) io_note("%s: skipped %zu empty column%s", csv->name, empty, plural(empty));
}

bool io_csv_open(io_csv *csv, io_source *source, unsigned options, io_error *error) {
  *csv = (io_csv){.name = source->name, .options = options, .decimals = SIZE_MAX};
  io_text_start(&csv->records.text, source, LONGEST_LINE);
  if (!read_sample(csv, error) || !io_csv_find_layout(csv->name, csv->sample, csv->sample_count,
                                                      options, &csv->layout, error)) {
    return false;
  }
  csv->sample_used = csv->layout.titles + csv->layout.has_header;
  csv->first_line = csv->sample[csv->sample_used].line;
  csv->mark_certain = options & (IO_READ_POINT | IO_READ_COMMA);
  if (csv->mark_certain) csv->mark = options & IO_READ_COMMA ? ',' : '.';
  if (!(options & IO_READ_QUIET)) mention_layout(csv);
  return true;
}

static const char *mark_name(char mark) { return mark == ',' ? "comma" : "point"; }

static bool follow_mark(io_csv *csv, const io_cell *cell, const char *text, io_csv_place place,
                        io_error *error) {
  if (!csv->mark) {
    csv->mark = cell->mark;
    csv->mark_place = place;
  }
  if (cell->mark == csv->mark) {
    /* Semicolons go with decimal commas, and every other delimiter with points. */
    bool usual = (csv->layout.delimiter == ';') == (cell->mark == ',');
    csv->mark_certain |= usual || !cell->grouped;
    return true;
  }
  if (!csv->mark_place.line) {
    return io_fail(error, "'%.40s' is not a number with a decimal %s", text, mark_name(csv->mark));
  }
  return io_fail(error, "'%.40s' has a %s, but line %zu has a decimal %s", text,
                 mark_name(cell->mark), csv->mark_place.line, mark_name(csv->mark));
}

static const char *advice_for(const io_csv *csv, const char *text, size_t line) {
  if (io_cell_has_thousands(text)) return "; save it without thousands separators";
  if (line != csv->first_line) return "";
  if (!csv->layout.has_header) return "; if this row is a header, give --header yes";
  return io_cell_inspect(text).kind == IO_CELL_WORD ? "; remove any column of text" : "";
}

static bool not_a_number(const io_csv *csv, const char *text, size_t line, io_error *error) {
  const char *advice = advice_for(csv, text, line);
  if (!*text) return io_fail(error, "the cell is empty%s", advice);
  return io_fail(error, "'%.40s' is not a number%s", text, advice);
}

static bool read_cell(io_csv *csv, char *text, io_csv_place place, double *value, io_error *error) {
  io_cell cell = io_cell_inspect(text);
  if (cell.kind != IO_CELL_NUMBER) return not_a_number(csv, text, place.line, error);
  if (cell.mark && !follow_mark(csv, &cell, text, place, error)) return false;
  if (cell.digits > csv->digits) csv->digits = cell.digits;
  if (cell.decimals != csv->decimals) csv->decimals = csv->decimals == SIZE_MAX ? cell.decimals : 0;
  *value = io_cell_value(text);
  if (isfinite(*value)) return true;
  if (cell.digits) return io_fail(error, "'%.40s' is too large for a double", text);
  return !(csv->options & IO_READ_FINITE) ||
         io_fail(error, "the cell is %s", isnan(*value) ? "NaN" : "infinite");
}

static bool fail_at(const io_csv *csv, io_csv_place place, io_error *error) {
  return io_fail(error, "%s, line %zu, column %zu: %s", csv->name, place.line, place.column,
                 error->text);
}

static bool read_row(io_csv *csv, const io_record *record, double *values, io_error *error) {
  const io_csv_layout *layout = &csv->layout;
  if (!io_cells_split(&csv->cells, record, layout->delimiter, error)) return false;
  size_t count = csv->cells.count;
  if (count != layout->width || count < layout->end) {
    size_t width = count != layout->width ? layout->width : layout->end;
    io_describe(error, "the row has %zu cell%s, but those above have %zu", count, plural(count),
                width);
    return fail_at(csv, (io_csv_place){record->line, (count < width ? count : width) + 1}, error);
  }
  for (size_t j = 0; j < count; j++) {
    char *text = csv->cells.cell[j];
    io_csv_place place = {record->line, j + 1};
    bool fine = true;
    if (j >= layout->first && j < layout->end) {
      fine = read_cell(csv, text, place, values++, error);
    } else if (*text && (j < layout->margin || j >= layout->end)) {
      fine = io_fail(error, "'%.40s' is in a column that is empty in the first rows", text);
    }
    if (!fine) return fail_at(csv, place, error);
  }
  return true;
}

static bool finish(io_csv *csv, io_error *error) {
  size_t comments = csv->records.comments, blanks = csv->records.blanks;
  csv->ended = true;
  if (csv->mark && !csv->mark_certain) {
    io_describe(error,
                "the %s may mark decimals or thousands; give --decimal %s, or save the file "
                "without thousands separators",
                mark_name(csv->mark), mark_name(csv->mark));
    return fail_at(csv, csv->mark_place, error);
  }
  if (csv->options & IO_READ_QUIET) return true;
  if (comments) io_note("%s: skipped %zu comment%s", csv->name, comments, plural(comments));
  if (blanks) io_note("%s: skipped %zu blank row%s", csv->name, blanks, plural(blanks));
  return true;
}

bool io_csv_next(io_csv *csv, size_t capacity, double *values, size_t *rows, io_error *error) {
  size_t columns = csv->layout.end - csv->layout.first;
  for (*rows = 0; *rows < capacity && !csv->ended; ++*rows) {
    const io_record *record = &csv->current;
    bool found = true;
    if (csv->sample_used < csv->sample_count) {
      record = &csv->sample[csv->sample_used++];
    } else if (!io_records_next(&csv->records, &csv->current, &found, error)) {
      return false;
    }
    if (!found) return finish(csv, error);
    if (!read_row(csv, record, values + *rows * columns, error)) return false;
  }
  return true;
}

bool io_csv_names(io_csv *csv, char ***names, io_error *error) {
  const io_csv_layout *layout = &csv->layout;
  const io_record *header = &csv->sample[layout->titles];
  *names = NULL;
  if (!layout->has_header) return true;
  if (!io_cells_split(&csv->cells, header, layout->delimiter, error)) return false;
  size_t columns = layout->end - layout->first;
  size_t bytes = columns * (sizeof(char *) + 1) + header->text.length;
  *names = io_allocate((double)bytes, 1, csv->name, error);
  if (!*names) return false;
  char *next = (char *)(*names + columns);
  for (size_t j = 0, cell = layout->first_name; j < columns; j++, cell++) {
    (*names)[j] = next;
    next = stpcpy(next, cell < csv->cells.count ? csv->cells.cell[cell] : "") + 1;
  }
  return true;
}

void io_csv_close(io_csv *csv) {
  for (size_t i = 0; i < IO_CSV_SAMPLE; i++) free(csv->sample[i].text.bytes);
  free(csv->current.text.bytes);
  io_cells_free(&csv->cells);
}
