#include "kernels/spectrum/gram.h"

#include "kernels/common/arrays.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/spectrum/spectrum.acsl"
#endif

/*@ requires shape(n, d) && shape(n, count) && first + count <= d;
    requires \valid_read(x + CELLS(n, d)) && \valid_read(shift + (0 .. d - 1));
    requires \valid(block + CELLS(n, count));
    assigns block[CELLS(n, count)]; */
ANISO_VECTORIZED
static void centre_columns(size_t n, size_t d, const double *x, const double *shift, double scale,
                           size_t first, size_t count, double *restrict block) {
  /*@ loop invariant 0 <= k <= n;
      loop assigns k, block[CELLS(n, count)];
      loop variant n - k; */
  for (size_t k = 0; k < n; k++)
    /*@ loop invariant 0 <= j <= count;
        loop assigns j, block[CELLS(n, count)];
        loop variant count - j; */
    for (size_t j = 0; j < count; j++) {
      double gap = QUARTER * x[idx(n, d, k, first + j)] - QUARTER * x[idx(n, d, 0, first + j)];
      block[idx(n, count, k, j)] = (gap - shift[first + j]) * scale;
    }
}

double aniso_centred_gram(size_t n, size_t d, const double *x, double *shift, double *spread,
                          double *gram, double *block) {
  aniso_survey(n, d, x, NULL, 0, 1, (double)n, shift, spread);
  double scale = unit_scale(aniso_largest_magnitude(d, spread));
  aniso_fill(cells(n, n), 0, gram);
  /*@ loop invariant 0 <= first <= d;
      loop assigns first, gram[CELLS(n, n)], block[0 .. BLOCK * n - 1];
      loop variant d - first; */
  for (size_t first = 0; first < d;) {
    size_t count = block_length(d - first);
    //@ assert fits_block(n, count);
    centre_columns(n, d, x, shift, scale, first, count, block);
    aniso_syrk_rows(n, count, block, ANISO_ADD, gram);
    first += count;
  }
  return scale;
}

/*@ requires shape(k, d) && shape(k, count) && first + count <= d;
    requires \valid_read(block + CELLS(k, count)) && \valid(rows + CELLS(k, d));
    assigns rows[CELLS(k, d)]; */
static void place_columns(size_t k, size_t d, size_t first, size_t count, const double *block,
                          double *restrict rows) {
  /*@ loop invariant 0 <= i <= k;
      loop assigns i, rows[CELLS(k, d)];
      loop variant k - i; */
  for (size_t i = 0; i < k; i++)
    /*@ loop invariant 0 <= j <= count;
        loop assigns j, rows[CELLS(k, d)];
        loop variant count - j; */
    for (size_t j = 0; j < count; j++) rows[idx(k, d, i, first + j)] = block[idx(k, count, i, j)];
}

void aniso_combine_samples(size_t n, size_t d, const double *x, const double *shift, double scale,
                           size_t k, const double *mix, double *rows, double *work) {
  double *product = work + BLOCK * n;
  /*@ loop invariant 0 <= first <= d;
      loop assigns first, rows[CELLS(k, d)], work[0 .. 2 * BLOCK * n - 1];
      loop variant d - first; */
  for (size_t first = 0; first < d;) {
    size_t count = block_length(d - first);
    //@ assert fits_block(n, count) && fits_block(k, count);
    centre_columns(n, d, x, shift, scale, first, count, work);
    aniso_gemm(k, count, n, mix, work, ANISO_STORE, product);
    place_columns(k, d, first, count, product, rows);
    first += count;
  }
}

bool aniso_orthonormalise(size_t k, size_t d, double *rows, double *gram, double *factor) {
  aniso_syrk_rows(k, d, rows, ANISO_STORE, gram);
  if (!aniso_cholesky(k, gram, factor)) return false;
  aniso_solve(k, d, factor, rows);
  return true;
}
