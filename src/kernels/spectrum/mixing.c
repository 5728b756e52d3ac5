#include "kernels/spectrum/mixing.h"

#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/products.acsl"
#endif

/* Cell (p, q) of the rows, once the columns from `left` to before `end` have been placed. */
#define PLACED(end) \
  (left <= q < (end) ? \at(AT(block, count, p, q - left), Pre) : \at(AT(rows, d, p, q), Pre))

/*@ requires shape(k, d) && shape(k, count) && left + count <= d;
    requires \valid_read(block + CELLS(k, count)) && \valid(rows + CELLS(k, d));
    requires \separated(block + CELLS(k, count), rows + CELLS(k, d));
    assigns rows[CELLS(k, d)];
    ensures placed: \forall integer p, q; 0 <= p < k && 0 <= q < d ==>
      AT(rows, d, p, q) == PLACED(left + count); */
static void place_columns(size_t k, size_t d, size_t left, size_t count, const double *block,
                          double *rows) {
  /*@ loop invariant 0 <= i <= k;
      loop invariant \forall integer p, q; 0 <= p < k && 0 <= q < d ==>
        AT(rows, d, p, q) == PLACED(p < i ? left + count : left);
      loop assigns i, rows[CELLS(k, d)];
      loop variant k - i; */
  for (size_t i = 0; i < k; i++)
    /*@ loop invariant 0 <= j <= count;
        loop invariant \forall integer p, q; 0 <= p < k && 0 <= q < d ==>
          AT(rows, d, p, q) == PLACED(p < i ? left + count : p == i ? left + j : left);
        loop assigns j, rows[CELLS(k, d)];
        loop variant count - j; */
    for (size_t j = 0; j < count; j++) rows[idx(k, d, i, left + j)] = block[idx(k, count, i, j)];
}

/* clang-format off */
#define MIXED_UP_TO(end) \
  (\forall integer p, q; 0 <= p < k && 0 <= q < (end) ==> AT(rows, d, p, q) == cell_of(mixed, p, q))
/* clang-format on */

/* Mixes `count` columns, from `left` on, into SECOND_BLOCK. */
/*@ requires sides(m, d) && k <= m && count <= BLOCK && left + count <= d && \valid(VECTOR_ROOM);
    requires samples_readable(VIEW(x), m, d);
    requires apart_from_samples(room, vector_room(m, d), VIEW(x), m, d);
    requires reads_as(y, VIEW(x), m, d, room) && holds_table(VECTOR_ROWS, v, m, m);
    requires is_product(mixed, v, y, m, m, d);
    assigns *SPAN(BLOCKS, 2 * m * BLOCK);
    ensures mixed: \forall integer p, q; 0 <= p < k && 0 <= q < count ==>
      AT(SECOND_BLOCK, count, p, q) == cell_of(mixed, p, left + q); */
static void mix_block(size_t m, size_t d, samples x, size_t k, size_t left, size_t count,
                      double *room) /*@ ghost (table y, table v, table mixed) */ {
  //@ assert fits_block(m, count) && fits_block(k, count) && lies_within(k, m, m, m);
  aniso_load_block(m, d, x, room, 0, m, left, count, BLOCKS);
  //@ assert loaded: holds_part(BLOCKS, y, 0, m, left, count);
  //@ assert vectors: holds_table(VECTOR_ROWS, v, m, m);
  /*@ assert cells: \forall integer p, q; 0 <= p < k && 0 <= q < count ==>
        mat_dot(VECTOR_ROWS, m, BLOCKS, count, p, q, m) == inner(v, y, p, left + q, m) &&
        mat_dot(VECTOR_ROWS, m, BLOCKS, count, p, q, m) == cell_of(mixed, p, left + q); */
  aniso_gemm(k, count, m, VECTORS, BLOCKS, ANISO_STORE, SECOND_BLOCK);
}

void aniso_mix_samples(size_t m, size_t d, samples x, size_t k, double *rows, double *room)
/*@ ghost (table y, table v, table mixed) */ {
  /*@ loop invariant 0 <= left <= d;
      loop invariant mixed: MIXED_UP_TO(left);
      loop assigns left, *SPAN(BLOCKS, 2 * m * BLOCK), rows[CELLS(k, d)];
      loop variant d - left; */
  for (size_t left = 0; left < d;) {
    size_t count = block_length(d - left);
    //@ assert fits_block(k, count);
    //@ assert kept: reads_alike{Pre, Here}(VIEW(x), m, d, room);
    mix_block(m, d, x, k, left, count, room) /*@ ghost (y, v, mixed) */;
    //@ assert waiting: MIXED_UP_TO(left);
    place_columns(k, d, left, count, SECOND_BLOCK, rows);
    left += count;
  }
}

void aniso_mix_steps(size_t m, size_t d, samples source, size_t steps, size_t k, double *rows,
                     double *room) {
  //@ assert lies_within(k, steps, m, m) && lies_within(steps, steps, m, m);
  aniso_gemm(k, steps, steps, VECTORS, UNDO_STEPS, ANISO_STORE, MATRIX);
  /*@ loop invariant 0 <= left <= d;
      loop assigns left, *WHOLE_ROOM, rows[CELLS(k, d)];
      loop variant d - left; */
  for (size_t left = 0; left < d;) {
    size_t count = block_length(d - left);
    //@ assert fits_block(steps, count) && fits_block(k, count);
    aniso_load_steps(m, d, source, steps, left, count, room);
    aniso_gemm(k, count, steps, MATRIX, SECOND_BLOCK, ANISO_STORE, BLOCKS);
    place_columns(k, d, left, count, BLOCKS, rows);
    left += count;
  }
}
