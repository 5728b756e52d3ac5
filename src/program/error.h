/* Messages for the user. A fallible function returns false and leaves the cause in an io_error. */
#ifndef PROGRAM_ERROR_H
#define PROGRAM_ERROR_H

#include <stdbool.h>

typedef struct {
  char text[1024];
} io_error;

#define IO_PRINTF(string, first) __attribute__((format(printf, string, first)))

/* The exit statuses of both programs. */
enum { IO_EXIT_DONE = 0, IO_EXIT_REFUSED = 1, IO_EXIT_USAGE = 2 };

/* The arguments may quote error->text, to put the cause in context. */
void io_describe(io_error *error, const char *format, ...) IO_PRINTF(2, 3);

/* io_describe with the value false: `return io_fail(error, "%s: no rows", path);` */
#define io_fail(...) (io_describe(__VA_ARGS__), false)

/* Names the program in notes. Also turns a closed pipe and a file-size limit into write errors.
   Call it first in main. */
void io_start_program(const char *name);

/* Prints "program: text" and a newline on standard error, with control characters replaced. */
void io_note(const char *format, ...) IO_PRINTF(1, 2);

#endif
