/* The contracts of src/linalg/portable/arithmetic.h as the pass `rounding` reads them. */
#ifndef ANISO_PROOFS_ROUNDING_ARITHMETIC_H
#define ANISO_PROOFS_ROUNDING_ARITHMETIC_H

#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/linalg/rounding.acsl"
#endif

#define SUMMED(s, exact, size, k) summed(s, exact, size, k)
#define IF_ROUNDED(step) (step)
#define LAST_TERM(l, n, i, j, x, rest, cell, root)                                          \
  last_term((x)-row_dot(l, l, n, i, j, j), abs_row_dot(l, l, n, i, j, j), rest, cell, root, \
            gamma((j) + 1), column_gamma(j))

/*@ assigns \nothing;
    ensures \forall real exact, size, integer k; summed(sum, exact, size, k) && is_count(k) ==>
      summed(\result, mac(exact, x, y), with_term(size, x, y), k + 1); */
ANISO_INLINE double add_product(double sum, double x, double y);

/*@ assigns \nothing;
    ensures \forall real exact, size, integer k; summed(sum, exact, size, k) && is_count(k) ==>
      rounded_update(mode, before, exact, size, k, \result); */
ANISO_INLINE double update_cell(int mode, double before, double sum);

/* Trusted. The root of a positive double neither underflows nor overflows. */
/*@ requires a > 0;
    assigns \nothing;
    ensures \result > 0 && rounded_root(a, \result); */
double fl_sqrt(double a);

#endif
