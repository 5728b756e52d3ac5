#include "kernels/spectrum/offset.h"

double aniso_squared_centre(size_t d, const double *room) {
  double sum = 0;
  /*@ loop invariant 0 <= j <= d && sum == squared_centre(room, d, j);
      loop assigns j, sum;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    double cell = (ORIGINS[j] + SHIFTS[j]) * SCALES[j];
    sum += cell * cell;
  }
  return sum;
}

double aniso_offset_ratio(size_t n, double squares, double gain, double trace) {
  return trace == 0 ? 0 : (double)n * squares / (1 / gain * trace);
}
