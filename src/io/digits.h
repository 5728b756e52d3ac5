/* Doubles to and from decimal text, exactly and quickly. */
#ifndef IO_DIGITS_H
#define IO_DIGITS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "io/table.h"

typedef struct {
  double value;
  unsigned digits;   /* significant ones, as printed */
  unsigned decimals; /* digits after the mark, or 0 if there is an exponent */
  char mark;         /* the decimal mark, or 0 */
  bool integer;      /* a sign and digits alone */
} io_number;

/* Reads the number, nan or inf that starts `text`, and returns its end, or null if there is none.
   `end` must point at a terminator or a delimiter. */
const char *io_digits_read(const char *text, const char *end, char mark, io_number *number);

/* Takes a number's digits and decimals into `storage`, whose decimals start at SIZE_MAX. */
void io_digits_tally(const io_number *number, io_storage *storage);

/* Both of the above at once, and quicker. Also returns null for a size of 2^53 or more, or NaN. */
const char *io_digits_take(const char *text, const char *end, char mark, double *value,
                           io_storage *storage);

enum { IO_DIGITS_MOST = 24 };
#define IO_DIGITS_PLAIN 1e15 /* from this size on, a number is written with an exponent */

/* Writes the fewest digits that read back as `value`, with no terminator. Returns their count. */
size_t io_digits_write(double value, char text[IO_DIGITS_MOST]);

#ifdef __cplusplus
}
#endif

#endif
