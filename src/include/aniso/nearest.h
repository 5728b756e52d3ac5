/* The covariance nearest to a matrix that is none. */
#ifndef ANISO_NEAREST_H
#define ANISO_NEAREST_H

#include "aniso/status.h"
#ifdef __FRAMAC__
#include "spec/nearest.acsl"
#endif

/* About 5 d² doubles. */
ANISO_API size_t aniso_nearest_workspace(size_t d);

/* The symmetric positive semidefinite matrix that is nearest to any a (d×d) in the Frobenius norm,
   which depends on the units. It may overwrite a. If (A + Aᵀ)/2 is semidefinite up to the rounding
   of doubles, it is returned as it is. Small cells of a matrix in mixed units keep their digits,
   through a slower method. ANISO_OVERFLOW means that the result does not fit in a double. */
/*@ behavior promise:
    ensures symmetric: \result == ANISO_OK ==> symmetric(nearest, d);
    ensures value: \result == ANISO_OK ==> is_nearest(nearest, a, d); */
ANISO_API aniso_status aniso_nearest_semidefinite(size_t d, const double *a, double *nearest,
                                                  double *work, size_t work_size);

#ifdef __FRAMAC__
#include "spec/calls/nearest.h"
#endif

#endif
