#include "io/csv/reader.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "io/names.h"

enum { LONGEST_LINE = 1 << 30, SAMPLE_BYTES = 1 << 18, FEWEST_LONG_ROWS = 4, EXACT_DIGITS = 15 };
enum { MOST_SUMMARIES = 2 }; /* more rows than these, such as Average, are a class */

static void mention(const io_csv *csv, size_t count, const char *what, const char *more) {
  if (count == 0 || io_told(csv, IO_READ_QUIET)) return;
  io_note("%s: skipped %zu %s%s%s", csv->file, count, what, count == 1 ? "" : "s", more);
}

static void mention_columns(const io_csv *csv, io_place reason, const char *what) {
  io_error list = {""};
  size_t count = 0;
  for (size_t j = 0; j < csv->width; j++) {
    if (csv->places[j] != reason || ++count > 10) continue;
    bool named = csv->names && *csv->names[j] && io_is_utf8(csv->names[j]);
    io_describe(&list, "%s%s %zu", list.text, count == 1 ? ":" : ",", j + 1);
    if (named) io_describe(&list, "%s (%.40s)", list.text, csv->names[j]);
  }
  mention(csv, count, what, list.text);
}

bool io_csv_open(io_csv *csv, io_source *source, const io_reading *reading, io_error *error) {
  csv->file = source->name;
  csv->reading = *reading;
  csv->storage = (io_storage){.is_text = true, .decimals = SIZE_MAX};
  if (!io_text_open(&csv->input.text, source, reading->encoding, LONGEST_LINE, error)) return false;
  bool found = true;
  for (size_t bytes = 0, long_rows = 0;
       found && csv->count < IO_CSV_SAMPLE && long_rows < FEWEST_LONG_ROWS; csv->count += found) {
    if (!io_rows_next(&csv->input, csv->rows + csv->count, &found, error)) return false;
    bytes += csv->rows[csv->count].text.length;
    long_rows += bytes > SAMPLE_BYTES;
  }
  if (csv->count == 0) return io_fail(error, "%s: there are no rows", csv->file);
  if (!io_find_rows(csv, error) || !io_check_top(csv, error) || !io_find_columns(csv, error) ||
      !io_find_mark(csv, error)) {
    return false;
  }
  csv->used = csv->top;
  mention(csv, csv->header, "title line", "");
  if (csv->names && !io_told(csv, IO_READ_QUIET)) {
    io_note("%s: skipped the header on line %zu", csv->file, csv->rows[csv->top - 1].line);
  }
  mention_columns(csv, IO_INDEX, "index column");
  mention_columns(csv, IO_LABELS, "label column");
  mention_columns(csv, IO_BLANK, "empty column");
  return true;
}

/* Under an unquoted corner, as --labels writes it, a quoted label is the name of a variable. */
static bool is_summary(const io_csv *csv, const io_row *row) {
  static const char *const labels[] = {"Total", "TOTAL",   "total", "Totals", "Grand Total", "Sum",
                                       "Mean",  "Average", "All",   "Summe",  "Gesamt",      NULL};
  const char *text = row->text.bytes + (*row->text.bytes == '"' && *csv->rows->text.bytes != ',');
  for (const char *const *label = labels; *label && *text >= 'A'; label++) {
    size_t length = strlen(*label);
    if (strncmp(text, *label, length) != 0) continue;
    if (text[length] == csv->delimiter || text[length] == '"') return true;
  }
  return false;
}

/* Reads a row with nothing unusual in it, without splitting it. Any other is left to read_row. */
static bool read_quickly(io_csv *csv, const io_row *row, double *values) {
  const char *at = row->text.bytes, *end = at + row->text.length;
  /* Between commas, only a quoted number has a decimal comma. */
  char delimiter = csv->delimiter, mark = csv->mark;
  if (mark == delimiter) mark = '\n';
  io_storage storage = csv->storage;
  for (size_t j = 0; j < csv->width; j++) {
    const char *start = io_skip_blanks(at + (j > 0), delimiter);
    io_place place = csv->places[j];
    if (place >= 0) {
      at = io_digits_take(start, end, mark, values + place, &storage);
    } else {
      io_number number;
      at = io_cell_end(start, delimiter);
      if (*start == '#' || io_told(csv, IO_READ_LABELS)) return false;
      if (place == IO_BLANK && at > start) return false;
      if (place == IO_LABELS && io_digits_read(start, at, mark, &number) == at) return false;
    }
    if (!at || (j + 1 < csv->width && *at != delimiter)) return false;
  }
  if (*io_skip_blanks(at, delimiter)) return false;
  csv->storage = storage;
  return true;
}

static bool is_exact(const io_cell *cell) {
  char exact[320];
  if (!cell->number.integer || cell->number.digits <= EXACT_DIGITS) return true;
  snprintf(exact, sizeof exact, "%.0f", fabs(cell->number.value));
  return strcmp(exact, cell->text + strspn(cell->text, "+-0")) == 0;
}

static const char *advice_for(const io_csv *csv, const io_cell *cell) {
  if (cell->kind <= IO_CELL_NUMBER && io_told(csv, IO_READ_SHAPED)) return "";
  if (cell->kind <= IO_CELL_NUMBER) return "; --missing drop leaves such rows out";
  if (!io_is_utf8(cell->text)) return "; give the file's --encoding, such as latin1";
  if (io_has_form(cell->text, IO_THOUSANDS)) return "; save it without thousands separators";
  return "; --columns can leave it out";
}

