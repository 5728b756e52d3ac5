/* The terms of the bounds in Wang et al. (NeurIPS 2021). Each SGLD step has a KL from the step of
   a prior that lacks some of the data. Lemma 1 adds these up, and Proposition 1 or Theorem 1 turns
   the sum into a bound on the generalisation gap. Where the noise shares Σ's directions, each KL is
   a sum over their eigenvalues. judge.c and sample_costs.c serve where it does not. */
#include "aniso/bounds.h"

#include "kernels/common/arrays.h"
#include "kernels/common/divergence.h"
#include "kernels/common/misuse.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/bounds/total.acsl"
#endif

/*@ assigns \nothing;
    ensures \result <==> valid_step(eta, batch, samples); */
static bool is_valid_step(double eta, size_t batch, size_t samples) {
  return eta > 0 && batch >= 1 && batch <= samples;
}

/*@ assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> finite_or_plus_infinity(x);
    ensures cause: \result != ANISO_OK ==>
      not_finite_status(\result) && !finite_or_plus_infinity(x); */
static aniso_status check_divergence(double x) {
  return x > ANISO_MAX_DOUBLE ? ANISO_OK : aniso_check_scalar(x);
}

/* The formulas below never square eta alone, which would leave the range long before they do. */

/*@ requires 1 <= batch <= samples;
    assigns \nothing;
    ensures value: \result ==
      descent(eta, batch, samples, smoothness, norm_squared, gradient_trace, noise_trace); */
static double descent_value(double eta, double batch, double samples, double smoothness,
                            double norm_squared, double gradient_trace, double noise_trace) {
  double factor = batch < samples ? (samples - batch) / (batch * (samples - 1)) : 0;
  //@ assert factor: factor == batch_factor(batch, samples);
  double curvature = smoothness * eta / 2;
  return (curvature - 1) * (eta * norm_squared) + curvature * (eta * (factor * gradient_trace)) +
         smoothness / 2 * noise_trace;
}

aniso_status aniso_descent_bound(double eta, size_t batch, size_t samples, double smoothness,
                                 double gradient_norm_squared, double gradient_trace,
                                 double noise_trace, double *bound) {
  if (bound == NULL) return ANISO_NULL_POINTER;
  aniso_status status = first_fault(aniso_check_scalar(eta), aniso_check_scalar(smoothness));
  status = first_fault(status, aniso_check_scalar(gradient_norm_squared));
  status = first_fault(status, aniso_check_scalar(gradient_trace));
  status = unless_directed_rounding(first_fault(status, aniso_check_scalar(noise_trace)));
  if (status != ANISO_OK) return status;
  if (!is_valid_step(eta, batch, samples) || smoothness < 0 || gradient_norm_squared < 0 ||
      gradient_trace < 0 || noise_trace < 0)
    return ANISO_BAD_ARGUMENT;
  return aniso_store_finite(descent_value(eta, (double)batch, (double)samples, smoothness,
                                          gradient_norm_squared, gradient_trace, noise_trace),
                            bound);
}

/*@ requires batch > 0 && samples > 0;
    assigns \nothing;
    ensures value: \result == greedy_step(eta, batch, samples, cost);
    ensures nonnegative: eta > 0 && cost >= 0 ==> \result >= 0; */
static double greedy_value(double eta, double batch, double samples, double cost) {
  return eta * (cost * (eta / (2 * batch * samples)));
}

aniso_status aniso_step_kl(double eta, size_t batch, size_t samples, double cost, double *kl) {
  if (kl == NULL) return ANISO_NULL_POINTER;
  aniso_status status = first_fault(aniso_check_scalar(eta), check_divergence(cost));
  status = unless_directed_rounding(status);
  if (status != ANISO_OK) return status;
  if (!is_valid_step(eta, batch, samples) || cost < 0) return ANISO_BAD_ARGUMENT;
  if (!is_finite(cost)) return store_infinity(kl);
  return aniso_store_finite(greedy_value(eta, (double)batch, (double)samples, cost), kl);
}

/*@ requires batch > 0 && samples > 1;
    assigns \nothing;
    ensures value: \result == prior_kappa(eta, batch, samples); */
static double kappa_value(double eta, double batch, double samples) {
  return eta * (eta * (samples / (batch * (samples - 1) * (samples - 1))));
}

