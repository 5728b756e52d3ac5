/* The bodies of the fl_ functions, for linalg/arithmetic.h. Each is one operation. */
#ifndef ANISO_LINALG_ARITHMETIC_BODIES_H
#define ANISO_LINALG_ARITHMETIC_BODIES_H

#include "linalg/arithmetic_contracts.h"

ANISO_INLINE double fl_add(double a, double b) { return a + b; }
ANISO_INLINE double fl_sub(double a, double b) { return a - b; }
ANISO_INLINE double fl_mul(double a, double b) { return a * b; }
ANISO_INLINE double fl_div(double a, double b) { return a / b; }
ANISO_INLINE bool fl_less(double a, double b) { return a < b; }
ANISO_INLINE double fl_size(size_t n) {
  //@ assert in_range(n);
  return (double)n;
}

#endif
