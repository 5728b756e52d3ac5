#include "io/digits.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>

/* Signs and leading zeros come at random, so they are handled without branches where possible. */

static const double SIGNS[] = {1, -1};

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

/* Of the characters of a number, only e and E have bit 6 set. */
static size_t length_of_mantissa(const char *text, size_t length) {
  uint64_t all = length < 8 ? UINT64_MAX : 0, word;
  for (size_t i = 0; length >= 8 && i < length; i += 8) {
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

/* Moves `text` past the sign. */
static const char *parse(const char *&text, const char *end, char mark, double *value) {
  size_t negative = *text == '-';
  text += negative + static_cast<size_t>(*text == '+');
  if (text >= end || *text == '-') return nullptr;
  const fast_float::parse_options options(fast_float::chars_format::general, mark);
  double size = 0;
  end = fast_float::from_chars_advanced(text, end, size, options).ptr;
  *value = SIGNS[negative] * size;
  /* Only a point may stand at either end of a number. */
  return end == text || *text == ',' || end[-1] == ',' ? nullptr : end;
}

const char *io_digits_read(const char *text, const char *end, char mark, io_number *number) {
  *number = {};
  end = parse(text, end, mark, &number->value);
  if (end && *text <= '9') count_digits(text, static_cast<size_t>(end - text), mark, number);
  return end;
}

void io_digits_tally(const io_number *number, io_storage *storage) {
  storage->digits = std::max<size_t>(storage->digits, number->digits);
  if (number->decimals != storage->decimals) {
    storage->decimals = storage->decimals == SIZE_MAX ? number->decimals : 0;
  }
}

/* Takes a plain decimal of a few digits that leaves the tally as it is, or returns null. Its digits
   and its power of ten are both exact as doubles, so their quotient is rounded correctly. */
static const char *take_short(const char *text, char mark, double *value,
                              const io_storage *storage) {
  static const double tens[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  size_t negative = *text == '-';
  const char *start = text + negative, *at = start;
  uint64_t all = 0;
  for (; is_digit(*at); at++) all = 10 * all + static_cast<uint64_t>(*at - '0');
  const char *whole_end = at, *fraction = at += *at == mark && is_digit(at[1]);
  for (; is_digit(*at); at++) all = 10 * all + static_cast<uint64_t>(*at - '0');
  size_t decimals = static_cast<size_t>(at - fraction);
  if (whole_end == start || at - start > DBL_DIG || *at == 'e' || *at == 'E' || *at == mark)
    return nullptr;
  double digits = static_cast<double>(static_cast<int64_t>(all));
  *value = SIGNS[negative] * digits / tens[decimals];
  bool same_decimals = storage->decimals == 0 || storage->decimals == decimals;
  return digits < tens[storage->digits] && same_decimals ? at : nullptr;
}

[[gnu::flatten, gnu::noinline]] static const char *take_any(const char *text, const char *end,
                                                            char mark, double *value,
                                                            io_storage *storage) {
  end = parse(text, end, mark, value);
  if (!end || !(std::fabs(*value) < 0x1p53)) return nullptr;
  /* Counting is left out for a number that cannot change the tally. */
  size_t length = static_cast<size_t>(end - text), decimals = storage->decimals;
  size_t most = length - static_cast<size_t>(*text == '0') -
                static_cast<size_t>(length > 1 && text[1] == mark) -
                4 * static_cast<size_t>(length > 4 && text[length - 4] == 'e');
  bool same_decimals = decimals == 0 || (decimals < length && text[length - decimals - 1] == mark &&
                                         length_of_mantissa(text, length) == length);
  if (most <= storage->digits && same_decimals) return end;
  io_number number;
  count_digits(text, length, mark, &number);
  io_digits_tally(&number, storage);
  return end;
}

const char *io_digits_take(const char *text, const char *end, char mark, double *value,
                           io_storage *storage) {
  const char *stop = storage->digits <= DBL_DIG ? take_short(text, mark, value, storage) : nullptr;
  return stop ? stop : take_any(text, end, mark, value, storage);
}

size_t io_digits_write(double value, char text[IO_DIGITS_MOST]) {
  double size = std::fabs(value);
  bool plain = size == 0 || (size >= 1e-4 && size < IO_DIGITS_PLAIN);
  auto form = plain ? std::chars_format::fixed : std::chars_format::scientific;
  char *end =
      std::to_chars(text, text + IO_DIGITS_MOST, std::isnan(value) ? size : value, form).ptr;
  return static_cast<size_t>(end - text);
}
