#include "io/text.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "program/memory.h"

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

bool io_text_open(io_text *text, io_source *source, const char *encoding, size_t longest_line,
                  io_error *error) {
  *text = (io_text){.source = source, .longest_line = longest_line};
  if (io_source_starts_with(source, "\xEF\xBB\xBF", 3)) encoding = NULL;
  if (io_source_starts_with(source, "\xFF\xFE", 2)) encoding = "UTF-16LE";
  if (io_source_starts_with(source, "\xFE\xFF", 2)) encoding = "UTF-16BE";
  iconv_t decoder = encoding ? iconv_open("UTF-8", encoding) : NULL;
  if ((intptr_t)decoder == -1) {
    return io_fail(error, "%s: unknown encoding '%s'; see iconv --list", source->name, encoding);
  }
  text->decoder = decoder;
  return true;
}

void io_text_close(io_text *text) {
  if (text->decoder) iconv_close(text->decoder);
}

/* Bytes that cannot be decoded become a zero, which no line may hold. */
static void fill(io_text *text) {
  text->next = 0;
  if (text->decoder) {
    char *from = text->raw, *to = text->block;
    size_t *left = &text->raw_size, room = IO_TEXT_BLOCK;
    *left += io_source_read(text->source, from + *left, IO_TEXT_BLOCK - *left);
    iconv(text->decoder, &from, left, &to, &room);
    memmove(text->raw, from, *left);
    if (to == text->block && *left > 0) *to++ = '\0';
    text->size = (size_t)(to - text->block);
  } else {
    text->size = io_source_read(text->source, text->block, IO_TEXT_BLOCK);
  }
  text->block[text->size] = '\0';
}

bool io_text_line(io_text *text, io_string *line, bool *found, io_error *error) {
  const char *name = text->source->name;
  size_t start = line->length;
  text->line++;
  *found = false;
  do {
    if (text->next == text->size) fill(text);
    const char *from = text->block + text->next;
    size_t ending = text->after_return && *from == '\n', length = strcspn(from + ending, "\r\n");
    text->after_return = false;
    text->next += ending + length;
    *found |= length > 0 || text->next < text->size;
    if (!io_string_append(line, from + ending, length, name, error)) return false;
    if (line->length - start > text->longest_line) {
      return io_fail(error, "%s, line %zu: the line is longer than %zu bytes", name, text->line,
                     text->longest_line);
    }
  } while (text->next == text->size && text->size > 0);
  /* A BOM may start any line of files that were joined, and DOS ends a file with Ctrl-Z. */
  for (char *own = line->bytes + start; strncmp(own, "\xEF\xBB\xBF", 3) == 0; line->length -= 3) {
    memmove(own, own + 3, line->length - start - 2);
  }
  if (line->length > start && line->bytes[line->length - 1] == '\x1A') {
    line->bytes[--line->length] = '\0';
  }
  if (text->size == 0) return io_source_check(text->source, error);
  text->after_return = text->block[text->next] == '\r';
  text->needs_encoding = !text->block[text->next++];
  return !text->needs_encoding || io_fail(error, "%s, line %zu: this is not text in %s", name,
                                          text->line, text->decoder ? "its encoding" : "UTF-8");
}

bool io_is_utf8(const char *text) {
  iconv_t decoder = iconv_open("UTF-8", "UTF-8");
  char *from = (char *)text, copy[256], *to;
  size_t left = strlen(text), room;
  do {
    to = copy;
    room = sizeof copy;
  } while (iconv(decoder, &from, &left, &to, &room) == SIZE_MAX && errno == E2BIG);
  iconv_close(decoder);
  return left == 0;
}

bool io_read_text(const char *path, size_t limit, char **utf8, io_error *error) {
  io_source source;
  io_text text;
  io_string whole = {0};
  *utf8 = NULL;
  if (!io_source_open(&source, path, error)) return false;
  bool done = io_text_open(&text, &source, NULL, limit, error);
  for (bool found = true; done && found;) {
    done = io_text_line(&text, &whole, &found, error) &&
           (whole.length <= limit ||
            io_fail(error, "%s: the file is longer than %zu bytes", source.name, limit)) &&
           (!found || io_string_append(&whole, "\n", 1, source.name, error));
  }
  io_text_close(&text);
  io_source_close(&source);
  if (done) *utf8 = whole.bytes;
  if (!done) free(whole.bytes);
  return done;
}
