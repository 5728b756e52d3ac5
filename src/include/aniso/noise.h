/* Noise covariances C at a prescribed trace, and draws from them.

   C is held as k orthonormal directions U (k×d), the variance along each (`levels`), and one
   variance `floor` along the other d - k: C = Uᵀ diag(levels - floor) U + floor·I, with
   levels ≥ floor ≥ 0. Dense noise has k = d, and isotropic noise needs only k = 0. The directions
   are not checked for orthonormality, which would cost more than the draws.

   Σ is given by its k leading eigenvalues `values`, and `rest`, the sum of the other d - k, which
   is ignored when k = d. A value below the mean of the rest, as rounding or a separate estimate of
   the trace can give, counts as that mean. A negative value, rest, level or floor is refused as
   ANISO_INDEFINITE, and k > d or a level below the floor as ANISO_BAD_ARGUMENT. */
#ifndef ANISO_NOISE_H
#define ANISO_NOISE_H

#include "aniso/status.h"
#ifdef __FRAMAC__
#include "spec/noise.acsl"
#endif

typedef enum {
  ANISO_NOISE_ISOTROPIC = 0, /* C ∝ I */
  ANISO_NOISE_EC = 1,        /* C ∝ Σ */
  ANISO_NOISE_SREC = 2       /* C ∝ Σ^½, the optimum of Theorem 2 */
} aniso_noise_shape;

/* The samplers refuse a normal, or a cell of a direction, beyond 2^200 as ANISO_OVERFLOW. Within
   this limit no draw can overflow. */
#define ANISO_MAX_NORMAL 0x1p200

/* Serves the three kernels below; for aniso_noise_diagonal, k is d. */
/*@ assigns \nothing;
    ensures \result == (k <= ANISO_MAX_CELLS ? 2 * k + 1 : 0); */
ANISO_API size_t aniso_noise_levels_workspace(size_t k);

/* The levels (k) and floor of a shape. With rest = 0, EC and SREC have no floor and rank at most k.
   A trace of 0 gives zero noise, and a negative one is a bad argument. A positive trace is refused
   as ANISO_ZERO_TRACE when there is nothing to scale: d = 0, or Σ = 0 for EC and SREC. */
/*@ requires values == \null || \valid_read(values + (0 .. k - 1));
    requires levels == \null || \valid(levels + (0 .. k - 1));
    requires floor_level == \null || \valid(floor_level);
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(values + (0 .. k - 1), levels + (0 .. k - 1), floor_level,
                        work + (0 .. work_size - 1));
    assigns levels[0 .. k - 1], *floor_level, work[0 .. work_size - 1];
    ensures trace: \result == ANISO_OK ==> noise_trace(d, k, levels, *floor_level) == trace;
    ensures proportional: \result == ANISO_OK ==>
      \let ratio = per_weight(trace, total_weight{Pre}(shape, d, k, values, rest));
      weighted_levels{Pre, Post}(shape, k, values, rest_mean(d, k, rest), ratio, levels) &&
      *floor_level == ratio * shaped(shape, rest_mean(d, k, rest));
    ensures above_floor: \result == ANISO_OK ==>
      is_nonnegative(*floor_level) && all_at_least(levels, k, *floor_level);
    ensures accepted: \result == ANISO_OK ==> k <= d && finite(trace) && trace >= 0 &&
      finite_variances{Pre}(values, k, rest) && nonnegative_variances{Pre}(values, k, rest);
    ensures untouched: \result != ANISO_OK ==>
      preserved{Pre, Post}(levels, k) && *floor_level == \old(*floor_level);
    ensures refusals: \result == ANISO_OK ||
      (\result == ANISO_TOO_LARGE && d > ANISO_MAX_CELLS) ||
      (\result == ANISO_BAD_ARGUMENT && (k > d || shape > ANISO_NOISE_SREC || trace < 0)) ||
      (\result == ANISO_NULL_POINTER && (floor_level == \null || work == \null ||
                                         (k > 0 && (values == \null || levels == \null)))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < 2 * k + 1) ||
      (not_finite_status(\result) && !(finite_variances{Pre}(values, k, rest) && finite(trace))) ||
      (\result == ANISO_INDEFINITE && !nonnegative_variances{Pre}(values, k, rest)) ||
      (\result == ANISO_ZERO_TRACE && trace > 0 &&
       is_zero(total_weight{Pre}(shape, d, k, values, rest))); */
ANISO_API aniso_status aniso_noise_levels(aniso_noise_shape shape, size_t d, size_t k,
                                          const double *values, double rest, double trace,
                                          double *levels, double *floor_level, double *work,
                                          size_t work_size);

