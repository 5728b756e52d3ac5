#include "program/number.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "io/digits.h"

const char *io_format_double(double value, char text[IO_NUMBER_SIZE]) {
  text[io_digits_write(value, text)] = '\0';
  return text;
}

bool io_parse_double(const char *text, double *value) {
  char *end;
  double parsed = strtod(text, &end);
  if (end == text || *end || isspace((unsigned char)*text) || !isfinite(parsed)) return false;
  *value = parsed;
  return true;
}

bool io_parse_count(const char *text, uint64_t *value) {
  if (!isdigit((unsigned char)*text)) return false;
  char *end;
  errno = 0;
  uint64_t parsed = strtoull(text, &end, 10);
  if (*end || errno) return false;
  *value = parsed;
  return true;
}
