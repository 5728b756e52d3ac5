/* A power of a matrix from its eigenvectors and eigenvalues. */
#ifndef ANISO_KERNELS_MATRIX_RAISE_H
#define ANISO_KERNELS_MATRIX_RAISE_H

#include "aniso/root.h"
#include "kernels/matrix/decompose.h"

/*@ predicate zero_or_roots{L}(double *roots, integer n, real factor, double *dd) =
      \forall integer p; 0 <= p < n ==> zero_or_root(factor, AT(dd, n, p, p), roots[p]); */

/* The eigenvalues to the given power, divided by the factor that is returned. The diagonal of dd
   holds them times scale², and a root of 0 drops one. */
/*@ requires order(d) && scale > 0 && \valid_read(SQUARE(dd, d)) && \valid_read(SPAN(roots, d));
    requires \valid(SPAN(levels, d)) && \separated(SQUARE(dd, d), SPAN(roots, d), SPAN(levels, d));
    assigns *SPAN(levels, d);
    ensures \result > 0 && all_at_least(levels, d, 0.0);
    ensures levels: zero_or_roots{Pre}(roots, d, scale * scale, dd) ==>
      are_levels(levels, \result, roots, d, power); */
double aniso_raise_levels(size_t d, const double *dd, double scale, const double *roots,
                          double power, double *levels);

/* result = room · Vᵀ diag(levels) V. If that overflows, it is left in `work` instead. */
/*@ requires order(d) && room > 0 && all_at_least(levels, d, 0.0);
    requires \valid_read(SQUARE(v, d)) && \valid_read(SPAN(levels, d));
    requires \valid(SQUARE(result, d)) && \valid(SQUARE(trial, d));
    requires \valid(SPAN(work, eigen_work(d)));
    requires \separated(SQUARE(result, d), SQUARE(trial, d), SQUARE(v, d), SPAN(levels, d),
                        SPAN(work, eigen_work(d)));
    assigns *SQUARE(result, d), *SQUARE(trial, d), *SPAN(work, eigen_work(d));
    ensures symmetric: \result ==> symmetric(result, d);
    ensures semidefinite: \result ==> no_negative_form(result, d);
    ensures cells: \result ==> has_levels(result, d, v, levels, room);
    ensures cause: !\result ==>
      has_levels(work, d, v, levels, room) && !all_finite(work, ix(d, d, 0));
    ensures untouched: !\result ==> unchanged{Pre, Post}(result, ix(d, d, 0)); */
bool aniso_assemble_in_range(size_t d, const double *v, const double *levels, double room,
                             double *result, double *trial, double *work);

#endif
