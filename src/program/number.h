/* Numbers as text. */
#ifndef PROGRAM_NUMBER_H
#define PROGRAM_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { IO_NUMBER_SIZE = 32 };

/* Writes the fewest digits that read back as `value`, or inf, -inf or nan. Returns `text`. */
const char *io_format_double(double value, char text[IO_NUMBER_SIZE]);

/* The whole of `text` must be a finite number. */
bool io_parse_double(const char *text, double *value);

/* The whole of `text` must be decimal digits, and fit. */
bool io_parse_count(const char *text, uint64_t *value);

#endif
