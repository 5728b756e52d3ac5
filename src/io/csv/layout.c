/* Finds the delimiter, the titles and the header. A row that holds a number is data, and is
   refused later if it is faulty, unless it has the form of a header that pandas or R writes. */
#include "io/csv/layout.h"

#include <math.h>
#include <string.h>

bool io_fail_at(const io_layout *l, size_t line, size_t column, io_error *error) {
  return io_fail(error, "%s, line %zu, column %zu: %s", l->file, line, column, error->text);
}

static bool is_hashed(const io_row *r) { return *io_skip_blanks(r->text.bytes, ' ') == '#'; }

static bool ends_quoted(const io_row *r) { return r->text.bytes[r->text.length - 1] == '"'; }

/* The share of numbers. It counts little where a label holds a surer delimiter, as "oak;1" does. */
static double weight(const io_row *r, char delimiter) {
  const char *surer = delimiter == ' ' ? ",;|" : delimiter == ',' ? ";|\t" : "";
  bool weak = is_hashed(r) || (delimiter == ' ' && r->labels && strchr(r->text.bytes, '\t'));
  for (const io_cell *c = r->cells; c < r->cells + r->count; c++) {
    weak |= c->kind != IO_CELL_NUMBER && strpbrk(c->text, surer);
  }
  return r->numbers ? (weak ? 0.01 : 1) * (double)r->numbers / (double)r->filled : 0;
}

static bool is_as_full(const io_row *r, const io_row *other) {
  return r->numbers != other->numbers ? r->numbers > other->numbers : r->labels >= other->labels;
}

/* Splits the sample, and scores the width that holds most numbers and the rows of numbers alone. */
static bool try_delimiter(io_layout *l, io_row *sample, size_t count, char delimiter, double *score,
                          io_error *error) {
  double weights[IO_CSV_SAMPLE], most = -1;
  for (size_t i = 0; i < count; i++) {
    if (!io_row_split(&sample[i], delimiter, error)) return false;
    weights[i] = weight(&sample[i], delimiter);
  }
  for (const io_row *r = sample; r < sample + count; r++) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += sample[i].count == r->count ? weights[i] : 0;
    if (sum > most || (r->count == l->width && is_as_full(r, l->typical))) l->typical = r;
    l->width = l->typical->count;
    most = fmax(most, sum);
  }
  *score = most;
  for (size_t i = 0; i < count; i++) *score += sample[i].count != l->width && weights[i] == 1;
  return true;
}

io_column io_survey(const io_layout *l, size_t first, size_t column) {
  io_column c = {.low = INFINITY, .high = -INFINITY};
  double last = NAN;
  for (size_t i = first; i < l->count; i++) {
    if (l->rows[i]->count != l->width || !l->rows[i]->numbers) continue;
    const io_cell *cell = &l->rows[i]->cells[column];
    c.rows++;
    c.filled += cell->kind != IO_CELL_EMPTY;
    c.labels += io_cell_is_label(cell);
    c.dressed += cell->kind == IO_CELL_DRESSED;
    double value = cell->number.value;
    if (cell->kind != IO_CELL_NUMBER || isnan(value)) continue;
    if (c.numbers++ == 0) c.first = value;
    c.integers += cell->number.integer;
    c.rises += value > last;
    c.falls += value < last;
    c.counts += value == last + 1;
    c.low = fmin(c.low, value);
    c.high = fmax(c.high, last = value);
  }
  return c;
}

/* Has words and no numbers where the table has numbers, or is prose of another width. */
static bool is_text(const io_layout *l, const io_row *r) {
  if (r->count != l->width) {
    bool lone = r->count == 1 && strpbrk(r->text.bytes, " ") && r->cells->kind == IO_CELL_DRESSED;
    return lone || (r->labels && r->labels >= r->numbers && !(r->numbers && l->typical->labels));
  }
  for (size_t j = 0; !r->numbers && j < r->count; j++) {
    if (io_cell_is_label(&r->cells[j]) && !io_cell_is_label(&l->typical->cells[j])) return true;
  }
  return false;
}

static bool is_data(const io_layout *l, const io_row *r) {
  bool like = r->count == l->width && r->filled == l->typical->filled;
  return r->numbers && (!r->labels || (like && l->typical->labels));
}

/* Reads 0, 1, 2 and so on, after any labels. */
static bool counts_from_zero(const io_row *r) {
  for (size_t first = r->margin + r->labels, j = first; j < r->end; j++) {
    const io_number *number = &r->cells[j].number;
    if (!number->integer || number->value != (double)(j - first)) return false;
  }
  return r->numbers > 0;
}

/* One cell alone in a row of the table's width: a title, or the name of pandas' index. */
static bool is_padded(const io_layout *l, const io_row *r) {
  return r->filled == 1 && r->margin <= l->typical->margin && l->typical->filled > 1;
}

