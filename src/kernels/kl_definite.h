/* The KL of two Gaussians with positive definite covariances P and Q, by two routes. */
#ifndef ANISO_KERNELS_KL_DEFINITE_H
#define ANISO_KERNELS_KL_DEFINITE_H

#include "kernels/divergence.h"

#define ANISO_KL_DEFINITE_WORK(n, square) (5 * (square) + 3 * (n))

double aniso_kl_ratio(size_t n, const double *lp, const double *lq, double *m, double *z);

ANISO_INLINE bool is_close_pair(size_t n, double kl) { return 4 * (double)n * kl < 1; }

double aniso_kl_whitened(size_t n, const double *lq, const double *z, double estimate,
                         double *difference, double *scratch, double *excess);

double aniso_kl_definite(size_t n, const double *p, const double *q, const double *gap,
                         double margin, double *work);

#endif
