/* The compiler may fuse this file's products and sums, where the processor has the instruction. */

/* gcc would join two steps of the sum over terms, and then fail to keep the sums in vectors. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__FRAMAC__)
#pragma GCC optimize("no-loop-unroll-and-jam")
#endif

#include "linalg/portable/tile.h"

#include "linalg/arithmetic.h"
#include "linalg/fusing.h"
#include "linalg/scalar.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/linalg/panel_frames.acsl"
#endif

#ifdef ANISO_ROUNDING
#define IS_BLOCK(s, exact, size, k) block_sum(s, exact, size, k)
#define MULTIPLY_ADDS(x, y, s, r) multiply_adds(x, y, s, r)
#define STORES_SUM(mode, cell, s, after) stores_sum(mode, cell, s, after)
#else
#define IS_BLOCK(s, exact, size, k) ((s) == (exact))
#define MULTIPLY_ADDS(x, y, s, r) ((r) == mac(s, x, y))
#define STORES_SUM(mode, cell, s, after) ((after) == updated(mode, cell, s))
#endif

#ifdef __FRAMAC__
/* Trusted. Its body is in linalg/scalar_bodies.h. */
/*@ assigns \nothing;
    ensures MULTIPLY_ADDS(x, y, sum, \result); */
double fl_multiply_add(double x, double y, double sum);
#endif

/*@ assigns \nothing;
    ensures STORES_SUM(mode, cell, sum, \result); */
ANISO_FUSED double store_sum(int mode, double cell, double sum) {
  return mode == ANISO_STORE ? sum : mode > 0 ? fl_add(cell, sum) : fl_sub(cell, sum);
}

#define DOT(p, q, t) panel_dot{Pre}(left, right, top, first, p, q, t)
#define SIZE(p, q, t) abs_panel_dot{Pre}(left, right, top, first, p, q, t)
#define HOLDS(u, v, t) IS_BLOCK(sum[u][v], DOT(i + (u), j + (v), t), SIZE(i + (u), j + (v), t), t)
#define IN_TILE(u, v) (0 <= (u) < TILE_ROWS && 0 <= (v) < TILE_COLUMNS)
#define KEPT(p, q) (AT(c, n, p, q) == \at(AT(c, n, p, q), Pre))
#ifdef __FRAMAC__
/* clang-format off */
#define UPDATES_TILE \
  requires shape(m, n) && terms <= PANEL_TERMS && height <= TILE_ROWS && width <= TILE_COLUMNS; \
  requires 0 <= i - top <= PANEL_ROWS - TILE_ROWS && i + height <= m; \
  requires 0 <= j - first <= PANEL_COLUMNS - TILE_COLUMNS && j + width <= n; \
  requires \valid_read(SPAN(left, LEFT_CELLS)) && \valid_read(SPAN(right, RIGHT_CELLS)); \
  requires \valid(c + CELLS(m, n)); \
  assigns c[CELLS(m, n)]; \
  ensures kept: kept_around{Pre, Post}(c, m, n, i, i + height, j, j + width); \
  ensures tile: \forall integer p, q; i <= p < i + height && j <= q < j + width ==> \
    TOOK_PANELS(p, q)
/* clang-format on */
#endif

