/* Cholesky factors of two covariances, in units that keep every product in range. */
#ifndef ANISO_KERNELS_GAUSSIAN_FACTOR_H
#define ANISO_KERNELS_GAUSSIAN_FACTOR_H

#include "aniso/kl.h"
#include "kernels/common/divergence.h"

/* The units are powers of two, so this is exact. */
/*@ assigns \nothing;
    ensures \result == with_units(cell, row_unit, column_unit); */
ANISO_INLINE double apply_units(double cell, double row_unit, double column_unit) {
  return cell * row_unit * column_unit;
}

/* The symmetric matrix that a's lower triangle stands for, in other units. */
/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid_read(SPAN(units, n));
    requires \valid(SQUARE(scaled, n));
    requires \separated(\union(SQUARE(a, n), SPAN(units, n)), SQUARE(scaled, n));
    assigns *SQUARE(scaled, n);
    ensures symmetric(scaled, n);
    ensures \forall integer i, j; 0 <= j <= i < n ==>
      AT(scaled, n, i, j) == \old(with_units(AT(a, n, i, j), units[i], units[j])); */
void aniso_rescale(size_t n, const double *a, const double *units, double *scaled);

/* Chooses the units, and factors the lower triangles of p and q in them. Returns false at a pivot
   that does not exceed `margin` times its diagonal cell. */
/*@ requires order(n) && \valid_read(SQUARE(p, n)) && \valid_read(SQUARE(q, n)) &&
      \valid(SPAN(units, n)) && \valid(SQUARE(lp, n)) && \valid(SQUARE(lq, n)) &&
      \valid(SQUARE(scratch, n));
    requires \separated(\union(SQUARE(p, n), SQUARE(q, n)), SPAN(units, n), SQUARE(lp, n),
                        SQUARE(lq, n), SQUARE(scratch, n));
    assigns *SPAN(units, n), *SQUARE(lp, n), *SQUARE(lq, n), *SQUARE(scratch, n);
    ensures factored: \result ==>
      are_units(units, n) && factors(lp, p, units, n) && factors(lq, q, units, n);
    ensures succeeds: definite{Pre}(p, n, margin) && definite{Pre}(q, n, margin) ==> \result; */
bool aniso_kl_factor(size_t n, const double *p, const double *q, double margin, double *units,
                     double *lp, double *lq, double *scratch);

#endif
