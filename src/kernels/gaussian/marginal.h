/* The marginals of two Gaussians on some of their coordinates. */
#ifndef ANISO_KERNELS_GAUSSIAN_MARGINAL_H
#define ANISO_KERNELS_GAUSSIAN_MARGINAL_H

#include "aniso/kl.h"

/* The gap of the means, and the lower triangles of the covariances, on the pivots' coordinates. */
/*@ requires order(d) && order(rank) && rank <= d && READABLE_PAIR(d, mean_p, p, mean_q, q);
    requires \valid_read(SPAN(pivots, rank)) && indices(pivots, rank, d);
    requires \valid(SPAN(gap, rank));
    requires \valid(SQUARE(part_p, rank)) && \valid(SQUARE(part_q, rank));
    requires \separated(\union(PAIR_CELLS(d, mean_p, p, mean_q, q), SPAN(pivots, rank)),
                        SPAN(gap, rank), SQUARE(part_p, rank), SQUARE(part_q, rank));
    assigns *SPAN(gap, rank), *SQUARE(part_p, rank), *SQUARE(part_q, rank);
    ensures are_marginals(d, mean_p, p, mean_q, q, rank, pivots, gap, part_p, part_q);
    ensures means: unchanged{Pre, Post}(mean_p, d) && unchanged{Pre, Post}(mean_q, d);
    ensures p_kept: unchanged{Pre, Post}(p, d, d);
    ensures q_kept: unchanged{Pre, Post}(q, d, d);
    ensures pivots: unchanged{Pre, Post}(pivots, rank); */
void aniso_marginals(size_t d, const double *mean_p, const double *p, const double *mean_q,
                     const double *q, size_t rank, const double *pivots, double *gap,
                     double *part_p, double *part_q);

#endif
