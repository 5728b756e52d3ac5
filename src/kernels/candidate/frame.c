#include "kernels/candidate/frame.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/covariance/survey.h"

void aniso_guess_frame(size_t n, size_t d, const double *x, double *centre, double *scale) {
  aniso_survey(n, d, double_samples(x, d), NULL, 0, 1, (double)n, false, centre, scale);
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, centre[0 .. d - 1], scale[0 .. d - 1];
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    centre[j] = x[idx(n, d, 0, j)] + centre[j] / QUARTER;
    /* Within 2^±500, undoing one scale leaves room to undo another. */
    scale[j] = unit_scale(lesser(scale[j], 0x1p500));
  }
}

double aniso_guess_scale(size_t count, const double *a) {
  return unit_scale(aniso_largest_magnitude(count, a));
}
