/* The eigenvectors of a semidefinite matrix, and the roots of its eigenvalues. */
#ifndef ANISO_KERNELS_MATRIX_DECOMPOSE_H
#define ANISO_KERNELS_MATRIX_DECOMPOSE_H

#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "spec/eigenbasis.acsl"
#endif

/* Up to this share of the largest, an eigenvalue may be the eigensolver's rounding. */
/*@ assigns \nothing;
    ensures \result == root_rounding(d) && \result >= 0; */
double aniso_rounding_share(size_t d);

/* A power of two s such that s²·A can be diagonalised without overflow or underflow. */
/*@ requires order(d) && \valid_read(a + CELLS(d, d));
    assigns \nothing;
    ensures \result > 0; */
double aniso_prescale(size_t d, const double *a);

/* Diagonalises scale²·A into dd and the rows of v, and stores the roots of A's own eigenvalues,
   which a double always holds. A root is 0 if its eigenvalue is negative, or if it is at most
   `cut` times the largest and the cells do not determine it. */
/*@ requires order(d) && tolerance >= 0 && cut >= 0 && scale > 0 && \valid_read(a + CELLS(d, d));
    requires \valid(dd + CELLS(d, d)) && \valid(v + CELLS(d, d)) && \valid(roots + (0 .. d - 1));
    requires \valid(work + (0 .. eigen_work(d) - 1));
    requires \separated(a + CELLS(d, d), dd + CELLS(d, d), v + CELLS(d, d), roots + (0 .. d - 1),
                        work + (0 .. eigen_work(d) - 1));
    assigns dd[CELLS(d, d)], v[CELLS(d, d)], roots[0 .. d - 1], work[0 .. eigen_work(d) - 1];
    ensures basis: \result == ANISO_OK ==> eigenbasis(a, d, scale * scale, dd, v);
    ensures roots: \result == ANISO_OK ==>
      clamped_roots(d, scale * scale, tolerance * AT(dd, d, 0, 0), dd, roots);
    ensures fine: \result == ANISO_OK && ends_nonnegative(dd, d) ==>
      clamped_roots(d, scale * scale, cut * AT(dd, d, 0, 0), dd, roots);
    ensures exact: \result == ANISO_OK ==>
      exact_roots(d, scale * scale, cut * AT(dd, d, 0, 0), dd, roots);
    ensures decomposed: \result == ANISO_OK ==> decomposes(v, roots, a, d, tolerance);
    ensures cause: \result != ANISO_OK ==> \result == ANISO_NOT_CONVERGED ||
      (\result == ANISO_INDEFINITE && indefinite_beyond(a, d, tolerance)); */
aniso_status aniso_decompose(size_t d, const double *a, double tolerance, double cut, double scale,
                             double *dd, double *v, double *roots, double *work);

#endif
