#include "kernels/noise/moments.h"

#include "kernels/common/arrays.h"
#include "kernels/noise/rows.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/noise/rows.acsl"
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
    ensures centred: \forall integer p, q; 0 <= p < rows && 0 <= q < d ==> CENTRED(p, q); */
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
    requires \valid(SPAN(sums, width));
    assigns *SPAN(sums, width); */
static void add_squares(size_t rows, size_t width, const double *block, double weight,
                        double *sums) {
  /*@ loop invariant 0 <= i <= rows;
      loop assigns i, *SPAN(sums, width);
      loop variant rows - i; */
  for (size_t i = 0; i < rows; i++)
    /*@ loop invariant 0 <= j <= width;
        loop assigns j, *SPAN(sums, width);
        loop variant width - j; */
    for (size_t j = 0; j < width; j++) {
      double cell = block[idx(rows, width, i, j)];
      sums[j] += weight * cell * cell;
    }
}

/* What the directions leave is formed, since a difference of squared norms would cancel. */
/*@ requires shape(rows, d) && shape(k, d) && shape(rows, k) && k <= d;
    requires \valid_read(directions + CELLS(k, d)) && \valid(SPAN(moments, 2 * d));
    requires \valid(SPAN(block, moments_work(rows, d, k)));
    requires APART(block, moments_work(rows, d, k), directions, ix(d, k, 0));
    assigns *SPAN(moments, 2 * d), *SPAN(block, moments_work(rows, d, k)); */
static void add_block(size_t rows, size_t d, size_t k, const double *directions, double weight,
                      double *block, double *moments) {
  double *coordinates = block + cells(rows, d);
  aniso_gemm_rows(rows, k, d, block, directions, ANISO_STORE, coordinates);
  aniso_gemm(rows, d, k, coordinates, directions, ANISO_SUBTRACT, block);
  add_squares(rows, k, coordinates, weight, moments);
  add_squares(rows, d, block, weight, moments + d);
}

void aniso_held_out_moments(const aniso_sampler *s, size_t n, const double *x, size_t first,
                            double scale, size_t k, double *moments) {
  size_t d = s->d;
  double weight = 1 / (double)(n - first), ratio = scale / s->scale, *block = moments + 2 * d;
  //@ assert part_of(k, d, s->capacity, d);
  aniso_fill(2 * d, 0, moments);
  /*@ loop invariant first <= next <= n;
      loop assigns next, *MOMENTS(s, moments);
      loop variant n - next; */
  for (size_t next = first; next < n;) {
    size_t rows = fewer_of(n - next, s->block);
    //@ assert part_of(rows, d, s->block, d) && part_of(rows, k, s->block, s->capacity);
    centre_block(n, d, x, next, rows, s->anchor, s->centre, scale, ratio, block);
    add_block(rows, d, k, s->directions, weight, block, moments);
    next += rows;
  }
}