/* The best diagonal noise: levels (d) ∝ the square roots of Σ's diagonal, `variances`. */
/*@ requires variances == \null || \valid_read(variances + (0 .. d - 1));
    requires levels == \null || \valid(levels + (0 .. d - 1));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(variances + (0 .. d - 1), levels + (0 .. d - 1),
                        work + (0 .. work_size - 1));
    assigns levels[0 .. d - 1], work[0 .. work_size - 1];
    ensures trace: \result == ANISO_OK ==> level_sum(levels, d) == trace;
    ensures proportional: \result == ANISO_OK ==>
      weighted_levels{Pre, Post}(ANISO_NOISE_SREC, d, variances, 0.0,
        per_weight(trace, shaped_sum{Pre}(ANISO_NOISE_SREC, variances, 0.0, d)), levels);
    ensures accepted: \result == ANISO_OK ==> finite(trace) && trace >= 0 &&
      all_finite{Pre}(variances, d) && all_at_least{Pre}(variances, d, 0.0);
    ensures untouched: \result != ANISO_OK ==> preserved{Pre, Post}(levels, d);
    ensures refusals: \result == ANISO_OK ||
      (\result == ANISO_TOO_LARGE && d > ANISO_MAX_CELLS) ||
      (\result == ANISO_BAD_ARGUMENT && trace < 0) ||
      (\result == ANISO_NULL_POINTER &&
       (work == \null || (d > 0 && (variances == \null || levels == \null)))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < 2 * d + 1) ||
      (not_finite_status(\result) && !(all_finite{Pre}(variances, d) && finite(trace))) ||
      (\result == ANISO_INDEFINITE && !all_at_least{Pre}(variances, d, 0.0)) ||
      (\result == ANISO_ZERO_TRACE && trace > 0 &&
       is_zero(shaped_sum{Pre}(ANISO_NOISE_SREC, variances, 0.0, d))); */
ANISO_API aniso_status aniso_noise_diagonal(size_t d, const double *variances, double trace,
                                            double *levels, double *work, size_t work_size);

/* Theorem 3's optimum for a fixed prior with noise sigma·I. kappa comes from
   aniso_fixed_prior_kappa. `multiplier` receives μ, and may be null. The floor is 0 when k = d.

   The levels sum to `trace` within 4·(k + 8)·ε of it. It needs kappa ≥ 0, sigma > 0 and trace > 0,
   and refuses a trace above d·sigma + kappa·tr Σ as ANISO_TRACE_OUT_OF_RANGE. ANISO_OVERFLOW means
   that sigma + kappa·value is too large for a double, or that μ is and was asked for. */
/*@ requires values == \null || \valid_read(values + (0 .. k - 1));
    requires levels == \null || \valid(levels + (0 .. k - 1));
    requires floor_level == \null || \valid(floor_level);
    requires multiplier == \null || \valid(multiplier);
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(values + (0 .. k - 1), levels + (0 .. k - 1), floor_level, multiplier,
                        work + (0 .. work_size - 1));
    assigns levels[0 .. k - 1], *floor_level, *multiplier, work[0 .. work_size - 1];
    ensures stationary: \result == ANISO_OK ==> \let mean = rest_mean(d, k, rest);
      \exists real mu; (multiplier != \null ==> *multiplier == mu) &&
        stationary_levels{Pre, Post}(mu, kappa, sigma, k, values, mean, levels) &&
        (k < d ==> stationary(mu, prior_load(kappa, sigma, mean, mean), *floor_level));
    ensures trace: \result == ANISO_OK ==>
      near_trace(noise_trace(d, k, levels, *floor_level), trace, trace_tolerance(k));
    ensures ordered: \result == ANISO_OK ==> \forall integer i, j; 0 <= i < k && 0 <= j < k ==>
      \old(values[i]) >= \old(values[j]) ==> levels[i] >= levels[j];
    ensures above_floor: \result == ANISO_OK ==>
      is_nonnegative(*floor_level) && all_at_least(levels, k, *floor_level);
    ensures accepted: \result == ANISO_OK ==> k <= d && kappa >= 0 && sigma > 0 && trace > 0 &&
      finite(kappa) && finite(sigma) && finite(trace) &&
      finite_variances{Pre}(values, k, rest) && nonnegative_variances{Pre}(values, k, rest);
    ensures untouched: \result != ANISO_OK ==> preserved{Pre, Post}(levels, k) &&
      *floor_level == \old(*floor_level) && *multiplier == \old(*multiplier);
    ensures refusals: \result == ANISO_OK ||
      \result == ANISO_NOT_CONVERGED || \result == ANISO_OVERFLOW ||
      (\result == ANISO_TOO_LARGE && d > ANISO_MAX_CELLS) ||
      (\result == ANISO_BAD_ARGUMENT && (k > d || kappa < 0 || sigma <= 0 || trace <= 0)) ||
      (\result == ANISO_NULL_POINTER && (floor_level == \null || work == \null ||
                                         (k > 0 && (values == \null || levels == \null)))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < 2 * k + 1) ||
      (not_finite_status(\result) && !(finite_variances{Pre}(values, k, rest) &&
                                       finite(kappa) && finite(sigma) && finite(trace))) ||
      (\result == ANISO_INDEFINITE && !nonnegative_variances{Pre}(values, k, rest)) ||
      (\result == ANISO_TRACE_OUT_OF_RANGE &&
       trace > total_load{Pre}(kappa, sigma, d, k, values, rest)); */
