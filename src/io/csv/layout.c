/* The rule throughout: a row that holds a number is data, and is refused later if it is faulty,
   unless it has the exact form of a header that pandas or R writes. */
#include "io/csv/layout.h"

#include <stdint.h>
#include <string.h>

#include "io/csv/cell.h"
#include "io/reader.h"
#include "program/number.h"

enum { FEWEST_COUNTED_ROWS = 3 };

/* What matters about a record, once it is split. */
typedef struct {
  size_t line, count;
  size_t margin, end; /* the cells that are not empty lie between these */
  size_t unnamed;     /* leading cells that are empty, or pandas' "Unnamed: 0" */
  size_t filled, numbers, integers, words;
  uint64_t label; /* the first cell as a row number, or UINT64_MAX */
  bool starts_with_number, starts_quoted, ends_quoted, indented;
  bool counts_from_zero;         /* its cells read 0, 1, 2 and so on */
  bool one_decimal, zero_padded; /* it reads as one number with a decimal comma; as 1,05 does */
} row;

typedef struct {
  const char *name;
  unsigned options;
  row rows[IO_CSV_SAMPLE];
  size_t count;
} sample;

static void tally_cells(const io_cells *cells, row *summary) {
  summary->counts_from_zero = true;
  for (size_t j = 0; j < cells->count; j++) {
    const char *text = cells->cell[j];
    io_cell cell = io_cell_inspect(text);
    if (summary->unnamed == j && (!*text || strncmp(text, "Unnamed: ", 9) == 0)) summary->unnamed++;
    if (cell.kind == IO_CELL_EMPTY) continue;
    uint64_t whole = UINT64_MAX;
    if (summary->counts_from_zero) io_parse_count(text, &whole);
    summary->counts_from_zero = whole == summary->filled;
    if (summary->filled++ == 0) {
      summary->margin = j;
      summary->label = whole;
      summary->starts_with_number = cell.kind == IO_CELL_NUMBER;
    }
    summary->end = j + 1;
    summary->numbers += cell.kind == IO_CELL_NUMBER;
    summary->integers += cell.integer;
    summary->words += cell.kind == IO_CELL_WORD;
  }
}

static row summarise(const io_record *record, const io_cells *cells) {
  const char *text = record->text.bytes;
  io_cell whole = io_cell_inspect(text);
  row summary = {.line = record->line,
                 .count = cells->count,
                 .starts_quoted = text[0] == '"',
                 .ends_quoted = text[record->text.length - 1] == '"',
                 .indented = text[0] == ' ',
                 .one_decimal = whole.kind == IO_CELL_NUMBER && whole.mark != '.'};
  if (summary.one_decimal && whole.mark) {
    const char *fraction = strchr(text, ',') + 1;
    summary.zero_padded = strncmp(text, "-0,", 3) == 0 ||
                          (fraction[0] == '0' && fraction[1] >= '0' && fraction[1] <= '9');
  }
  tally_cells(cells, &summary);
  return summary;
}

/* A number in a title or a name, as in "Table 1", says nothing about the delimiter. */
static double score_rows(const row *rows, size_t count) {
  double score = 0;
  for (const row *r = rows; r < rows + count; r++) {
    bool prose = r->words > 0 && r->count != rows[count - 1].count;
    if (r->filled && !prose) score += (double)r->numbers / (double)r->filled;
  }
  return score;
}

/* Takes the delimiter under which the most cells are numbers; the earlier one wins a tie. */
static bool choose_delimiter(const io_record *records, sample *best, char *delimiter,
                             io_error *error) {
  const char *candidates = best->options & IO_READ_COMMA ? ";\t ,|" : ",;\t |";
  io_cells cells = {0};
  double best_score = -1;
  bool done = true;
  for (const char *candidate = candidates; done && *candidate; candidate++) {
    row rows[IO_CSV_SAMPLE];
    for (size_t i = 0; done && i < best->count; i++) {
      done = io_cells_split(&cells, &records[i], *candidate, error);
      if (done) rows[i] = summarise(&records[i], &cells);
    }
    double score = done ? score_rows(rows, best->count) : 0;
    if (!done || score <= best_score) continue;
    best_score = score;
    *delimiter = *candidate;
    memcpy(best->rows, rows, best->count * sizeof *rows);
  }
  io_cells_free(&cells);
  return done;
}

static bool is_text(const row *r) { return r->words > 0 && r->numbers == 0; }

