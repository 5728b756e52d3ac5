/* A narrow or small block is multiplied where it lies, in tiles whose sums stay in registers. The
   seam would spend longer on the call and on packing than on the products. */
#include "kernels/covariance/gram.h"

#ifdef __FRAMAC__
#include "proofs/lemmas/linalg/frames.acsl"
#endif

/* The most columns of a narrow block, and the most cells of a small one. */
#define NARROW 16
#define SMALL 256
/* Rows of c that fill no tile take scalar sums, which lose to the seam beyond this many terms. */
#define SCALAR_TERMS 512

#define DOT(p, q, k) col_dot{Pre}(y, d, y, d, p, q, k)
#define HOLDS(u, v, k) (sum[u][v] == DOT(i + (u), j + (v), k))
#define ADDED(p, q) (AT(c, d, p, q) == \at(AT(c, d, p, q), Pre) + DOT(p, q, count))
#define KEPT(p, q) (AT(c, d, p, q) == \at(AT(c, d, p, q), Pre))
/* clang-format off */
#define TILE(condition, ...) \
  (\forall integer u, v; 0 <= u < height && 0 <= v < width && (condition) ==> (__VA_ARGS__))
#define CELLS_WHERE(condition, ...) \
  (\forall integer p, q; 0 <= p < d && 0 <= q < d && (condition) ==> (__VA_ARGS__))
/* clang-format on */
#define BEFORE(u, v) ((u) < r || ((u) == r && (v) < l))
#define WITHIN(p, q, rows, columns) (i <= (p) < i + (rows) && j <= (q) < j + (columns))

/*@ requires order(d) && shape(count, d);
    requires \valid_read(y + CELLS(count, d)) && \valid(SQUARE(c, d));
    requires height <= 4 && width <= 8 && i + height <= d && j + width <= d;
    assigns c[CELLS(d, d)];
    ensures added: CELLS_WHERE(WITHIN(p, q, height, width), ADDED(p, q));
    ensures kept: CELLS_WHERE(!WITHIN(p, q, height, width), KEPT(p, q)); */
ANISO_INLINE void add_tile(size_t d, size_t count, const double *y, size_t i, size_t j,
                           size_t height, size_t width, double *restrict c) {
  double sum[4][8] = {{0}};
  /*@ loop invariant 0 <= k <= count;
      loop invariant sums: TILE(\true, HOLDS(u, v, k));
      loop assigns k, sum[0 .. 3][0 .. 7];
      loop variant count - k; */
  for (size_t k = 0; k < count; k++)
    /*@ loop invariant 0 <= r <= height;
        loop invariant done: TILE(u < r, HOLDS(u, v, k + 1));
        loop invariant rest: TILE(u >= r, HOLDS(u, v, k));
        loop assigns r, sum[0 .. 3][0 .. 7];
        loop variant height - r; */
    for (size_t r = 0; r < height; r++) {
      double left = y[idx(count, d, k, i + r)];
      /*@ loop invariant 0 <= l <= width;
          loop invariant done: TILE(BEFORE(u, v), HOLDS(u, v, k + 1));
          loop invariant rest: TILE(!BEFORE(u, v), HOLDS(u, v, k));
          loop assigns l, sum[0 .. 3][0 .. 7];
          loop variant width - l; */
      ANISO_ROLLED
      for (size_t l = 0; l < width; l++) {
        double right = y[idx(count, d, k, j + l)];
        //@ assert step: DOT(i + r, j + l, k + 1) == mac(DOT(i + r, j + l, k), left, right);
        sum[r][l] += left * right;
      }
    }
  /*@ loop invariant 0 <= r <= height;
      loop invariant added: CELLS_WHERE(WITHIN(p, q, r, width), ADDED(p, q));
      loop invariant kept: CELLS_WHERE(!WITHIN(p, q, r, width), KEPT(p, q));
      loop assigns r, c[CELLS(d, d)];
      loop variant height - r; */
  for (size_t r = 0; r < height; r++)
    /*@ loop invariant 0 <= l <= width;
        loop invariant added:
          CELLS_WHERE(WITHIN(p, q, r, width) || WITHIN(p, q, r + 1, l), ADDED(p, q));
        loop invariant kept:
          CELLS_WHERE(!WITHIN(p, q, r, width) && !WITHIN(p, q, r + 1, l), KEPT(p, q));
        loop assigns l, c[CELLS(d, d)];
        loop variant width - l; */
    for (size_t l = 0; l < width; l++) {
      //@ assert summed: sum[r][l] == DOT(i + r, j + l, count);
      c[idx(d, d, i + r, j + l)] += sum[r][l];
    }
}

