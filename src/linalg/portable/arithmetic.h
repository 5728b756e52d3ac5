/* The steps of the portable products and of Cholesky. Over the reals their contracts are the
   equalities here; with ANISO_ROUNDING, the error bounds of proofs/rounding/arithmetic.h. */
#ifndef ANISO_LINALG_PORTABLE_ARITHMETIC_H
#define ANISO_LINALG_PORTABLE_ARITHMETIC_H

#include "linalg/arithmetic.h"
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

/* s is the computed value of `exact`, a sum of k products whose magnitudes add up to `size`. */
#define SUMMED(s, exact, size, k) ((s) == (exact))
/* Steps that an exact proof does not need. */
#define IF_ROUNDED(step) (0 == 0)
#define LAST_TERM(l, n, i, j, x, rest, cell, root) (0 == 0)

/*@ assigns \nothing;
    ensures \result == mac(sum, x, y); */
ANISO_INLINE double add_product(double sum, double x, double y);

/*@ assigns \nothing;
    ensures \result == updated(mode, before, sum); */
ANISO_INLINE double update_cell(int mode, double before, double sum);

/*@ requires a > 0;
    assigns \nothing;
    ensures \result > 0 && \result * \result == a; */
ANISO_INLINE double fl_sqrt(double a) { return real_sqrt(a); }

#endif

ANISO_INLINE double add_product(double sum, double x, double y) {
  double term = fl_mul(x, y), next = fl_add(sum, term);
  //@ assert IF_ROUNDED(takes_product(sum, x, y, term, next));
  return next;
}

ANISO_INLINE double update_cell(int mode, double before, double sum) {
  double after = mode == ANISO_STORE ? sum : mode > 0 ? fl_add(before, sum) : fl_sub(before, sum);
  //@ assert IF_ROUNDED(takes_sum(mode, before, sum, after));
  return after;
}

#endif