static bool read_cell(io_csv *csv, const io_row *row, size_t j, double *value, io_error *error) {
  const io_cell *cell = &row->cells[j];
  const char *text = cell->text;
  bool number = cell->kind == IO_CELL_NUMBER, finite = io_told(csv, IO_READ_FINITE);
  *value = number ? cell->number.value : NAN;
  if (isnan(*value)) {
    if (cell->kind <= IO_CELL_NUMBER && io_told(csv, IO_READ_GAPS)) return true;
    if (number && !finite) return true;
    io_describe(error, "'%.40s' is not a number", text);
    if (number || !*text) io_describe(error, "the cell is %s", number ? "NaN" : "empty");
    return io_fail(error, "%s%s%s", error->text, advice_for(csv, cell),
                   row == csv->rows + csv->top ? "; --header LINE marks a header" : "");
  }
  if (cell->number.mark && cell->number.mark != csv->mark) {
    const char *mark = csv->mark == ',' ? "point" : "comma";
    return io_fail(error,
                   "the %s in '%.40s' may mark decimals or thousands; give --decimal %s, or "
                   "save the file with one mark and no thousands separators",
                   mark, text, mark);
  }
  io_digits_tally(&cell->number, &csv->storage);
  if (isfinite(*value)) {
    return is_exact(cell) ||
           io_fail(error, "no double holds %.40s exactly; subtract an offset", text);
  }
  if (cell->number.digits) return io_fail(error, "'%.40s' is too large for a double", text);
  return !finite || io_fail(error, "the cell is infinite");
}

static bool read_row(io_csv *csv, const io_row *row, double *values, io_error *error) {
  size_t count = row->has.cells;
  if (count != csv->width) {
    return IO_REFUSE(csv, row->line, (count < csv->width ? count : csv->width) + 1, error,
                     "the row has %zu cell%s, but the others have %zu", count,
                     count == 1 ? "" : "s", csv->width);
  }
  bool labelled = !io_told(csv, IO_READ_LABELS);
  for (size_t j = 0; j < count; j++) {
    const io_cell *cell = &row->cells[j];
    io_place place = csv->places[j];
    if (place >= 0 && !read_cell(csv, row, j, values + place, error)) {
      return IO_REFUSE(csv, row->line, j + 1, error, "%s", error->text);
    }
    bool strays = place == IO_BLANK ? *cell->text : place == IO_LABELS && cell->number.digits;
    if (strays && !csv->reading.columns) {
      return IO_REFUSE(csv, row->line, j + 1, error,
                       "'%.40s' is in a column that is %s above; give --columns", cell->text,
                       place == IO_BLANK ? "empty" : "text");
    }
    if (labelled || (place != IO_INDEX && place != IO_LABELS)) continue;
    const char *label = io_name_unguarded(cell->text);
    labelled = io_string_append(&csv->labels, label, strlen(label) + 1, csv->file, error);
    if (!labelled) return false;
  }
  return true;
}

/* Words that stand apart from the table, and are no faulty sample. */
static bool is_footer(const io_csv *csv, const io_row *row) {
  const io_tally has = row->has;
  bool shaped = has.cells == csv->width, labelled = csv->places[0] < 0;
  bool apart = row->after_blank || csv->footers ||
               (!has.numbers && (!shaped || (!labelled && has.filled == 1 && csv->width > 1)));
  bool sample = shaped && has.numbers && (labelled || !strchr(row->cells->text, ' '));
  return apart && !sample && has.labels > 0 && has.labels >= has.numbers + labelled;
}

bool io_csv_next(io_csv *csv, size_t capacity, double *values, size_t *rows, io_error *error) {
  for (*rows = 0; *rows < capacity;) {
    bool found = csv->used < csv->count;
    io_row *row = found ? &csv->rows[csv->used++] : &csv->current;
    if (!found && !io_rows_next(&csv->input, row, &found, error)) return false;
    if (!found) break;
    double *sample = values + *rows * csv->columns;
    bool summary = !io_told(csv, IO_READ_SHAPED) && !csv->reading.index && is_summary(csv, row);
    if (!summary && !csv->footers && read_quickly(csv, row, sample)) {
      ++*rows;
      continue;
    }
    if (row == &csv->current && !io_row_split(row, csv->delimiter, error)) return false;
    if (io_is_comment(csv, row)) {
      csv->input.comments++;
    } else if ((summary && csv->footers < MOST_SUMMARIES) || is_footer(csv, row)) {
      if (csv->footers++ == 0) csv->footer_line = row->line;
    } else if (csv->footers) {
      return IO_REFUSE(csv, csv->footer_line, 1, error,
                       "the table ends here, but line %zu has numbers; "
                       "--index 1 keeps a row labelled like a total",
                       row->line);
    } else if (read_row(csv, row, sample, error)) {
      ++*rows;
    } else {
      return false;
    }
  }
  if (*rows == capacity) return true;
  mention(csv, csv->input.comments, "comment", "");
  mention(csv, csv->input.blanks, "blank row", "");
  mention(csv, csv->footers, "footer line", "");
  return true;
}

void io_csv_close(io_csv *csv) {
  for (size_t i = 0; i < IO_CSV_SAMPLE; i++) io_row_free(&csv->rows[i]);
  io_row_free(&csv->current);
  io_text_close(&csv->input.text);
  free(csv->labels.bytes);
  free(csv->places);
  free(csv->names);
}
