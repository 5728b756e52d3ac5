/* The spectrum's fast routes, through the smaller of the covariance and Gram matrices. */
#ifndef ANISO_KERNELS_SPECTRUM_GRAM_H
#define ANISO_KERNELS_SPECTRUM_GRAM_H

#include "kernels/spectrum/frame.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/spectrum/found.acsl"
#endif

/* The eigenvalues of the r×r lower triangle in MATRIX, and its eigenvectors into VECTORS. */
/*@ requires sides(m, d) && r <= m && \valid(VECTOR_ROOM) && \valid(SPAN(eigenvalues, r));
    requires \separated(SPAN(eigenvalues, r), VECTOR_ROOM);
    assigns *PAST_FRAME(vector_room(m, d)), *SPAN(eigenvalues, r);
    ensures sorted: \result ==> descending(eigenvalues, r);
    ensures orthonormal: \result ==> orthonormal_rows(VECTOR_ROWS, r, r);
    ensures values: \result ==> is_diagonal_of(eigenvalues, MATRIX, r);
    ensures basis: \forall table a;
      \result && holds_lower{Pre}(MATRIX, a, r) && is_transpose(a, a, r, r) ==>
      diagonalise(VECTOR_ROWS, MATRIX, a, r); */
bool aniso_gram_eigen(size_t m, size_t d, size_t r, bool relative, double *eigenvalues,
                      double *room);

/* aniso_copy for k rows of d cells. */
/*@ requires shape(k, d) && \valid_read(from + CELLS(k, d)) && \valid(to + CELLS(k, d));
    requires \separated(from + CELLS(k, d), to + CELLS(k, d));
    assigns to[CELLS(k, d)];
    ensures copied: rows_copied{Pre, Post}(from, to, k, d); */
void aniso_copy_rows(size_t k, size_t d, const double *from, double *to);

/* The most that the rank can be, given the centring and the constant columns. */
/*@ requires n > 0 && d <= ANISO_MAX_CELLS && \valid_read(FRAME);
    assigns \nothing;
    ensures \result < n && \result <= d; */
size_t aniso_possible_rank(size_t n, size_t d, const double *room);

/* Whether the first `count` eigenvalues of that matrix are all clear of the samples' rounding, and
   so close to the largest that their roots err by no more than about m·ε times its root. */
/*@ requires count <= m && d <= ANISO_MAX_CELLS && \valid_read(FRAME);
    requires \valid_read(SPAN(eigenvalues, m));
    assigns \nothing; */
bool aniso_gram_resolves(size_t n, size_t d, size_t m, size_t count, double precision,
                         const double *eigenvalues, const double *room);

/* Multiplies cell (i, j) of the lower triangle of a (m×m) by units i and j. */
/*@ requires order(m) && \valid_read(SPAN(units, m)) && \valid(SQUARE(a, m));
    assigns *SQUARE(a, m); */
void aniso_restore_units(size_t m, const double *units, double *a);

#endif
