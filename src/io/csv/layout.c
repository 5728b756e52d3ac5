/* Finds the delimiter, the titles and the header. A row that holds a number is data, and is
   refused later if it is faulty, unless it has the form of a header that pandas or R writes. */
#include <math.h>
#include <string.h>

#include "io/csv/reader.h"

static bool is_hashed(const io_row *r) { return *io_skip_blanks(r->text.bytes, ' ') == '#'; }

static bool fits(const io_csv *csv, const io_row *r) { return r->has.cells == csv->width; }

/* The share of numbers. It counts little where a label holds a surer delimiter, as "oak;1" does. */
static double weight(const io_row *r, char delimiter) {
  const char *surer = delimiter == ' ' ? ",;|" : delimiter == ',' ? ";|\t" : "";
  bool weak = is_hashed(r) || (delimiter == ' ' && r->has.labels && strchr(r->text.bytes, '\t'));
  for (const io_cell *c = r->cells; c < r->cells + r->has.cells; c++) {
    weak |= c->kind != IO_CELL_NUMBER && strpbrk(c->text, surer);
  }
  return r->has.numbers ? (weak ? 0.01 : 1) * (double)r->has.numbers / (double)r->has.filled : 0;
}

static bool is_as_full(io_tally a, io_tally b) {
  return a.numbers != b.numbers ? a.numbers > b.numbers : a.labels >= b.labels;
}

/* Splits the rows, and scores the width that holds most numbers and the rows of numbers alone. */
static bool try_delimiter(io_csv *csv, char delimiter, double *score, io_error *error) {
  double weights[IO_CSV_SAMPLE], most = -1;
  io_row *rows = csv->rows;
  for (size_t i = 0; i < csv->count; i++) {
    if (!io_row_split(&rows[i], delimiter, error)) return false;
    weights[i] = weight(&rows[i], delimiter);
  }
  for (io_row *r = rows; r < rows + csv->count; r++) {
    double sum = 0;
    for (size_t i = 0; i < csv->count; i++) sum += (rows[i].has.cells == r->has.cells) * weights[i];
    if (sum > most || (fits(csv, r) && is_as_full(r->has, csv->typical->has))) csv->typical = r;
    csv->width = csv->typical->has.cells;
    most = fmax(most, sum);
  }
  *score = most;
  for (size_t i = 0; i < csv->count; i++) *score += !fits(csv, &rows[i]) && weights[i] == 1;
  return true;
}

/* A row that starts with # is a sample if #4 can be its label, or #NV its first cell. */
bool io_is_comment(const io_csv *csv, const io_row *r) {
  bool labelled = csv->typical->cells->kind != IO_CELL_NUMBER && r->has.numbers;
  return is_hashed(r) && r->line != csv->reading.header_line &&
         !(fits(csv, r) && (labelled || r->cells->kind == IO_CELL_MISSING));
}

static void drop_comments(io_csv *csv) {
  io_row *kept = csv->rows;
  for (io_row *r = kept; r < csv->rows + csv->count; r++) {
    if (io_is_comment(csv, r)) continue;
    if (r == csv->typical) csv->typical = kept;
    const io_row row = *r;
    *r = *kept;
    *kept++ = row;
  }
  csv->input.comments += csv->count - (size_t)(kept - csv->rows);
  csv->count = (size_t)(kept - csv->rows);
}

io_tally io_survey(const io_csv *csv, size_t first, size_t column, size_t count) {
  io_tally tally = {0};
  for (const io_row *r = csv->rows + first; r < csv->rows + csv->count; r++) {
    if (!fits(csv, r) || !r->has.numbers) continue;
    for (size_t j = column; j < column + count; j++) io_tally_add(&tally, r->cells + j);
  }
  return tally;
}

/* Has names and no numbers where the table has numbers, or is prose of another width. */
static bool is_text(const io_csv *csv, const io_row *r) {
  const io_tally has = r->has, usual = csv->typical->has;
  if (!fits(csv, r)) {
    bool prose = has.labels && has.labels >= has.numbers && !(has.numbers && usual.labels);
    return prose || (has.cells == 1 && has.dressed && strchr(r->text.bytes, ' '));
  }
  for (size_t j = 0; !has.numbers && j < has.cells; j++) {
    bool name = r->cells[j].kind >= (has.dressed > 1 ? IO_CELL_DRESSED : IO_CELL_WORD);
    if (name && csv->typical->cells[j].kind <= IO_CELL_NUMBER) return true;
  }
  return false;
}

static bool is_data(const io_csv *csv, const io_row *r) {
  bool like = fits(csv, r) && r->has.filled == csv->typical->has.filled;
  return r->has.numbers && (!r->has.labels || (like && csv->typical->has.labels));
}

/* One cell alone in a row of the table's width: a title, or the name of pandas' index. */
static bool is_padded(const io_csv *csv, const io_row *r) {
  return r->has.filled == 1 && r->margin <= csv->typical->margin && csv->typical->has.filled > 1;
}

static bool is_below_level(const io_csv *csv, const io_row *r) {
  return r > csv->rows && !r->after_blank && fits(csv, r - 1) && !is_padded(csv, r - 1);
}

