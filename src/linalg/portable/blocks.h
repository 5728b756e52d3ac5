/* The operands of the blocked product, and the sizes of its blocks. */
#ifndef ANISO_LINALG_PORTABLE_BLOCKS_H
#define ANISO_LINALG_PORTABLE_BLOCKS_H

#include "linalg/index.h"

/* A matrix, read as lines of terms. Its lines are its rows, or its columns if it is read `across`. */
typedef struct {
  const double *cells;
  size_t rows, columns;
  bool across;
} operand;

/* A tile's sums fill 12 of the 16 registers of AVX2. */
#define TILE_ROWS 6
#define TILE_COLUMNS 8

/* The two panels take 83 KiB of stack. Neither stride is a power of two, which would crowd a tile's
   terms into a few sets of the cache. */
#define PANEL_TERMS 80
#define PANEL_ROWS 12
#define PANEL_COLUMNS 120
#define LEFT_CELLS 960
#define RIGHT_CELLS 9600

/*@ assigns \nothing;
    ensures \result == (x < y ? x : y); */
ANISO_INLINE size_t least_size(size_t x, size_t y) { return x < y ? x : y; }

#endif