ANISO_API aniso_status aniso_noise_fixed_prior(size_t d, size_t k, const double *values,
                                               double rest, double kappa, double sigma,
                                               double trace, double *levels, double *floor_level,
                                               double *multiplier, double *work, size_t work_size);

/*@ assigns \nothing;
    ensures order(d) && shape(k, d) ? \result == ix(d, d, 0) + ix(d, k, 0) + d + 1
                                    : \result == 0; */
ANISO_API size_t aniso_noise_dense_workspace(size_t d, size_t k);

/* C itself (d×d), exactly symmetric. */
/*@ requires directions == \null || \valid_read(directions + CELLS(k, d));
    requires levels == \null || \valid_read(levels + (0 .. k - 1));
    requires cov == \null || \valid(cov + CELLS(d, d));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(cov + CELLS(d, d), work + (0 .. work_size - 1), directions + CELLS(k, d));
    requires \separated(cov + CELLS(d, d), work + (0 .. work_size - 1), levels + (0 .. k - 1));
    assigns cov[CELLS(d, d)], work[0 .. work_size - 1];
    ensures cells: \result == ANISO_OK ==> \forall integer i, j; 0 <= i < d && 0 <= j < d ==>
      AT(cov, d, i, j) == spectral_cell{Pre}(directions, d, levels, floor_level, i, j, k);
    ensures symmetric: \result == ANISO_OK ==> symmetric(cov, d);
    ensures untouched: \result != ANISO_OK ==> preserved{Pre, Post}(cov, ix(d, d, 0));
    ensures refusals: \result == ANISO_OK || \result == ANISO_OVERFLOW ||
      (\result == ANISO_TOO_LARGE && !(order(d) && shape(k, d))) ||
      (\result == ANISO_BAD_ARGUMENT && (k > d || !all_at_least{Pre}(levels, k, floor_level))) ||
      (\result == ANISO_NULL_POINTER && (work == \null || (d > 0 && cov == \null) ||
                                         (k > 0 && (directions == \null || levels == \null)))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < ix(d, d, 0) + ix(d, k, 0) + d + 1) ||
      (not_finite_status(\result) && !(finite_variances{Pre}(levels, k, floor_level) &&
                                       all_finite{Pre}(directions, ix(d, k, 0)))) ||
      (\result == ANISO_INDEFINITE && !nonnegative_variances{Pre}(levels, k, floor_level)); */
ANISO_API aniso_status aniso_noise_dense(size_t d, size_t k, const double *directions,
                                         const double *levels, double floor_level, double *cov,
                                         double *work, size_t work_size);

/*@ assigns \nothing;
    ensures shape(m, k) ? \result == ix(k, m, 0) + 1 : \result == 0; */
ANISO_API size_t aniso_noise_draw_workspace(size_t m, size_t k);

/* m draws (m×d) from the caller's standard normals: z_directions (m×k) and z_floor (m×d), which is
   not read, and may be null, if the floor is 0. Each draw is B z, where z joins a row of the two,
   B = [Uᵀ diag(√(levels - floor)), √floor·I], and so B Bᵀ = C. */
