#include "io/csv/record.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "io/csv/cell.h"
#include "program/memory.h"

enum { MOST_LINES_IN_A_RECORD = 1000, PARSER_GROWTH = 1 << 16 };

static const char SEPARATORS[] = ",;| \t";

/* A # after a blank starts a comment, unless it stands in a name with cells after it: Run #1,x. */
static bool starts_comment(const char *line, const char *hash) {
  if (io_starts_with_sheet_error(hash)) return false;
  const char *end = hash;
  while (end > line && (end[-1] == ' ' || end[-1] == '\t')) end--;
  if (end == line) return true;
  bool in_name = !strchr("0123456789.\",;|", end[-1]) && strpbrk(hash, ",;\t");
  return end < hash && !in_name;
}

/* Scans from `start`, cuts off a comment, and returns whether a quote is still open. */
static bool scan(io_records *records, io_string *text, size_t start, bool quoted) {
  char *bytes = text->bytes;
  for (char *c = strpbrk(bytes + start, "\"#"); c; c = strpbrk(c + 1, "\"#")) {
    if (*c == '"' && quoted && c[1] == '"') {
      c++;
    } else if (*c == '"') {
      quoted = !quoted && (c == bytes || strchr(SEPARATORS, c[-1]));
    } else if (!quoted && starts_comment(bytes, c)) {
      records->comments++;
      while (c > bytes && (c[-1] == ' ' || c[-1] == '\t')) c--;
      *c = '\0';
      text->length = (size_t)(c - bytes);
      break;
    }
  }
  return quoted;
}

static bool read_record(io_records *records, io_record *record, bool *found, io_error *error) {
  const char *name = records->text.source->name;
  io_string *text = &record->text;
  text->length = 0;
  if (!io_text_line(&records->text, text, found, error)) return false;
  record->line = records->text.line;
  /* A table that was pasted from Markdown keeps its fences. */
  if (strncmp(text->bytes, "```", 3) == 0) text->bytes[0] = '#';
  for (size_t start = 0; scan(records, text, start, start > 0);) {
    bool more;
    start = text->length;
    if (!io_string_append(text, "\n", 1, name, error) ||
        !io_text_line(&records->text, text, &more, error)) {
      return false;
    }
    if (!more || records->text.line - record->line > MOST_LINES_IN_A_RECORD) {
      return io_fail(error, "%s, line %zu: a quote opens here and is never closed", name,
                     record->line);
    }
  }
  return true;
}

/* A spreadsheet saves a blank row as delimiters alone. A lone "" is pandas' missing value. */
static bool is_blank(const char *text) {
  return text[strspn(text, ",;| \t\"")] == '\0' && strcmp(text, "\"\"") != 0;
}

bool io_records_next(io_records *records, io_record *record, bool *found, io_error *error) {
  for (;;) {
    size_t comments = records->comments;
    if (!read_record(records, record, found, error)) return false;
    if (!*found || !is_blank(record->text.bytes)) return true;
    records->blanks += records->comments == comments;
  }
}

typedef struct {
  io_cells *cells;
  char *next;
  bool runs, failed;
  io_error *error;
} splitter;

static void add_cell(void *bytes, size_t size, void *context) {
  splitter *split = context;
  io_cells *cells = split->cells;
  if (split->failed || (split->runs && !bytes)) return;
  char **grown = io_grow(cells->cell, &cells->capacity, cells->count + 1, sizeof(char *), "a row",
                         split->error);
  split->failed = !grown;
  if (!grown) return;
  if (bytes) memcpy(split->next, bytes, size);
  split->next[size] = '\0';
  cells->cell = grown;
  cells->cell[cells->count++] = io_cell_tidy(split->next);
  split->next += size + 1;
}

/* libcsv has one delimiter, so with runs of blanks each tab is fed to it as a space. */
static bool feed(struct csv_parser *parser, const char *text, splitter *split) {
  for (;; text++) {
    size_t length = strcspn(text, split->runs ? "\t" : "");
    if (csv_parse(parser, text, length, add_cell, NULL, split) != length) return false;
    text += length;
    if (!*text) return csv_fini(parser, add_cell, NULL, split) == 0;
    if (csv_parse(parser, " ", 1, add_cell, NULL, split) != 1) return false;
  }
}

bool io_cells_split(io_cells *cells, const io_record *record, char delimiter, io_error *error) {
  size_t length = record->text.length;
  char *bytes = io_grow(cells->bytes, &cells->bytes_capacity, length + 2, 1, "a row", error);
  if (!bytes) return false;
  cells->bytes = bytes;
  cells->count = 0;
  splitter split = {.cells = cells, .next = bytes, .runs = delimiter == ' ', .error = error};
  struct csv_parser parser;
  csv_init(&parser, CSV_EMPTY_IS_NULL);
  csv_set_delim(&parser, (unsigned char)delimiter);
  if (length > PARSER_GROWTH) csv_set_blk_size(&parser, length);
  bool parsed = feed(&parser, record->text.bytes, &split);
  csv_free(&parser);
  return !split.failed && (parsed || io_fail(error, "there is not enough memory for a row"));
}

void io_cells_free(io_cells *cells) {
  free(cells->cell);
  free(cells->bytes);
  *cells = (io_cells){0};
}
