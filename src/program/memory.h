/* Refusing a job that cannot fit, before it starts. Sizes are doubles, so products cannot wrap. */
#ifndef PROGRAM_MEMORY_H
#define PROGRAM_MEMORY_H

#include <stddef.h>

#include "program/error.h"

/* Fails unless `bytes` more fit under ulimit -v and -d, the control group's limit and the machine's
   memory, with room left for OpenBLAS's buffers. `what` starts the message: "the covariance". */
bool io_memory_check(double bytes, const char *what, io_error *error);

/* io_memory_check, then `count` zeroed cells of `size` bytes. Returns null on failure. */
void *io_allocate(double count, double size, const char *what, io_error *error);

/* Makes room for `needed` cells in an array that has `capacity`, and returns its new address. On
   failure returns null, and the old array stays. */
void *io_grow(void *cells, size_t *capacity, size_t needed, size_t size, const char *what,
              io_error *error);

#endif
