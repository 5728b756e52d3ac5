#include "kernels/covariance/scatter.h"

#include "kernels/common/arrays.h"
#include "kernels/covariance/centring.h"
#include "kernels/covariance/gram.h"
#include "kernels/covariance/refit.h"
#include "linalg/portable/lanes.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/covariance/blocks.acsl"
#endif

#define FLOAT_BYTES 4

#define FRAME ROWS, d, gain, centre, scale
/* clang-format off */
#define SUMS_HELD(rows) (all_positive(scale, d) && holds_sums{Pre, Here}(sums, FRAME, rows))
#define PRODUCTS_HELD(rows) holds_products{Pre, Here}(products, FRAME, rows)
#define BLOCK_HELD holds_block{Pre, Here}(block, FRAME, first, count)
#define PART_HELD holds_part{Pre, Here}(part, FRAME, first, first + count)
#define READY \
  (can_sum(ROWS, n, d, THE_BLOCK, sums, products) && (weights == \null ==> gain == 1) && \
   SUMS_HELD(first) && PRODUCTS_HELD(first))
#define SCRATCH block[CELLS(count, d)], part[0 .. d - 1], sizes[0 .. d - 1]
#define TOTALS scale[0 .. d - 1], sums[0 .. d - 1], products[CELLS(d, d)]
#define BLOCK_FINITE \
  (\forall integer k, j; first <= k < first + count && 0 <= j < d ==> \
   in_range(sample_at{Pre}(VIEW(x), k, j)))
#define KEPT(array, L) (\forall integer j; 0 <= j < d ==> (array)[j] == \at((array)[j], L))
#define PRODUCTS_KEPT(L) \
  (\forall integer i, j; 0 <= j <= i < d ==> AT(products, d, i, j) == \at(AT(products, d, i, j), L))
/* clang-format on */

/*@ predicate can_sum{L}(double *x, float *f, integer stride, double *w, integer n, integer d,
                         double *centre, double *scale, integer first, integer count, double *block,
                         double *part, double *sizes, double *sums, double *products) =
      order(d) && can_centre(x, f, stride, w, n, d, centre, scale, first, count, block, part, sizes)
      && \valid(SPAN(scale, d)) && \valid(SPAN(sums, d)) && \valid(SQUARE(products, d)) &&
      \separated(SPAN(sums, d), SQUARE(products, d),
                 \union(SPAN(centre, d), SPAN(scale, d), SPAN(part, d), SPAN(sizes, d),
                        block + CELLS(count, d))) &&
      clear_of_rows(scale, d, x, f, stride, w, n, d) &&
      clear_of_rows(sums, d, x, f, stride, w, n, d) &&
      clear_of_rows(products, ix(d, d, 0), x, f, stride, w, n, d); */

/* The parameters and arguments that the steps of a block pass on. */
#define BLOCK_STEP                                                                           \
  size_t n, size_t d, samples x, const double *weights, double gain, const double *centre,   \
      double *scale, size_t first, size_t count, double *block, double *part, double *sizes, \
      double *sums, double *products
#define THE_BLOCK centre, scale, first, count, block, part, sizes
#define THE_STEP n, d, x, weights, gain, THE_BLOCK, sums, products

/* Whether no sample within these sizes of the centres can be a NaN or an infinity. */
/*@ requires \valid_read(SPAN(centre, d)) && \valid_read(SPAN(sizes, d));
    assigns \nothing;
    ensures \result ==> \forall integer q; 0 <= q < d ==> confines(centre[q], sizes[q]); */
