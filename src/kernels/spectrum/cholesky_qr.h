/* One pass of Cholesky QR. */
#ifndef ANISO_KERNELS_SPECTRUM_CHOLESKY_QR_H
#define ANISO_KERNELS_SPECTRUM_CHOLESKY_QR_H

#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/theorems/found.h"
#endif

/* Returns false, and leaves the rows (k×d), if they are dependent. */
/*@ requires order(k) && shape(k, d) && \valid(rows + CELLS(k, d));
    requires \valid(SQUARE(gram, k)) && \valid(SQUARE(factor, k));
    requires \separated(rows + CELLS(k, d), SQUARE(gram, k), SQUARE(factor, k));
    requires k <= m <= ANISO_MAX_ORDER && passes <= 1;
    requires paired ==> holds_mixtures(rows, s, dd, k, d, m, passes);
    assigns rows[CELLS(k, d)], *SQUARE(gram, k), *SQUARE(factor, k);
    ensures orthonormal: \result ==> orthonormal_rows(rows, k, d);
    ensures pairs: \result && paired ==> holds_mixtures(rows, s, dd, k, d, m, passes + 1);
    ensures dependent: \forall table y;
      !\result && paired && holds_table{Pre}(rows, y, k, d) ==> has_zero_row(y, k, d);
    ensures untouched: !\result ==> rows_copied{Pre, Post}(rows, rows, k, d); */
bool aniso_cholesky_qr(size_t k, size_t d, double *rows, double *gram, double *factor)
    /*@ ghost (bool paired, table s, table dd, size_t m, size_t passes) */;

#endif
