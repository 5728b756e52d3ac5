/* The core of the blocked product: two packed panels are multiplied into a block of c. */
#ifndef ANISO_LINALG_PORTABLE_TILE_H
#define ANISO_LINALG_PORTABLE_TILE_H

#include "linalg/linalg.h"
#include "linalg/portable/blocks.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/linalg/panel_sizes.acsl"
#endif

/* A cell has stored, added or subtracted `exact`, a block of k terms whose magnitudes sum to `size`. */
#ifdef ANISO_ROUNDING
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/linalg/rounded_blocks.acsl"
#define TAKES_BLOCK(mode, cell, exact, size, k, after) \
  takes_block(mode, cell, exact, size, k, after)
#else
#define TAKES_BLOCK(mode, cell, exact, size, k, after) ((after) == updated(mode, cell, exact))
#endif

#define TOOK_PANELS(p, q)                                           \
  TAKES_BLOCK(mode, \at(AT(c, n, p, q), Pre),                       \
              panel_dot{Pre}(left, right, top, first, p, q, terms), \
              abs_panel_dot{Pre}(left, right, top, first, p, q, terms), terms, AT(c, n, p, q))
#define PANELS_BESIDE(others) \
  \separated(SPAN(left, LEFT_CELLS), SPAN(right, RIGHT_CELLS), others)

/* Updates rows `top` to `bottom` - 1 and columns `first` to `end` - 1 of c (m×n). A panel holds one
   term of all its lines in each row, and is read up to a whole number of tiles. */
/*@ requires shape(m, n) && top <= bottom <= m && first <= end <= n && terms <= PANEL_TERMS;
    requires bottom - top <= PANEL_ROWS && end - first <= PANEL_COLUMNS;
    requires \valid_read(SPAN(left, LEFT_CELLS)) && \valid_read(SPAN(right, RIGHT_CELLS));
    requires \valid(c + CELLS(m, n)) && PANELS_BESIDE(c + CELLS(m, n));
    assigns c[CELLS(m, n)];
    ensures kept: kept_around{Pre, Post}(c, m, n, top, bottom, first, end);
    ensures block: \forall integer p, q; top <= p < bottom && first <= q < end ==>
      TOOK_PANELS(p, q); */
void aniso_multiply_panels(size_t terms, const double *left, const double *right, size_t top,
                           size_t bottom, size_t first, size_t end, int mode, size_t m, size_t n,
                           double *c);

#endif
