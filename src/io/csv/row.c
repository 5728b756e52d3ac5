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
  if ((end == hash && end > line->bytes) || io_has_form(hash, IO_ERROR)) return false;
  if (end > line->bytes) {
    return strchr("0123456789.\",;|", end[-1]) ||
           !(isdigit((unsigned char)hash[1]) || strpbrk(hash, ",;\t"));
  }
  return hash[1] == ' ' ||
         !(strpbrk(hash, ",;|\t") || isdigit((unsigned char)line->bytes[line->length - 1]));
}

/* These formats hold rows of numbers that are no samples. */
static const char *other_format(io_rows *rows, const char *line) {
  if (starts(line, "%%MatrixMarket")) return "Matrix Market";
  if (starts(line, "# name: ") && rows->octave_variables++) return "a second Octave variable";
  bool typed = rows->octave_variables && starts(line, "# type: ");
  bool packed = typed && (strstr(line, "sparse") || strstr(line, "diag") || strstr(line, "range"));
  return packed ? "a packed Octave matrix" : NULL;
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
  row->line = rows->text.line;
  const char *format = text->bytes[0] <= '%' ? other_format(rows, text->bytes) : NULL;
  if (format) {
    return io_fail(error, "%s, line %zu: this is %s; save one full matrix as CSV or NPY", name,
                   row->line, format);
  }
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
    if (!read_row(rows, row, found, error)) {
      return rows->text.needs_encoding &&
             io_fail(error, "%s; if it is text, give --encoding, such as utf-16le", error->text);
    }
    /* A spreadsheet saves a blank row as delimiters alone. A lone "" is pandas' missing value. */
    const char *text = row->text.bytes;
    if (!*found || text[strspn(text, ",;| \t\"")] || strcmp(text, "\"\"") == 0) break;
    rows->blanks += rows->comments == comments;
  }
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

/* Ends the cell at `end`, less its quotes and the blanks at its edges. */
static const char *unquote(char *text, const char *end) {
  char *to = text;
  for (const char *from = text, first = *text; from < end; from++) {
    bool quote = first == '"' && *from == '"', doubled = quote && from > text && from[1] == '"';
    if (!quote || doubled) *to++ = *from;
    from += doubled;
  }
  while (to > text && isblank((unsigned char)to[-1])) to--;
  *to = '\0';
  return io_skip_blanks(text, ' ');
}

bool io_row_split(io_row *row, char delimiter, io_error *error) {
  row->bytes.length = row->margin = row->end = 0;
  row->has = (io_tally){0};
  if (!io_string_append(&row->bytes, row->text.bytes, row->text.length, "a row", error)) {
    return false;
  }
  for (char *at = row->bytes.bytes, *last = strchr(at, '\0'), *end; at <= last; at = end + 1) {
    at = (char *)io_skip_blanks(at, delimiter);
    if (!*at && delimiter == ' ') break;
    size_t j = row->has.cells;
    io_cell *cells = io_grow(row->cells, &row->capacity, j + 1, sizeof *cells, "a row", error);
    if (!cells) return false;
    row->cells = cells;
    end = (char *)io_cell_end(at, delimiter);
    cells[j] = io_cell_inspect(unquote(at, end));
    if (!row->has.filled) row->margin = j;
    if (*cells[j].text) row->end = j + 1;
    io_tally_add(&row->has, cells + j);
  }
  return true;
}

void io_row_free(io_row *row) {
  free(row->text.bytes);
  free(row->bytes.bytes);
  free(row->cells);
}