/* The records up to the last one of text alone that comes before any data. */
static size_t count_preamble(const sample *s) {
  size_t preamble = 0;
  for (size_t i = 0; i < s->count; i++) {
    /* The first line may be a title such as "2024 results". */
    if (s->rows[i].starts_with_number && (i > 0 || s->rows[i].words == 0)) break;
    if (is_text(&s->rows[i])) {
      preamble = i + 1;
    } else if (preamble > 0 && s->rows[preamble - 1].unnamed > 0) {
      break; /* a labelled row, under the header of an index */
    }
  }
  return preamble;
}

static void measure(const sample *s, size_t start, io_csv_layout *layout) {
  layout->width = layout->margin = s->rows[start].count;
  layout->end = 0;
  for (const row *r = s->rows + start; r < s->rows + s->count; r++) {
    if (r->margin < layout->margin) layout->margin = r->margin;
    if (r->end > layout->end) layout->end = r->end < layout->width ? r->end : layout->width;
  }
}

static bool rows_are_numbered(const sample *s, size_t start) {
  uint64_t first = s->rows[start].label;
  for (size_t i = start; i < s->count; i++) {
    if (first > 1 || s->rows[i].label != first + (i - start)) return false;
  }
  return true;
}

/* A filtered or shuffled table keeps its row numbers, in any order, and never indents them. */
static bool rows_have_labels(const sample *s, size_t start) {
  if (rows_are_numbered(s, start)) return true;
  for (size_t i = start; i < s->count; i++) {
    if (s->rows[i].label == UINT64_MAX || s->rows[i].indented) return false;
  }
  return true;
}

/* R's write.table, and pandas with spaces, leave the index out of the header altogether. */
static bool omits_index(const sample *s, size_t header, char delimiter) {
  const row *names = &s->rows[header], *data = names + 1;
  if (names->count + 1 != data->count || names->filled != names->count) return false;
  if (data->starts_quoted && !data->ends_quoted && names->ends_quoted) return true;
  if (names->count > 1 && !data->starts_with_number && data->numbers == names->count) return true;
  if (delimiter == ' ') return names->indented && rows_have_labels(s, header + 1);
  return names->count > 1 && rows_are_numbered(s, header + 1);
}

static bool names_the_columns(const sample *s, size_t header, const io_csv_layout *layout) {
  const row *names = &s->rows[header];
  if (omits_index(s, header, layout->delimiter)) return true;
  bool padded_title =
      names->filled == 1 && names->margin <= layout->margin && layout->end > layout->margin + 1;
  return !padded_title && (names->count == layout->width || names->end == layout->end);
}

/* pandas leaves an empty corner above its index, which counts from 0 or holds names. */
static bool heads_an_index(const sample *s, size_t start) {
  const row *r = &s->rows[start], *next = r + 1;
  if (r->margin != 1 || r->filled + 1 != next->count || start + 2 >= s->count) return false;
  if (next->label == 0 && next->margin == 0) return rows_are_numbered(s, start + 1);
  for (; next < s->rows + s->count; next++) {
    if (next->margin > 0 || next->starts_with_number || next->words != 1) return false;
  }
  return true;
}

/* Decides whether a first row that holds numbers is a header all the same. */
static bool judge_numeric_header(const sample *s, size_t start, io_csv_layout *layout,
                                 io_error *error) {
  const row *r = &s->rows[start], *next = r + 1;
  if (start + 1 == s->count) return true;
  bool quoted = r->starts_quoted && r->ends_quoted && !next->ends_quoted &&
                r->integers == r->numbers && r->numbers + r->words == r->filled;
  bool indexed = r->margin > next->margin || (r->indented && r->count + 1 == next->count);
  layout->has_header = (s->options & IO_READ_HEADER) || quoted ||
                       (r->counts_from_zero && indexed) || heads_an_index(s, start);
  if (layout->has_header || !r->counts_from_zero || r->count != next->count) return true;
  size_t integers = 0, numbers = 0;
  for (; next < s->rows + s->count; next++) {
    integers += next->integers;
    numbers += next->numbers;
  }
  /* pandas prints every float with a point or an exponent, so its numbering stands out. */
  layout->has_header = integers == 0 && r->filled > 1;
  layout->may_be_header = !layout->has_header && (integers == 0 || r->filled > 1);
  if (layout->has_header || r->filled < 3 || integers == numbers) return true;
  return io_fail(error,
                 "%s, line %zu, column 1: the row 0, 1, 2... may be data or pandas' header; "
                 "say which with --header no or --header yes",
                 s->name, r->line);
}

