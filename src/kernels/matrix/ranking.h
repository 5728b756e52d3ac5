/* The support of a matrix whose rank the rule has found, among its eigenvectors. */
#ifndef ANISO_KERNELS_MATRIX_RANKING_H
#define ANISO_KERNELS_MATRIX_RANKING_H

#include "aniso/root.h"
#include "linalg/index.h"

/* Copies the roots of a's eigenvalues, with 0 for those beyond the `rank` most prominent. The
   directions are the rows of v. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid_read(SQUARE(v, d));
    requires \valid_read(SPAN(roots, d)) && \valid(SPAN(kept, d)) && \valid(SPAN(scores, d));
    requires \separated(\union(SQUARE(a, d), SQUARE(v, d), SPAN(roots, d)), SPAN(kept, d),
                        SPAN(scores, d));
    assigns *SPAN(kept, d), *SPAN(scores, d);
    ensures kept: \forall integer p; 0 <= p < d ==>
      is_same(kept[p], kept_root{Pre}(a, v, roots, d, rank, p)); */
void aniso_keep_support(size_t d, const double *a, const double *v, const double *roots,
                        size_t rank, double *kept, double *scores);

/* Whether a power that is not positive can overflow on a's support. */
/*@ requires order(d) && \valid_read(SQUARE(a, d));
    assigns \nothing;
    ensures \result ==> support_can_overflow(a, d, power); */
bool aniso_support_can_overflow(size_t d, const double *a, double power);

#endif