static bool all_confined(size_t d, const double *centre, const double *sizes) {
  /*@ loop invariant 0 <= j <= d && \forall integer q; 0 <= q < j ==> confines(centre[q], sizes[q]);
      loop assigns j;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++)
    if (!(real_abs(centre[j]) + sizes[j] <= QUARTER * ANISO_MAX_DOUBLE)) return false;
  return true;
}

/*@ requires \valid_read(SPAN(sizes, d)) && \valid_read(SPAN(scale, d));
    assigns \nothing; */
static bool any_outgrown(size_t d, const double *sizes, const double *scale) {
  /*@ loop invariant 0 <= j <= d;
      loop assigns j;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++)
    if (is_outgrown(sizes[j], scale[j])) return true;
  return false;
}

/* Centres a block, and tells whether it is finite. Only near overflow is it read again for that. */
/*@ requires READY;
    assigns SCRATCH;
    ensures finite: \result <==> BLOCK_FINITE;
    ensures sums: SUMS_HELD(first);
    ensures products: PRODUCTS_HELD(first);
    ensures block: BLOCK_HELD;
    ensures part: PART_HELD;
    ensures rows: same_rows{Pre, Post}(ROWS, n, d); */
static bool fill_block(size_t n, size_t d, samples x, const double *weights, double gain,
                       const double *centre, const double *scale, size_t first, size_t count,
                       double *block, double *part, double *sizes)
/*@ ghost (double *sums, double *products) */ {
  aniso_centre_rows(n, d, x, weights, gain, THE_BLOCK);
  //@ assert frame: KEPT(centre, Pre) && KEPT(scale, Pre);
  //@ assert sums: KEPT(sums, Pre);
  //@ assert products: PRODUCTS_KEPT(Pre);
  return all_confined(d, centre, sizes) || aniso_rows_are_finite(n, d, x, first, first + count);
}

/*@ requires READY;
    assigns SCRATCH, TOTALS;
    ensures sums: SUMS_HELD(first);
    ensures products: PRODUCTS_HELD(first);
    ensures block: BLOCK_HELD;
    ensures part: PART_HELD;
    ensures rows: same_rows{Pre, Post}(ROWS, n, d); */
static void refill_block(BLOCK_STEP) {
  aniso_refit(d, sizes, scale, sums, products);
  //@ ghost Refitted:;
  //@ assert clear: clear_of_rows(sizes, d, ROWS, n, d) && clear_of_rows(scale, d, ROWS, n, d);
  //@ assert rows: same_rows{Pre, Here}(ROWS, n, d);
  //@ assert centres: KEPT(centre, Pre);
  //@ assert summed: SUMS_HELD(first);
  //@ assert multiplied: PRODUCTS_HELD(first);
  aniso_centre_rows(n, d, x, weights, gain, THE_BLOCK);
  //@ assert frame: KEPT(centre, Refitted) && KEPT(scale, Refitted);
  //@ assert sums: KEPT(sums, Refitted);
  //@ assert products: PRODUCTS_KEPT(Refitted);
}

/* The `count` rows from `first` on, unless they are the last, or too far apart to be worth it.
   Then the block stands in, since an address that is not mapped is slow to ask for. */
/*@ requires samples_readable(VIEW(x), n, d) && order(d) && first <= n;
    assigns \nothing; */
static upcoming rows_ahead(size_t n, size_t d, samples x, size_t first, size_t count,
                           const double *block) {
  if (n - first <= count || d == 0 || x.stride > 2 * d) return (upcoming){(uintptr_t)block, 0};
  size_t e = idx(n, x.stride, first, 0);
  if (x.floats) return (upcoming){(uintptr_t)(x.floats + e), FLOAT_BYTES * x.stride};
  return (upcoming){(uintptr_t)(x.doubles + e), sizeof *x.doubles * x.stride};
}

/*@ requires order(d) && shape(count, d) && \valid_read(block + CELLS(count, d));
    requires \valid_read(SPAN(part, d)) && \valid(SPAN(sums, d)) && \valid(SQUARE(products, d));
    requires \separated(SPAN(sums, d), SQUARE(products, d),
                        \union(SPAN(part, d), block + CELLS(count, d)));
    requires d <= x.stride && clear_of_rows(sums, d, ROWS, n, d);
    requires clear_of_rows(products, ix(d, d, 0), ROWS, n, d);
    assigns sums[0 .. d - 1], products[CELLS(d, d)];
    ensures rows: same_rows{Pre, Post}(ROWS, n, d);
    ensures sums: \forall integer q; 0 <= q < d ==> sums[q] == \old(sums[q]) + \old(part[q]);
    ensures products: \forall integer p, q; 0 <= q <= p < d ==> AT(products, d, p, q) ==
      \old(AT(products, d, p, q) + col_dot(block, d, block, d, p, q, count)); */
static void sum_block(size_t d, size_t count, const double *block, const double *part,
                      upcoming ahead, double *restrict sums, double *products)
/*@ ghost (size_t n, samples x, const double *weights) */ {
  aniso_add_gram(d, count, block, ahead, products);
  /*@ loop invariant 0 <= j <= d;
      loop invariant added: \forall integer q; 0 <= q < j ==>
        sums[q] == \at(sums[q], Pre) + \at(part[q], Pre);
      loop invariant waiting: \forall integer q; j <= q < d ==> sums[q] == \at(sums[q], Pre);
      loop assigns j, sums[0 .. d - 1];
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) sums[j] += part[j];
}

/* The survey of weighted rows has seen them all, and their sizes ignore the weights. */
/*@ requires READY;
    assigns SCRATCH, TOTALS;
    ensures finite: \result <==> BLOCK_FINITE;
    ensures sums: \result ==> SUMS_HELD(first + count);
    ensures products: \result ==> PRODUCTS_HELD(first + count);
    ensures rows: same_rows{Pre, Post}(ROWS, n, d); */
static bool add_block(BLOCK_STEP) {
  upcoming ahead = rows_ahead(n, d, x, first + count, count, block);
  bool finite = fill_block(n, d, x, weights, gain, THE_BLOCK) /*@ ghost (sums, products) */;
  if (!finite) return false;
  if (!weights && any_outgrown(d, sizes, scale)) refill_block(THE_STEP);
  //@ ghost Filled:;
  //@ assert rows: same_rows{Pre, Here}(ROWS, n, d);
  //@ assert sums: SUMS_HELD(first);
  //@ assert products: PRODUCTS_HELD(first);
  //@ assert block: BLOCK_HELD;
  //@ assert part: PART_HELD;
  sum_block(d, count, block, part, ahead, sums, products) /*@ ghost (n, x, weights) */;
  //@ assert frame: KEPT(centre, Filled) && KEPT(scale, Filled);
  return true;
}

bool aniso_scatter(size_t n, size_t d, samples x, const double *weights, double gain,
                   const double *centre, double *scale, double *sums, double *products,
                   double *work) {
  /* A narrow block gives up a few rows to start at a line of the cache, wherever `work` lies. */
  bool aligned = 0 < d && d <= ANISO_NARROW_ORDER && d % 4 == 0;
  size_t most = aligned ? BLOCK - 4 : BLOCK, skipped = aligned ? cells_to_line(work + 2 * d) : 0;
  //@ assert room: 0 < most <= BLOCK && 0 <= skipped && skipped + ix(d, most, 0) <= BLOCK * d;
  double *part = work, *sizes = work + d, *block = work + (2 * d + skipped);
  aniso_fill(d, 0, sums);
  aniso_fill(cells(d, d), 0, products);
  /*@ loop invariant 0 <= first <= n && samples_finite{Pre}(VIEW(x), first, d);
      loop invariant rows: same_rows{Pre, Here}(ROWS, n, d);
      loop invariant positive: all_positive(scale, d);
      loop invariant sums: holds_sums{Pre, Here}(sums, FRAME, first);
      loop invariant products: holds_products{Pre, Here}(products, FRAME, first);
      loop assigns first, TOTALS, work[0 .. SCATTER_WORK(d) - 1];
      loop variant n - first; */
  for (size_t first = 0; first < n;) {
    size_t count = n - first < most ? n - first : most;
    //@ assert fits: 0 <= ix(d, count, 0) <= ix(d, most, 0);
    //@ assert usable: usable_rows(ROWS, n, d);
    //@ assert clear: clear_of_rows(part, d, ROWS, n, d) && clear_of_rows(sizes, d, ROWS, n, d);
    //@ assert block: clear_of_rows(block, ix(d, count, 0), ROWS, n, d);
    //@ assert centring: can_centre(ROWS, n, d, THE_BLOCK);
    //@ assert summing: can_sum(ROWS, n, d, THE_BLOCK, sums, products);
    //@ assert sums: holds_sums{Here, Here}(sums, FRAME, first);
    //@ assert products: holds_products{Here, Here}(products, FRAME, first);
    if (!add_block(THE_STEP)) return false;
    first += count;
  }
  return true;
}
