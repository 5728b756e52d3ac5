#include "io/digits.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string_view>

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

/* `text` is a number without its sign. */
static void count_digits(std::string_view text, char mark, io_number *number) {
  size_t mantissa = std::min({text.find('e'), text.find('E'), text.size()}), whole = 0, zeros = 0;
  while (whole < mantissa && is_digit(text[whole])) whole++;
  while (zeros < mantissa && (text[zeros] == '0' || text[zeros] == mark)) zeros++;
  bool marked = whole < mantissa, plain = mantissa == text.size();
  number->digits = static_cast<unsigned>(mantissa - zeros - (marked && whole >= zeros));
  number->decimals = static_cast<unsigned>(marked && plain ? mantissa - whole - 1 : 0);
  number->mark = marked ? mark : '\0';
  number->integer = plain && !marked;
}

const char *io_digits_read(const char *text, const char *end, char mark, io_number *number) {
  if (end - text > 1 && text[0] == '+' && text[1] != '-') text++;
  *number = {};
  const fast_float::parse_options options(fast_float::chars_format::general, mark);
  end = fast_float::from_chars_advanced(text, end, number->value, options).ptr;
  if (end == text) return nullptr;
  text += *text == '-';
  /* Only a point may stand at either end of a number. */
  if (*text == ',' || end[-1] == ',') return nullptr;
  if (*text <= '9') count_digits({text, static_cast<size_t>(end - text)}, mark, number);
  return end;
}

size_t io_digits_write(double value, char text[IO_DIGITS_MOST]) {
  double size = std::fabs(value);
  bool plain = size == 0 || (size >= 1e-4 && size < 1e15);
  auto form = plain ? std::chars_format::fixed : std::chars_format::scientific;
  char *end =
      std::to_chars(text, text + IO_DIGITS_MOST, std::isnan(value) ? size : value, form).ptr;
  return static_cast<size_t>(end - text);
}
