/* IDX files of unsigned bytes, plain or gzip: the format of MNIST and its successors. */
#ifndef IO_IDX_H
#define IO_IDX_H

#include <stddef.h>
#include <stdint.h>

#include "program/error.h"

enum { IO_IDX_MAX_RANK = 4 };

typedef struct {
  size_t rank; /* 1 for labels, 3 for images */
  size_t shape[IO_IDX_MAX_RANK];
  uint8_t *bytes; /* free() it */
} io_idx;

/* Tells gzip from plain by content. Refuses a file that is cut short, too long or corrupt. */
bool io_idx_read(const char *path, io_idx *idx, io_error *error);

#endif
