/* Text as editors save it: UTF-8 or UTF-16, with or without a BOM, and LF, CRLF or CR. */
#ifndef IO_TEXT_H
#define IO_TEXT_H

#include "io/source.h"

/* A string that grows. free() its bytes. */
typedef struct {
  char *bytes;
  size_t length, capacity;
} io_string;

/* `what` names the string if memory runs out. */
bool io_string_append(io_string *string, const char *bytes, size_t size, const char *what,
                      io_error *error);

typedef struct {
  io_source *source;
  enum { IO_UTF8, IO_UTF16_LITTLE, IO_UTF16_BIG } encoding;
  size_t line; /* the number of the last line read */
  size_t longest_line;
  bool after_return;
} io_text;

void io_text_start(io_text *text, io_source *source, size_t longest_line);

/* Appends the next line as UTF-8, without its ending. `found` is false at the end of the file. */
bool io_text_line(io_text *text, io_string *line, bool *found, io_error *error);

bool io_is_utf8(const char *text);

/* A whole file of at most `limit` bytes, as UTF-8 with LF. free() the result. */
bool io_read_text(const char *path, size_t limit, char **utf8, io_error *error);

#endif
