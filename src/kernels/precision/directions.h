/* The flaw that only a whole direction shows, a negative eigenvalue, and the rank. */
#ifndef ANISO_KERNELS_PRECISION_DIRECTIONS_H
#define ANISO_KERNELS_PRECISION_DIRECTIONS_H

#include "aniso/precision.h"
#include "linalg/index.h"

/* Finds the rank of a and its most negative eigenvalue, and replaces a by its positive part or,
   with `truncate`, by its part on the support. The rank is d + 1 if the eigenvalues are not found.
   `faint` is the size of the errors that a difference keeps. */
/*@ requires order(d) && d > 0 && \valid(SQUARE(a, d)) && \valid(SPAN(work, mend_work(d)));
    requires \separated(SQUARE(a, d), SPAN(work, mend_work(d)));
    assigns *SQUARE(a, d), *SPAN(work, mend_work(d)); */
aniso_finding aniso_mend_directions(size_t d, double *a, aniso_precision precision, double faint,
                                    double noise, bool truncate, double *work);

/* Replaces a by its positive part in units of the coordinates' allowances. If the rule excuses a,
   no eigenvalue is below -1 there, so no cell moves by more than its coordinates are allowed.
   Returns whether the eigenvalues were found. */
/*@ requires order(d) && d > 0 && \valid(SQUARE(a, d)) && \valid(SPAN(work, mend_work(d)));
    requires \separated(SQUARE(a, d), SPAN(work, mend_work(d)));
    assigns *SQUARE(a, d), *SPAN(work, mend_work(d)); */
bool aniso_share_repair(size_t d, double *a, aniso_precision precision, double faint, double *work);

#endif
