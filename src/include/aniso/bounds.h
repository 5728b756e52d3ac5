/* The bounds of Wang et al. (NeurIPS 2021) for SGLD with step size eta, batches of `batch` out of
   `samples` examples, per-example gradient covariance Σ and noise covariance C. */
#ifndef ANISO_BOUNDS_H
#define ANISO_BOUNDS_H

#include "aniso/status.h"

/* Lemma 2: the bound on the expected change of a `smoothness`-smooth risk in one step. */
ANISO_API aniso_status aniso_descent_bound(double eta, size_t batch, size_t samples,
                                           double smoothness, double gradient_norm_squared,
                                           double gradient_trace, double noise_trace,
                                           double *bound);

/* The noise cost tr(C⁻¹Σ), or +inf, for C and Σ that share their k leading directions. The
   arguments are those of aniso/noise.h. */
ANISO_API aniso_status aniso_noise_cost(size_t d, size_t k, const double *values, double rest,
                                        const double *levels, double floor_level, double *cost);

ANISO_API size_t aniso_sample_costs_workspace(size_t n, size_t d, size_t k);

/* δᵀC⁻¹δ for each row of `gradients` (n×d), δ being the row less `centre` (d; null is zero), and C
   full-rank noise as in aniso/noise.h. The mean of `costs` (n) estimates the noise cost. */
ANISO_API aniso_status aniso_sample_costs(size_t n, size_t d, const double *gradients,
                                          const double *centre, size_t k, const double *directions,
                                          const double *levels, double floor_level, double *costs,
                                          double *work, size_t work_size);

/* The expected KL of one step with the greedy prior, η²/(2bN) · cost. Both steps have covariance C,
   so it is the same in either direction; the two theorems differ in what the cost averages over. */
ANISO_API aniso_status aniso_step_kl(double eta, size_t batch, size_t samples, double cost,
                                     double *kl);

/* κ = η² N / (b (N - 1)²), which weighs Σ in the fixed prior's KL. */
ANISO_API aniso_status aniso_fixed_prior_kappa(double eta, size_t batch, size_t samples,
                                               double *kappa);

typedef enum {
  ANISO_POSTERIOR_FROM_PRIOR = 0, /* KL(posterior‖prior), as in Proposition 1 */
  ANISO_PRIOR_FROM_POSTERIOR = 1  /* KL(prior‖posterior), as in Theorem 1 */
} aniso_kl_direction;

/* The expected KL of one step with the fixed prior, whose noise is sigma·I. */
ANISO_API aniso_status aniso_fixed_prior_step_kl(aniso_kl_direction direction, size_t d, size_t k,
                                                 const double *values, double rest,
                                                 const double *levels, double floor_level,
                                                 double kappa, double sigma, double *kl);

/* Lemma 1's sum of `steps` per-step KLs, put into Proposition 1 or Theorem 1: the bound
   loss_range · √(Σ KL / 2) on the generalisation gap. An infinite KL gives an infinite bound. */
ANISO_API aniso_status aniso_generalization_bound(size_t steps, const double *step_kls,
                                                  double loss_range, double *bound);

#endif
