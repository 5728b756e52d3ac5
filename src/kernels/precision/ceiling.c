#include "kernels/precision/ceiling.h"

#include "kernels/precision/allowance.h"

/* Just over WIDEST_REPAIR, and the same number in the logic as in a double. */
#define OVER_WIDEST_REPAIR 0x1.4p-12

/* The allowances of cells.c and directions.c fall with the variance, and none exceeds this one. */
/*@ requires order(d) && narrow > 0;
    assigns \nothing;
    ensures \result == repair_noise(d, rounding, absolute, wide, narrow); */
static double noise_between(size_t d, double rounding, double absolute, double wide,
                            double narrow) {
  double root = real_sqrt(greater(rounding, ANISO_EPSILON));
  double arithmetic =
      lesser(greater(root, noise_of_doubles(d) * wide / narrow), OVER_WIDEST_REPAIR);
  double cell = rounding + (absolute + SMALLEST_DOUBLE) / narrow;
  return 4 * arithmetic + 16 * real_sqrt((double)d) * cell;
}

double aniso_repair_noise(size_t d, const double *a, double rounding, double absolute) {
  double wide = 0, narrow = 0;
  /*@ loop invariant 0 <= i <= d;
      loop invariant narrow > 0 ? is_variance(narrow, a, d) && is_variance(wide, a, d) : wide == 0;
      loop assigns i, wide, narrow;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double variance = a[idx(d, d, i, i)];
    //@ assert is_variance(variance, a, d);
    if (variance <= 0) continue;
    narrow = narrow > 0 ? lesser(narrow, variance) : variance;
    wide = greater(wide, variance);
  }
  return narrow > 0 ? noise_between(d, rounding, absolute, wide, narrow) : 0;
}
