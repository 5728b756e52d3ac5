#include "kernels/gaussian/low_rank_reduce.h"

#include "kernels/common/arrays.h"
#include "kernels/common/givens.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/common/outer_sums.acsl"
#include "proofs/lemmas/common/sizes.acsl"
#include "proofs/lemmas/gaussian/stacked.acsl"
#endif

/*@ requires first < d && order(n);
    assigns \nothing;
    ensures 0 < \result <= d - first && shape(n, \result) && shape(\result, n);
    ensures room: ix(\result, n, 0) == ix(n, \result, 0) <= LOW_RANK_BLOCK * n; */
static size_t block_width(size_t d, size_t first, size_t n) {
  (void)n;
  size_t width = d - first < LOW_RANK_BLOCK ? d - first : LOW_RANK_BLOCK;
  //@ assert 0 <= ix(width, n, 0) == ix(n, width, 0) <= ix(LOW_RANK_BLOCK, n, 0);
  return width;
}

void aniso_gram_of_vectors(size_t d, const double *mean_p, size_t k_p, const double *factor_p,
                           const double *mean_q, size_t k_q, const double *factor_q,
                           const double *signs, double scale, size_t n, double *square,
                           double *block) /*@ ghost (gram_matrix g) */ {
  aniso_fill(cells(n, n), 0, square);
  /*@ loop invariant 0 <= first <= d;
      loop invariant sums: holds_stacked_gram{Pre, Here}(square, n, STACKED, first);
      loop assigns first, *SQUARE(square, n), *TWO_BLOCKS;
      loop variant d - first; */
  for (size_t first = 0; first < d;) {
    size_t width = block_width(d, first, n);
    //@ assert vectors: same_vectors{Pre, Here}(LOW_RANK_ROWS);
    //@ assert weights: same_weights{Pre, Here}(signs, n, k_q);
    aniso_stack_vectors(d, mean_p, k_p, factor_p, mean_q, k_q, factor_q, signs, scale, first, n,
                        width, block);
    //@ assert columns: holds_columns{Pre, Here}(block, n, width, first, STACKED);
    //@ assert kept: holds_stacked_gram{Pre, Here}(square, n, STACKED, first);
    aniso_syrk_rows(n, width, block, ANISO_ADD, square);
    //@ assert added: holds_stacked_gram{Pre, Here}(square, n, STACKED, first + width);
    first += width;
  }
  aniso_mirror_lower(n, square);
  //@ assert reduced: reduces_vectors{Pre, Here}(square, n, STACKED);
}

/* Rotates the columns of a block (n×width) into R. */
/*@ requires order(n) && shape(n, width) && shape(width, n) && \valid_read(block + CELLS(n, width));
    requires \valid(rows + CELLS(width, n)) && \valid(SQUARE(r, n)) && is_upper(r, n);
    requires \separated(block + CELLS(n, width), rows + CELLS(width, n), SQUARE(r, n));
    assigns rows[CELLS(width, n)], *SQUARE(r, n);
    ensures triangle: is_upper(r, n);
    ensures gain: \forall integer i, j; 0 <= i < n && 0 <= j < n ==> OUTER_SUM(r, n, i, j, n) ==
      \old(OUTER_SUM(r, n, i, j, n) + row_dot(block, block, width, i, j, width)); */
static void fold_block(size_t n, size_t width, const double *block, double *rows, double *r) {
  aniso_transpose(n, width, block, rows);
  //@ assert flipped: is_flipped{Pre, Here}(block, rows, n, width);
  //@ assert kept: same_but_row{Pre, Here}(r, n, n, n);
  //@ assert ready: can_fold(rows, width, r, n);
  aniso_fold_rows(width, n, rows, r);
}

void aniso_triangle_of_vectors(size_t d, const double *mean_p, size_t k_p, const double *factor_p,
                               const double *mean_q, size_t k_q, const double *factor_q,
                               const double *signs, double scale, size_t n, double *square,
                               double *block) /*@ ghost (gram_matrix g) */ {
  aniso_scaled_identity(n, 0, square);
  /*@ loop invariant 0 <= first <= d;
      loop invariant triangle: is_upper(square, n);
      loop invariant sums: holds_stacked_root{Pre, Here}(square, n, STACKED, first);
      loop assigns first, *SQUARE(square, n), *TWO_BLOCKS;
      loop variant d - first; */
  for (size_t first = 0; first < d;) {
    size_t width = block_width(d, first, n);
    //@ assert vectors: same_vectors{Pre, Here}(LOW_RANK_ROWS);
    //@ assert weights: same_weights{Pre, Here}(signs, n, k_q);
    aniso_stack_vectors(d, mean_p, k_p, factor_p, mean_q, k_q, factor_q, signs, scale, first, n,
                        width, block);
    //@ assert columns: holds_columns{Pre, Here}(block, n, width, first, STACKED);
    //@ assert spared: same_but_row{LoopCurrent, Here}(square, n, n, n);
    //@ assert kept: holds_stacked_root{Pre, Here}(square, n, STACKED, first);
    fold_block(n, width, block, block + LOW_RANK_BLOCK * n, square);
    //@ assert added: holds_stacked_root{Pre, Here}(square, n, STACKED, first + width);
    first += width;
  }
  //@ assert signs: same_weights{Pre, Here}(signs, n, k_q);
  //@ assert folded: folds_vectors{Pre, Here}(square, n, STACKED);
}
