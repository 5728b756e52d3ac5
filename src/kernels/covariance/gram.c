/* A narrow block is multiplied where it lies, in tiles whose sums stay in registers. The seam would
   spend a quarter of its time on packing. The compiler may fuse this file's products and sums. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__FRAMAC__)
#pragma GCC optimize("no-loop-unroll-and-jam")
#endif

#include "kernels/covariance/gram.h"

#ifdef __FRAMAC__
#include "proofs/lemmas/linalg/frames.acsl"

#define DOT(p, q, k) col_dot{Pre}(y, d, y, d, p, q, k)
#define ADDED(p, q) (AT(c, d, p, q) == \at(AT(c, d, p, q), Pre) + DOT(p, q, count))
#define KEPT(p, q) (AT(c, d, p, q) == \at(AT(c, d, p, q), Pre))
/* clang-format off */
#define SUMS(condition, k) \
  (\forall integer u, v; 0 <= u < height && 0 <= v < width && (height < 8 || u >= 4 || v < 4) && \
   (condition) ==> sum[place(u, v)] == DOT(i + u, j + v, k))
#define LOWER(condition, fact) (\forall integer p, q; 0 <= q <= p < d && (condition) ==> fact(p, q))
#define BEFORE(u, v) ((u) < r || ((u) == r && (v) < l))
#define IN_STRIP(end) (top <= p < (end) && first <= q < first + width)
#define ADDS_TILE \
  requires order(d) && shape(count, d) && first <= top < d && 0 < width <= 8 && width <= d; \
  requires \valid_read(y + CELLS(count, d)) && \valid(SQUARE(c, d)); \
  assigns c[CELLS(d, d)]; \
  ensures rows: top < \result <= d; \
  ensures added: LOWER(IN_STRIP(\result), ADDED); \
  ensures kept: LOWER(!IN_STRIP(\result), KEPT)
/* clang-format on */
#endif

//@ logic integer place(integer u, integer v) = 8 * u + v;

/*@ requires r < 8 && l < 8;
    assigns \nothing;
    ensures \result == place(r, l); */
ANISO_FUSED size_t place(size_t r, size_t l) { return 8 * r + l; }

/* Adds the tile from cell (top, first) on, and returns the row below it. One that would jut out is
   moved back, and adds only its new cells. One of 8 rows is on the diagonal, and skips a corner. */
/*@ requires 0 < height <= 8 && height <= d && (height == 8 ==> width == 8 && top == first);
    ADDS_TILE; */
ANISO_FUSED size_t add_tile(size_t d, size_t count, const double *y, size_t top, size_t first,
                            size_t height, size_t width, upcoming ahead, size_t tile,
                            double *restrict c) {
  size_t i = d - top < height ? d - height : top, j = d - first < width ? d - width : first;
  //@ assert placed: i <= top < i + height <= d && j <= first < j + width <= d;
  double sum[64];
  /*@ loop invariant 0 <= e <= 8 * height;
      loop invariant \forall integer t; 0 <= t < e ==> is_zero(sum[t]);
      loop assigns e, sum[0 .. 63];
      loop variant 64 - e; */
  for (size_t e = 0; e < 8 * height; e++) sum[e] = 0;
  /*@ loop invariant 0 <= k <= count;
      loop invariant sums: SUMS(\true, k);
      loop assigns k, sum[0 .. 63];
      loop variant count - k; */
  for (size_t k = 0; k < count; k++) {
    ANISO_PREFETCH(ahead.start + tile * count * ahead.step + k * ahead.step);
    /*@ loop invariant 0 <= r <= height;
        loop invariant done: SUMS(u < r, k + 1);
        loop invariant rest: SUMS(u >= r, k);
        loop assigns r, sum[0 .. 63];
        loop variant height - r; */
    ANISO_EACH_ROW
    for (size_t r = 0; r < height; r++) {
      double left = y[idx(count, d, k, i + r)];
      size_t end = height == 8 && r < 4 ? 4 : width;
      /*@ loop invariant 0 <= l <= end;
          loop invariant done: SUMS(BEFORE(u, v), k + 1);
          loop invariant rest: SUMS(!BEFORE(u, v), k);
          loop assigns l, sum[0 .. 63];
          loop variant end - l; */
      ANISO_ROLLED
      for (size_t l = 0; l < end; l++) {
        double right = y[idx(count, d, k, j + l)];
        //@ assert step: DOT(i + r, j + l, k + 1) == mac(DOT(i + r, j + l, k), left, right);
        sum[place(r, l)] += left * right;
      }
    }
  }
  /*@ loop invariant top <= row <= i + height;
      loop invariant added: LOWER(IN_STRIP(row), ADDED);
      loop invariant kept: LOWER(!IN_STRIP(row), KEPT);
      loop assigns row, c[CELLS(d, d)];
      loop variant d - row; */
  for (size_t row = top; row < i + height; row++)
    /*@ loop invariant first <= column <= j + width;
        loop invariant added: LOWER(IN_STRIP(row) || (p == row && first <= q < column), ADDED);
        loop invariant kept: LOWER(!IN_STRIP(row) && !(p == row && first <= q < column), KEPT);
        loop assigns column, c[CELLS(d, d)];
        loop variant d - column; */
    for (size_t column = first; column < j + width; column++) {
      double cell = sum[place(row - i, column - j)];
      //@ assert summed: column <= row ==> cell == DOT(row, column, count);
      c[idx(d, d, row, column)] += cell;
    }
  return i + height;
}

