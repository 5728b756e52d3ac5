/* Noise covariances C at a prescribed trace, and draws from them.

   C is held as k orthonormal directions U (k×d), the variance along each (`levels`), and one
   variance `floor` along the other d - k: C = Uᵀ diag(levels - floor) U + floor·I, with
   levels ≥ floor ≥ 0. Dense noise has k = d, and isotropic noise needs only k = 0. */
#ifndef ANISO_NOISE_H
#define ANISO_NOISE_H

#include "aniso/status.h"

typedef enum {
  ANISO_NOISE_ISOTROPIC = 0, /* C ∝ I */
  ANISO_NOISE_EC = 1,        /* C ∝ Σ */
  ANISO_NOISE_SREC = 2       /* C ∝ Σ^½, the optimum of Theorem 2 */
} aniso_noise_shape;

/* The levels (k) and floor of a shape. Σ is given by its k leading eigenvalues `values`, and `rest`,
   the sum of the other d - k. With rest = 0, EC and SREC have no floor and rank at most k. */
ANISO_API aniso_status aniso_noise_levels(aniso_noise_shape shape, size_t d, size_t k,
                                          const double *values, double rest, double trace,
                                          double *levels, double *floor_level, double *work,
                                          size_t work_size);

/* Theorem 3's optimum for a fixed prior with noise sigma·I. kappa comes from
   aniso_fixed_prior_kappa. `multiplier` receives μ, and may be null. */
ANISO_API aniso_status aniso_noise_fixed_prior(size_t d, size_t k, const double *values,
                                               double rest, double kappa, double sigma,
                                               double trace, double *levels, double *floor_level,
                                               double *multiplier, double *work, size_t work_size);

/* Serves the two kernels above; for aniso_noise_diagonal, k is d. */
ANISO_API size_t aniso_noise_levels_workspace(size_t k);

/* The best diagonal noise: levels (d) ∝ the square roots of Σ's diagonal, `variances`. */
ANISO_API aniso_status aniso_noise_diagonal(size_t d, const double *variances, double trace,
                                            double *levels, double *work, size_t work_size);

ANISO_API size_t aniso_noise_dense_workspace(size_t d, size_t k);

/* C itself (d×d). */
ANISO_API aniso_status aniso_noise_dense(size_t d, size_t k, const double *directions,
                                         const double *levels, double floor_level, double *cov,
                                         double *work, size_t work_size);

ANISO_API size_t aniso_noise_draw_workspace(size_t m, size_t k);

/* m draws (m×d) from the caller's standard normals: z_directions (m×k) and z_floor (m×d), which may
   be null if the floor is 0. */
ANISO_API aniso_status aniso_noise_draw(size_t m, size_t d, size_t k, const double *directions,
                                        const double *levels, double floor_level,
                                        const double *z_directions, const double *z_floor,
                                        double *draws, double *work, size_t work_size);

/* m draws (m×d) from diag(levels), from standard normals z (m×d). */
ANISO_API aniso_status aniso_noise_draw_diagonal(size_t m, size_t d, const double *levels,
                                                 const double *z, double *draws);

#endif
