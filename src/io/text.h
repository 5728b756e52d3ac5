/* Lines of text that end in LF, CRLF or CR, decoded by iconv. */
#ifndef IO_TEXT_H
#define IO_TEXT_H

#include <iconv.h>

#include "io/source.h"

/* A string that grows. free() its bytes. */
typedef struct {
  char *bytes;
  size_t length, capacity;
} io_string;

/* `what` names the string if memory runs out. */
bool io_string_append(io_string *string, const char *bytes, size_t size, const char *what,
                      io_error *error);

enum { IO_TEXT_BLOCK = 1 << 15 };

typedef struct {
  io_source *source;
  iconv_t decoder;           /* null if the bytes are taken as they are */
  size_t line, longest_line; /* the number of the last line read, and a limit in bytes */
  bool after_return, needs_encoding;
  size_t raw_size, next, size;
  char raw[IO_TEXT_BLOCK], block[IO_TEXT_BLOCK + 1];
} io_text;

/* A byte-order mark overrides `encoding`, which may be null. */
bool io_text_open(io_text *text, io_source *source, const char *encoding, size_t longest_line,
                  io_error *error);
void io_text_close(io_text *text);

/* Appends the next line, without its ending. `found` is false at the end of the file. */
bool io_text_line(io_text *text, io_string *line, bool *found, io_error *error);

bool io_is_utf8(const char *text);

/* A whole file of at most `limit` bytes, with LF. free() the result. */
bool io_read_text(const char *path, size_t limit, char **utf8, io_error *error);

#endif
