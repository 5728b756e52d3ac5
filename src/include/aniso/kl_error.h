/* A bound on the error of a KL, proved in floating point. */
#ifndef ANISO_KL_ERROR_H
#define ANISO_KL_ERROR_H

#include "aniso/status.h"
#ifdef __FRAMAC__
#include "spec/kl_error.acsl"
#endif

/* About 4 d² doubles. */
ANISO_API size_t aniso_kl_error_workspace(size_t d);

/* How far `kl`, which may come from anywhere, can be from the exact KL(P‖Q) of these doubles. The
   covariances (d×d) are read from their lower triangles, and a null mean is zero.

   For the value of aniso_kl, the bound is of order d·ε·κ·KL however small the KL is, barring
   underflow, κ being the worse of the two condition numbers with the diagonals scaled to 1.
   ANISO_NO_BOUND if κ is beyond about 1e13, as for a singular matrix, or if twice the KL overflows.

   The promise holds for any real witnesses of the KL, as spec/kl.acsl defines it: every definite
   pair has them. They are ghost arguments, which a C caller does not pass. */
/*@ behavior promise:
    ensures covers: \result == ANISO_OK && units != \null ==> mag(kl - exact) <= *error;
    ensures finite: \result == ANISO_OK ==> finite(*error); */
ANISO_API aniso_status aniso_kl_error(size_t d, const double *mean_p, const double *cov_p,
                                      const double *mean_q, const double *cov_q, double kl,
                                      double *error, double *work, size_t work_size)
    /*@ ghost (KL_WITNESSES) */;

#ifdef __FRAMAC__
#include "spec/calls/kl_error.h"
#endif

#endif
