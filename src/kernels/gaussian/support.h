/* Ranks and supports of two Gaussians that may be singular. aniso/kl.h states the rules. */
#ifndef ANISO_KERNELS_GAUSSIAN_SUPPORT_H
#define ANISO_KERNELS_GAUSSIAN_SUPPORT_H

#include "kernels/gaussian/margins.h"
#include "linalg/linalg.h"

typedef struct {
  aniso_supports supports;
  size_t rank; /* n + 1 if a matrix is indefinite */
} support_verdict;

/*@ predicate is_verdict{L}(support_verdict verdict, double *pivots, pair_values g, integer n,
                            support_margins within) =
      verdict.rank > n ? !within.accepted :
      verdict.supports == ANISO_SUPPORTS_SAME
        ? indices(pivots, verdict.rank, n) &&
          pivots_span(pivots, verdict.rank, g, n, within.tolerance, within.remainder)
        : supports_differ(g, n, within.tolerance, within.remainder); */

#define ANISO_SUPPORT_WORK(n, square) (5 * (square) + 7 * (n))

/* Compares the supports of N(mean_p, p) and N(mean_q, q). If they are the same, it has `rank`
   dimensions, and the coordinates pivots[0], ..., pivots[rank - 1] determine the others on it.
   The rule proposes the ranks. With a caller's tolerance the pivots decide them, and the
   definiteness of a pair that is not yet accepted. */
/*@ requires order(n) && READABLE_PAIR(n, mean_p, p, mean_q, q) && are_margins(within, n);
    requires \valid(SPAN(pivots, n)) && \valid(SPAN(work, ANISO_SUPPORT_WORK(n, ix(n, n, 0))));
    requires \separated(PAIR_CELLS(n, mean_p, p, mean_q, q), SPAN(pivots, n),
                        SPAN(work, ANISO_SUPPORT_WORK(n, ix(n, n, 0))));
    requires holds_pair(g, n, mean_p, p, mean_q, q);
    assigns *SPAN(pivots, n), *SPAN(work, ANISO_SUPPORT_WORK(n, ix(n, n, 0)));
    ensures is_verdict(\result, pivots, g, n, within); */
support_verdict aniso_compare_supports(size_t n, const double *mean_p, const double *p,
                                       size_t proposed_p, const double *mean_q, const double *q,
                                       size_t proposed_q, support_margins within, double *pivots,
                                       double *work) /*@ ghost (pair_values g) */;

#endif
