/* Noise covariances C at a prescribed trace, and draws from them. aniso/sampler.h puts these steps
   together, starting from gradients.

   C is held as k orthonormal directions U (k×d), the variance along each (`levels`), and one
   variance `floor` along the other d - k: C = Uᵀ diag(levels - floor) U + floor·I, with
   levels ≥ floor ≥ 0. Dense noise has k = d, and isotropic noise needs only k = 0. The directions
   are not checked for orthonormality, which would cost more than the draws.

   Σ is given by its k leading eigenvalues `values`, and `rest`, the sum of the other d - k, which
   is ignored when k = d. A value below the mean of the rest, as rounding or a separate estimate of
   the trace can give, counts as that mean. A negative value, rest, level or floor is refused as
   ANISO_INDEFINITE, and k > d or a level below the floor as ANISO_BAD_ARGUMENT.

   Levels and dense noise may be written over any input. Draws may replace the m×d normals. */
#ifndef ANISO_NOISE_H
#define ANISO_NOISE_H

#include "aniso/status.h"
#ifdef __FRAMAC__
#include "spec/noise.acsl"
#endif

typedef enum {
  ANISO_NOISE_ISOTROPIC = 0, /* C ∝ I */
  ANISO_NOISE_EC = 1,        /* C ∝ Σ */
  ANISO_NOISE_SREC = 2,      /* C ∝ Σ^½, the optimum of Theorem 2 */
  /* These two have kernels of their own below, and aniso_noise_levels refuses them. */
  ANISO_NOISE_DIAGONAL = 3,
  ANISO_NOISE_FIXED_PRIOR = 4
} aniso_noise_shape;

#define ANISO_NOISE_SHAPES 5

/* The draws refuse a normal, or a cell of a direction, beyond 2^200 as ANISO_OVERFLOW. Within
   this limit no draw can overflow. */
#define ANISO_MAX_NORMAL 0x1p200

/* Serves the three kernels below; for aniso_noise_diagonal, k is d. */
ANISO_API size_t aniso_noise_levels_workspace(size_t k);

/* The levels (k) and floor of a shape. With rest = 0, EC and SREC have no floor and rank at most k.
   A trace of 0 gives zero noise, and a negative one is a bad argument. A positive trace is refused
   as ANISO_ZERO_TRACE when there is nothing to scale: d = 0, or Σ = 0 for EC and SREC. */
/*@ behavior promise:
    ensures trace: \result == ANISO_OK ==> noise_trace(d, k, levels, *floor_level) == trace;
    ensures proportional: \result == ANISO_OK ==>
      \let ratio = per_weight(trace, total_weight{Pre}(shape, d, k, values, rest));
      weighted_levels{Pre, Post}(shape, k, values, rest_mean(d, k, rest), ratio, levels) &&
      *floor_level == ratio * shaped(shape, rest_mean(d, k, rest));
    ensures above_floor: \result == ANISO_OK ==>
      is_nonnegative(*floor_level) && all_at_least(levels, k, *floor_level); */
ANISO_API aniso_status aniso_noise_levels(aniso_noise_shape shape, size_t d, size_t k,
                                          const double *values, double rest, double trace,
                                          double *levels, double *floor_level, double *work,
                                          size_t work_size);

/* The best diagonal noise: levels (d) ∝ the square roots of Σ's diagonal, `variances`. */
/*@ behavior promise:
    ensures trace: \result == ANISO_OK ==> level_sum(levels, d) == trace;
    ensures proportional: \result == ANISO_OK ==>
      weighted_levels{Pre, Post}(ANISO_NOISE_SREC, d, variances, 0.0,
        per_weight(trace, shaped_sum{Pre}(ANISO_NOISE_SREC, variances, 0.0, d)), levels); */
ANISO_API aniso_status aniso_noise_diagonal(size_t d, const double *variances, double trace,
                                            double *levels, double *work, size_t work_size);

