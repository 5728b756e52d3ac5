/* Trusted: the wrappers of src/linalg/portable/arithmetic.h as the rounding pass sees them. */
#ifndef ANISO_PROOFS_ROUNDING_ARITHMETIC_H
#define ANISO_PROOFS_ROUNDING_ARITHMETIC_H

#ifdef __FRAMAC__
#include "proofs/lemmas/linalg/rounding.acsl"
#endif

#define DOT_STEP(a, b, n, i, j, k, sum, term, next)                                        \
  (counts((k) + 1, (k) + 2) &&                                                             \
   dot_step(sum, row_dot(a, b, n, i, j, k), abs_row_dot(a, b, n, i, j, k), gamma((k) + 1), \
            gamma((k) + 2), AT(a, n, i, k) * AT(b, n, j, k), term, next))
#define LAST_TERM(l, n, i, j, x, rest, term)                                          \
  last_term((x)-row_dot(l, l, n, i, j, j), abs_row_dot(l, l, n, i, j, j), rest, term, \
            gamma((j) + 1), column_gamma(j))

/*@ assigns \nothing;
    ensures rounded_sum(a, b, \result); */
double fl_add(double a, double b);

/*@ assigns \nothing;
    ensures rounded_difference(a, b, \result); */
double fl_sub(double a, double b);

/*@ assigns \nothing;
    ensures rounded_product(a, b, \result); */
double fl_mul(double a, double b);

/*@ requires b > 0;
    assigns \nothing;
    ensures rounded_quotient(a, b, \result); */
double fl_div(double a, double b);

/*@ requires a > 0;
    assigns \nothing;
    ensures \result > 0 && rounded_root(a, \result); */
double fl_sqrt(double a);

#endif
