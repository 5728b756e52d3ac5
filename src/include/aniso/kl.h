/* KL(P‖Q) of two Gaussians, in nats. A null mean is zero. The result is never negative, and is
   +inf where P has mass off Q's support or a smaller support. */
#ifndef ANISO_KL_H
#define ANISO_KL_H

#include "aniso/status.h"

ANISO_API size_t aniso_kl_workspace(size_t d);

/* Dense covariances (d×d). */
ANISO_API aniso_status aniso_kl(size_t d, const double *mean_p, const double *cov_p,
                                const double *mean_q, const double *cov_q, double tolerance,
                                double *kl, double *work, size_t work_size);

/* Diagonal covariances, given as variances (d). */
ANISO_API aniso_status aniso_kl_diagonal(size_t d, const double *mean_p, const double *variances_p,
                                         const double *mean_q, const double *variances_q,
                                         double *kl);

ANISO_API size_t aniso_kl_low_rank_workspace(size_t d, size_t k_p, size_t k_q);

/* Covariances FᵀF + floor·I, with F any k×d factor and floor > 0, in O(d k²). */
ANISO_API aniso_status aniso_kl_low_rank(size_t d, const double *mean_p, size_t k_p,
                                         const double *factor_p, double floor_p,
                                         const double *mean_q, size_t k_q, const double *factor_q,
                                         double floor_q, double *kl, double *work,
                                         size_t work_size);

#endif
