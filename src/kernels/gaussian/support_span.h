/* Whether vectors lie in the span of a support's factor. */
#ifndef ANISO_KERNELS_GAUSSIAN_SUPPORT_SPAN_H
#define ANISO_KERNELS_GAUSSIAN_SUPPORT_SPAN_H

#include "kernels/gaussian/support_rank.h"

/*@ predicate holds_vectors{L}(gram_matrix vectors, double *x, integer n, integer m) =
      \forall integer i, j; 0 <= i < n && 0 <= j < m ==>
        gram_cell(vectors, j, i) == AT(x, m, i, j); */

#define LEAST_SLACK (of_means ? least_distance(n, within.tolerance) : 0.0)

/* For the columns of x (n×m), which is destroyed. The span is only as certain as f's last pivot is
   large, and `slack` is a known error in x. If x is a covariance, `own` is its factor or null. */
/*@ requires order(n) && m <= n && \valid_read(SQUARE(f, n)) && \valid_read(SPAN(pivots, n)) &&
      \valid(SQUARE(x, n)) && \valid(SQUARE(triangle, n)) && \valid(SQUARE(coordinates, n));
    requires \separated(\union(SQUARE(f, n), SPAN(pivots, n)), SQUARE(x, n), SQUARE(triangle, n),
                        SQUARE(coordinates, n));
    requires holds_frame(s, f, pivots, rank, n) && is_staircase(s, rank, n);
    requires holds_vectors(vectors, x, n, m) && are_margins(within, n) && slack >= LEAST_SLACK;
    requires own == \null || (m == n && \valid_read(SQUARE(own, n)));
    assigns *SQUARE(x, n), *SQUARE(triangle, n), *SQUARE(coordinates, n);
    ensures !\result ==> \exists integer j; 0 <= j < m &&
      leaves_span(line_of(vectors, j), s, rank, n, LEAST_SLACK, least_angle(n, within.tolerance)); */
bool aniso_spans(size_t n, const double *f, size_t rank, const double *pivots, size_t m, double *x,
                 support_margins within, double slack, const double *own, double *triangle,
                 double *coordinates)
    /*@ ghost (support_frame s, gram_matrix vectors, bool of_means) */;

#endif
