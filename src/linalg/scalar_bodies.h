/* The bodies of the functions in linalg/scalar.h, which includes this file. */
#ifndef ANISO_LINALG_SCALAR_BODIES_H
#define ANISO_LINALG_SCALAR_BODIES_H

#include <float.h>
#include <math.h>

#include "linalg/index.h"

#if FLT_EVAL_METHOD == 2 || FLT_EVAL_METHOD < 0
#error "aniso needs each operation rounded to double: on x86, compile with -msse2 -mfpmath=sse"
#endif

ANISO_INLINE double real_abs(double x) { return fabs(x); }
ANISO_INLINE double with_sign_of(double x, double y) { return copysign(x, y); }
ANISO_INLINE double real_sqrt(double x) { return sqrt(x); }
ANISO_INLINE double real_log(double x) { return log(x); }
ANISO_INLINE double real_pow(double x, double power) { return pow(x, power); }
ANISO_INLINE double fl_multiply_add(double x, double y, double sum) { return sum + x * y; }
ANISO_INLINE double fl_fused(double x, double y, double sum) { return fma(x, y, sum); }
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

/* Both scales are built from biased exponents: 2^k has the bits (1023 + k) << 52. */
ANISO_INLINE double unit_scale(double x) {
  if (x == 0) return 1;
  uint64_t biased = (double_bits){.value = x}.bits >> 52 & 0x7ff;
  uint64_t held = biased < 1 ? 1 : biased > 2045 ? 2045 : biased;
  return (double_bits){.bits = (2046 - held) << 52}.value;
}

/* Half of unit_scale's exponent, rounded up. */
ANISO_INLINE double unit_root_scale(double x) {
  uint64_t biased = (double_bits){.value = unit_scale(x)}.bits >> 52;
  return (double_bits){.bits = (biased / 2 + 512) << 52}.value;
}

#endif