/* Six rows fill 12 of AVX2's 16 registers. Four keep up only just, and serve to end a strip. */
/*@ requires width <= 4 || width == 8;
    ADDS_TILE; */
ANISO_FUSED size_t add_next_tile(size_t d, size_t count, const double *y, size_t top, size_t first,
                                 size_t width, upcoming ahead, size_t tile, double *restrict c) {
  if (width == 1) return add_tile(d, count, y, top, first, 1, 1, ahead, tile, c);
  if (width == 2) return add_tile(d, count, y, top, first, 2, 2, ahead, tile, c);
  if (width == 3) return add_tile(d, count, y, top, first, 3, 3, ahead, tile, c);
  if (width == 4) return add_tile(d, count, y, top, first, 4, 4, ahead, tile, c);
  if (top == first) return add_tile(d, count, y, top, first, 8, 8, ahead, tile, c);
  size_t rows = d - top;
  if (rows <= 4 || rows == 7 || rows == 8)
    return add_tile(d, count, y, top, first, 4, 8, ahead, tile, c);
  return add_tile(d, count, y, top, first, 6, 8, ahead, tile, c);
}

/* Goes down strips of columns. The tiles share the fetching, so that it keeps an even pace. */
/*@ requires order(d) && shape(count, d) && d <= ANISO_NARROW_ORDER;
    requires \valid_read(y + CELLS(count, d)) && \valid(SQUARE(c, d));
    requires \separated(SQUARE(c, d), y + CELLS(count, d));
    assigns c[CELLS(d, d)];
    ensures LOWER(\true, ADDED); */
ANISO_FUSING static void add_tiles(size_t d, size_t count, const double *y, upcoming ahead,
                                   double *restrict c) {
  size_t width = d >= 8 ? 8 : d > 4 ? 4 : d, tile = 0;
  /*@ loop invariant 0 <= first <= d + 8 && tile <= ANISO_NARROW_ORDER * first;
      loop invariant added: LOWER(q < first, ADDED);
      loop invariant kept: LOWER(q >= first, KEPT);
      loop assigns first, tile, c[CELLS(d, d)];
      loop variant d + 8 - first; */
  for (size_t first = 0; first < d; first += width)
    /*@ loop invariant first <= top <= d && tile <= ANISO_NARROW_ORDER * first + top;
        loop invariant added: LOWER(q < first || (q < first + width && p < top), ADDED);
        loop invariant kept: LOWER(q >= first + width || (q >= first && p >= top), KEPT);
        loop assigns top, tile, c[CELLS(d, d)];
        loop variant d - top; */
    for (size_t top = first; top < d;) {
      //@ assert rows: unchanged{Pre, Here}(y, count, d);
      /*@ assert dots: \forall integer p, q; 0 <= q <= p < d ==>
            col_dot(y, d, y, d, p, q, count) == DOT(p, q, count); */
      top = add_next_tile(d, count, y, top, first, width, ahead, tile++, c);
    }
}

void aniso_add_gram(size_t d, size_t count, const double *y, upcoming ahead, double *c) {
  if (d <= ANISO_NARROW_ORDER) {
    /* Each step of a tile fetches its share of a row. The count of tiles is a rough one. */
    if (d > 8) ahead.step /= cells(d, d) / 96 + d / 12 + 1;
    add_tiles(d, count, y, ahead, c);
  } else {
    aniso_syrk_columns(d, count, y, ANISO_ADD, c);
  }
}
