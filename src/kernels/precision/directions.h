/* The flaw that only a whole direction shows, a negative eigenvalue, and the rank. */
#ifndef ANISO_KERNELS_PRECISION_DIRECTIONS_H
#define ANISO_KERNELS_PRECISION_DIRECTIONS_H

#include "aniso/precision.h"
#include "linalg/index.h"

/* How many eigenvalues of a's correlations exceed `noise`, or d + 1 if they are not found. */
/*@ requires order(d) && d > 0 && \valid_read(SQUARE(a, d)) && \valid(SPAN(work, mend_work(d)));
    requires \separated(SQUARE(a, d), SPAN(work, mend_work(d)));
    assigns *SPAN(work, mend_work(d)); */
size_t aniso_count_rank(size_t d, const double *a, double noise, double *work);

/* Finds the rank of a and its most negative eigenvalue, and replaces a by its positive part or,
   with `truncate`, by its part on the support. The rank is d + 1 if the eigenvalues are not found.
   `faint` is the size of the errors that a difference keeps. */
/*@ requires order(d) && d > 0 && \valid(SQUARE(a, d)) && \valid(SPAN(work, mend_work(d)));
    requires \separated(SQUARE(a, d), SPAN(work, mend_work(d)));
    assigns *SQUARE(a, d), *SPAN(work, mend_work(d)); */
aniso_finding aniso_mend_directions(size_t d, double *a, aniso_precision precision, double faint,
                                    double noise, bool truncate, double *work);

#endif
