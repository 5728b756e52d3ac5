#include "kernels/spectrum/products.h"

#include "kernels/common/arrays.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/products.acsl"
#endif

#define FRAMED \at(READS_TABLES, Pre)

/*@ requires order(n) && samples_readable(VIEW(x), n, d) && \valid_read(FRAME);
    requires \valid(SPAN(block, BLOCK * n)) && \valid(SQUARE(gram, n));
    requires \separated(FRAME, SPAN(block, BLOCK * n), SQUARE(gram, n));
    requires OFF_SAMPLES(block, BLOCK * n) && OFF_SAMPLES(gram, ix(n, n, 0));
    requires is_transpose(g.columns, g.rows, n, d);
    assigns *SPAN(block, BLOCK * n), *SQUARE(gram, n);
    ensures product: FRAMED ==> holds_terms(gram, g.rows, g.columns, n, d); */
static void multiply_rows(size_t n, size_t d, samples x, const double *room, double *block,
                          double *gram) /*@ ghost (framed_tables g) */ {
  aniso_fill(cells(n, n), 0, gram);
  /*@ loop invariant 0 <= left <= d;
      loop invariant product: FRAMED ==> holds_terms(gram, g.rows, g.columns, n, left);
      loop assigns left, *SPAN(block, BLOCK * n), *SQUARE(gram, n);
      loop variant d - left; */
  for (size_t left = 0; left < d;) {
    size_t count = block_length(d - left);
    //@ assert fits_block(n, count);
    //@ assert kept: READS_AS_ON_ENTRY;
    aniso_load_block(n, d, x, room, 0, n, left, count, block);
    //@ assert loaded: FRAMED ==> holds_part(block, g.rows, 0, n, left, count);
    //@ assert waiting: FRAMED ==> holds_terms(gram, g.rows, g.columns, n, left);
    aniso_syrk_rows(n, count, block, ANISO_ADD, gram);
    left += count;
  }
}

/*@ requires order(d) && samples_readable(VIEW(x), n, d) && \valid_read(FRAME);
    requires \valid(SPAN(block, BLOCK * d)) && \valid(SQUARE(gram, d));
    requires \separated(FRAME, SPAN(block, BLOCK * d), SQUARE(gram, d));
    requires OFF_SAMPLES(block, BLOCK * d) && OFF_SAMPLES(gram, ix(d, d, 0));
    requires is_transpose(g.columns, g.rows, n, d);
    assigns *SPAN(block, BLOCK * d), *SQUARE(gram, d);
    ensures product: FRAMED ==> holds_terms(gram, g.columns, g.rows, d, n); */
static void multiply_columns(size_t n, size_t d, samples x, const double *room, double *block,
                             double *gram) /*@ ghost (framed_tables g) */ {
  aniso_fill(cells(d, d), 0, gram);
  /*@ loop invariant 0 <= top <= n;
      loop invariant product: FRAMED ==> holds_terms(gram, g.columns, g.rows, d, top);
      loop assigns top, *SPAN(block, BLOCK * d), *SQUARE(gram, d);
      loop variant n - top; */
  for (size_t top = 0; top < n;) {
    size_t count = block_length(n - top);
    //@ assert fits_block(d, count);
    //@ assert kept: READS_AS_ON_ENTRY;
    aniso_load_block(n, d, x, room, top, count, 0, d, block);
    //@ assert loaded: FRAMED ==> holds_part(block, g.rows, top, count, 0, d);
    //@ assert waiting: FRAMED ==> holds_terms(gram, g.columns, g.rows, d, top);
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

double aniso_form_gram(size_t n, size_t d, size_t m, samples x, double *room)
/*@ ghost (framed_tables g) */ {
  double *matrix = MATRIX;
  if (n < d)
    multiply_rows(n, d, x, room, BLOCKS, matrix) /*@ ghost (g) */;
  else
    multiply_columns(n, d, x, room, BLOCKS, matrix) /*@ ghost (g) */;
  //@ assert FRAMED ==> holds_lower(matrix, smaller_product(g, n, d), m);
  return trace_of(m, matrix);
}
