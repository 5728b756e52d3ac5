#include "io/csv/row.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "program/memory.h"

enum { MOST_LINES_IN_A_ROW = 1000 };

static bool starts(const char *text, const char *word) {
  return strncasecmp(text, word, strlen(word)) == 0;
}

/* Neither #N/A nor the mark in "run #4" starts a comment, and "#4,1.5" may be a row. */
static bool starts_comment(const io_string *line, const char *hash) {
  const char *end = hash;
  while (end > line->bytes && isblank((unsigned char)end[-1])) end--;
  if ((end == hash && end > line->bytes) || io_has_form(hash, IO_SHEET_ERROR)) return false;
  if (end > line->bytes) {
    return strchr("0123456789.\",;|", end[-1]) ||
           !(isdigit((unsigned char)hash[1]) || strpbrk(hash, ",;\t"));
  }
  return hash[1] == ' ' ||
         !(strpbrk(hash, ",;|\t") || isdigit((unsigned char)line->bytes[line->length - 1]));
}

/* These formats hold rows of numbers that are no samples. */
static bool check_is_table(io_rows *rows, const char *line, io_error *error) {
  const char *kind = starts(line, "%%MatrixMarket") ? "Matrix Market" : NULL;
  if (starts(line, "# name: ")) {
    if (rows->in_octave_variable && rows->found) kind = "a second Octave variable";
    rows->in_octave_variable = true;
  } else if (rows->in_octave_variable && starts(line, "# type: ") &&
             (strstr(line, "sparse") || strstr(line, "diagonal") || strstr(line, "range"))) {
    kind = "a packed Octave matrix";
  }
  return !kind || io_fail(error, "%s, line %zu: this is %s; save one full matrix as CSV or NPY",
                          rows->text.source->name, rows->text.line, kind);
}

/* Scans from `start`, cuts off a comment, and returns whether a quote is still open. */
static bool scan(io_rows *rows, io_string *text, size_t start, bool quoted) {
  for (char *c = strpbrk(text->bytes + start, "\"#"); c; c = strpbrk(c + 1, "\"#")) {
    if (*c == '"' && quoted && c[1] == '"') {
      c++;
    } else if (*c == '"') {
      quoted = !quoted && text->bytes[0] != '#' && (c == text->bytes || strchr(",;| \t", c[-1]));
    } else if (!quoted && starts_comment(text, c)) {
      rows->comments++;
      while (c > text->bytes && isblank((unsigned char)c[-1])) c--;
      *c = '\0';
      text->length = (size_t)(c - text->bytes);
      break;
    }
  }
  return quoted;
}

static bool read_row(io_rows *rows, io_row *row, bool *found, io_error *error) {
  const char *name = rows->text.source->name;
  io_string *text = &row->text;
  text->length = 0;
  if (!io_text_line(&rows->text, text, found, error)) return false;
  if (strchr("#%", text->bytes[0]) && !check_is_table(rows, text->bytes, error)) return false;
  row->line = rows->text.line;
  /* A table that was pasted from Markdown keeps its fences. */
  if (strncmp(text->bytes, "```", 3) == 0) text->bytes[0] = '#';
  for (size_t start = 0; scan(rows, text, start, start > 0);) {
    bool more = rows->text.line - row->line < MOST_LINES_IN_A_ROW;
    start = text->length;
    if (!io_string_append(text, "\n", 1, name, error)) return false;
    if (more && !io_text_line(&rows->text, text, &more, error)) return false;
    if (!more) return io_fail(error, "%s, line %zu: a quote opens and never ends", name, row->line);
  }
  return true;
}

bool io_rows_next(io_rows *rows, io_row *row, bool *found, io_error *error) {
  for (row->after_blank = false;; row->after_blank = true) {
    size_t comments = rows->comments;
    if (!read_row(rows, row, found, error)) return false;
    /* A spreadsheet saves a blank row as delimiters alone. A lone "" is pandas' missing value. */
    const char *text = row->text.bytes;
    if (!*found || text[strspn(text, ",;| \t\"")] || strcmp(text, "\"\"") == 0) break;
    rows->blanks += rows->comments == comments;
  }
  rows->found++;
  return true;
}

const char *io_cell_end(const char *at, char delimiter) {
  bool quotes = *at == '"';
  for (bool open = false; *at; at++) {
    open ^= quotes && *at == '"';
    if (!open && (*at == delimiter || (delimiter == ' ' && *at == '\t'))) break;
  }
  return at;
}

static char *unquote(char *text) {
  char *from = text + 1, *to = text;
  if (*text != '"') return text;
  for (; *from; from++) {
    if (*from != '"' || from[1] == '"') *to++ = *from;
    from += *from == '"' && from[1] == '"';
  }
  *to = '\0';
  return text;
}

bool io_row_split(io_row *row, char delimiter, io_error *error) {
  row->bytes.length = row->count = row->filled = row->numbers = row->integers = row->labels = 0;
  row->margin = row->end = 0;
  if (!io_string_append(&row->bytes, row->text.bytes, row->text.length, "a row", error)) {
    return false;
  }
  for (char *at = row->bytes.bytes, *end; at; at = end ? end + 1 : NULL) {
    at = (char *)io_skip_blanks(at, delimiter);
    if (!*at && delimiter == ' ') break;
    io_cell *cells =
        io_grow(row->cells, &row->capacity, row->count + 1, sizeof *cells, "a row", error);
    if (!cells) return false;
    row->cells = cells;
    end = (char *)io_cell_end(at, delimiter);
    if (!*end) end = NULL;
    if (end) *end = '\0';
    const io_cell cell = cells[row->count++] = io_cell_inspect(unquote(at));
    if (cell.kind == IO_CELL_EMPTY) continue;
    if (row->filled++ == 0) row->margin = row->count - 1;
    row->end = row->count;
    row->numbers += cell.kind == IO_CELL_NUMBER;
    row->integers += cell.number.integer;
    row->labels += io_cell_is_label(&cell);
  }
  return true;
}

void io_row_free(io_row *row) {
  free(row->text.bytes);
  free(row->bytes.bytes);
  free(row->cells);
}
