/* The sum of the inverses of several tridiagonal matrices, from their diagonals and ratios. */
#ifndef ANISO_KERNELS_MATRIX_INVERSES_H
#define ANISO_KERNELS_MATRIX_INVERSES_H

#include "kernels/matrix/zolotarev.h"

/* Cells decay away from the diagonal, and subnormal numbers are slow. So in a matrix whose largest
   eigenvalue is about 1, a cell under this is zero. */
#define NEGLIGIBLE 0x1p-100

/* A row of MOST_POLES cells for each row of the matrices. */
#define TABLE(x) SPAN(x, MOST_POLES *d)

/* The lower triangle of factor·Σ G, with `middle` for the sum's diagonal. Below its diagonal, row i
   of each G is the row above times that pole's cell in row i of `ratios`. */
/*@ requires order(d) && d >= 8 && groups <= MOST_GROUPS && \valid_read(SPAN(middle, d));
    requires \valid_read(TABLE(ratios)) && \valid_read(TABLE(diagonals));
    requires \valid(SQUARE(sum, d)) && \valid(SPAN(work, 8 * d));
    requires \separated(SPAN(work, 8 * d), SQUARE(sum, d), \union(TABLE(ratios), TABLE(diagonals)));
    assigns *SQUARE(sum, d), *SPAN(work, 8 * d); */
void aniso_sum_inverses(size_t d, size_t groups, const double *ratios, const double *diagonals,
                        const double *middle, double factor, double *sum, double *work);

#endif
