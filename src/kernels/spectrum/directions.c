#include "kernels/spectrum/directions.h"

#include "kernels/common/arrays.h"

/*@ requires shape(k, d) && shape(k, count) && left + count <= d;
    requires \valid_read(block + CELLS(k, count)) && \valid(rows + CELLS(k, d));
    assigns rows[CELLS(k, d)]; */
static void place_columns(size_t k, size_t d, size_t left, size_t count, const double *block,
                          double *rows) {
  /*@ loop invariant 0 <= i <= k;
      loop assigns i, rows[CELLS(k, d)];
      loop variant k - i; */
  for (size_t i = 0; i < k; i++)
    /*@ loop invariant 0 <= j <= count;
        loop assigns j, rows[CELLS(k, d)];
        loop variant count - j; */
    for (size_t j = 0; j < count; j++) rows[idx(k, d, i, left + j)] = block[idx(k, count, i, j)];
}

void aniso_mix_samples(size_t m, size_t d, const double *x, size_t k, double *directions,
                       double *room) {
  //@ assert lies_within(k, m, m, m);
  const double *mix = VECTORS;
  /*@ loop invariant 0 <= left <= d;
      loop assigns left, *VECTOR_ROOM, directions[CELLS(k, d)];
      loop variant d - left; */
  for (size_t left = 0; left < d;) {
    size_t count = block_length(d - left);
    //@ assert fits_block(m, count) && fits_block(k, count);
    aniso_load_block(m, d, x, room, 0, m, left, count, BLOCKS);
    aniso_gemm(k, count, m, mix, BLOCKS, ANISO_STORE, SECOND_BLOCK);
    place_columns(k, d, left, count, SECOND_BLOCK, directions);
    left += count;
  }
}

void aniso_mix_steps(size_t m, size_t d, const double *source, size_t steps, size_t k,
                     double *directions, double *room) {
  //@ assert lies_within(k, steps, m, m) && lies_within(steps, steps, m, m);
  aniso_gemm(k, steps, steps, VECTORS, UNDO_STEPS, ANISO_STORE, MATRIX);
  /*@ loop invariant 0 <= left <= d;
      loop assigns left, *WHOLE_ROOM, directions[CELLS(k, d)];
      loop variant d - left; */
  for (size_t left = 0; left < d;) {
    size_t count = block_length(d - left);
    //@ assert fits_block(steps, count) && fits_block(k, count);
    aniso_load_steps(m, d, source, steps, left, count, room);
    aniso_gemm(k, count, steps, MATRIX, SECOND_BLOCK, ANISO_STORE, BLOCKS);
    place_columns(k, d, left, count, BLOCKS, directions);
    left += count;
  }
}

/* Returns false, and leaves the rows (k×d), if they are dependent. */
/*@ requires order(k) && shape(k, d) && \valid(rows + CELLS(k, d));
    requires \valid(SQUARE(gram, k)) && \valid(SQUARE(factor, k));
    requires \separated(rows + CELLS(k, d), SQUARE(gram, k), SQUARE(factor, k));
    assigns rows[CELLS(k, d)], *SQUARE(gram, k), *SQUARE(factor, k); */
static bool cholesky_qr(size_t k, size_t d, double *rows, double *gram, double *factor) {
  aniso_syrk_rows(k, d, rows, ANISO_STORE, gram);
  if (!aniso_cholesky(k, gram, factor)) return false;
  aniso_solve(k, d, factor, rows);
  return true;
}

size_t aniso_orthonormalise(size_t m, size_t d, size_t k, const double *eigenvalues,
                            double *directions, double *room) {
  double *gram = MATRIX, *factor = VECTORS;
  size_t count = k;
  /*@ loop invariant 0 <= count <= k;
      loop assigns count, *VECTOR_ROOM, directions[CELLS(k, d)];
      loop variant count; */
  for (; count > 0; count--) {
    //@ assert lies_within(count, count, m, m) && lies_within(count, d, k, d);
    if (!cholesky_qr(count, d, directions, gram, factor)) continue;
    /* One pass loses orthogonality in step with the range of the eigenvalues. */
    if (eigenvalues[count - 1] < 0x1p-36 * eigenvalues[0])
      cholesky_qr(count, d, directions, gram, factor);
    break;
  }
  return count;
}