aniso_status aniso_fixed_prior_kappa(double eta, size_t batch, size_t samples, double *kappa) {
  if (kappa == NULL) return ANISO_NULL_POINTER;
  aniso_status status = unless_directed_rounding(aniso_check_scalar(eta));
  if (status != ANISO_OK) return status;
  if (samples < 2) return ANISO_TOO_FEW_SAMPLES;
  if (!is_valid_step(eta, batch, samples)) return ANISO_BAD_ARGUMENT;
  return aniso_store_finite(kappa_value(eta, (double)batch, (double)samples), kappa);
}

/*@ requires k <= ANISO_MAX_CELLS ==> NULL_OR_READABLE(values, k) && NULL_OR_READABLE(levels, k);
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==>
      valid_spectra(d, k, values, rest, levels, floor_level);
    ensures cause: \result != ANISO_OK ==>
      spectra_fault(\result, d, k, values, rest, levels, floor_level); */
static aniso_status check_spectra(size_t d, size_t k, const double *values, double rest,
                                  const double *levels, double floor_level) {
  if (k > ANISO_MAX_CELLS) return ANISO_TOO_LARGE;
  if (is_missing(values, k) || is_missing(levels, k)) return ANISO_NULL_POINTER;
  if (k > d) return ANISO_BAD_ARGUMENT;
  aniso_status status = first_fault(aniso_check_finite(k, values), aniso_check_scalar(rest));
  status = first_fault(status, aniso_check_finite(k, levels));
  status = unless_directed_rounding(first_fault(status, aniso_check_scalar(floor_level)));
  if (status != ANISO_OK) return status;
  if (!aniso_no_negative(k, values) || rest < 0 || !aniso_no_negative(k, levels) || floor_level < 0)
    return ANISO_INDEFINITE;
  return ANISO_OK;
}

/*@ requires value >= 0 && level >= 0;
    assigns \nothing;
    ensures \result <==> covers(value, level); */
static bool is_covered(double value, double level) { return value <= 0 || level > 0; }

/*@ requires value >= 0;
    assigns \nothing;
    ensures value: \result == cost_term(value, level); */
static double direction_cost(double value, double level) { return value > 0 ? value / level : 0; }

aniso_status aniso_noise_cost(size_t d, size_t k, const double *values, double rest,
                              const double *levels, double floor_level, double *cost) {
  if (cost == NULL) return ANISO_NULL_POINTER;
  aniso_status status = check_spectra(d, k, values, rest, levels, floor_level);
  if (status != ANISO_OK) return status;
  if (k < d && !is_covered(rest, floor_level)) return store_infinity(cost);
  double sum = 0;
  /*@ loop invariant 0 <= i <= k;
      loop invariant covered: \forall integer e; 0 <= e < i ==> covers(values[e], levels[e]);
      loop invariant value: sum == spectral_cost(values, levels, i);
      loop assigns i, sum;
      loop variant k - i; */
  for (size_t i = 0; i < k; i++) {
    if (!is_covered(values[i], levels[i])) return store_infinity(cost);
    sum += direction_cost(values[i], levels[i]);
  }
  if (k < d) sum += direction_cost(rest, floor_level);
  return aniso_store_finite(sum, cost);
}

/*@ requires count >= 0 && value >= 0 && level > 0 && kappa >= 0 && sigma > 0;
    assigns \nothing;
    ensures value: \result == prior_term(direction, count, value, level, kappa, sigma);
    ensures nonnegative: \result >= 0; */
static double prior_value(aniso_kl_direction direction, double count, double value, double level,
                          double kappa, double sigma) {
  if (direction == ANISO_POSTERIOR_FROM_PRIOR)
    return count * aniso_variance_term(level, sigma) + kappa * value / sigma;
  return count * aniso_variance_term(sigma, level) + kappa * value / level;
}

/*@ requires \valid_read(values + (0 .. k - 1)) && \valid_read(levels + (0 .. k - 1)) && k <= d;
    requires spectra_nonnegative(k, values, rest, levels, floor_level);
    requires full_rank(d, k, levels, floor_level) && kappa >= 0 && sigma > 0;
    assigns \nothing;
    ensures value: \result ==
      prior_step(direction, d, k, values, rest, levels, floor_level, kappa, sigma);
    ensures nonnegative: \result >= 0; */
