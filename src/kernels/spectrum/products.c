#include "kernels/spectrum/products.h"

#include "kernels/common/arrays.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/gram_trace.acsl"
#include "proofs/lemmas/spectrum/products.acsl"
#endif

#define SCALE \at(room[3 * d], Pre)
#define CENTRED is_centred{Pre, Pre}(room, x, n, d, SCALE)

/*@ requires order(n) && shape(n, d) && \valid_read(x + CELLS(n, d)) && \valid_read(FRAME);
    requires \valid(SPAN(block, BLOCK * n)) && \valid(SQUARE(gram, n));
    requires \separated(x + CELLS(n, d), FRAME, SPAN(block, BLOCK * n), SQUARE(gram, n));
    assigns *SPAN(block, BLOCK * n), *SQUARE(gram, n);
    ensures lengths: CENTRED ==> holds_lengths{Pre, Post}(gram, x, n, d, SCALE, d); */
static void multiply_rows(size_t n, size_t d, const double *x, const double *room, double *block,
                          double *gram) {
  aniso_fill(cells(n, n), 0, gram);
  /*@ loop invariant 0 <= left <= d;
      loop invariant lengths: CENTRED ==> holds_lengths{Pre, Here}(gram, x, n, d, SCALE, left);
      loop assigns left, *SPAN(block, BLOCK * n), *SQUARE(gram, n);
      loop variant d - left; */
  for (size_t left = 0; left < d;) {
    size_t count = block_length(d - left);
    //@ assert fits_block(n, count);
    //@ assert kept: unchanged{Pre, Here}(x, n, d) && unchanged{Pre, Here}(room, 4 * d);
    aniso_load_block(n, d, x, room, 0, n, left, count, block);
    /*@ assert loaded:
          CENTRED ==> holds_deviations{Pre, Here}(block, x, n, d, SCALE, 0, n, left, count); */
    //@ assert waiting: CENTRED ==> holds_lengths{Pre, Here}(gram, x, n, d, SCALE, left);
    aniso_syrk_rows(n, count, block, ANISO_ADD, gram);
    left += count;
  }
}

/*@ requires order(d) && shape(n, d) && \valid_read(x + CELLS(n, d)) && \valid_read(FRAME);
    requires \valid(SPAN(block, BLOCK * d)) && \valid(SQUARE(gram, d));
    requires \separated(x + CELLS(n, d), FRAME, SPAN(block, BLOCK * d), SQUARE(gram, d));
    assigns *SPAN(block, BLOCK * d), *SQUARE(gram, d);
    ensures scatter: CENTRED ==> holds_scatter{Pre, Post}(gram, x, n, d, SCALE, n); */
static void multiply_columns(size_t n, size_t d, const double *x, const double *room, double *block,
                             double *gram) {
  aniso_fill(cells(d, d), 0, gram);
  /*@ loop invariant 0 <= top <= n;
      loop invariant scatter: CENTRED ==> holds_scatter{Pre, Here}(gram, x, n, d, SCALE, top);
      loop assigns top, *SPAN(block, BLOCK * d), *SQUARE(gram, d);
      loop variant n - top; */
  for (size_t top = 0; top < n;) {
    size_t count = block_length(n - top);
    //@ assert fits_block(d, count);
    //@ assert kept: unchanged{Pre, Here}(x, n, d) && unchanged{Pre, Here}(room, 4 * d);
    aniso_load_block(n, d, x, room, top, count, 0, d, block);
    /*@ assert loaded:
          CENTRED ==> holds_deviations{Pre, Here}(block, x, n, d, SCALE, top, count, 0, d); */
    //@ assert waiting: CENTRED ==> holds_scatter{Pre, Here}(gram, x, n, d, SCALE, top);
    aniso_syrk_columns(d, count, block, ANISO_ADD, gram);
    top += count;
  }
}

/*@ requires order(m) && \valid_read(SQUARE(a, m));
    assigns \nothing;
    ensures \result == diagonal_sum(a, m, m); */
static double trace_of(size_t m, const double *a) {
  double sum = 0;
  /*@ loop invariant 0 <= i <= m && sum == diagonal_sum(a, m, i);
      loop assigns i, sum;
      loop variant m - i; */
  for (size_t i = 0; i < m; i++) sum += a[idx(m, m, i, i)];
  return sum;
}

double aniso_form_gram(size_t n, size_t d, size_t m, const double *x, double *room) {
  double *matrix = MATRIX;
  if (n < d)
    multiply_rows(n, d, x, room, BLOCKS, matrix);
  else
    multiply_columns(n, d, x, room, BLOCKS, matrix);
  return trace_of(m, matrix);
}