/* R's write.table, and pandas with spaces, leave the index out of the header altogether. */
static bool omits_index(const io_csv *csv, const io_row *r) {
  const io_row *data = csv->typical;
  io_tally index = io_survey(csv, (size_t)(r - csv->rows) + 1, 0, 1);
  if (r->has.cells + 1 != csv->width || r->has.filled != r->has.cells) return false;
  if (csv->reading.index || (data->text.bytes[0] == '"' && io_ends_quoted(r))) return true;
  if (index.labels == index.cells) return r->has.cells > 1;
  if (index.integers < index.cells) return false;
  if (csv->delimiter == ' ') return r->text.bytes[0] == ' ' && data->text.bytes[0] != ' ';
  return r->has.cells > 1 && (io_counts(index, 0) || io_counts(index, 1));
}

/* Whether the row at the top is a header although it may hold numbers. */
static bool heads(const io_csv *csv) {
  const io_row *r = csv->rows + csv->top, *data = csv->typical;
  if (!fits(csv, r)) return (r->text.bytes[0] == ' ' || io_ends_quoted(r)) && omits_index(csv, r);
  if (r == data) return false;
  bool quoted = io_ends_quoted(r) && !io_ends_quoted(data), level = is_below_level(csv, r);
  if (r->margin > data->margin && r->has.filled == r->end - r->margin) {
    io_tally index = io_survey(csv, csv->top + 1, data->margin, 1);
    return (level && r[-1].margin == r->margin) || quoted || io_counts(r->has, 0) ||
           (index.numbers > 1 && io_counts(index, 0)) || index.labels == index.cells;
  }
  /* pandas names the index on a row of its own, below two levels. */
  if (level) return is_padded(csv, r) && r->has.labels && is_below_level(csv, r - 1);
  /* It prints every float with a point or an exponent, so its numbering stands out. */
  return (quoted && r->text.bytes[0] == '"' && r->cells[r->margin].number.mark != ',') ||
         (r->cells->kind == IO_CELL_WORD && !strpbrk(r->cells->text, "#0123456789") &&
          io_has_form(data->cells->text, IO_DATE)) ||
         (r->has.numbers > 1 && io_counts(r->has, 0) &&
          !io_survey(csv, csv->top + 1, 0, csv->width).integers);
}

/* Text just above the data that does not fit it is a title, unless it looks like a header. Between
   spaces any title has several cells, so there only a header that omits an index counts. */
static bool find_header(io_csv *csv, bool certain, io_error *error) {
  const io_row *r = csv->rows + csv->top - 1, *data = csv->typical;
  bool as_wide = fits(csv, r) || r->end == data->end, one_short = r->has.cells + 1 == csv->width;
  bool names_index = is_below_level(csv, r) && is_below_level(csv, r - 1);
  if (omits_index(csv, r) || (as_wide && (certain || names_index || !is_padded(csv, r)))) {
    const io_row *first = csv->rows + csv->header - (csv->header == csv->top);
    while (csv->delimiter != ' ' && fits(csv, r) && is_below_level(csv, first) &&
           !first[-1].has.numbers) {
      first--;
    }
    csv->header = (size_t)(first - csv->rows);
    return true;
  }
  io_tally index = io_survey(csv, csv->top, 0, 1);
  bool over_index = data->text.bytes[0] != ' ' &&
                    (r->text.bytes[0] == ' ' || (index.integers == index.cells && index.low >= 0));
  bool like_header = csv->delimiter != ' ' || (one_short && over_index);
  return (!certain && (r->has.filled == 1 || r[1].after_blank || !like_header)) ||
         IO_REFUSE(
             csv, r->line, 1, error,
             "the header has %zu cells, but the rows have %zu; give --header no for a title%s",
             r->has.cells, csv->width, one_short ? ", or --index 1" : "");
}

static bool find_top(io_csv *csv, io_error *error) {
  size_t line = csv->reading.header_line;
  bool headless = io_told(csv, IO_READ_NO_HEADER);
  for (size_t i = 0; i < csv->count && (line || !is_data(csv, csv->rows + i)); i++) {
    const io_row *r = csv->rows + i;
    if (headless && fits(csv, r) && !is_padded(csv, r)) break;
    if (line ? r->line <= line : is_text(csv, r)) csv->top = i + 1;
  }
  csv->header = csv->top;
  if (headless) return true;
  while (!line && csv->top + 1 < csv->count && heads(csv)) csv->top++;
  if (csv->top && !find_header(csv, line || csv->header < csv->top, error)) return false;
  if (csv->header < csv->top || !io_told(csv, IO_READ_HEADER)) return true;
  return ++csv->top >= csv->count || find_header(csv, true, error);
}

bool io_find_rows(io_csv *csv, io_error *error) {
  double score, best = -1;
  for (const char *c = io_told(csv, IO_READ_COMMA) ? ";\t ,|" : ",;\t |"; *c; c++) {
    if (!try_delimiter(csv, *c, &score, error)) return false;
    if (score > best) csv->delimiter = *c;
    best = fmax(best, score);
  }
  if (!try_delimiter(csv, csv->delimiter, &score, error)) return false;
  if (csv->typical->has.numbers) {
    drop_comments(csv);
    if (!find_top(csv, error)) return false;
  }
  return io_survey(csv, csv->top, 0, 1).cells ||
         IO_REFUSE(csv, csv->rows->line, 1, error, "there is text, but no row of numbers");
}
