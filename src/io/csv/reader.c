#include "io/csv/reader.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "io/names.h"

enum { LONGEST_LINE = 1 << 30, SAMPLE_BYTES = 1 << 18, FEWEST_LONG_ROWS = 4, EXACT_DIGITS = 15 };

static bool has(const io_csv *csv, unsigned option) { return csv->layout.reading.options & option; }

static void mention(const io_csv *csv, size_t count, const char *what, const char *more) {
  if (count == 0 || has(csv, IO_READ_QUIET)) return;
  io_note("%s: skipped %zu %s%s%s", csv->layout.file, count, what, count == 1 ? "" : "s", more);
}

static void mention_columns(const io_csv *csv, io_place reason, const char *what) {
  const io_layout *l = &csv->layout;
  io_error list = {""};
  size_t count = 0;
  for (size_t j = 0; j < l->width; j++) {
    if (l->places[j] != reason || ++count > 10) continue;
    io_describe(&list, "%s%s %zu", list.text, count == 1 ? ":" : ",", j + 1);
    if (l->names && *l->names[j] && io_is_utf8(l->names[j])) {
      io_describe(&list, "%s (%.40s)", list.text, l->names[j]);
    }
  }
  mention(csv, count, what, list.text);
}

static bool next_row(io_csv *csv, io_row *row, bool *found, io_error *error) {
  return io_rows_next(&csv->rows, row, found, error) ||
         (csv->rows.text.needs_encoding &&
          io_fail(error, "%s; if it is text, give --encoding, such as utf-16le", error->text));
}

bool io_csv_open(io_csv *csv, io_source *source, const io_reading *reading, io_error *error) {
  io_layout *l = &csv->layout;
  *l = (io_layout){.file = source->name, .reading = *reading};
  csv->storage = (io_storage){.is_text = true, .decimals = SIZE_MAX};
  csv->last = -INFINITY;
  csv->mark_certain = has(csv, IO_READ_POINT | IO_READ_COMMA);
  if (csv->mark_certain) csv->mark = has(csv, IO_READ_COMMA) ? ',' : '.';
  if (!io_text_open(&csv->rows.text, source, reading->encoding, LONGEST_LINE, error)) return false;
  bool found = true;
  for (size_t bytes = 0, long_rows = 0;
       found && csv->sample_count < IO_CSV_SAMPLE && long_rows < FEWEST_LONG_ROWS;) {
    if (!next_row(csv, &csv->sample[csv->sample_count], &found, error)) return false;
    bytes += csv->sample[csv->sample_count].text.length;
    long_rows += bytes > SAMPLE_BYTES;
    csv->sample_count += found;
  }
  if (csv->sample_count == 0) return io_fail(error, "%s: there are no rows", l->file);
  if (!io_find_rows(l, csv->sample, csv->sample_count, error) || !io_find_columns(l, error)) {
    return false;
  }
  csv->sample_used = l->top ? (size_t)(l->rows[l->top - 1] - csv->sample) + 1 : 0;
  csv->rows.comments += csv->sample_used - l->top;
  mention(csv, l->header, "title line", "");
  if (l->names && !has(csv, IO_READ_QUIET)) {
    io_note("%s: skipped the header on line %zu", l->file, l->rows[l->top - 1]->line);
  }
  mention_columns(csv, IO_INDEX, "index column");
  mention_columns(csv, IO_LABELS, "label column");
  mention_columns(csv, IO_BLANK, "empty column");
  return true;
}

/* Reads a row with nothing unusual in it, without splitting it. Any other is left to read_row. */
static bool read_quickly(io_csv *csv, const io_row *row, double *values) {
  const io_layout *l = &csv->layout;
  const char *at = row->text.bytes, *end = at + row->text.length;
  /* Until the mark is certain, a number that has one stops at it. */
  char delimiter = l->delimiter, mark = '\n';
  if (csv->mark_certain && csv->mark != delimiter) mark = csv->mark;
  io_storage storage = csv->storage;
  for (size_t j = 0; j < l->width; j++) {
    const char *start = io_skip_blanks(at + (j > 0), delimiter);
    if (l->places[j] >= 0) {
      at = io_digits_take(start, end, mark, values + l->places[j], &storage);
      if (!at) return false;
    } else {
      io_number number;
      at = io_cell_end(start, delimiter);
      if (l->places[j] == IO_BLANK ? at > start : *start == '#') return false;
      if (j == 0 && strncasecmp(start + (*start == '"'), "total", 5) == 0) return false;
      if (l->places[j] == IO_LABELS && io_digits_read(start, at, mark, &number) == at) return false;
    }
    if (j + 1 < l->width && *at != delimiter) return false;
  }
  if (*io_skip_blanks(at, delimiter)) return false;
  csv->storage = storage;
  return true;
}

