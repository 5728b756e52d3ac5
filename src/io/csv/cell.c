#include "io/csv/cell.h"

#include <pthread.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>

#define GAP "[,.' \xC2\xA0\xE2\x80\xAF]"
static const char *const FORMS[] = {
    [IO_SHEET_ERROR] = "^(#{3,}|#N/?[ABDV]|#Н/Д|#([A-Z/0]|[^ -~])+[!?])([,;|\t ]|$)",
    [IO_ABSENT] = "^([Nn]/?[Aa]|<NA>|NaT|null|NULL|None|none|missing|\\\\N|[-?.]{1,3}|–|—)$",
    [IO_DATE] =
        "^([0-9]{4}([-/][0-9]|[- ]?[QWMH][0-9]|[-/ ][A-Z][a-z]{2}|年)|[0-9]{8}[ T][0-9]|"
        "[0-9]{1,4}[-/.] ?[0-9]{1,2}[-/.] ?[0-9]|[0-9]{1,2}:[0-9]{2}|[01]?[0-9]/[0-9]{4}$|"
        "[0-9]{1,2}\\.?[- ]?[A-Za-z]{3,}\\.?[-, ]*[0-9]{2})",
    [IO_QUANTITY] =
        "^(([-+([<>=~'* "
        "]|[A-Z]{0,2}\\$|€|£|¥|₹|₩|₽|≤|≥|±|≈|–|\xC2\xA0)*[.,]?[0-9]|"
        "[A-Z]{3} -?[0-9]+[.,][0-9])",
    [IO_THOUSANDS] = "^[-+]?[0-9]{1,3}" GAP "{1,3}[0-9]{3}(" GAP "|$)",
    [IO_KEY] = ("^([Ii](d|dx|ndex)|ID|INDEX|[Dd]ate|[Kk]ey|[Rr]ow(names)?|[Oo]bs|"
                ".*([_. ][Ii]d|[a-z]Id|[a-z_. ]ID))$")};
static regex_t compiled[sizeof FORMS / sizeof *FORMS];

static void compile(void) {
  for (size_t i = 0; i < sizeof FORMS / sizeof *FORMS; i++) {
    regcomp(&compiled[i], FORMS[i], REG_EXTENDED | REG_NOSUB);
  }
}

bool io_has_form(const char *text, io_form form) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  char start[64];
  snprintf(start, sizeof start, "%.63s", text);
  pthread_once(&once, compile);
  return regexec(&compiled[form], start, 0, NULL, 0) == 0;
}

/* A space, a tab, or a no-break or zero-width space. */
static size_t padding_at(const char *text) {
  if (*text == ' ' || *text == '\t') return 1;
  if (strncmp(text, "\xC2\xA0", 2) == 0) return 2;
  return strncmp(text, "\xE2\x80\xAF", 3) == 0 || strncmp(text, "\xE2\x80\x8B", 3) == 0 ? 3 : 0;
}

/* The ASCII for a three-byte typographic minus, or full-width sign, mark or digit; or else 0. */
static char plain_form(const char *text) {
  if (strncmp(text, "\xE2\x88\x92", 3) == 0) return '-';
  int last = strncmp(text, "\xEF\xBC", 2) == 0 ? (unsigned char)text[2] : 0;
  return (char)(last >= 0x8B && last <= 0x99 ? last - 0x90 + '0' : 0);
}

static char *tidy(char *text) {
  while (padding_at(text)) text += padding_at(text);
  char *to = text, *end = text;
  for (const char *from = text, *padded = text; *from; to++) {
    char plain = plain_form(from);
    if (from >= padded) padded = from + padding_at(from);
    if (from >= padded) end = to + 1;
    *to = *(plain ? &plain : from);
    from += plain ? 3 : 1;
  }
  *end = '\0';
  return text;
}

io_cell io_cell_inspect(char *text) {
  text = tidy(text);
  io_cell cell = {.text = text, .kind = IO_CELL_NUMBER};
  /* Fortran writes the exponent of a double with a D. */
  char *end = strchr(text, '\0'), *exponent = text + strcspn(text, "dD"), letter = *exponent;
  if (letter) *exponent = 'e';
  const char *stop = io_digits_read(text, end, strchr(text, ',') ? ',' : '.', &cell.number);
  *exponent = letter;
  if (stop == end) return cell;
  bool missing = io_has_form(text, IO_ABSENT) || io_has_form(text, IO_SHEET_ERROR);
  return (io_cell){.text = text,
                   .kind = !*text                           ? IO_CELL_EMPTY
                           : missing                        ? IO_CELL_MISSING
                           : io_has_form(text, IO_DATE)     ? IO_CELL_DATE
                           : io_has_form(text, IO_QUANTITY) ? IO_CELL_DRESSED
                                                            : IO_CELL_WORD};
}