/* Theorem 3's optimum for a fixed prior with noise sigma·I. kappa comes from
   aniso_fixed_prior_kappa. `multiplier` receives μ, and may be null. The floor is 0 when k = d.

   The levels sum to `trace` within 4·(k + 8)·ε of it. It needs kappa ≥ 0, sigma > 0 and trace > 0,
   and refuses a trace above d·sigma + kappa·tr Σ as ANISO_TRACE_OUT_OF_RANGE. ANISO_OVERFLOW means
   that sigma + kappa·value is too large for a double, or that μ is and was asked for. */
/*@ behavior promise:
    ensures stationary: \result == ANISO_OK ==> \let mean = rest_mean(d, k, rest);
      \exists real mu; (multiplier != \null ==> *multiplier == mu) &&
        stationary_levels{Pre, Post}(mu, kappa, sigma, k, values, mean, levels) &&
        (k < d ==> stationary(mu, prior_load(kappa, sigma, mean, mean), *floor_level));
    ensures trace: \result == ANISO_OK ==>
      near_trace(noise_trace(d, k, levels, *floor_level), trace, trace_tolerance(k));
    ensures ordered: \result == ANISO_OK ==> \forall integer i, j; 0 <= i < k && 0 <= j < k ==>
      \old(values[i]) >= \old(values[j]) ==> levels[i] >= levels[j];
    ensures above_floor: \result == ANISO_OK ==>
      is_nonnegative(*floor_level) && all_at_least(levels, k, *floor_level); */
ANISO_API aniso_status aniso_noise_fixed_prior(size_t d, size_t k, const double *values,
                                               double rest, double kappa, double sigma,
                                               double trace, double *levels, double *floor_level,
                                               double *multiplier, double *work, size_t work_size);

ANISO_API size_t aniso_noise_dense_workspace(size_t d, size_t k);

/* C itself (d×d), exactly symmetric. */
/*@ behavior promise:
    ensures cells: \result == ANISO_OK ==> \forall integer i, j; 0 <= i < d && 0 <= j < d ==>
      AT(cov, d, i, j) == spectral_cell{Pre}(directions, d, levels, floor_level, i, j, k);
    ensures symmetric: \result == ANISO_OK ==> symmetric(cov, d); */
ANISO_API aniso_status aniso_noise_dense(size_t d, size_t k, const double *directions,
                                         const double *levels, double floor_level, double *cov,
                                         double *work, size_t work_size);

ANISO_API size_t aniso_noise_draw_workspace(size_t m, size_t k);

/* m draws (m×d) from the caller's standard normals: z_directions (m×k) and z_floor (m×d), which is
   not read, and may be null, if the floor is 0. Each draw is B z, where z joins a row of the two,
   B = [Uᵀ diag(√(levels - floor)), √floor·I], and so B Bᵀ = C. */
/*@ behavior promise:
    ensures image: \result == ANISO_OK ==> \forall integer i, j; 0 <= i < m && 0 <= j < d ==>
      AT(draws, d, i, j) == \sqrt(floor_level) * \old(AT(z_floor, d, i, j)) +
        factor_image{Pre}(directions, d, levels, floor_level, z_directions, k, i, j, k);
    ensures covariance: \result == ANISO_OK ==> factors_noise{Pre}(directions, d, levels,
                                                                   floor_level, k); */
ANISO_API aniso_status aniso_noise_draw(size_t m, size_t d, size_t k, const double *directions,
                                        const double *levels, double floor_level,
                                        const double *z_directions, const double *z_floor,
                                        double *draws, double *work, size_t work_size);

/* m draws (m×d) from diag(levels), from standard normals z (m×d). */
/*@ behavior promise:
    ensures image: \result == ANISO_OK ==> \forall integer i, j; 0 <= i < m && 0 <= j < d ==>
      AT(draws, d, i, j) == \sqrt(\old(levels[j])) * \old(AT(z, d, i, j)); */
ANISO_API aniso_status aniso_noise_draw_diagonal(size_t m, size_t d, const double *levels,
                                                 const double *z, double *draws);

#ifdef __FRAMAC__
#include "spec/calls/noise.h"
#endif

#endif
