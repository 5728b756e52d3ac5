/* Forms in the inverse of a capacitance matrix, by substitution in its Cholesky factor. */
#ifndef ANISO_KERNELS_GAUSSIAN_LOW_RANK_SOLVE_H
#define ANISO_KERNELS_GAUSSIAN_LOW_RANK_SOLVE_H

#include "kernels/common/divergence.h"
#ifdef __FRAMAC__
#include "spec/capacitance.acsl"
#endif

/* Ghost parameters: the matrix C of spec/woodbury.acsl, and the unit c in which arrays hold it. */
#define GHOST_CAPACITANCE gram_matrix g, size_t first, double level, double c

/* ‖L⁻¹A‖², for a (n×m), which is destroyed. */
/*@ requires order(n) && shape(n, m) && \valid_read(SQUARE(l, n)) && \valid(a + CELLS(n, m));
    requires \separated(SQUARE(l, n), a + CELLS(n, m)) && is_triangle(l, n) && u > 0;
    assigns a[CELLS(n, m)];
    ensures value: holds_factor{Pre}(l, n, CAPACITANCE, c) &&
      holds_side{Pre}(a, n, m, CAPACITANCE, side, side_unit(c, u)) ==>
      \result == product_of(u, inverse_forms(CAPACITANCE, side, n, m)); */
double aniso_whitened_squares(size_t n, size_t m, const double *l, double *a)
    /*@ ghost (GHOST_CAPACITANCE, int side, double u) */;

#endif
