#include "kernels/matrix/diagonal.h"

#include "kernels/common/guards.h"

diagonal_range aniso_diagonal_range(size_t d, const double *a) {
  diagonal_range range = {ANISO_MAX_DOUBLE, 0, 0};
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, range;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double cell = a[idx(d, d, i, i)];
    range.least = lesser(cell, range.least);
    range.largest = greater(cell, range.largest);
    range.squares += cell * cell;
  }
  return range;
}