static bool is_level(const io_layout *l, size_t i) {
  return l->rows[i]->count == l->width && !is_padded(l, l->rows[i]) && !l->rows[i + 1]->after_blank;
}

static bool names_the_index(const io_layout *l, size_t i) {
  return i >= 2 && is_padded(l, l->rows[i]) && l->rows[i]->labels && is_level(l, i - 1) &&
         is_level(l, i - 2);
}

/* The cells of the rows from `first` on that are numbers with a mark or an exponent, as a share. */
static double share_of_fractions(const io_layout *l, size_t first) {
  size_t numbers = 0, integers = 0;
  for (size_t i = first; i < l->count; i++) {
    numbers += l->rows[i]->numbers;
    integers += l->rows[i]->integers;
  }
  return numbers ? 1 - (double)integers / (double)numbers : 0;
}

/* Whether row i is a header although it is not text. */
static bool heads(const io_layout *l, size_t i) {
  const io_row *r = l->rows[i], *typical = l->typical;
  bool counts = counts_from_zero(r), quoted = ends_quoted(r) && !ends_quoted(typical);
  bool indented = r->text.bytes[0] == ' ' && typical->text.bytes[0] != ' ';
  if (r->count + 1 == l->width) return quoted || (indented && (counts || typical->labels));
  if (r->count != l->width || r == typical) return false;
  io_column index = io_survey(l, i + 1, typical->margin);
  if (r->margin > typical->margin && r->filled == r->end - r->margin) {
    bool level = i > 0 && is_level(l, i - 1) && l->rows[i - 1]->margin == r->margin;
    bool numbered = index.first == 0 && index.rows > 1 && index.counts + 1 == index.rows;
    return level || counts || quoted || numbered || index.labels == index.rows;
  }
  if (names_the_index(l, i)) return true;
  if (i > 0 && is_level(l, i - 1)) return false;
  /* pandas prints every float with a point or an exponent, so its numbering stands out. */
  return (quoted && r->integers == r->numbers && r->text.bytes[0] == '"') ||
         (r->cells->kind == IO_CELL_WORD && typical->cells->kind == IO_CELL_DATE &&
          !is_hashed(r)) ||
         (counts && r->numbers > 1 && share_of_fractions(l, i + 1) == 1);
}

static bool has_repeats(const io_row *r) {
  for (size_t j = r->margin + 1; j < r->count; j++) {
    if (!*r->cells[j].text || strcmp(r->cells[j].text, r->cells[j - 1].text) == 0) return true;
  }
  return false;
}

static bool is_year(double value) { return value >= 1900 && value <= 2100; }

/* Whether the first row of numbers could as well be years, tickers or pandas' numbering. */
static bool may_be_header(const io_layout *l, bool named) {
  const io_row *r = l->rows[l->top];
  if (r == l->typical || r->count != l->width || !r->numbers || has_repeats(r)) return false;
  bool years = r->numbers > 1, far = true, small = false;
  for (size_t j = 0; j < r->count; j++) {
    if (r->cells[j].kind != IO_CELL_NUMBER) continue;
    io_column c = io_survey(l, l->top + 1, j);
    double value = r->cells[j].number.value, reach = 10 * (c.high - c.low);
    years &= is_year(value) && !(is_year(c.low) && is_year(c.high) && c.integers == c.numbers);
    far &= c.numbers >= 3 && reach > 0 && (value < c.low - reach || value > c.high + reach);
    small = c.integers > 0 && c.low <= 1;
  }
  if (named) return (years || far) && (r->integers > 1 || is_year(r->cells->number.value));
  if (counts_from_zero(r)) return r->numbers > 1 || !small;
  if (r->integers < r->numbers) return far && r->numbers >= 3;
  return years || far ||
         (r->numbers > 1 && l->count > l->top + 3 && share_of_fractions(l, l->top + 1) > 0.9);
}

/* R's write.table, and pandas with spaces, leave the index out of the header altogether. */
static bool omits_index(const io_layout *l, const io_row *names) {
  const io_row *data = l->typical;
  io_column index = io_survey(l, l->top, 0);
  if (names->count + 1 != l->width || names->filled != names->count) return false;
  if (l->reading.index || (data->text.bytes[0] == '"' && ends_quoted(names))) return true;
  if (index.labels == index.rows) return names->count > 1;
  if (index.integers < index.rows) return false;
  if (l->delimiter == ' ') return names->text.bytes[0] == ' ' && data->text.bytes[0] != ' ';
  return names->count > 1 && index.first <= 1 && index.counts + 1 == index.rows;
}

/* Text just above the data that does not fit it is a title, unless it looks like a header. Between
   spaces any title has several cells, so there only a header that omits an index counts. */
