#include "io/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "program/memory.h"

enum { END_OF_FILE_MARK = 0x1A, MALFORMED = -2 };

bool io_string_append(io_string *string, const char *bytes, size_t size, const char *what,
                      io_error *error) {
  char *grown =
      io_grow(string->bytes, &string->capacity, string->length + size + 1, 1, what, error);
  if (!grown) return false;
  memcpy(grown + string->length, bytes, size);
  string->bytes = grown;
  string->length += size;
  grown[string->length] = '\0';
  return true;
}

void io_text_start(io_text *text, io_source *source, size_t longest_line) {
  *text = (io_text){.source = source, .longest_line = longest_line};
  const unsigned char *head = source->head;
  bool pair = source->head_size >= 2;
  if (io_source_starts_with(source, "\xFF\xFE", 2) || (pair && head[0] && !head[1])) {
    text->encoding = IO_UTF16_LITTLE;
  } else if (io_source_starts_with(source, "\xFE\xFF", 2) || (pair && !head[0] && head[1])) {
    text->encoding = IO_UTF16_BIG;
  }
}

static long next_utf16_unit(io_text *text) {
  long first = io_source_byte(text->source);
  if (first == EOF) return EOF;
  long second = io_source_byte(text->source);
  if (second == EOF) return MALFORMED;
  return text->encoding == IO_UTF16_BIG ? first << 8 | second : second << 8 | first;
}

/* A byte of UTF-8, or a code point of UTF-16. */
static long next_character(io_text *text) {
  if (text->encoding == IO_UTF8) return io_source_byte(text->source);
  long high = next_utf16_unit(text);
  if (high < 0xD800 || high > 0xDFFF) return high;
  long low = next_utf16_unit(text);
  if (high > 0xDBFF || low < 0xDC00 || low > 0xDFFF) return MALFORMED;
  return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

static size_t encode(const io_text *text, long code, char *bytes) {
  if (code < 0x80 || text->encoding == IO_UTF8) {
    bytes[0] = (char)code;
    return 1;
  }
  size_t size = code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  for (size_t i = size - 1; i > 0; i--, code >>= 6) bytes[i] = (char)(0x80 | (code & 0x3F));
  bytes[0] = (char)(0xF00 >> size | code);
  return size;
}

/* A BOM may start any line of files that were joined, and DOS ends a file with Ctrl-Z. */
static void drop_marks(io_string *line, size_t start) {
  char *bytes = line->bytes + start;
  size_t skipped = 0;
  while (strncmp(bytes + skipped, "\xEF\xBB\xBF", 3) == 0) skipped += 3;
  line->length -= skipped;
  if (skipped) memmove(bytes, bytes + skipped, line->length - start + 1);
  if (line->length > start && line->bytes[line->length - 1] == END_OF_FILE_MARK) {
    line->bytes[--line->length] = '\0';
  }
}

bool io_text_line(io_text *text, io_string *line, bool *found, io_error *error) {
  const char *name = text->source->name;
  char chunk[4096];
  size_t used = 0, start = line->length;
  long c = next_character(text);
  if (c == '\n' && text->after_return) c = next_character(text);
  *found = c != EOF;
  text->line += *found;
  for (; c != EOF && c != '\n' && c != '\r'; c = next_character(text)) {
    if (c == 0 || c == MALFORMED) {
      return io_fail(error, "%s, line %zu: this is not UTF-8 or UTF-16 text", name, text->line);
    }
    used += encode(text, c, chunk + used);
    if (line->length - start + used > text->longest_line) {
      return io_fail(error, "%s, line %zu: the line is longer than %zu bytes", name, text->line,
                     text->longest_line);
    }
    if (used + 4 <= sizeof chunk) continue;
    if (!io_string_append(line, chunk, used, name, error)) return false;
    used = 0;
  }
  text->after_return = c == '\r';
  if (!io_source_check(text->source, error) || !io_string_append(line, chunk, used, name, error)) {
    return false;
  }
  drop_marks(line, start);
  return true;
}

bool io_is_utf8(const char *text) {
  iconv_t decoder = iconv_open("UTF-8", "UTF-8");
  char *from = (char *)text, copy[256];
  size_t left = strlen(text), result;
  do {
    char *to = copy;
    size_t room = sizeof copy;
    result = iconv(decoder, &from, &left, &to, &room);
  } while (result == (size_t)-1 && errno == E2BIG);
  iconv_close(decoder);
  return left == 0;
}

bool io_read_text(const char *path, size_t limit, char **utf8, io_error *error) {
  io_source source;
  *utf8 = NULL;
  if (!io_source_open(&source, path, error)) return false;
  io_text text;
  io_text_start(&text, &source, limit);
  io_string whole = {0};
  bool done = true;
  for (bool found = true; done && found;) {
    done = io_text_line(&text, &whole, &found, error) &&
           (whole.length <= limit ||
            io_fail(error, "%s: the file is longer than %zu bytes", source.name, limit)) &&
           (!found || io_string_append(&whole, "\n", 1, source.name, error));
  }
  io_source_close(&source);
  if (done) *utf8 = whole.bytes;
  if (!done) free(whole.bytes);
  return done;
}
