/* Euclidean norms that neither overflow nor underflow on the way. */
#ifndef ANISO_KERNELS_MATRIX_NORMS_H
#define ANISO_KERNELS_MATRIX_NORMS_H

#include "aniso/root.h"

/* That of `rows` runs of `columns` finite cells. */
/*@ requires shape(rows, columns) && \valid_read(x + CELLS(rows, columns));
    assigns \nothing;
    ensures \result >= 0 && \result == \sqrt(squared_rows(x, columns, rows)); */
double aniso_norm_of(size_t rows, size_t columns, const double *x);

/*@ assigns \nothing;
    ensures \result >= 0 && \result == hypotenuse(x, y); */
double aniso_hypotenuse(double x, double y);

#endif
