/* The operations whose rounding is analysed. The build and the proofs over the reals see these
   bodies. The rounding pass, which defines ANISO_ROUNDING, sees trusted contracts instead. */
#ifndef ANISO_LINALG_PORTABLE_ARITHMETIC_H
#define ANISO_LINALG_PORTABLE_ARITHMETIC_H

#include "linalg/scalar.h"

#ifdef ANISO_ROUNDING
#include "proofs/rounding/arithmetic.h"
#else

/*@ assigns \nothing;
    ensures \result == a + b; */
ANISO_INLINE double fl_add(double a, double b) { return a + b; }

/*@ assigns \nothing;
    ensures \result == a - b; */
ANISO_INLINE double fl_sub(double a, double b) { return a - b; }

/*@ assigns \nothing;
    ensures \result == a * b; */
ANISO_INLINE double fl_mul(double a, double b) { return a * b; }

/*@ requires b > 0;
    assigns \nothing;
    ensures \result * b == a; */
ANISO_INLINE double fl_div(double a, double b) { return a / b; }

/*@ requires a > 0;
    assigns \nothing;
    ensures \result > 0 && \result * \result == a; */
ANISO_INLINE double fl_sqrt(double a) { return real_sqrt(a); }

#endif
#endif
