/* How far (A + Aᵀ) / 2 is from L Lᵀ + c·I, for any L and c. */
#ifndef ANISO_KERNELS_CERTIFICATE_GRAM_GAP_H
#define ANISO_KERNELS_CERTIFICATE_GRAM_GAP_H

#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "spec/algebra.acsl"
#endif

/* A bound on the Frobenius norm of their difference. `gram` is scratch. */
/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid_read(SQUARE(l, n));
    requires \valid(SQUARE(gram, n)) && \separated(SQUARE(gram, n), SQUARE(a, n));
    requires \separated(SQUARE(gram, n), SQUARE(l, n));
    assigns gram[CELLS(n, n)];
    ensures within: in_range(\result) ==> gram_within(a, l, n, c, \result); */
double aniso_gram_gap(size_t n, const double *a, const double *l, double c, double *gram);

#endif
