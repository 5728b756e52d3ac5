/* The leading eigenpairs of the covariance of x (n×d), and its rank. No d×d matrix is formed when
   n < d, so only m = min(n, d) is limited to ANISO_MAX_ORDER. */
#ifndef ANISO_SPECTRUM_H
#define ANISO_SPECTRUM_H

#include "aniso/status.h"
#ifdef __FRAMAC__
#include "spec/rank.acsl"
#endif

/* k is the number of directions wanted. About 8 m² + 9 d doubles. */
ANISO_API size_t aniso_spectrum_workspace(size_t n, size_t d, size_t k);

/* Enough for a tolerance of at least (n + d + 16)·ε: about 3 m² + 4 d, or m² + 4 d for k = 0. */
ANISO_API size_t aniso_spectrum_coarse_workspace(size_t n, size_t d, size_t k);

/* Whichever of those two a call with this tolerance needs. */
ANISO_API size_t aniso_spectrum_workspace_at(size_t n, size_t d, size_t k, double tolerance);

/* `values` receives all m eigenvalues, largest first. `directions` (k×d, null if k is 0) receives
   the first k eigenvectors as orthonormal rows of either sign. Rows past the rank are zero.

   With the default tolerance:
   - `rank` receives the number of independent columns, which is below n. A column depends on others
     if what they leave of it is within its own rounding, offset included, so no unit matters. A
     column that varies only in the last quarter of its digits is exact, as counts and times are.
   - The values past the rank are zero. The roots of the others err by about m·ε times the largest,
     as in an SVD of the centred samples. Values that are small only because their columns' units
     are small keep their relative accuracy, for units up to 2^900 apart.
   - The cost is that of the Gram matrix if that resolves them, and otherwise that of a pivoted QR.

   With a tolerance of the caller's, `rank` is how many values exceed tolerance × the largest, and
   the kernel's own rounding. From (n + d + 16)·ε up, the Gram matrix always serves, and errors are
   about ε times the largest value. One that rounding made negative is then given as its magnitude,
   and none below that counts.

   Over the reals, no cell of C v - λ v exceeds 22·m·ε times the largest value if the Gram matrix
   serves. If it does not, the directions of tall samples are checked against a wider limit. The
   values are always checked to add up to the trace. Of that, the default tolerance drops no more
   than 1024 roundings of each cell would add, and never over 4 √precision: 4e-8 for doubles, and
   1e-3 for floats. spec/eigenpairs.acsl gives the limits, and a miss is ANISO_NOT_CONVERGED.
   No value past the rank exceeds the tolerance's share of the largest by more than rounding, so
   every other that was asked for has its direction. spec/rank.acsl says where that is proved.
   ANISO_OVERFLOW means that the largest does not fit in a double.

   `values` may lie over x. So may `directions`, unless n < d, d > 256 and their columns differ. */
/*@ behavior promise:
    ensures spectrum: \result == ANISO_OK ==> is_spectrum{Pre, Post}(
      values, directions, *rank, DOUBLES(x, d), n, d, 0, ddof, k, tolerance, work);
    ensures rank: \result == ANISO_OK ==> is_rank_of(values, *rank, n, d, k, tolerance, work); */
ANISO_API aniso_status aniso_spectrum(size_t n, size_t d, const double *x, size_t ddof, size_t k,
                                      double tolerance, double *values, double *directions,
                                      size_t *rank, double *work, size_t work_size);

/* The same, with two facts that refine the default tolerance.
   - The cells were rounded to a relative `precision` in [0, 1), such as 2^-24 for float32, or 5e-6
     for six digits. A dependence that this rounding broke then adds no direction.
   - If `leading` is not 0, the caller needs only that many eigenpairs, or k if that is more, and
     the sum of the other values. The Gram matrix then serves if it resolves those and the next.
     The others err by about ε times the largest, and `rank` is the most that it could be. */
/*@ behavior promise:
    ensures spectrum: \result == ANISO_OK ==> is_spectrum{Pre, Post}(
      values, directions, *rank, DOUBLES(x, d), n, d, precision, ddof, k, tolerance, work);
    ensures rank: \result == ANISO_OK ==> is_rank_of(values, *rank, n, d, k, tolerance, work); */
ANISO_API aniso_status aniso_spectrum_leading(size_t n, size_t d, const double *x, double precision,
                                              size_t ddof, size_t k, size_t leading,
                                              double tolerance, double *values, double *directions,
                                              size_t *rank, double *work, size_t work_size);

/* aniso_spectrum_leading for floats whose rows lie `stride` ≥ d cells apart, in double arithmetic
   and in the same workspace. A precision below 2^-24, such as 0, counts as 2^-24. Nothing may lie
   over x. */
/*@ behavior promise:
    ensures spectrum: \result == ANISO_OK ==> is_spectrum{Pre, Post}(
      values, directions, *rank, FLOATS(x, stride), n, d, float_precision(precision), ddof, k,
      tolerance, work);
    ensures rank: \result == ANISO_OK ==> is_rank_of(values, *rank, n, d, k, tolerance, work); */
ANISO_API aniso_status aniso_spectrum_f32(size_t n, size_t d, const float *x, size_t stride,
                                          double precision, size_t ddof, size_t k, size_t leading,
                                          double tolerance, double *values, double *directions,
                                          size_t *rank, double *work, size_t work_size);

#ifdef __FRAMAC__
#include "spec/calls/spectrum.h"
#endif

#endif
