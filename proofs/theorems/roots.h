/* The theorems that the root and the power call on, as ghost functions. */
#ifndef ANISO_THEOREMS_ROOTS_H
#define ANISO_THEOREMS_ROOTS_H

#include <stddef.h>

#ifdef __FRAMAC__
#include "spec/eigenbasis.acsl"
#endif

/*@
  // S = Uᵀ diag(levels) U.
  predicate assembled{L}(double *s, integer n, double *u, double *levels) =
    \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
      AT(s, n, i, j) == spectral_sum(u, n, levels, 0.0, i, j, n);
*/

/* Each eigenvalue is xᵀ A x along its vector, and so at most n times the largest cell. */
/*@ ghost
  /@ requires eigenbasis(a, n, factor, dd, v);
     assigns \nothing;
     ensures quotient: \forall integer p; 0 <= p < n ==>
       AT(dd, n, p, p) == factor * row_form(a, v, n, p, n); @/
  void rayleigh_quotients(size_t n, const double *a, double factor, const double *dd,
                          const double *v);

  /@ requires eigenbasis(a, n, factor, dd, v) && descending_diagonal(dd, n);
     requires n > 0 && tolerance >= 0 && AT(dd, n, n - 1, n - 1) < -(tolerance * AT(dd, n, 0, 0));
     assigns \nothing;
     ensures indefinite_beyond(a, n, tolerance); @/
  void negative_eigenvalue(size_t n, const double *a, double factor, const double *dd,
                           const double *v, double tolerance);

  /@ requires eigenbasis(a, n, factor, dd, v) && tolerance >= 0;
     requires clamped_roots(n, factor, tolerance * AT(dd, n, 0, 0), dd, roots);
     assigns \nothing;
     ensures \forall real bound, integer i, j; cell_of_bounded(a, n, bound, i, j) ==>
       \abs(squared_sum(v, n, roots, i, j, n) - lower_cell(a, n, i, j)) <=
       root_residual(n, tolerance, bound); @/
  void clamping_residual(size_t n, const double *a, double factor, const double *dd,
                         const double *v, const double *roots, double tolerance);

  /@ requires order(n) && \valid_read(dd + CELLS(n, n));
     requires eigenbasis(a, n, factor, dd, v) && tolerance >= 0;
     requires ends_nonnegative(dd, n) ==>
       clamped_roots(n, factor, tolerance * AT(dd, n, 0, 0), dd, roots);
     assigns \nothing;
     ensures no_negative_form(a, n) ==>
       \forall real bound, integer i, j; cell_of_bounded(a, n, bound, i, j) ==>
       \abs(squared_sum(v, n, roots, i, j, n) - lower_cell(a, n, i, j)) <=
       root_residual(n, tolerance, bound); @/
  void semidefinite_residual(size_t n, const double *a, double factor, const double *dd,
                             const double *v, const double *roots, double tolerance);

  /@ requires assembled(s, n, u, roots) && symmetric(s, n) && orthonormal_rows(u, n, n);
     assigns \nothing;
     ensures \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
       mat_dot(s, n, s, n, i, j, n) == squared_sum(u, n, roots, i, j, n); @/
  void assembled_square(size_t n, const double *s, const double *u, const double *roots);

  /@ requires assembled(s, n, u, levels) && symmetric(s, n) && all_at_least(levels, n, 0.0);
     assigns \nothing;
     ensures no_negative_form(s, n); @/
  void assembled_semidefinite(size_t n, const double *s, const double *u, const double *levels);
*/

#endif