static const char *mark_name(char mark) { return mark == ',' ? "comma" : "point"; }

static bool follow_mark(io_csv *csv, const io_row *row, size_t j, io_error *error) {
  const io_number *number = &row->cells[j].number;
  if (!csv->mark) {
    csv->mark = number->mark;
    csv->mark_line = row->line;
    csv->mark_column = j + 1;
  }
  /* Semicolons go with decimal commas, and every other delimiter with points. */
  bool usual = (csv->layout.delimiter == ';') == (number->mark == ',');
  csv->mark_certain |= usual || number->decimals != 3 || number->digits < 4 || number->digits > 6;
  if (number->mark == csv->mark) return true;
  io_describe(error, "'%.40s' is not a number with a decimal %s", row->cells[j].text,
              mark_name(csv->mark));
  return csv->mark_line && io_fail(error, "%s, as on line %zu", error->text, csv->mark_line);
}

static bool is_exact(const io_cell *cell) {
  char exact[320];
  if (!cell->number.integer || cell->number.digits <= EXACT_DIGITS) return true;
  snprintf(exact, sizeof exact, "%.0f", fabs(cell->number.value));
  return strcmp(exact, cell->text + strspn(cell->text, "+-0")) == 0;
}

static const char *advice_for(const io_cell *cell, bool first_row) {
  if (!io_is_utf8(cell->text)) return "give the file's --encoding, such as latin1";
  if (io_has_form(cell->text, IO_THOUSANDS)) return "save it without thousands separators";
  return first_row ? "--columns can leave it out, and --header LINE marks a header"
                   : "--columns can leave it out";
}

static bool read_cell(io_csv *csv, const io_row *row, size_t j, double *value, io_error *error) {
  const io_cell *cell = &row->cells[j];
  const char *text = cell->text;
  *value = cell->kind <= IO_CELL_MISSING ? NAN : cell->number.value;
  if (isnan(*value)) {
    if (has(csv, IO_READ_GAPS) || (cell->kind == IO_CELL_NUMBER && !has(csv, IO_READ_FINITE))) {
      return true;
    }
    io_describe(error, "the cell is %s", *text ? "NaN" : "empty");
    if (cell->kind == IO_CELL_MISSING) io_describe(error, "'%.40s' is not a number", text);
    return !has(csv, IO_READ_SHAPED) &&
           io_fail(error, "%s; --missing drop leaves such rows out", error->text);
  }
  if (cell->kind != IO_CELL_NUMBER) {
    return io_fail(error, "'%.40s' is not a number; %s", text,
                   advice_for(cell, row == csv->layout.rows[csv->layout.top]));
  }
  if (cell->number.mark && !follow_mark(csv, row, j, error)) return false;
  io_digits_tally(&cell->number, &csv->storage);
  if (isfinite(*value)) {
    return is_exact(cell) ||
           io_fail(error, "no double holds %.40s exactly; subtract an offset", text);
  }
  if (cell->number.digits) return io_fail(error, "'%.40s' is too large for a double", text);
  return !has(csv, IO_READ_FINITE) || io_fail(error, "the cell is infinite");
}

