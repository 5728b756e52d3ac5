/* The leading eigenpairs of the covariance of x (n×d), through the smaller of the covariance
   and Gram matrices. */
#ifndef ANISO_SPECTRUM_H
#define ANISO_SPECTRUM_H

#include "aniso/status.h"

/* k is the number of directions wanted: 0 for eigenvalues alone, which need far less. */
ANISO_API size_t aniso_spectrum_workspace(size_t n, size_t d, size_t k);

/* values receives all min(n, d) eigenvalues, largest first and none negative, and `rank` how many
   exceed tolerance × the largest. directions (k×d, null if k is 0) receives the first k
   eigenvectors as orthonormal rows; those past the rank are zero. */
ANISO_API aniso_status aniso_spectrum(size_t n, size_t d, const double *x, size_t ddof, size_t k,
                                      double tolerance, double *values, double *directions,
                                      size_t *rank, double *work, size_t work_size);

#endif
