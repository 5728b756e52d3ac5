/* What a covariance's diagonal tells of the routes that suit it. */
#ifndef ANISO_KERNELS_MATRIX_DIAGONAL_H
#define ANISO_KERNELS_MATRIX_DIAGONAL_H

#include "linalg/scalar.h"

/* The least and the largest variance, which is at least 0, and the sum of their squares. */
typedef struct {
  double least, largest, squares;
} diagonal_range;

/*@ requires order(d) && \valid_read(SQUARE(a, d));
    assigns \nothing; */
diagonal_range aniso_diagonal_range(size_t d, const double *a);

/* Whether squares of the cells, and their sums, are far from overflow and underflow. */
/*@ assigns \nothing; */
ANISO_INLINE bool is_moderate(diagonal_range range) {
  return range.least >= 0x1p-400 && range.largest <= 0x1p400;
}

#endif