static bool find_header(io_layout *l, bool certain, io_error *error) {
  const io_row *r = l->rows[l->top - 1], *data = l->typical;
  bool fits = r->count == l->width || r->end == data->end || omits_index(l, r);
  if (fits &&
      (certain || !is_padded(l, r) || omits_index(l, r) || names_the_index(l, l->top - 1))) {
    if (l->header == l->top) l->header--;
    while (l->header > 0 && l->delimiter != ' ' && r->count == l->width &&
           is_level(l, l->header - 1) && !l->rows[l->header - 1]->numbers) {
      l->header--;
    }
    return true;
  }
  io_column index = io_survey(l, l->top, 0);
  bool over_index = data->text.bytes[0] != ' ' &&
                    (r->text.bytes[0] == ' ' || (index.integers == index.rows && index.low >= 0));
  bool like_header = l->delimiter != ' ' || (r->count + 1 == l->width && over_index);
  return (!certain && (r->filled == 1 || l->rows[l->top]->after_blank || !like_header)) ||
         IO_REFUSE(
             l, r->line, (r->count < l->width ? r->count : l->width) + 1, error,
             "the header has %zu cells, but the rows have %zu; give --header no for a title%s",
             r->count, l->width, r->count + 1 == l->width ? ", or --index 1" : "");
}

static bool find_top(io_layout *l, io_error *error) {
  unsigned options = l->reading.options;
  size_t line = l->reading.header_line;
  bool headless = options & IO_READ_NO_HEADER;
  for (size_t i = 0; i < l->count && (line || !is_data(l, l->rows[i])); i++) {
    const io_row *r = l->rows[i];
    if (headless && r->count == l->width && !is_padded(l, r)) break;
    if (line ? r->line <= line : is_text(l, r)) l->top = i + 1;
  }
  l->header = l->top;
  while (!line && !headless && l->top + 1 < l->count && heads(l, l->top)) l->top++;
  if (l->top > 0 && l->top < l->count && !headless &&
      !find_header(l, line || l->header < l->top, error)) {
    return false;
  }
  bool named = l->header < l->top, forced = (options & IO_READ_HEADER) && !named;
  if (forced && ++l->top < l->count && !find_header(l, true, error)) return false;
  if (!io_survey(l, l->top, 0).rows) {
    return IO_REFUSE(l, l->rows[0]->line, 1, error, "there are no numbers");
  }
  bool settled = line || (options & (IO_READ_HEADER | IO_READ_NO_HEADER | IO_READ_SHAPED));
  line = l->rows[l->top]->line;
  return settled || !may_be_header(l, named && !has_repeats(l->rows[l->top - 1])) ||
         IO_REFUSE(l, line, 1, error,
                   "this row may name the columns or be a sample; give --header %zu if it is a "
                   "header, or else --header %s",
                   line, named ? "yes" : "no");
}

/* Rows like 3,25 are two integers, unless something hints at one column with decimal commas. */
static bool check_lone_decimals(const io_layout *l, io_error *error) {
  if (l->delimiter != ',' || l->header < l->top || (l->reading.options & IO_READ_POINT)) {
    return true;
  }
  bool hinted = l->top > 0 && l->rows[l->top - 1]->count == 1;
  for (size_t i = l->top; i < l->count; i++) {
    const char *text = l->rows[i]->text.bytes, *end = strchr(text, '\0'),
               *comma = strchr(text, ',');
    io_number number;
    if (l->rows[i]->numbers && io_digits_read(text, end, ',', &number) != end) return true;
    hinted |= comma && ((comma[1] == '0' && comma[2]) || strncmp(text, "-0,", 3) == 0);
  }
  return !hinted || l->width != 2 ||
         IO_REFUSE(l, l->rows[l->top]->line, 1, error,
                   "the comma may part two columns or mark decimals; give --decimal point or "
                   "--decimal comma");
}

bool io_find_rows(io_layout *l, io_row *sample, size_t count, io_error *error) {
  double score, best = -1;
  for (const char *c = l->reading.options & IO_READ_COMMA ? ";\t ,|" : ",;\t |"; *c; c++) {
    if (!try_delimiter(l, sample, count, *c, &score, error)) return false;
    if (score > best) l->delimiter = *c;
    best = fmax(best, score);
  }
  if (!try_delimiter(l, sample, count, l->delimiter, &score, error)) return false;
  if (!l->typical->numbers) {
    return IO_REFUSE(l, sample->line, 1, error, "there is text, but no row of numbers");
  }
  for (const io_row *r = sample; r < sample + count; r++) {
    bool labelled = r->numbers && r->count == l->width && l->typical->cells->kind != IO_CELL_NUMBER;
    if (!is_hashed(r) || labelled || r == l->typical || r->line == l->reading.header_line) {
      l->rows[l->count++] = r;
    }
  }
  return find_top(l, error) && check_lone_decimals(l, error);
}
