/* Ranks and supports of two Gaussians that may be singular. aniso/kl.h states the rules. */
#ifndef ANISO_KERNELS_GAUSSIAN_SUPPORT_H
#define ANISO_KERNELS_GAUSSIAN_SUPPORT_H

#include "aniso/kl.h"
#include "kernels/common/divergence.h"
#include "linalg/linalg.h"

typedef struct {
  aniso_supports supports;
  size_t rank; /* n + 1 if a matrix is indefinite */
} support_verdict;

#define ANISO_SUPPORT_WORK(n, square) (5 * (square) + 6 * (n))

/* Compares the supports of N(mean_p, p) and N(mean_q, q). If they are the same, it has `rank`
   dimensions, and the coordinates pivots[0], ..., pivots[rank - 1] determine the others on it.
   The rule gives `known_rank`, and its threshold as `tolerance`. With a caller's tolerance,
   `known_rank` is n + 1, and the pivots decide the ranks and the definiteness. */
/*@ requires order(n) && tolerance >= 0;
    requires \valid_read(p + CELLS(n, n)) && \valid_read(q + CELLS(n, n));
    requires NULL_OR_READABLE(mean_p, n) && NULL_OR_READABLE(mean_q, n);
    requires \valid(pivots + (0 .. n - 1));
    requires \valid(work + (0 .. ANISO_SUPPORT_WORK(n, ix(n, n, 0)) - 1));
    requires APART(pivots, n, work, ANISO_SUPPORT_WORK(n, ix(n, n, 0)));
    assigns pivots[0 .. n - 1], work[0 .. ANISO_SUPPORT_WORK(n, ix(n, n, 0)) - 1];
    ensures known_rank <= n ==> \result.rank <= n;
    ensures \result.rank <= n ==> indices(pivots, \result.rank, n); */
support_verdict aniso_compare_supports(size_t n, const double *mean_p, const double *p,
                                       const double *mean_q, const double *q, double tolerance,
                                       size_t known_rank, double *pivots, double *work);

#endif
