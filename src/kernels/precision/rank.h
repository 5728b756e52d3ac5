/* The rank of a matrix that needs no repair. */
#ifndef ANISO_KERNELS_PRECISION_RANK_H
#define ANISO_KERNELS_PRECISION_RANK_H

#include "aniso/precision.h"
#include "linalg/index.h"

/* How many eigenvalues of a's correlations exceed `noise`, and four times any negative one's size. */
/*@ requires order(d) && d > 0 && \valid_read(SQUARE(a, d)) && \valid(SPAN(work, mend_work(d)));
    requires \separated(SQUARE(a, d), SPAN(work, mend_work(d)));
    assigns *SPAN(work, mend_work(d));
    ensures \result <= d; */
size_t aniso_count_rank(size_t d, const double *a, double noise, double *work);

#endif
