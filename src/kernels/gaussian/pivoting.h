/* Pivoted Cholesky, in an order that neither rounding nor the order of the coordinates decides. */
#ifndef ANISO_KERNELS_GAUSSIAN_PIVOTING_H
#define ANISO_KERNELS_GAUSSIAN_PIVOTING_H

#include "kernels/gaussian/margins.h"
#include "linalg/linalg.h"

#define PIVOTING_WORK(n) (ix(n, n, 0) + 4 * (n))

/* What tells coordinates apart, beside their correlations. */
typedef struct {
  const double *mean_p, *units_p, *mean_q, *units_q;
} pair_traits;

#define READABLE_TRAITS(traits, n)                                                   \
  (NULL_OR_READABLE((traits).mean_p, n) && \valid_read(SPAN((traits).units_p, n)) && \
   NULL_OR_READABLE((traits).mean_q, n) && \valid_read(SPAN((traits).units_q, n)))

#ifdef __FRAMAC__
// clang-format off
#define HAS_PIVOTS(rank)                                                                      \
  ((rank) <= n && indices(pivots, rank, n) &&                                                 \
   (\forall integer s; 0 <= s < (rank) ==> is_positive(AT(f, n, as_index(pivots[s]), s))) &&  \
   \forall integer s, t; 0 <= s < (rank) && s < t < n ==> is_zero(AT(f, n, as_index(pivots[s]), t)))
#define MATCHES_PIVOTS(rank)                                   \
  (\forall integer i, s; 0 <= i < n && 0 <= s < (rank) ==>     \
   \let p = as_index(pivots[s]); row_dot(f, f, n, i, p, rank) == \old(AT(r, n, i, p)))
#define LEAVES_THRESHOLD(rank) \
  (\forall integer i; 0 <= i < n ==> \old(AT(r, n, i, i)) - row_dot(f, f, n, i, i, rank) <= threshold)
// clang-format on
#endif

/* As aniso_cholesky_pivoted, for the correlations r of either Gaussian. */
/*@ requires order(n) && threshold >= 0 && \valid_read(SQUARE(r, n)) && symmetric(r, n);
    requires READABLE_TRAITS(traits, n);
    requires \valid(SQUARE(f, n)) && \valid(SPAN(pivots, n)) && \valid(SPAN(work, PIVOTING_WORK(n)));
    requires \separated(SQUARE(r, n), SQUARE(f, n), SPAN(pivots, n), SPAN(work, PIVOTING_WORK(n)));
    assigns *SQUARE(f, n), *SPAN(pivots, n), *SPAN(work, PIVOTING_WORK(n));
    ensures pivots: HAS_PIVOTS(\result);
    ensures product: MATCHES_PIVOTS(\result);
    ensures remainder: LEAVES_THRESHOLD(\result); */
size_t aniso_pivot_steadily(size_t n, const double *r, pair_traits traits, support_margins within,
                            double threshold, double *f, double *pivots, double *work);

#endif