/* Sums the tile whose first cell is (i, j), and stores `height` rows and `width` columns of it. */
//@ UPDATES_TILE;
ANISO_FUSED void update_tile(size_t terms, const double *left, const double *right, size_t top,
                             size_t first, size_t i, size_t j, size_t height, size_t width,
                             int mode, size_t m, size_t n, double *c) {
  double sum[TILE_ROWS][TILE_COLUMNS];
  /*@ loop invariant 0 <= r <= TILE_ROWS;
      loop invariant \forall integer u, v; IN_TILE(u, v) && u < r ==> is_zero(sum[u][v]);
      loop assigns r, sum[0 .. TILE_ROWS - 1][0 .. TILE_COLUMNS - 1];
      loop variant TILE_ROWS - r; */
  ANISO_EACH_ROW
  for (size_t r = 0; r < TILE_ROWS; r++) {
    /*@ loop invariant 0 <= l <= TILE_COLUMNS;
        loop invariant \forall integer u, v; IN_TILE(u, v) && (u < r || (u == r && v < l)) ==>
          is_zero(sum[u][v]);
        loop assigns l, sum[0 .. TILE_ROWS - 1][0 .. TILE_COLUMNS - 1];
        loop variant TILE_COLUMNS - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < TILE_COLUMNS; l++) sum[r][l] = 0;
  }
  /*@ loop invariant 0 <= t <= terms;
      loop invariant sums: \forall integer u, v; IN_TILE(u, v) ==> HOLDS(u, v, t);
      loop assigns t, sum[0 .. TILE_ROWS - 1][0 .. TILE_COLUMNS - 1];
      loop variant terms - t; */
  for (size_t t = 0; t < terms; t++) {
    /*@ loop invariant 0 <= r <= TILE_ROWS;
        loop invariant done: \forall integer u, v; IN_TILE(u, v) && u < r ==> HOLDS(u, v, t + 1);
        loop invariant rest: \forall integer u, v; IN_TILE(u, v) && u >= r ==> HOLDS(u, v, t);
        loop assigns r, sum[0 .. TILE_ROWS - 1][0 .. TILE_COLUMNS - 1];
        loop variant TILE_ROWS - r; */
    ANISO_EACH_ROW
    for (size_t r = 0; r < TILE_ROWS; r++) {
      double x = left[idx(PANEL_TERMS, PANEL_ROWS, t, i - top + r)];
      /*@ loop invariant 0 <= l <= TILE_COLUMNS;
          loop invariant done: \forall integer u, v; IN_TILE(u, v) &&
            (u < r || (u == r && v < l)) ==> HOLDS(u, v, t + 1);
          loop invariant rest: \forall integer u, v; IN_TILE(u, v) &&
            (u > r || (u == r && v >= l)) ==> HOLDS(u, v, t);
          loop assigns l, sum[0 .. TILE_ROWS - 1][0 .. TILE_COLUMNS - 1];
          loop variant TILE_COLUMNS - l; */
      ANISO_ROLLED
      for (size_t l = 0; l < TILE_COLUMNS; l++) {
        double y = right[idx(PANEL_TERMS, PANEL_COLUMNS, t, j - first + l)];
        /*@ assert step: DOT(i + r, j + l, t + 1) == mac(DOT(i + r, j + l, t), x, y) &&
              SIZE(i + r, j + l, t + 1) == with_term(SIZE(i + r, j + l, t), x, y); */
        sum[r][l] = fl_multiply_add(x, y, sum[r][l]);
        //@ assert summed: HOLDS(r, l, t + 1);
      }
    }
  }
  /*@ loop invariant 0 <= r <= height;
      loop invariant kept: kept_around{Pre, Here}(c, m, n, i, i + r, j, j + width);
      loop invariant done: \forall integer p, q; i <= p < i + r && j <= q < j + width ==>
        TOOK_PANELS(p, q);
      loop assigns r, c[CELLS(m, n)];
      loop variant height - r; */
  ANISO_EACH_ROW
  for (size_t r = 0; r < height; r++) {
    /*@ loop invariant 0 <= l <= width;
        loop invariant kept: kept_around{Pre, Here}(c, m, n, i, i + r + 1, j, j + width);
        loop invariant rest: \forall integer p, q; p == i + r && j + l <= q < n ==> KEPT(p, q);
        loop invariant done: \forall integer p, q; i <= p && j <= q < j + width &&
          (p < i + r || (p == i + r && q < j + l)) ==> TOOK_PANELS(p, q);
        loop assigns l, c[CELLS(m, n)];
        loop variant width - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < width; l++) {
      size_t e = idx(m, n, i + r, j + l);
      //@ assert whole: HOLDS(r, l, terms);
      c[e] = store_sum(mode, c[e], sum[r][l]);
      //@ assert stored: \let p = i + r; \let q = j + l; TOOK_PANELS(p, q);
    }
  }
}

/* Constant sizes let a whole tile go from registers to c in vectors. */
//@ UPDATES_TILE;
ANISO_FUSED void update_any_tile(size_t terms, const double *left, const double *right, size_t top,
                                 size_t first, size_t i, size_t j, size_t height, size_t width,
                                 int mode, size_t m, size_t n, double *c) {
  if (height == TILE_ROWS && width == TILE_COLUMNS)
    update_tile(terms, left, right, top, first, i, j, TILE_ROWS, TILE_COLUMNS, mode, m, n, c);
  else
    update_tile(terms, left, right, top, first, i, j, height, width, mode, m, n, c);
}

/*@ requires shape(m, n) && top <= bottom <= m && first <= end <= n && terms <= PANEL_TERMS;
    requires bottom - top <= PANEL_ROWS && end - first <= PANEL_COLUMNS;
    requires \valid_read(SPAN(left, LEFT_CELLS)) && \valid_read(SPAN(right, RIGHT_CELLS));
    requires \valid(c + CELLS(m, n)) && PANELS_BESIDE(c + CELLS(m, n));
    assigns c[CELLS(m, n)];
    ensures kept: kept_around{Pre, Post}(c, m, n, top, bottom, first, end);
    ensures block: \forall integer p, q; top <= p < bottom && first <= q < end ==>
      TOOK_PANELS(p, q); */
ANISO_FUSING static void update_tiles(size_t terms, const double *left, const double *right,
                                      size_t top, size_t bottom, size_t first, size_t end, int mode,
                                      size_t m, size_t n, double *c) {
  //@ ghost size_t across = 0;
  /*@ loop invariant j == first + TILE_COLUMNS * across;
      loop invariant kept: kept_around{Pre, Here}(c, m, n, top, bottom, first, j < end ? j : end);
      loop invariant done: \forall integer p, q; top <= p < bottom && first <= q < end && q < j ==>
        TOOK_PANELS(p, q);
      loop assigns j, across, c[CELLS(m, n)];
      loop variant end + TILE_COLUMNS - j; */
  for (size_t j = first; j < end; j += TILE_COLUMNS) {
    size_t width = least_size(end - j, TILE_COLUMNS);
    //@ ghost size_t down = 0;
    /*@ loop invariant i == top + TILE_ROWS * down;
        loop invariant kept: kept_around{Pre, Here}(c, m, n, top, bottom, first, j + width);
        loop invariant rest: \forall integer p, q; i <= p < m && j <= q < n ==> KEPT(p, q);
        loop invariant done: \forall integer p, q; top <= p < bottom && first <= q < j + width &&
          (q < j || p < i) ==> TOOK_PANELS(p, q);
        loop assigns i, down, c[CELLS(m, n)];
        loop variant bottom + TILE_ROWS - i; */
    for (size_t i = top; i < bottom; i += TILE_ROWS) {
      //@ assert panels: same_panels{Pre, Here}(left, right);
      update_any_tile(terms, left, right, top, first, i, j, least_size(bottom - i, TILE_ROWS),
                      width, mode, m, n, c);
      //@ ghost down++;
    }
    //@ ghost across++;
  }
}

void aniso_multiply_panels(size_t terms, const double *left, const double *right, size_t top,
                           size_t bottom, size_t first, size_t end, int mode, size_t m, size_t n,
                           double *c) {
  update_tiles(terms, left, right, top, bottom, first, end, mode, m, n, c);
}
