/* Numbers that may be no data: names, an index, or the halves of a decimal. io/writer.c relies on
   these rules to write files that raise no doubt. */
#include <math.h>
#include <string.h>

#include "io/csv/reader.h"

enum { NEARBY = 8, FEW = 6, MANY = 12 };

/* Whether the first row is also the first column, as in a covariance. */
static bool is_symmetric(const io_csv *csv) {
  const io_row *rows = csv->rows + csv->top;
  size_t count = csv->count - csv->top;
  bool mirrored = count == csv->width || (count > 3 && count < csv->width);
  for (size_t j = 0; mirrored && j < count; j++) {
    mirrored = j < rows->has.cells && rows->cells[j].number.value == rows[j].cells->number.value;
  }
  return mirrored;
}

static bool has_repeats(const io_row *r) {
  for (size_t j = r->margin; j < r->end; j++) {
    for (size_t k = j + 1; k < r->end && k <= j + NEARBY; k++) {
      if (!*r->cells[k].text || strcmp(r->cells[j].text, r->cells[k].text) == 0) return true;
    }
  }
  return false;
}

static bool is_sorted(io_tally t) { return t.rises + 1 == t.numbers || t.falls + 1 == t.numbers; }

static double mean(size_t sum, io_tally t) { return (double)sum / (double)t.numbers; }

/* Whether most cells of the first row lie further from their column than a sample would. Long
   numbers, such as random draws, need more rows to show it. */
static bool is_far(const io_csv *csv) {
  const io_row *r = csv->rows + csv->top;
  size_t far = 0;
  for (size_t j = 0; j < csv->width; j++) {
    io_tally c = io_survey(csv, csv->top + 1, j, 1);
    size_t enough = r->cells[j].number.digits > MANY ? MANY : 3;
    if (r->cells[j].kind != IO_CELL_NUMBER || c.numbers < enough) continue;
    double value = r->cells[j].number.value, reach = (c.high - c.low) * (1 + mean(30, c));
    far += value < c.low - reach || value > c.high + reach;
  }
  return 2 * far > r->has.numbers;
}

/* Whether the first row could as well be years, tickers, levels or pandas' numbering. */
static bool may_be_names(const io_csv *csv) {
  const io_row *r = csv->rows + csv->top;
  io_tally row = r->has, below = io_survey(csv, csv->top + 1, 0, csv->width);
  if (row.cells != csv->width || !row.numbers || !below.numbers || has_repeats(r)) return false;
  size_t rows = below.cells / csv->width;
  bool whole = row.integers == row.numbers, far = is_far(csv);
  bool years = row.low >= 1900 && row.high <= 2100 && fmod(row.low, 1) + fmod(row.high, 1) == 0 &&
               (below.low < 1800 || below.high > 2200 || (whole && !below.integers));
  if (row.numbers == 1 && !(whole && io_may_name_a_column(row.first))) return false;
  /* A header that is quoted or has a corner is complete. Under any other that has no repeats, only
     years and tickers are a second level. */
  bool named = csv->header < csv->top;
  if (named && io_ends_quoted(r - 1)) return false;
  if (named && !has_repeats(r - 1)) return !r[-1].margin && (years || (whole && far));
  if (io_counts(row, 0)) return row.numbers > 1 || !below.integers || below.low > 1;
  if (years || (io_counts(row, 1) && row.numbers >= 3 && rows >= MANY)) return true;
  bool unlike = rows >= 3 && fabs(mean(row.integers, row) - mean(below.integers, below)) > 0.9;
  if (whole) return far || (unlike && row.numbers > 1);
  bool rounder = rows >= 3 && 2 * mean(row.digits, row) + 2 < mean(below.digits, below);
  return row.numbers >= 3 && is_sorted(row) && (far || (rows >= csv->width && (unlike || rounder)));
}

