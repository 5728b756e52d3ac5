/* The polar factor and the singular values: the part of the seam that compares the factors of two
   covariances. */
#ifndef ANISO_LINALG_POLAR_H
#define ANISO_LINALG_POLAR_H

#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "spec/polar.acsl"
#endif

/*@ logic integer polar_work(integer n) = 6 * ix(n, n, 0) + 80 * n; */

/*@ requires order(n);
    assigns \nothing;
    ensures \result == polar_work(n); */
static inline size_t polar_work_size(size_t n) { return 6 * cells(n, n) + 80 * n; }

/* Replaces M = U Σ Vᵀ (n×n) by W = U Vᵀ, the rotation that maximises tr(Wᵀ M). Pairs of singular
   vectors whose value is zero may be left out. The cells of M must be moderate: at most 2^100, and
   any under 2^-400 may count as zero. Returns false if the iteration does not converge. No
   code reads the contract's witnesses in `work`, and LAPACK leaves them in another form. */
/*@ requires order(n) && \valid(m + CELLS(n, n)) && \valid(work + (0 .. polar_work(n) - 1));
    requires \separated(m + CELLS(n, n), work + (0 .. polar_work(n) - 1));
    assigns m[CELLS(n, n)], work[0 .. polar_work(n) - 1];
    ensures factor: \result ==> polar_through(m, n, work, work + ix(n, n, 0));
    ensures product: \result ==> \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
      col_dot(work, n, work + ix(n, n, 0), n, i, j, n) == \old(AT(m, n, i, j)); */
bool aniso_polar(size_t n, double *m, double *work);

/*@ requires order(n) && \valid(m + CELLS(n, n)) && \valid(work + (0 .. polar_work(n) - 1));
    requires \separated(m + CELLS(n, n), work + (0 .. polar_work(n) - 1));
    assigns m[CELLS(n, n)], work[0 .. polar_work(n) - 1];
    ensures factor: \result ==> polar_through(m, n, work, work + ix(n, n, 0));
    ensures product: \result ==> \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
      col_dot(work, n, work + ix(n, n, 0), n, i, j, n) == \old(AT(m, n, i, j)); */
bool aniso_portable_polar(size_t n, double *m, double *work);

#ifdef __FRAMAC__
#define SINGULAR_ARRAYS \
  (order(n) && n > 0 && \valid(SQUARE(m, n)) && \valid(SPAN(values, n)) && \
   \valid(SPAN(work, polar_work(n))) && \
   \separated(SQUARE(m, n), SPAN(values, n), SPAN(work, polar_work(n))))
#endif

/* The singular values alone, in any order, on the same terms. m is destroyed. */
/*@ requires SINGULAR_ARRAYS;
    assigns *SQUARE(m, n), *SPAN(values, n), *SPAN(work, polar_work(n));
    ensures turns: \result ==> orthonormal_columns(work, n, n);
    ensures rows: \result ==> orthogonal_rows(work + ix(n, n, 0), n);
    ensures values: \result ==> holds_singular_values(values, work, work + ix(n, n, 0), n);
    ensures product: \result ==> \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
      col_dot(work, n, work + ix(n, n, 0), n, i, j, n) == \old(AT(m, n, i, j)); */
bool aniso_singular_values(size_t n, double *m, double *values, double *work);

/*@ requires SINGULAR_ARRAYS;
    assigns *SPAN(values, n), *SPAN(work, polar_work(n));
    ensures turns: \result ==> orthonormal_columns(work, n, n);
    ensures rows: \result ==> orthogonal_rows(work + ix(n, n, 0), n);
    ensures values: \result ==> holds_singular_values(values, work, work + ix(n, n, 0), n);
    ensures product: \result ==> \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
      col_dot(work, n, work + ix(n, n, 0), n, i, j, n) == \old(AT(m, n, i, j)); */
bool aniso_portable_singular_values(size_t n, const double *m, double *values, double *work);

#endif