static double prior_step_value(aniso_kl_direction direction, size_t d, size_t k,
                               const double *values, double rest, const double *levels,
                               double floor_level, double kappa, double sigma) {
  double sum = 0;
  /*@ loop invariant 0 <= i <= k && sum >= 0;
      loop invariant value: sum == prior_terms(direction, values, levels, kappa, sigma, i);
      loop assigns i, sum;
      loop variant k - i; */
  for (size_t i = 0; i < k; i++)
    sum += prior_value(direction, 1, values[i], levels[i], kappa, sigma);
  if (k < d) sum += prior_value(direction, (double)(d - k), rest, floor_level, kappa, sigma);
  return sum / 2;
}

aniso_status aniso_fixed_prior_step_kl(aniso_kl_direction direction, size_t d, size_t k,
                                       const double *values, double rest, const double *levels,
                                       double floor_level, double kappa, double sigma, double *kl) {
  if (kl == NULL) return ANISO_NULL_POINTER;
  aniso_status status = check_spectra(d, k, values, rest, levels, floor_level);
  status = first_fault(status, first_fault(aniso_check_scalar(kappa), aniso_check_scalar(sigma)));
  if (status != ANISO_OK) return status;
  if ((direction != ANISO_POSTERIOR_FROM_PRIOR && direction != ANISO_PRIOR_FROM_POSTERIOR) ||
      kappa < 0 || sigma <= 0)
    return ANISO_BAD_ARGUMENT;
  if (!aniso_no_zero(k, levels) || (k < d && floor_level <= 0)) return store_infinity(kl);
  return aniso_store_finite(
      prior_step_value(direction, d, k, values, rest, levels, floor_level, kappa, sigma), kl);
}

/*@ requires \valid_read(step_kls + (0 .. steps - 1));
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> all_finite_or_plus_infinity(step_kls, steps);
    ensures cause: \result != ANISO_OK ==>
      not_finite_status(\result) && !all_finite_or_plus_infinity(step_kls, steps); */
static aniso_status check_divergences(size_t steps, const double *step_kls) {
  /*@ loop invariant 0 <= t <= steps && all_finite_or_plus_infinity(step_kls, t);
      loop assigns t;
      loop variant steps - t; */
  for (size_t t = 0; t < steps; t++) {
    aniso_status status = check_divergence(step_kls[t]);
    if (status != ANISO_OK) return status;
  }
  return ANISO_OK;
}

/*@ requires kl >= 0;
    assigns \nothing;
    ensures \result == scaled_kl(kl, scale) && \result >= 0; */
static double in_scale(double kl, double scale) { return kl * scale * scale; }

/* The sum may leave the range of doubles where its root does not, so it is taken in a scale. */
/*@ requires \valid_read(step_kls + (0 .. steps - 1)) && no_negative(step_kls, steps);
    assigns \nothing;
    ensures value: \result == \sqrt(kl_total(step_kls, steps) / 2); */
static double root_of_half_total(size_t steps, const double *step_kls) {
  double scale = unit_root_scale(aniso_largest_magnitude(steps, step_kls)), total = 0;
  /*@ loop invariant 0 <= t <= steps;
      loop invariant value: is_scaled_sum(total, scale, kl_total(step_kls, t));
      loop assigns t, total;
      loop variant steps - t; */
  for (size_t t = 0; t < steps; t++) {
    /*@ assert step: scaled_kl(kl_total(step_kls, t) + step_kls[t], scale) ==
          scaled_kl(kl_total(step_kls, t), scale) + scaled_kl(step_kls[t], scale); */
    total += in_scale(step_kls[t], scale);
  }
  double root = real_sqrt(total / 2);
  //@ assert root: halves_to_square(total, root);
  return root / scale;
}

aniso_status aniso_generalization_bound(size_t steps, const double *step_kls, double loss_range,
                                        double *bound) {
  if (steps > ANISO_MAX_CELLS) return ANISO_TOO_LARGE;
  if (bound == NULL || is_missing(step_kls, steps)) return ANISO_NULL_POINTER;
  aniso_status status =
      first_fault(aniso_check_scalar(loss_range), check_divergences(steps, step_kls));
  status = unless_directed_rounding(status);
  if (status != ANISO_OK) return status;
  if (loss_range < 0 || !aniso_no_negative(steps, step_kls)) return ANISO_BAD_ARGUMENT;
  if (aniso_check_finite(steps, step_kls) != ANISO_OK) return store_infinity(bound);
  return aniso_store_finite(loss_range * root_of_half_total(steps, step_kls), bound);
}
