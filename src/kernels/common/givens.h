/* QR by Givens rotations. They never form a square, so a short row keeps its digits beside a long
   one. */
#ifndef ANISO_KERNELS_COMMON_GIVENS_H
#define ANISO_KERNELS_COMMON_GIVENS_H

#include "linalg/scalar.h"
#ifdef __FRAMAC__
#include "spec/triangle.acsl"
#endif

/* Rotates `rows` (count×m), which are destroyed, into the upper triangle R (m×m), so that RᵀR gains
   their outer products. A row of R that no rotation has reached stays as it was. */
/*@ requires order(m) && shape(count, m);
    requires \valid(rows + CELLS(count, m)) && \valid(SQUARE(upper, m));
    assigns rows[CELLS(count, m)], *SQUARE(upper, m);
    ensures triangle: can_fold{Pre}(rows, count, upper, m) ==>
      is_upper(upper, m) && diagonal_grew{Pre, Post}(upper, m);
    ensures gain: can_fold{Pre}(rows, count, upper, m) ==>
      gains_rows{Pre, Post}(upper, rows, count, m); */
void aniso_fold_rows(size_t count, size_t m, double *rows, double *upper);

/* Rotates the rows below `top` into that row until their cells in `column` are gone, and the rows
   of `companion` likewise. Both are m×m. */
/*@ requires order(m) && top < m && column < m;
    requires \valid(SQUARE(a, m)) && \valid(SQUARE(companion, m));
    assigns *SQUARE(a, m), *SQUARE(companion, m); */
void aniso_clear_column(size_t m, size_t top, size_t column, double *a, double *companion);

/* The transpose of R, with any diagonal cell under `least` raised to that. */
/*@ requires order(m) && least > 0 && \valid_read(SQUARE(upper, m)) && \valid(SQUARE(l, m));
    assigns *SQUARE(l, m);
    ensures triangle: lower_triangular(l, m) && positive_diagonal(l, m);
    ensures flipped: rises_above{Pre}(upper, l, m, least) ==>
      \forall integer i, j; 0 <= i < m && 0 <= j < m ==>
        AT(l, m, i, j) == \old(AT(upper, m, j, i)); */
void aniso_lower_factor(size_t m, const double *upper, double least, double *l);

/* level·I (m×m), from which a triangle or a product of rotations starts. */
/*@ requires order(m) && \valid(SQUARE(a, m));
    assigns *SQUARE(a, m);
    ensures is_scalar_matrix(a, m, level); */
void aniso_scaled_identity(size_t m, double level, double *a);

#endif