static bool read_row(io_csv *csv, const io_row *row, double *values, io_error *error) {
  const io_layout *l = &csv->layout;
  if (csv->footers) {
    return IO_REFUSE(l, csv->footer_line, 1, error, "the table ends here, but line %zu has numbers",
                     row->line);
  }
  if (row->count != l->width) {
    return IO_REFUSE(l, row->line, (row->count < l->width ? row->count : l->width) + 1, error,
                     "the row has %zu cell%s, but the others have %zu", row->count,
                     row->count == 1 ? "" : "s", l->width);
  }
  bool labelled = !has(csv, IO_READ_LABELS);
  for (size_t j = 0; j < l->width; j++) {
    const io_cell *cell = &row->cells[j];
    io_place place = l->places[j];
    if (place >= 0 && !read_cell(csv, row, j, values + place, error)) {
      return io_fail_at(l, row->line, j + 1, error);
    }
    bool strays = place == IO_BLANK ? *cell->text : place == IO_LABELS && cell->number.digits;
    if (strays && !l->reading.columns) {
      return IO_REFUSE(l, row->line, j + 1, error,
                       "'%.40s' is in a column that is %s above; give --columns", cell->text,
                       place == IO_BLANK ? "empty" : "text");
    }
    if (labelled || (place != IO_INDEX && place != IO_LABELS)) continue;
    const char *label = io_name_unguarded(cell->text);
    labelled = io_string_append(&csv->labels, label, strlen(label) + 1, l->file, error);
    if (!labelled) return false;
  }
  return true;
}

/* Counts a row that is a comment or part of a footer. */
static bool skip(io_csv *csv, const io_row *row) {
  const io_layout *l = &csv->layout;
  bool shaped = row->count == l->width, numbered = false;
  bool labelled = l->places[0] == IO_INDEX || io_cell_is_label(l->typical->cells);
  for (size_t j = 0; shaped && j < l->width; j++) {
    numbered |= l->places[j] >= 0 && row->cells[j].kind == IO_CELL_NUMBER;
  }
  if (*io_skip_blanks(row->text.bytes, ' ') == '#') {
    bool comment = labelled ? !numbered : !shaped || row->cells->kind != IO_CELL_MISSING;
    csv->rows.comments += comment;
    return comment;
  }
  bool apart = row->after_blank || csv->footers ||
               (!row->numbers && (!shaped || (!labelled && row->filled == 1 && l->width > 1)));
  bool wordy = !numbered || (!labelled && strchr(row->cells->text, ' '));
  bool prose = wordy && row->labels > 0 && row->labels >= row->numbers + labelled;
  bool total = !has(csv, IO_READ_SHAPED) && !l->reading.index && row->count > 1 &&
               (!strcasecmp(row->cells->text, "total") || !strcasecmp(row->cells->text, "totals"));
  if (!total && !(apart && prose)) return false;
  if (csv->footers++ == 0) csv->footer_line = row->line;
  return true;
}

static bool finish(io_csv *csv, io_error *error) {
  csv->ended = true;
  if (csv->layout.rising) return io_ask_for_index(&csv->layout, csv->layout.rising, error);
  if (csv->mark && !csv->mark_certain) {
    return IO_REFUSE(&csv->layout, csv->mark_line, csv->mark_column, error,
                     "the %s may mark decimals or thousands; give --decimal %s, or save the file "
                     "without thousands separators",
                     mark_name(csv->mark), mark_name(csv->mark));
  }
  mention(csv, csv->rows.comments, "comment", "");
  mention(csv, csv->rows.blanks, "blank row", "");
  mention(csv, csv->footers, "footer line", "");
  return true;
}

bool io_csv_next(io_csv *csv, size_t capacity, double *values, size_t *rows, io_error *error) {
  io_layout *l = &csv->layout;
  for (*rows = 0; *rows < capacity && !csv->ended;) {
    bool found = csv->sample_used < csv->sample_count;
    io_row *row = found ? &csv->sample[csv->sample_used++] : &csv->current;
    if (!found && !next_row(csv, row, &found, error)) return false;
    if (!found) return finish(csv, error);
    if (csv->footers || (has(csv, IO_READ_LABELS) && l->columns < l->width) ||
        !read_quickly(csv, row, values)) {
      if (row == &csv->current && !io_row_split(row, l->delimiter, error)) return false;
      if (skip(csv, row)) continue;
      if (!read_row(csv, row, values, error)) return false;
    }
    if (*values <= csv->last) l->rising = 0;
    csv->last = *values;
    values += l->columns;
    ++*rows;
  }
  return true;
}

void io_csv_close(io_csv *csv) {
  for (size_t i = 0; i < IO_CSV_SAMPLE; i++) io_row_free(&csv->sample[i]);
  io_row_free(&csv->current);
  io_text_close(&csv->rows.text);
  free(csv->labels.bytes);
  free(csv->layout.places);
  free(csv->layout.names);
}
