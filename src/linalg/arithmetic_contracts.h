/* The operations whose rounding is analysed. Over the reals they are exact. With ANISO_ROUNDING
   they err as IEEE 754 allows: the pass `ieee` proves those contracts of the bodies, and the pass
   `rounding` builds on them. A finite result has finite operands, so one last test of finiteness
   covers a whole computation. */
#ifndef ANISO_LINALG_ARITHMETIC_CONTRACTS_H
#define ANISO_LINALG_ARITHMETIC_CONTRACTS_H

#include "linalg/index.h"

#ifdef ANISO_ROUNDING
#include "spec/rounding.acsl"

/*@ assigns \nothing;
    ensures operands: finite(\result) ==> finite(a) && finite(b);
    ensures error: finite(\result) ==> near(\result, a + b); */
ANISO_INLINE double fl_add(double a, double b);

/*@ assigns \nothing;
    ensures operands: finite(\result) ==> finite(a) && finite(b);
    ensures error: finite(\result) ==> near(\result, a - b); */
ANISO_INLINE double fl_sub(double a, double b);

/*@ assigns \nothing;
    ensures operands: finite(\result) ==> finite(a) && finite(b);
    ensures error: finite(\result) ==> near(\result, a * b); */
ANISO_INLINE double fl_mul(double a, double b);

/*@ assigns \nothing;
    ensures operands: finite(\result) && finite(b) ==> finite(a) && !is_zero(b);
    ensures error: finite(\result) && finite(b) ==> near(\result, a / b); */
ANISO_INLINE double fl_div(double a, double b);

#else

/*@ assigns \nothing;
    ensures \result == a + b; */
ANISO_INLINE double fl_add(double a, double b);

/*@ assigns \nothing;
    ensures \result == a - b; */
ANISO_INLINE double fl_sub(double a, double b);

/*@ assigns \nothing;
    ensures \result == a * b; */
ANISO_INLINE double fl_mul(double a, double b);

/*@ requires b > 0;
    assigns \nothing;
    ensures \result * b == a; */
ANISO_INLINE double fl_div(double a, double b);

#endif

/*@ assigns \nothing;
    ensures finite(a) && finite(b) ==> (\result <==> is_positive(b - a)); */
ANISO_INLINE bool fl_less(double a, double b);

/*@ requires n <= 9007199254740992;
    assigns \nothing;
    ensures finite: finite(\result);
    ensures exact: is_same(\result, n); */
ANISO_INLINE double fl_size(size_t n);

#endif
