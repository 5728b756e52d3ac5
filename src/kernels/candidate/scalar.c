#include "kernels/candidate/scalar.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"

/* The margins outweigh those of mul_down, with which the guess is checked. */
double aniso_guess_root(double x) { return real_sqrt(greater(x, 0) + 0x1p-1066) * (1 + 0x1p-50); }

double aniso_guess_unit(size_t count, const double *x, double other) {
  return unit_scale(greater(aniso_largest_magnitude(count, x), greater(other, 0x1p-1022)));
}

int64_t aniso_guess_multiple(double x, double unit) {
  double ratio = x / unit;
  return real_abs(ratio) < 0x1p62 ? (int64_t)ratio : 0;
}