/* Rows like 3,25 are two integers, unless something hints at one column with decimal commas. */
static bool may_be_decimals(const io_csv *csv) {
  if (csv->delimiter != ',' || csv->width != 2 || csv->header < csv->top) return false;
  bool hinted = csv->top > 0 && csv->rows[csv->top - 1].has.cells == 1;
  for (const io_row *r = csv->rows + csv->top; r < csv->rows + csv->count; r++) {
    const char *text = r->text.bytes, *end = strchr(text, '\0'), *comma = strchr(text, ',');
    io_number number;
    if (r->has.numbers && io_digits_read(text, end, ',', &number) != end) return false;
    hinted |= comma && ((comma[1] == '0' && comma[2]) || strncmp(text, "-0,", 3) == 0);
  }
  return hinted;
}

bool io_check_top(const io_csv *csv, io_error *error) {
  size_t line = csv->rows[csv->top].line;
  bool settled =
      csv->reading.header_line || io_told(csv, IO_READ_HEADER | IO_READ_NO_HEADER | IO_READ_SHAPED);
  return settled || is_symmetric(csv) || !may_be_names(csv) ||
         IO_REFUSE(csv, line, 1, error,
                   "this row may name the columns or be a sample; give --header %zu if it is a "
                   "header, or else --header %s",
                   line, csv->header < csv->top ? "yes" : "no");
}

/* Semicolons go with decimal commas, and other delimiters with points, unless a number has the
   other mark where it cannot part thousands. */
bool io_find_mark(io_csv *csv, io_error *error) {
  bool point = io_told(csv, IO_READ_POINT), comma = io_told(csv, IO_READ_COMMA);
  csv->mark = comma || (!point && csv->delimiter == ';') ? ',' : '.';
  if (point || comma) return true;
  for (const io_row *r = csv->rows + csv->top; r < csv->rows + csv->count; r++) {
    for (size_t j = 0; j < r->end && j < csv->width; j++) {
      const io_cell *cell = r->cells + j;
      if (!cell->number.mark || csv->places[j] < 0) continue;
      if (cell->number.mark != csv->mark && io_has_form(cell->text, IO_THOUSANDS)) continue;
      csv->mark = cell->number.mark;
      return true;
    }
  }
  return !may_be_decimals(csv) ||
         IO_REFUSE(
             csv, csv->rows[csv->top].line, 1, error,
             "the comma may part two columns or mark decimals; give --decimal point or comma");
}

static bool is_distinct(const io_csv *csv, size_t j) {
  for (const io_row *a = csv->rows + csv->top; a < csv->rows + csv->count; a++) {
    for (const io_row *b = csv->rows + csv->top; j < a->end && b < a; b++) {
      if (j < b->end && strcmp(a->cells[j].text, b->cells[j].text) == 0) return false;
    }
  }
  return true;
}

/* Whether column j, of integers, counts, is sorted, or fills its range without a repeat. */
static bool may_be_index(const io_csv *csv, size_t j, io_tally c) {
  size_t n = c.numbers;
  io_tally rest = io_survey(csv, csv->top, j + 1, csv->width - j - 1);
  bool stands_out = rest.integers < rest.numbers;
  bool counts = n >= 3 && 4 * c.counts >= 3 * (n - 1);
  if (n < FEW) return counts && (stands_out || c.first == 0);
  /* Random integers that are this dense repeat, in 49 cases out of 50. */
  bool dense = (double)(n * n) >= 8 * (c.high - c.low), sorted = is_sorted(c) && n >= MANY;
  return counts || ((dense || sorted || (stands_out && !csv->names)) && is_distinct(csv, j));
}

bool io_judge_index(io_csv *csv, size_t j, io_error *error) {
  io_tally c = io_survey(csv, csv->top, j, 1);
  bool others = io_survey(csv, csv->top, j + 1, csv->width - j - 1).numbers > 0;
  if (!others || c.integers < c.numbers || c.low < 0 || c.numbers < 2) return true;
  bool key = csv->names && io_has_form(csv->names[j], IO_KEY);
  if (key && is_sorted(c)) csv->places[j] = IO_INDEX;
  if (csv->places[j] || io_told(csv, IO_READ_SHAPED) || is_symmetric(csv)) return true;
  return !(key || (csv->places[0] != IO_INDEX && may_be_index(csv, j, c))) ||
         IO_REFUSE(csv, csv->rows[csv->top].line, j + 1, error,
                   "this column may number the rows or be a variable; give --index %zu or --index "
                   "none",
                   j + 1);
}