static bool header_differs(const sample *s, const row *names, size_t width, io_error *error) {
  return io_fail(error,
                 "%s, line %zu, column %zu: the header has %zu cells, but the row below has %zu; "
                 "if this is a title, start it with #",
                 s->name, names->line, (names->count < width ? names->count : width) + 1,
                 names->count, width);
}

/* Text just above the data that does not fit it is a title, unless it looks like a header. Between
   spaces, any title has several cells, so only a header that omits an index counts. */
static bool check_title(const sample *s, size_t title, const io_csv_layout *layout,
                        io_error *error) {
  const row *r = &s->rows[title];
  if (r->filled == 1 || r[1].line > r->line + 1) return true;
  bool over_index = (r->indented && !r[1].indented) || rows_have_labels(s, title + 1);
  bool like_header =
      layout->delimiter == ' ' ? r->count + 1 == layout->width && over_index : !layout->has_header;
  return !like_header || header_differs(s, r, layout->width, error);
}

static bool find_header(const sample *s, io_csv_layout *layout, io_error *error) {
  size_t preamble = count_preamble(s);
  if (preamble == s->count) {
    return io_fail(error, "%s, line %zu, column 1: there is text, but no row of numbers", s->name,
                   s->rows[0].line);
  }
  measure(s, preamble, layout);
  layout->has_header = preamble > 0 && names_the_columns(s, preamble - 1, layout);
  layout->titles = preamble - layout->has_header;
  if (layout->has_header) return true;
  return judge_numeric_header(s, preamble, layout, error) &&
         (preamble == 0 || check_title(s, preamble - 1, layout, error));
}

static bool place_columns(const sample *s, io_csv_layout *layout, io_error *error) {
  measure(s, layout->titles + layout->has_header, layout);
  layout->first = layout->margin;
  if (!layout->has_header) return true;
  const row *names = &s->rows[layout->titles];
  if (omits_index(s, layout->titles, layout->delimiter)) {
    layout->margin = layout->first_name = 0;
    layout->first = 1;
    layout->end = layout->width;
    return true;
  }
  if (names->count != layout->width && names->end != layout->end) {
    return header_differs(s, names, layout->width, error);
  }
  /* A column that has a name is data even if it is empty, and one that has none is an index. */
  if (names->margin < layout->margin) layout->margin = names->margin;
  if (names->end > layout->end) layout->end = names->end;
  layout->first = layout->first_name = names->unnamed;
  return true;
}

/* Rows like 3,25 are two integers, unless something hints at one column with decimal commas. */
static bool check_lone_decimals(const sample *s, const io_csv_layout *layout, io_error *error) {
  if (layout->delimiter != ',' || layout->width != 2 || layout->has_header ||
      (s->options & IO_READ_POINT)) {
    return true;
  }
  const row *first = &s->rows[layout->titles];
  bool hinted = layout->titles > 0 && first[-1].count == 1;
  for (const row *r = first; r < s->rows + s->count; r++) {
    if (!r->one_decimal) return true;
    hinted |= r->zero_padded;
  }
  return !hinted || io_fail(error,
                            "%s, line %zu, column 1: the comma may part two columns or mark "
                            "decimals; say which with --decimal point or --decimal comma",
                            s->name, first->line);
}

bool io_csv_find_layout(const char *name, const io_record *records, size_t count, unsigned options,
                        io_csv_layout *layout, io_error *error) {
  sample s = {.name = name, .options = options, .count = count};
  *layout = (io_csv_layout){0};
  if (!choose_delimiter(records, &s, &layout->delimiter, error) ||
      !((options & IO_READ_NO_HEADER) || find_header(&s, layout, error)) ||
      !place_columns(&s, layout, error) || !check_lone_decimals(&s, layout, error)) {
    return false;
  }
  size_t start = layout->titles + layout->has_header;
  layout->may_be_index = layout->first == layout->margin && layout->end > layout->first + 1 &&
                         count - start >= FEWEST_COUNTED_ROWS && rows_are_numbered(&s, start);
  bool lone_header = (options & IO_READ_HEADER) && !layout->has_header;
  return (layout->first < layout->end && !lone_header) ||
         io_fail(error, "%s, line %zu, column 1: there are no numbers", name,
                 s.rows[layout->titles].line);
}
