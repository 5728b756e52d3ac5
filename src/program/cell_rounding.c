#include "program/cell_rounding.h"

#include <float.h>
#include <math.h>

#include "aniso/precision.h"

bool io_are_integers(size_t count, const double *values, double limit) {
  for (size_t i = 0; i < count; i++) {
    if (values[i] != rint(values[i]) || fabs(values[i]) >= limit) return false;
  }
  return true;
}

/* Fractions such as 0.75 are floats too, but were not rounded to become so, which shows in their
   unused last bits. */
static bool are_widened_floats(size_t count, const double *values) {
  bool rounded = false;
  for (size_t i = 0; i < count; i++) {
    if (fabs(values[i]) > FLT_MAX || (double)(float)values[i] != values[i]) return false;
    if (rounded) continue;
    int exponent;
    double bits = ldexp(frexp(values[i], &exponent), FLT_MANT_DIG - 4);
    rounded = bits != rint(bits);
  }
  return rounded;
}

double io_cell_rounding(size_t count, const double *values, int bits) {
  if (bits > FLT_MANT_DIG) {
    if (!are_widened_floats(count, values)) return 0;
    bits = FLT_MANT_DIG;
  }
  if (io_are_integers(count, values, ldexp(1, bits))) return 0;
  return bits == FLT_MANT_DIG ? ANISO_FLOAT_ROUNDING : ldexp(1, -bits);
}
