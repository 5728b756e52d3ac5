/* The operations whose rounding is analysed. The build and the proofs over the reals see these
   bodies. The rounding pass, which defines ANISO_ROUNDING, sees trusted contracts instead, and
   error bounds in place of the equalities in the three predicates. */
#ifndef ANISO_LINALG_PORTABLE_ARITHMETIC_H
#define ANISO_LINALG_PORTABLE_ARITHMETIC_H

#include "linalg/linalg.h"
#include "linalg/scalar.h"

#ifdef ANISO_ROUNDING
#include "proofs/rounding/arithmetic.h"
#else

/*@
  // s is the dot product of two rows. With it, a cell and the diagonal of L add up to A's cell x.
  predicate computed_dot{L}(real s, double *a, double *b, integer n,
                            integer i, integer j, integer k) = s == row_dot(a, b, n, i, j, k);
  predicate completes{L}(double *l, integer n, integer i, integer j,
                         real cell, real diagonal, real x) =
    mac(row_dot(l, l, n, i, j, j), cell, diagonal) == x;
  predicate computed_rest{L}(real rest, double *l, integer n, integer i, integer j, real x) =
    rest == x - row_dot(l, l, n, i, j, j);
*/

/* The premises of the rounding pass's lemmas, which an exact proof does not need. */
#define DOT_STEP(a, b, n, i, j, k, sum, term, next) (0 == 0)
#define LAST_TERM(l, n, i, j, x, rest, term) (0 == 0)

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
