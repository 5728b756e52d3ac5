#include "kernels/spectrum/orthonormal.h"

#include "kernels/spectrum/cholesky_qr.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/mixtures.acsl"
#include "proofs/lemmas/spectrum/orthonormal.acsl"
#endif

/* Returns how many of the rows one pass has made orthonormal. */
/*@ requires sides(m, d) && k <= m && shape(k, d) && \valid(VECTOR_ROOM);
    requires \valid(rows + CELLS(k, d)) && \separated(VECTOR_ROOM, rows + CELLS(k, d));
    requires paired ==> holds_mixtures(rows, s, dd, k, d, m, 0) && holds_table(rows, mixed, k, d);
    assigns *VECTOR_ROOM, rows[CELLS(k, d)];
    ensures count: \result <= k;
    ensures dependent: paired && \result < k ==> has_zero_row(mixed, \result + 1, d);
    ensures orthonormal: orthonormal_rows(rows, \result, d);
    ensures pairs: paired && \result > 0 ==> holds_mixtures(rows, s, dd, \result, d, m, 1); */
static size_t pass_independent(size_t m, size_t d, size_t k, double *rows, double *room)
/*@ ghost (bool paired, table s, table dd, table mixed) */ {
  /*@ loop invariant 0 <= count <= k;
      loop invariant mixtures: paired ==> holds_mixtures(rows, s, dd, count, d, m, 0);
      loop invariant held: paired ==> holds_table(rows, mixed, count, d);
      loop invariant dependent: paired && count < k ==> has_zero_row(mixed, count + 1, d);
      loop assigns count, *VECTOR_ROOM, rows[CELLS(k, d)];
      loop variant count; */
  for (size_t count = k; count > 0; count--) {
    //@ assert lies_within(count, count, m, m) && lies_within(count, d, k, d);
    if (aniso_cholesky_qr(count, d, rows, MATRIX, VECTORS) /*@ ghost (paired, s, dd, m, 0) */)
      return count;
    //@ assert fewer: rows_copied{LoopCurrent, Here}(rows, rows, count - 1, d);
  }
  return 0;
}

size_t aniso_orthonormalise(size_t m, size_t d, size_t k, const double *eigenvalues, double *rows,
                            double *room)
/*@ ghost (bool paired, table s, table dd, table mixed) */ {
  size_t count = pass_independent(m, d, k, rows, room) /*@ ghost (paired, s, dd, mixed) */;
  //@ assert lies_within(count, count, m, m) && lies_within(count, d, k, d);
  /* One pass loses orthogonality in step with the range of the eigenvalues. */
  bool steep = count > 0 && eigenvalues[count - 1] < 0x1p-36 * eigenvalues[0];
  bool twice = steep && aniso_cholesky_qr(count, d, rows, MATRIX,
                                          VECTORS) /*@ ghost (paired, s, dd, m, 1) */;
  (void)twice;
  /*@ ghost if (paired && count > 0)
        mixtures_are_pairs(m, count, d, rows, eigenvalues, s, dd, twice ? 2 : 1); */
  return count;
}