/*@ requires directions == \null || \valid_read(directions + CELLS(k, d));
    requires levels == \null || \valid_read(levels + (0 .. k - 1));
    requires z_directions == \null || \valid_read(z_directions + CELLS(m, k));
    requires z_floor == \null || \valid_read(z_floor + CELLS(m, d));
    requires draws == \null || \valid(draws + CELLS(m, d));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(draws + CELLS(m, d), work + (0 .. work_size - 1), directions + CELLS(k, d));
    requires \separated(draws + CELLS(m, d), work + (0 .. work_size - 1), levels + (0 .. k - 1));
    requires \separated(draws + CELLS(m, d), work + (0 .. work_size - 1),
                        z_directions + CELLS(m, k));
    requires \separated(draws + CELLS(m, d), work + (0 .. work_size - 1), z_floor + CELLS(m, d));
    assigns draws[CELLS(m, d)], work[0 .. work_size - 1];
    ensures image: \result == ANISO_OK ==> \forall integer i, j; 0 <= i < m && 0 <= j < d ==>
      AT(draws, d, i, j) == \sqrt(floor_level) * \old(AT(z_floor, d, i, j)) +
        factor_image{Pre}(directions, d, levels, floor_level, z_directions, k, i, j, k);
    ensures covariance: \result == ANISO_OK ==> factors_noise{Pre}(directions, d, levels,
                                                                   floor_level, k);
    ensures untouched: \result != ANISO_OK ==> preserved{Pre, Post}(draws, ix(d, m, 0));
    ensures refusals: \let floors = floor_level > 0 ? ix(d, m, 0) : 0; \result == ANISO_OK ||
      (\result == ANISO_TOO_LARGE && !(shape(m, d) && shape(k, d) && shape(m, k))) ||
      (\result == ANISO_BAD_ARGUMENT && (k > d || !all_at_least{Pre}(levels, k, floor_level))) ||
      (\result == ANISO_NULL_POINTER && (work == \null ||
         (k > 0 && (directions == \null || levels == \null)) ||
         (ix(k, m, 0) > 0 && z_directions == \null) || (floors > 0 && z_floor == \null) ||
         (ix(d, m, 0) > 0 && draws == \null))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < ix(k, m, 0) + 1) ||
      (not_finite_status(\result) && !(finite_variances{Pre}(levels, k, floor_level) &&
         all_finite{Pre}(directions, ix(d, k, 0)) && all_finite{Pre}(z_directions, ix(k, m, 0)) &&
         all_finite{Pre}(z_floor, floors))) ||
      (\result == ANISO_INDEFINITE && !nonnegative_variances{Pre}(levels, k, floor_level)) ||
      (\result == ANISO_OVERFLOW && !(all_within{Pre}(directions, ix(d, k, 0), ANISO_MAX_NORMAL) &&
         all_within{Pre}(z_directions, ix(k, m, 0), ANISO_MAX_NORMAL) &&
         all_within{Pre}(z_floor, floors, ANISO_MAX_NORMAL))); */
ANISO_API aniso_status aniso_noise_draw(size_t m, size_t d, size_t k, const double *directions,
                                        const double *levels, double floor_level,
                                        const double *z_directions, const double *z_floor,
                                        double *draws, double *work, size_t work_size);

/* m draws (m×d) from diag(levels), from standard normals z (m×d). */
/*@ requires levels == \null || \valid_read(levels + (0 .. d - 1));
    requires z == \null || \valid_read(z + CELLS(m, d));
    requires draws == \null || \valid(draws + CELLS(m, d));
    requires \separated(draws + CELLS(m, d), levels + (0 .. d - 1));
    requires \separated(draws + CELLS(m, d), z + CELLS(m, d));
    assigns draws[CELLS(m, d)];
    ensures image: \result == ANISO_OK ==> \forall integer i, j; 0 <= i < m && 0 <= j < d ==>
      AT(draws, d, i, j) == \sqrt(\old(levels[j])) * \old(AT(z, d, i, j));
    ensures accepted: \result == ANISO_OK ==> all_at_least{Pre}(levels, d, 0.0);
    ensures untouched: \result != ANISO_OK ==> preserved{Pre, Post}(draws, ix(d, m, 0));
    ensures refusals: \result == ANISO_OK ||
      (\result == ANISO_TOO_LARGE && !shape(m, d)) ||
      (\result == ANISO_NULL_POINTER && ((d > 0 && levels == \null) ||
                                         (ix(d, m, 0) > 0 && (z == \null || draws == \null)))) ||
      (not_finite_status(\result) &&
       !(all_finite{Pre}(levels, d) && all_finite{Pre}(z, ix(d, m, 0)))) ||
      (\result == ANISO_INDEFINITE && !all_at_least{Pre}(levels, d, 0.0)) ||
      (\result == ANISO_OVERFLOW && !all_within{Pre}(z, ix(d, m, 0), ANISO_MAX_NORMAL)); */
ANISO_API aniso_status aniso_noise_draw_diagonal(size_t m, size_t d, const double *levels,
                                                 const double *z, double *draws);

#endif
