#include "io/csv/cell.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const char DIGITS[] = "0123456789";

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool is_sign(char c) { return c == '-' || c == '+'; }

/* A space, a tab, or a no-break or zero-width space. */
static size_t padding_at(const char *text) {
  if (*text == ' ' || *text == '\t') return 1;
  if ((unsigned char)*text < 0x80) return 0;
  if (strncmp(text, "\xC2\xA0", 2) == 0) return 2;
  return strncmp(text, "\xE2\x80\xAF", 3) == 0 || strncmp(text, "\xE2\x80\x8B", 3) == 0 ? 3 : 0;
}

/* The ASCII for a three-byte typographic minus, or full-width sign, mark or digit; or else 0. */
static char plain_form(const char *text) {
  if ((unsigned char)*text < 0x80) return 0;
  if (strncmp(text, "\xE2\x88\x92", 3) == 0) return '-';
  int last = strncmp(text, "\xEF\xBC", 2) == 0 ? (unsigned char)text[2] : 0;
  return (char)(last >= 0x8B && last <= 0x99 ? last - 0x90 + '0' : 0);
}

char *io_cell_tidy(char *text) {
  while (padding_at(text)) text += padding_at(text);
  char *to = text, *end = text;
  for (const char *from = text; *from;) {
    size_t padding = padding_at(from);
    if (padding) {
      while (padding--) *to++ = *from++;
    } else if (plain_form(from)) {
      *to++ = plain_form(from);
      from += 3;
      end = to;
    } else {
      *to++ = *from++;
      end = to;
    }
  }
  *end = '\0';
  return text;
}

static bool is_in_error_name(unsigned char c) {
  return isupper(c) || c >= 0x80 || c == '/' || c == '0';
}

/* Most other languages' errors are capitals that end in ! or ?, but so are some comments. Such a
   name counts only if a delimiter follows it. */
bool io_starts_with_sheet_error(const char *text) {
  static const char *const errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",  "#NAME?",
                                       "#NUM!", "#NULL!",  "#SPILL!", "#CALC!", "#ERROR!",
                                       "#N/B",  "#N/D",    "#NV;",    "#Н/Д"};
  for (size_t i = 0; i < COUNT(errors); i++) {
    if (strncmp(text, errors[i], strlen(errors[i])) == 0) return true;
  }
  if (*text != '#') return false;
  const char *end = text + 1;
  while (is_in_error_name((unsigned char)*end)) end++;
  return end > text + 1 && (*end == '!' || *end == '?') && strspn(end + 1, ",;|\t") > 0;
}

static bool is_among(const char *text, const char *const *words, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (strcasecmp(text, words[i]) == 0) return true;
  }
  return false;
}

static io_cell_kind kind_without_digits(const char *text) {
  static const char *const special[] = {"nan", "inf", "infinity"};
  static const char *const missing[] = {"NA", "N/A", "<NA>", "null", "None", "?", "-", "--", "."};
  if (!*text) return IO_CELL_EMPTY;
  if (is_among(text + is_sign(*text), special, COUNT(special))) return IO_CELL_NUMBER;
  bool absent = is_among(text, missing, COUNT(missing)) || io_starts_with_sheet_error(text);
  /* A number in other dress, such as (3), $5 or <0.1, is no name either. */
  absent |= is_digit(text[strspn(text, "([<>=~$'+- ")]);
  return absent ? IO_CELL_OTHER : IO_CELL_WORD;
}

static size_t take_digits(const char **at, size_t *significant) {
  const char *start = *at;
  for (; is_digit(**at); ++*at) *significant += *significant > 0 || **at != '0';
  return (size_t)(*at - start);
}

/* Fortran writes the exponent of a double with a D. */
static bool is_exponent(char c) { return c == 'e' || c == 'E' || c == 'd' || c == 'D'; }

io_cell io_cell_inspect(const char *text) {
  io_cell cell = {.kind = IO_CELL_OTHER};
  const char *start = text + is_sign(*text), *at = start;
  size_t whole = take_digits(&at, &cell.digits), fraction = 0;
  if (*at == '.' || (*at == ',' && whole > 0 && is_digit(at[1]))) {
    cell.mark = *at++;
    fraction = take_digits(&at, &cell.digits);
  }
  if (whole + fraction == 0) return (io_cell){.kind = kind_without_digits(text)};
  cell.decimals = *at ? 0 : fraction;
  cell.integer = !cell.mark && !*at;
  cell.grouped = !*at && fraction == 3 && whole >= 1 && whole <= 3 && *start != '0';
  if (is_exponent(*at) && is_digit(at[1 + is_sign(at[1])])) {
    at += 1 + is_sign(at[1]);
    while (is_digit(*at)) at++;
  }
  if (!*at) cell.kind = IO_CELL_NUMBER;
  return cell;
}

bool io_cell_has_thousands(const char *text) {
  text += is_sign(*text);
  size_t lead = strspn(text, DIGITS);
  if (lead < 1 || lead > 3 || !text[lead]) return false;
  size_t gap = strchr(",.'", text[lead]) ? 1 : padding_at(text + lead);
  const char *group = text + lead + gap;
  return gap > 0 && strspn(group, DIGITS) == 3 && (!group[3] || strchr(",.' \xC2\xE2", group[3]));
}

double io_cell_value(char *text) {
  for (char *c = text; *c; c++) {
    if (*c == ',') *c = '.';
    if (*c == 'd' || *c == 'D') *c = 'e';
  }
  return strtod(text, NULL);
}
