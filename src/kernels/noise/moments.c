#include "kernels/noise/moments.h"

#include "kernels/common/arrays.h"
#include "kernels/noise/rows.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/noise/rows.acsl"
#include "proofs/lemmas/noise/shares.acsl"
#include "proofs/theorems/magnitudes.h"

#define MODEST_BLOCK (weight >= 0 && all_within{Pre}(block, ix(width, rows, 0), 0x1p131))
#define MODEST_GAPS                                                 \
  (weight >= 0 && all_within{Pre}(block, ix(d, rows, 0), 0x1p32) && \
   all_within{Pre}(directions, ix(d, k, 0), 2.0))
#define MODEST_ROWS (scale == 1 && first < n && modest_rows{Pre}(s, k, n, x))
#define GAINED(sums, q, count) gains_share(\at(sums[q], Pre), sums[q], count, weight)
#endif

/* Shrinking before the subtraction, and growing after it, keeps either from overflowing. */
/*@ assigns \nothing;
    ensures \result == (x - anchor) * scale; */
ANISO_INLINE double scaled_gap(double x, double anchor, double scale) {
  return scale < 1 ? x * scale - anchor * scale : (x - anchor) * scale;
}

#define CENTRED(p, q) \
  AT(block, d, p, q) == \
      \at((AT(x, d, first + (p), q) - anchor[q]) * scale - centre[q] * ratio, Pre)

/* `centre` times `ratio` is in the units that `scale` gives. */
/*@ requires shape(n, d) && shape(rows, d) && first + rows <= n && \valid_read(x + CELLS(n, d));
    requires \valid_read(SPAN(anchor, d)) && \valid_read(SPAN(centre, d));
    requires \valid(block + CELLS(rows, d));
    requires \separated(\union(x + CELLS(n, d), SPAN(anchor, d), SPAN(centre, d)),
                        block + CELLS(rows, d));
    assigns block[CELLS(rows, d)];
    ensures centred: \forall integer p, q; 0 <= p < rows && 0 <= q < d ==> CENTRED(p, q);
    ensures modest: scale == 1 && ratio == 1 && cells_within{Pre}(x, n, d, 0x1p30) &&
      all_within{Pre}(anchor, d, 0x1p30) && all_within{Pre}(centre, d, 0x1p30) ==>
      cells_within(block, rows, d, 0x1p32); */
static void centre_block(size_t n, size_t d, const double *x, size_t first, size_t rows,
                         const double *anchor, const double *centre, double scale, double ratio,
                         double *block) {
  /*@ loop invariant 0 <= i <= rows;
      loop invariant \forall integer p, q; 0 <= p < i && 0 <= q < d ==> CENTRED(p, q);
      loop assigns i, block[CELLS(rows, d)];
      loop variant rows - i; */
  for (size_t i = 0; i < rows; i++)
    /*@ loop invariant 0 <= j <= d;
        loop invariant \forall integer p, q; 0 <= p && 0 <= q < d ==>
          p < i || (p == i && q < j) ==> CENTRED(p, q);
        loop assigns j, block[CELLS(rows, d)];
        loop variant d - j; */
    for (size_t j = 0; j < d; j++)
      block[idx(rows, d, i, j)] =
          scaled_gap(x[idx(n, d, first + i, j)], anchor[j], scale) - centre[j] * ratio;
}

/*@ requires shape(rows, width) && \valid_read(block + CELLS(rows, width));
    requires first <= ANISO_MAX_CELLS && \valid(SPAN(sums + first, width));
    requires APART(sums + first, width, block, ix(width, rows, 0));
    assigns *SPAN(sums + first, width);
    ensures MODEST_BLOCK ==>
      \forall integer q; first <= q < first + width ==> GAINED(sums, q, rows); */
static void add_squares(size_t rows, size_t first, size_t width, const double *block, double weight,
                        double *sums) {
  /*@ loop invariant 0 <= i <= rows;
      loop invariant MODEST_BLOCK ==>
        \forall integer q; first <= q < first + width ==> GAINED(sums, q, i);
      loop assigns i, *SPAN(sums + first, width);
      loop variant rows - i; */
  for (size_t i = 0; i < rows; i++)
    /*@ loop invariant 0 <= j <= width;
        loop invariant added: MODEST_BLOCK ==>
          \forall integer q; first <= q < first + j ==> GAINED(sums, q, i + 1);
        loop invariant waiting: MODEST_BLOCK ==>
          \forall integer q; first + j <= q < first + width ==> GAINED(sums, q, i);
        loop assigns j, *SPAN(sums + first, width);
        loop variant width - j; */
    for (size_t j = 0; j < width; j++) {
      double cell = block[idx(rows, width, i, j)];
      //@ assert cell: MODEST_BLOCK ==> \abs(cell) <= 0x1p131;
      double sum = sums[first + j] + weight * cell * cell;
      //@ assert next: MODEST_BLOCK ==> adds_square(sums[first + j], sum, cell, i, weight);
      sums[first + j] = sum;
    }
}

