/* The bodies of the functions in linalg/scalar.h, which includes this file. */
#ifndef ANISO_LINALG_SCALAR_BODIES_H
#define ANISO_LINALG_SCALAR_BODIES_H

#include <math.h>

#include "linalg/index.h"

ANISO_INLINE double real_abs(double x) { return fabs(x); }
ANISO_INLINE double with_sign_of(double x, double y) { return copysign(x, y); }
ANISO_INLINE double real_sqrt(double x) { return sqrt(x); }
ANISO_INLINE double real_log(double x) { return log(x); }
ANISO_INLINE double real_pow(double x, double power) { return pow(x, power); }
ANISO_INLINE double plus_infinity(void) { return (double)INFINITY; }

ANISO_INLINE double log_ratio(double x, double y) {
  double ratio = x / y;
  return isnormal(ratio) ? log(ratio) : log(x) - log(y);
}

ANISO_INLINE double x_minus_log1p(double x) {
  if (x < -0.5 || x > 1) return x - log1p(x);
  /* With s = x / (2 + x), log(1 + x) = 2 (s + s³/3 + s⁵/5 + ...) and x - 2s = x s. Here s² ≤ 1/9,
     so 18 terms reach the last bit. They are summed as two chains that run side by side. */
  double s = x / (2 + x), s2 = s * s, s4 = s2 * s2, even = 0, odd = 0;
  for (int k = 35; k >= 3; k -= 4) {
    even = even * s4 + 1.0 / k;
    odd = odd * s4 + 1.0 / (k + 2);
  }
  return s * (x - 2 * s2 * (even + s2 * odd));
}

typedef union {
  double value;
  uint64_t bits;
} double_bits;

/* ⌊log₂|x|⌋ held within ±1022, and 0 for x = 0. */
ANISO_INLINE int clamped_exponent(double x) {
  int exponent = (int)((double_bits){.value = x}.bits >> 52 & 0x7ff) - 1023;
  if (exponent < -1022) return x == 0 ? 0 : -1022;
  return exponent > 1022 ? 1022 : exponent;
}

ANISO_INLINE double power_of_two(int exponent) {
  int biased = exponent + 1023;
  return (double_bits){.bits = (uint64_t)biased << 52}.value;
}

ANISO_INLINE double unit_scale(double x) { return power_of_two(-clamped_exponent(x)); }

ANISO_INLINE double unit_root_scale(double x) {
  return power_of_two(511 - (clamped_exponent(x) + 1022) / 2);
}

#endif
