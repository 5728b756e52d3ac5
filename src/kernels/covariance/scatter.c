#include "kernels/covariance/scatter.h"

#include "kernels/common/arrays.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/covariance/blocks.acsl"
#endif

#define SUM(j, rows) \
  centred_sum{Pre}(x, weights, d, gain, j, \at(centre[j], Pre), \at(scale[j], Pre), rows)
#define CELL(row, j) \
  centred_cell{Pre}(x, weights, d, gain, row, j, \at(centre[j], Pre), \at(scale[j], Pre))

/* Centres `count` rows, from row `first` on, into the block. */
/*@ requires usable_samples(x, weights, n, d) && first + count <= n && shape(count, d);
    requires \valid_read(SPAN(centre, d)) && \valid_read(SPAN(scale, d));
    requires \valid(SPAN(sums, d)) && \valid(block + CELLS(count, d));
    requires \separated(SPAN(centre, d), SPAN(scale, d), SPAN(sums, d),
                        block + CELLS(count, d));
    requires clear_of_samples(sums, d, x, weights, n, d);
    requires clear_of_samples(block, ix(d, count, 0), x, weights, n, d);
    requires holds_sums{Pre, Pre}(sums, x, weights, d, gain, centre, scale, first);
    assigns sums[0 .. d - 1], block[CELLS(count, d)];
    ensures sums: holds_sums{Pre, Post}(sums, x, weights, d, gain, centre, scale, first + count);
    ensures block:
      holds_block{Pre, Post}(block, x, weights, d, gain, centre, scale, first, count); */
ANISO_VECTORIZED
static void centre_rows(size_t n, size_t d, const double *x, const double *weights, double gain,
                        const double *centre, const double *scale, size_t first, size_t count,
                        double *restrict block, double *restrict sums) {
  /*@ loop invariant 0 <= k <= count;
      loop invariant sums: \forall integer q; 0 <= q < d ==> sums[q] == SUM(q, first + k);
      loop invariant block: \forall integer p, q; 0 <= p < k && 0 <= q < d ==>
        AT(block, d, p, q) == CELL(first + p, q);
      loop assigns k, sums[0 .. d - 1], block[CELLS(count, d)];
      loop variant count - k; */
  for (size_t k = 0; k < count; k++) {
    size_t row = first + k;
    //@ assert weight_of(weights, row) == weight_of{Pre}(weights, row);
    double root = root_weight(weights, row, gain);
    //@ assert root == root_of{Pre}(weights, row, gain);
    /*@ loop invariant 0 <= j <= d;
        loop invariant added: \forall integer q; 0 <= q < j ==> sums[q] == SUM(q, row + 1);
        loop invariant waiting: \forall integer q; j <= q < d ==> sums[q] == SUM(q, row);
        loop invariant earlier: \forall integer p, q; 0 <= p < k && 0 <= q < d ==>
          AT(block, d, p, q) == \at(AT(block, d, p, q), LoopEntry);
        loop invariant current: \forall integer q; 0 <= q < j ==>
          AT(block, d, k, q) == CELL(row, q);
        loop assigns j, sums[0 .. d - 1], block[CELLS(count, d)];
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) {
      double y = centred(x[idx(n, d, row, j)], centre[j], root, scale[j]);
      //@ assert \let q = j; y == CELL(row, q);
      double sum = sums[j] + root * y;
      //@ assert \let q = j; sum == SUM(q, row + 1);
      block[idx(count, d, k, j)] = y;
      sums[j] = sum;
    }
  }
}

/*@ requires usable_samples(x, weights, n, d) && order(d) && first + count <= n && count <= BLOCK;
    requires \valid_read(SPAN(centre, d)) && \valid_read(SPAN(scale, d));
    requires \valid(SPAN(sums, d)) && \valid(SQUARE(products, d));
    requires \valid(SPAN(block, BLOCK * d));
    requires \separated(SPAN(centre, d), SPAN(scale, d), SPAN(sums, d),
                        SQUARE(products, d), SPAN(block, BLOCK * d));
    requires clear_of_samples(sums, d, x, weights, n, d);
    requires clear_of_samples(block, BLOCK * d, x, weights, n, d);
    requires holds_sums{Pre, Pre}(sums, x, weights, d, gain, centre, scale, first);
    requires holds_products{Pre, Pre}(products, x, weights, d, gain, centre, scale, first);
    assigns sums[0 .. d - 1], products[CELLS(d, d)], block[0 .. BLOCK * d - 1];
    ensures sums: holds_sums{Pre, Post}(sums, x, weights, d, gain, centre, scale, first + count);
    ensures products:
      holds_products{Pre, Post}(products, x, weights, d, gain, centre, scale, first + count); */
static void add_block(size_t n, size_t d, const double *x, const double *weights, double gain,
                      const double *centre, const double *scale, size_t first, size_t count,
                      double *sums, double *products, double *block) {
  //@ assert fits: 0 <= ix(d, count, 0) <= BLOCK * d;
  centre_rows(n, d, x, weights, gain, centre, scale, first, count, block, sums);
  //@ assert holds_products{Pre, Here}(products, x, weights, d, gain, centre, scale, first);
  aniso_syrk_columns(d, count, block, ANISO_ADD, products);
}

void aniso_scatter(size_t n, size_t d, const double *x, const double *weights, double gain,
                   const double *centre, const double *scale, double *sums, double *products,
                   double *block) {
  aniso_fill(d, 0, sums);
  aniso_fill(cells(d, d), 0, products);
  /*@ loop invariant 0 <= first <= n;
      loop invariant sums: holds_sums{Pre, Here}(sums, x, weights, d, gain, centre, scale, first);
      loop invariant products:
        holds_products{Pre, Here}(products, x, weights, d, gain, centre, scale, first);
      loop assigns first, sums[0 .. d - 1], products[CELLS(d, d)], block[0 .. BLOCK * d - 1];
      loop variant n - first; */
  for (size_t first = 0; first < n;) {
    size_t count = block_length(n - first);
    //@ assert samples: same_samples{Pre, Here}(x, weights, n, d);
    /*@ assert frame: \forall integer j; 0 <= j < d ==>
          centre[j] == \at(centre[j], Pre) && scale[j] == \at(scale[j], Pre); */
    add_block(n, d, x, weights, gain, centre, scale, first, count, sums, products, block);
    first += count;
  }
}
