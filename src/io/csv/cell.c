#include "io/csv/cell.h"

#include <math.h>
#include <pthread.h>
#include <regex.h>
#include <string.h>

enum { PLAIN_SIZE = 64 };

#define PREFIX   \
  "[-+([<>=~'* " \
  "]|[A-Z]{0,2}\\$|€|£|¥|₹|₩|₽|≤|≥|±|≈|–|(tensor|array|np\\.[a-z0-9]+)\\("
static const char *const FORMS[] = {
    [IO_ERROR] = "^(#{3,}|#N/?[ABDV]|#Н/Д|#([A-Z/0]|[^ -~])+[!?])([,;|\t ]|$)",
    [IO_ABSENT] = "^([Nn]/?[Aa]|<NA>|NaT|null|NULL|None|none|missing|\\\\N|[-?.]{1,3}|–|—)$",
    [IO_DATE] =
        "^([0-9]{4}([-/][0-9]|[- ]?[QWMH][0-9]|[-/ ][A-Z][a-z]{2}|年)|[0-9]{8}[ T][0-9]|"
        "[0-9]{1,4}[-/.] ?[0-9]{1,2}[-/.] ?[0-9]|[0-9]{1,2}:[0-9]{2}|[01]?[0-9]/[0-9]{4}$|"
        "[0-9]{1,2}\\.?[- ]?[A-Za-z]{3,}\\.?[-, ]*[0-9]{2})",
    [IO_CODE] = "^[0-9a-fA-F]{7,}(-|$)|^[0-9]+_|\\.[A-Za-z]{3,4}$",
    [IO_QUANTITY] = "^((" PREFIX
                    ")*[.,]?[0-9]|[A-Z]{3} -?[0-9]+[.,][0-9]|"
                    "(USD|EUR|GBP|CHF|JPY|kr|Rs)\\.? -?[0-9]|(True|False|TRUE|FALSE)$)",
    [IO_THOUSANDS] = "^[-+]?[1-9][0-9]{0,2}[,.' ][0-9]{3}([,.' ]|$)",
    [IO_KEY] = ("^([Ii](d|dx|ndex)|ID|INDEX|[Dd]ate|[Kk]ey|[Rr]ow(names)?|[Oo]bs|"
                ".*([_. ][Ii]d|[a-z]Id|[a-z_. ]ID))$")};
static regex_t compiled[sizeof FORMS / sizeof *FORMS];

static void compile(void) {
  for (size_t i = 0; i < sizeof FORMS / sizeof *FORMS; i++) {
    regcomp(&compiled[i], FORMS[i], REG_EXTENDED | REG_NOSUB);
  }
}

/* Copies the start of `text` with ASCII for a typographic minus, a full-width sign, mark or digit,
   and a no-break or zero-width space, and without the spaces around it. False if it was cut. */
static bool make_plain(const char *text, char plain[PLAIN_SIZE]) {
  size_t length = 0;
  for (size_t size; *text && length + 1 < PLAIN_SIZE; text += size) {
    int wide = strncmp(text, "\xEF\xBC", 2) == 0 ? (unsigned char)text[2] - 0x90 + '0' : 0;
    bool space = !strncmp(text, "\xE2\x80\xAF", 3) || !strncmp(text, "\xE2\x80\x8B", 3);
    int ascii = space ? ' ' : !strncmp(text, "\xE2\x88\x92", 3) ? '-' : wide;
    size = !strncmp(text, "\xC2\xA0", 2) ? 2 : ascii >= ' ' && ascii <= '9' ? 3 : 1;
    plain[length] = (char)(size == 1 ? *text : size == 2 ? ' ' : ascii);
    length += length || *plain != ' ';
  }
  while (length && plain[length - 1] == ' ') length--;
  plain[length] = '\0';
  return !*text;
}

bool io_has_form(const char *text, io_form form) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  char plain[PLAIN_SIZE];
  make_plain(text, plain);
  pthread_once(&once, compile);
  return regexec(&compiled[form], plain, 0, NULL, 0) == 0;
}

static bool is_number(const char *text, io_number *number) {
  const char *end = strchr(text, '\0');
  return io_digits_read(text, end, strchr(text, ',') ? ',' : '.', number) == end;
}

static io_cell_kind kind_of(const char *text) {
  if (io_has_form(text, IO_ABSENT) || io_has_form(text, IO_ERROR)) return IO_CELL_MISSING;
  bool quantity = io_has_form(text, IO_QUANTITY) && !io_has_form(text, IO_DATE);
  return quantity && !io_has_form(text, IO_CODE) ? IO_CELL_DRESSED : IO_CELL_WORD;
}

io_cell io_cell_inspect(const char *text) {
  io_cell cell = {.text = text, .kind = IO_CELL_NUMBER};
  if (is_number(text, &cell.number)) return cell;
  char plain[PLAIN_SIZE];
  bool whole = make_plain(text, plain);
  /* Fortran writes the exponent of a double with a D. */
  char *exponent = strpbrk(plain, "dD");
  if (exponent) *exponent = 'e';
  if (whole && is_number(plain, &cell.number)) return cell;
  return (io_cell){.text = *plain ? text : "", .kind = *plain ? kind_of(text) : IO_CELL_EMPTY};
}

void io_tally_add(io_tally *tally, const io_cell *cell) {
  double value = cell->number.value;
  tally->cells++;
  tally->filled += cell->kind != IO_CELL_EMPTY;
  tally->labels += cell->kind == IO_CELL_WORD;
  tally->dressed += cell->kind == IO_CELL_DRESSED;
  if (cell->kind != IO_CELL_NUMBER || isnan(value)) return;
  if (tally->numbers++ == 0) tally->first = tally->last = tally->low = tally->high = value;
  tally->integers += cell->number.integer;
  tally->digits += cell->number.digits;
  tally->rises += value > tally->last;
  tally->falls += value < tally->last;
  tally->counts += value - tally->last == 1;
  tally->low = fmin(tally->low, value);
  tally->high = fmax(tally->high, value);
  tally->last = value;
}
