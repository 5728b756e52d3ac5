/* The bounds of Wang et al. (NeurIPS 2021) for SGLD with step size eta, batches of `batch` out of
   `samples` examples, per-example gradient covariance Σ and noise covariance C.

   Besides null pointers, sizes past the limits, NaN and infinity, these kernels refuse:
   - with ANISO_BAD_ARGUMENT, eta ≤ 0, a batch outside 1..samples, k > d, or a negative scalar;
   - with ANISO_INDEFINITE, a negative eigenvalue of Σ or C;
   - with ANISO_OVERFLOW, a finite result beyond the largest double.

   A result may be written over any input. */
#ifndef ANISO_BOUNDS_H
#define ANISO_BOUNDS_H

#include "aniso/status.h"

typedef enum {
  ANISO_POSTERIOR_FROM_PRIOR = 0, /* KL(posterior‖prior), as in Proposition 1 */
  ANISO_PRIOR_FROM_POSTERIOR = 1  /* KL(prior‖posterior), as in Theorem 1 */
} aniso_kl_direction;

#ifdef __FRAMAC__
#include "spec/bounds.acsl"
#include "spec/sample_costs.acsl"
#endif

/* Lemma 2: the bound on the expected change of a β-smooth risk in one step, β being `smoothness`:
   -(1 - βη/2) η ‖∇R‖² + β/2 · (η² (N - b) / (b (N - 1)) · tr Σ + tr C). */
/*@ behavior promise:
    ensures value: \result == ANISO_OK ==> *bound == descent(eta, batch, samples, smoothness,
      gradient_norm_squared, gradient_trace, noise_trace); */
ANISO_API aniso_status aniso_descent_bound(double eta, size_t batch, size_t samples,
                                           double smoothness, double gradient_norm_squared,
                                           double gradient_trace, double noise_trace,
                                           double *bound);

/* The noise cost tr(C⁻¹Σ), for C and Σ that share their k leading directions. The arguments are
   those of aniso/noise.h; `rest` and the floor play no part if k = d. The cost is +inf if Σ has
   variance where C has none, and a direction where both are zero costs nothing. */
/*@ behavior promise:
    ensures value: \result == ANISO_OK ==>
      (\old(noise_covers(d, k, values, rest, levels, floor_level))
         ? *cost == \old(noise_cost(d, k, values, rest, levels, floor_level))
         : is_plus_infinity(*cost)); */
ANISO_API aniso_status aniso_noise_cost(size_t d, size_t k, const double *values, double rest,
                                        const double *levels, double floor_level, double *cost);

/* About n + min(n, 128)·(d + k) doubles. */
ANISO_API size_t aniso_sample_costs_workspace(size_t n, size_t d, size_t k);

/* δᵀC⁻¹δ for each row of `gradients` (n×d), δ being the row less `centre` (d; null is zero), and C
   noise as in aniso/noise.h. The mean of `costs` (n) estimates the noise cost. C must have full
   rank: a zero level, or a zero floor with k < d, is a bad argument. The relative error is of order
   ε·cond(C), as long as ‖δ‖² is within the range of doubles. */
/*@ behavior promise:
    ensures value: \result == ANISO_OK ==> \forall integer i; 0 <= i < n ==>
      costs[i] == \old(sample_cost(d, gradients, centre, k, directions, levels, floor_level, i)); */
ANISO_API aniso_status aniso_sample_costs(size_t n, size_t d, const double *gradients,
                                          const double *centre, size_t k, const double *directions,
                                          const double *levels, double floor_level, double *costs,
                                          double *work, size_t work_size);

/* The expected KL of one step with the greedy prior, η²/(2bN) · cost. Both steps have covariance C,
   so it is the same in either direction; the two theorems differ in what the cost averages over.
   A cost of +inf gives +inf. */
/*@ behavior promise:
    ensures value: \result == ANISO_OK ==>
      (finite(cost) ? *kl == greedy_step(eta, batch, samples, cost) : is_plus_infinity(*kl));
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl); */
ANISO_API aniso_status aniso_step_kl(double eta, size_t batch, size_t samples, double cost,
                                     double *kl);

/* κ = η² N / (b (N - 1)²). The fixed prior lacks one example and uses the mean gradient of the
   others in its place, so the gap between its step and the posterior's has second moment κΣ.
   A single sample is ANISO_TOO_FEW_SAMPLES. */
/*@ behavior promise:
    ensures value: \result == ANISO_OK ==> *kappa == prior_kappa(eta, batch, samples); */
ANISO_API aniso_status aniso_fixed_prior_kappa(double eta, size_t batch, size_t samples,
                                               double *kappa);

/* The expected KL of one step with the fixed prior, whose noise is sigma·I, for sigma > 0. With
   eigenvalues ω_i of Σ and s_i of C, given as for aniso_noise_cost,
     KL(posterior‖prior) = ½ Σ_i [(s_i + κω_i) / σ - 1 + ln(σ / s_i)],
     KL(prior‖posterior) = ½ Σ_i [(σ + κω_i) / s_i - 1 + ln(s_i / σ)].
   Both are +inf unless C has full rank. */
/*@ behavior promise:
    ensures value: \result == ANISO_OK ==>
      (\old(full_rank(d, k, levels, floor_level))
         ? *kl == \old(prior_step(direction, d, k, values, rest, levels, floor_level, kappa, sigma))
         : is_plus_infinity(*kl));
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl); */
ANISO_API aniso_status aniso_fixed_prior_step_kl(aniso_kl_direction direction, size_t d, size_t k,
                                                 const double *values, double rest,
                                                 const double *levels, double floor_level,
                                                 double kappa, double sigma, double *kl);

/* Lemma 1's sum of `steps` per-step KLs, put into Proposition 1 or Theorem 1: the bound
   loss_range · √(Σ KL / 2) on the generalisation gap. A KL of +inf gives an infinite bound. */
/*@ behavior promise:
    ensures value: \result == ANISO_OK ==>
      (\old(all_finite(step_kls, steps)) ? *bound == \old(gap_bound(steps, step_kls, loss_range))
                                         : is_plus_infinity(*bound)); */
ANISO_API aniso_status aniso_generalization_bound(size_t steps, const double *step_kls,
                                                  double loss_range, double *bound);

#ifdef __FRAMAC__
#include "spec/calls/bounds.h"
#endif

#endif