/* What the directions leave is formed, since a difference of squared norms would cancel. */
/*@ requires shape(rows, d) && shape(k, d) && shape(rows, k) && k <= d;
    requires \valid_read(directions + CELLS(k, d)) && \valid(SPAN(moments, 2 * d));
    requires \valid(SPAN(block, moments_work(rows, d, k)));
    requires APART(block, moments_work(rows, d, k), directions, ix(d, k, 0));
    requires APART(block, moments_work(rows, d, k), moments, 2 * d);
    assigns *SPAN(moments, 2 * d), *SPAN(block, moments_work(rows, d, k));
    ensures MODEST_GAPS ==> \forall integer q; 0 <= q < 2 * d ==> GAINED(moments, q, rows); */
static void add_block(size_t rows, size_t d, size_t k, const double *directions, double weight,
                      double *block, double *moments) {
  double *coordinates = block + cells(rows, d);
  //@ ghost bound_row_product(rows, k, d, block, directions, ANISO_MAX_CELLS, 0x1p32, 2, 0x1p81);
  aniso_gemm_rows(rows, k, d, block, directions, ANISO_STORE, coordinates);
  //@ ghost bound_cells(rows, k, coordinates, 0x1p81);
  //@ assert projected: MODEST_GAPS ==> all_within(coordinates, ix(k, rows, 0), 0x1p81);
  //@ assert directions: MODEST_GAPS ==> all_within(directions, ix(d, k, 0), 2.0);
  //@ assert gaps: MODEST_GAPS ==> cells_within(block, rows, d, 0x1p32);
  /*@ ghost bound_product(rows, d, k, coordinates, directions, ANISO_MAX_CELLS, 0x1p81, 2,
                          0x1p130); */
  aniso_gemm(rows, d, k, coordinates, directions, ANISO_SUBTRACT, block);
  //@ ghost bound_cells(rows, d, block, 0x1p131);
  //@ assert along: MODEST_GAPS ==> all_within(coordinates, ix(k, rows, 0), 0x1p131);
  //@ assert left: MODEST_GAPS ==> all_within(block, ix(d, rows, 0), 0x1p131);
  add_squares(rows, 0, k, coordinates, weight, moments);
  //@ assert first: MODEST_GAPS ==> \forall integer q; 0 <= q < d ==> GAINED(moments, q, rows);
  //@ assert still: MODEST_GAPS ==> all_within(block, ix(d, rows, 0), 0x1p131);
  add_squares(rows, d, d, block, weight, moments);
}

void aniso_held_out_moments(const aniso_sampler *s, size_t n, const double *x, size_t first,
                            double scale, size_t k, double *moments) {
  size_t d = s->d;
  double weight = 1 / (double)(n - first), ratio = scale / s->scale, *block = moments + 2 * d;
  //@ assert part_of(k, d, s->capacity, d);
  //@ assert weight: MODEST_ROWS ==> is_even_weight(weight, n - first) && ratio == 1;
  aniso_fill(2 * d, 0, moments);
  /*@ loop invariant first <= next <= n;
      loop invariant MODEST_ROWS ==> \forall integer q; 0 <= q < 2 * d ==>
        gains_share(0.0, moments[q], next - first, weight);
      loop assigns next, *MOMENTS(s, moments);
      loop variant n - next; */
  for (size_t next = first; next < n;) {
    size_t rows = fewer_of(n - next, s->block);
    //@ assert part_of(rows, d, s->block, d) && part_of(rows, k, s->block, s->capacity);
    /*@ assert rows: MODEST_ROWS ==> cells_within(x, n, d, 0x1p30) &&
          all_within(s->anchor, d, 0x1p30) && all_within(s->centre, d, 0x1p30); */
    centre_block(n, d, x, next, rows, s->anchor, s->centre, scale, ratio, block);
    //@ assert gaps: MODEST_ROWS ==> cells_within(block, rows, d, 0x1p32);
    //@ ghost bound_cells(rows, d, block, 0x1p32);
    //@ assert directions: MODEST_ROWS ==> all_within(s->directions, ix(d, k, 0), 2.0);
    /*@ assert kept: MODEST_ROWS ==> \forall integer q; 0 <= q < 2 * d ==>
          gains_share(0.0, moments[q], next - first, weight); */
    add_block(rows, d, k, s->directions, weight, block, moments);
    next += rows;
  }
}
