/* Functions of a symmetric positive semidefinite matrix (d×d). */
#ifndef ANISO_ROOT_H
#define ANISO_ROOT_H

#include "aniso/status.h"

/* Serves aniso_sqrt and aniso_power. */
ANISO_API size_t aniso_power_workspace(size_t d);

/* The symmetric positive semidefinite square root. */
ANISO_API aniso_status aniso_sqrt(size_t d, const double *a, double tolerance, double *root,
                                  double *work, size_t work_size);

/* Any real power. One that is not positive acts on the support, as a pseudo-inverse does. */
ANISO_API aniso_status aniso_power(size_t d, const double *a, double power, double tolerance,
                                   double *result, double *work, size_t work_size);

ANISO_API size_t aniso_distance_workspace(size_t d);

/* The Bures-Wasserstein distance of N(mean_p, cov_p) and N(mean_q, cov_q). Its square is the
   Fréchet distance of FID. A null mean is zero. */
ANISO_API aniso_status aniso_distance(size_t d, const double *mean_p, const double *cov_p,
                                      const double *mean_q, const double *cov_q, double tolerance,
                                      double *distance, double *work, size_t work_size);

#endif
