/* The leading eigenpairs of the covariance of x (n×d), through the smaller of the covariance
   and Gram matrices. Only m = min(n, d) is limited to ANISO_MAX_ORDER. */
#ifndef ANISO_SPECTRUM_H
#define ANISO_SPECTRUM_H

#include "aniso/status.h"
#ifdef __FRAMAC__
#include "spec/spectrum.acsl"
#endif

/* k is the number of directions wanted. About 3 m² + 2 d doubles, or m² + 2 d for k = 0. */
ANISO_API size_t aniso_spectrum_workspace(size_t n, size_t d, size_t k);

/* `values` receives all m eigenvalues, largest first, with errors relative to the largest. One that
   rounding made negative is given as its magnitude, so those past the rank show the round-off.

   `rank` receives how many exceed both tolerance × the largest and every negative one in magnitude,
   and is below n. The default tolerance is (n + d + 16)·ε. When n < d, one under (n + 16)·ε is
   raised to that, since the Gram matrix resolves no more.

   `directions` (k×d, null if k is 0) receives the first k eigenvectors as orthonormal rows of
   either sign. Rows past the rank are zero. */
/*@ behavior promise:
    ensures sorted: \result == ANISO_OK ==> descending(values, smaller_side(n, d));
    ensures nonnegative: \result == ANISO_OK ==>
      \forall integer i; 0 <= i < smaller_side(n, d) ==> is_nonnegative(values[i]);
    ensures rank: \result == ANISO_OK ==> *rank < n && *rank <= d; */
ANISO_API aniso_status aniso_spectrum(size_t n, size_t d, const double *x, size_t ddof, size_t k,
                                      double tolerance, double *values, double *directions,
                                      size_t *rank, double *work, size_t work_size);

#ifdef __FRAMAC__
#include "spec/calls/spectrum.h"
#endif

#endif
