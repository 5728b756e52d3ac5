#include "io/digits.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>

/* Signs and leading zeros come at random, so they are handled without branches where possible. */

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

/* Of the characters of a number, only e and E have bit 6 set. */
static size_t length_of_mantissa(const char *text, size_t length) {
  uint64_t all = length < 8 ? UINT64_MAX : 0, word;
  for (size_t i = 0; length >= 8 && (i < 24 || i < length); i += 8) {
    std::memcpy(&word, text + std::min(i, length - 8), sizeof word);
    all |= word;
  }
  if (!(all & 0x4040404040404040)) return length;
  return static_cast<size_t>(std::find_if(text, text + length, [](char c) { return c > '9'; }) -
                             text);
}

/* `text` is a number without its sign, and some other character follows it. */
static void count_digits(const char *text, size_t length, char mark, io_number *number) {
  size_t mantissa = length_of_mantissa(text, length), whole = 0, zeros = *text == '0';
  while (is_digit(text[whole])) whole++;
  bool marked = whole < mantissa, plain = mantissa == length;
  zeros += static_cast<size_t>(marked) & static_cast<size_t>(zeros == whole);
  while ((text[zeros] == '0' || text[zeros] == mark) && zeros < mantissa) zeros++;
  zeros += static_cast<size_t>(marked) & static_cast<size_t>(zeros <= whole);
  number->digits = static_cast<unsigned>(mantissa - zeros);
  number->decimals = static_cast<unsigned>(marked && plain ? mantissa - whole - 1 : 0);
  number->mark = marked ? mark : '\0';
  number->integer = plain && !marked;
}

[[gnu::flatten]] const char *io_digits_read(const char *text, const char *end, char mark,
                                            io_number *number) {
  static const double signs[] = {1, -1};
  size_t negative = *text == '-';
  text += negative + static_cast<size_t>(*text == '+');
  *number = {};
  if (text >= end || *text == '-') return nullptr;
  const fast_float::parse_options options(fast_float::chars_format::general, mark);
  double size = 0;
  end = fast_float::from_chars_advanced(text, end, size, options).ptr;
  /* Only a point may stand at either end of a number. */
  if (end == text || *text == ',' || end[-1] == ',') return nullptr;
  number->value = signs[negative] * size;
  if (*text <= '9') count_digits(text, static_cast<size_t>(end - text), mark, number);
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
