#include "program/error.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *program_name = "aniso";

void io_describe(io_error *error, const char *format, ...) {
  io_error described;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(described.text, sizeof described.text, format, arguments);
  va_end(arguments);
  memcpy(error->text, described.text, strlen(described.text) + 1);
}

void io_start_program(const char *name) {
  program_name = name;
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}

void io_note(const char *format, ...) {
  io_error note;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(note.text, sizeof note.text, format, arguments);
  va_end(arguments);
  /* Notes quote file names and cells, which must not steer the terminal. */
  for (char *c = note.text; *c; c++) {
    if (((unsigned char)*c < ' ' && *c != '\n') || *c == '\x7f') *c = '?';
  }
  fprintf(stderr, "%s: %s\n", program_name, note.text);
}
