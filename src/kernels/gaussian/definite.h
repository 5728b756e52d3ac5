/* The KL of two Gaussians with positive definite covariances P and Q. */
#ifndef ANISO_KERNELS_GAUSSIAN_DEFINITE_H
#define ANISO_KERNELS_GAUSSIAN_DEFINITE_H

#include "aniso/kl.h"
#include "kernels/common/divergence.h"

#define ANISO_KL_DEFINITE_WORK(n, square) (5 * (square) + 3 * (n))

/* Where the workspace holds the units, L_p, L_q, M and z on return. */
#define WITNESSES(work, n)                                      \
  (work), (work) + (n) + (n), (work) + (n) + (n) + ix(n, n, 0), \
      (work) + (n) + (n) + ix(n, n, 0) + ix(n, n, 0), (work) + (n)

/* The KL, from the lower triangles of p and q. Returns -1 at a Cholesky pivot that does not exceed
   `margin` times its diagonal cell. */
/*@ requires order(n) && READABLE_PAIR(n, mean_p, p, mean_q, q);
    requires \valid(SPAN(work, ANISO_KL_DEFINITE_WORK(n, ix(n, n, 0))));
    requires \separated(PAIR_CELLS(n, mean_p, p, mean_q, q),
                        SPAN(work, ANISO_KL_DEFINITE_WORK(n, ix(n, n, 0))));
    assigns *SPAN(work, ANISO_KL_DEFINITE_WORK(n, ix(n, n, 0)));
    ensures value: \result >= 0 ==>
      kl_through(\result, n, mean_p, p, mean_q, q, WITNESSES(work, n));
    ensures nonnegative:
      definite{Pre}(p, n, margin) && definite{Pre}(q, n, margin) ==> \result >= 0; */
double aniso_kl_definite(size_t n, const double *mean_p, const double *p, const double *mean_q,
                         const double *q, double margin, double *work);

#endif
