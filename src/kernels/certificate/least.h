/* A lower bound on the eigenvalues of (A + Aᵀ) / 2. One that is not finite proves nothing. */
#ifndef ANISO_KERNELS_CERTIFICATE_LEAST_H
#define ANISO_KERNELS_CERTIFICATE_LEAST_H

#include "aniso/root_error.h"

/* The checker, for any candidates l (n×n) and c. `gram` is scratch. */
/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid_read(SQUARE(l, n));
    requires \valid(SQUARE(gram, n)) && \separated(SQUARE(gram, n), SQUARE(a, n));
    requires \separated(SQUARE(gram, n), SQUARE(l, n));
    assigns gram[CELLS(n, n)];
    ensures below: in_range(\result) ==> eigenvalues_at_least{Pre}(a, n, \result); */
double aniso_check_least(size_t n, const double *a, const double *l, double c, double *gram);

/* The same, with candidates of its own. `rough` ones are cheaper, and suit a symmetric matrix. */
/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid(SPAN(work, least_work(n)));
    requires \separated(SQUARE(a, n), SPAN(work, least_work(n)));
    assigns work[0 .. least_work(n) - 1];
    ensures below: in_range(\result) ==> eigenvalues_at_least{Pre}(a, n, \result); */
double aniso_bound_least(size_t n, const double *a, bool rough, double *work);

#endif
