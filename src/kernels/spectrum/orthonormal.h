/* Orthonormal directions from mixtures of the samples. */
#ifndef ANISO_KERNELS_SPECTRUM_ORTHONORMAL_H
#define ANISO_KERNELS_SPECTRUM_ORTHONORMAL_H

#include "kernels/spectrum/room.h"
#ifdef __FRAMAC__
#include "proofs/theorems/found.h"
#endif

/* Cholesky QR of the leading rows (k×d) that are independent. Returns their number. Rows that are
   `paired` with the eigenvalues, as nearly orthogonal eigenvectors of S, become eigenpairs. */
/*@ requires sides(m, d) && k <= m && shape(k, d) && \valid_read(SPAN(eigenvalues, m));
    requires \valid(VECTOR_ROOM) && \valid(rows + CELLS(k, d));
    requires \separated(VECTOR_ROOM, rows + CELLS(k, d), SPAN(eigenvalues, m));
    requires paired ==> holds_mixtures(rows, s, dd, k, d, m, 0);
    requires paired ==> holds_diagonal(eigenvalues, dd, k) && holds_table(rows, mixed, k, d);
    assigns *VECTOR_ROOM, rows[CELLS(k, d)];
    ensures count: \result <= k;
    ensures dependent: paired && \result < k ==> has_zero_row(mixed, \result + 1, d);
    ensures orthonormal: orthonormal_rows(rows, \result, d);
    ensures pairs: paired ==>
      holds_pairs(rows, eigenvalues, \result, d, s, 1.0, gram_limit(m, TOP)); */
size_t aniso_orthonormalise(size_t m, size_t d, size_t k, const double *eigenvalues, double *rows,
                            double *room)
    /*@ ghost (bool paired, table s, table dd, table mixed) */;

#endif