/* Adds the next tile of a band of rows that ends at the diagonal, and returns its width. */
/*@ requires order(d) && shape(count, d);
    requires \valid_read(y + CELLS(count, d)) && \valid(SQUARE(c, d));
    requires j < i + height <= d && (height == 1 || (height == 4 && i % 4 == 0 && j % 4 == 0));
    assigns c[CELLS(d, d)];
    ensures width: 0 < \result <= i + height - j && (height == 4 ==> \result == 4 || \result == 8);
    ensures added: CELLS_WHERE(WITHIN(p, q, height, \result), ADDED(p, q));
    ensures kept: CELLS_WHERE(!WITHIN(p, q, height, \result), KEPT(p, q)); */
ANISO_INLINE size_t add_next_tile(size_t d, size_t count, const double *y, size_t i, size_t j,
                                  size_t height, double *restrict c) {
  if (height == 1) {
    add_tile(d, count, y, i, j, 1, 1, c);
    return 1;
  }
  if (j == i) {
    add_tile(d, count, y, i, j, 4, 4, c);
    return 4;
  }
  add_tile(d, count, y, i, j, 4, 8, c);
  return 8;
}

/*@ requires order(d) && shape(count, d);
    requires \valid_read(y + CELLS(count, d)) && \valid(SQUARE(c, d));
    requires \separated(SQUARE(c, d), y + CELLS(count, d));
    assigns c[CELLS(d, d)];
    ensures CELLS_WHERE(q <= p, ADDED(p, q)); */
ANISO_VECTORIZED
static void add_tiles(size_t d, size_t count, const double *y, double *restrict c) {
  /*@ loop invariant 0 <= i <= d && (i % 4 == 0 || d - i < 4);
      loop invariant added: CELLS_WHERE(q <= p < i, ADDED(p, q));
      loop invariant kept: CELLS_WHERE(p >= i, KEPT(p, q));
      loop assigns i, c[CELLS(d, d)];
      loop variant d - i; */
  for (size_t i = 0; i < d;) {
    size_t height = d - i < 4 ? 1 : 4;
    /*@ loop invariant 0 <= j <= i + height && (height == 4 ==> j % 4 == 0);
        loop invariant added:
          CELLS_WHERE(q <= p < i || (i <= p < i + height && q < j), ADDED(p, q));
        loop invariant kept: CELLS_WHERE(p >= i + height || (p >= i && q >= j), KEPT(p, q));
        loop assigns j, c[CELLS(d, d)];
        loop variant i + height - j; */
    for (size_t j = 0; j < i + height;) {
      //@ assert rows: unchanged{Pre, Here}(y, count, d);
      /*@ assert dots: CELLS_WHERE(\true, col_dot(y, d, y, d, p, q, count) == DOT(p, q, count)); */
      j += add_next_tile(d, count, y, i, j, height, c);
    }
    i += height;
  }
}

void aniso_add_gram(size_t d, size_t count, const double *y, double *c) {
  size_t terms = cells(count, d);
  if ((d <= NARROW || terms <= SMALL) && (d % 4 == 0 || terms <= SCALAR_TERMS / (d % 4))) {
    add_tiles(d, count, y, c);
  } else {
    aniso_syrk_columns(d, count, y, ANISO_ADD, c);
  }
}
