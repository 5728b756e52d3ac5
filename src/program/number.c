#include "program/number.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *io_format_double(double value, char text[IO_NUMBER_SIZE]) {
  if (isnan(value)) return memcpy(text, "nan", sizeof "nan");
  for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
    snprintf(text, IO_NUMBER_SIZE, "%.*g", digits, value);
    if (digits == DBL_DECIMAL_DIG || strtod(text, NULL) == value) break;
  }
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
