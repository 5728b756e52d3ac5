/* What each call in aniso/bounds.h needs, writes and may refuse. Include it through that header. */

/*@ requires bound == \null || \valid(bound);
    assigns *bound;
    ensures accepted: \result == ANISO_OK ==> bound != \null && finite(eta) && finite(smoothness) &&
      finite(gradient_norm_squared) && finite(gradient_trace) && finite(noise_trace) &&
      valid_step(eta, batch, samples) && smoothness >= 0 && gradient_norm_squared >= 0 &&
      gradient_trace >= 0 && noise_trace >= 0 && finite(*bound);
    ensures cause: \result != ANISO_OK ==>
      (\result == ANISO_NULL_POINTER && bound == \null) ||
      (not_finite_status(\result) && !(finite(eta) && finite(smoothness) &&
        finite(gradient_norm_squared) && finite(gradient_trace) && finite(noise_trace))) ||
      (\result == ANISO_BAD_ARGUMENT && !(valid_step(eta, batch, samples) && smoothness >= 0 &&
        gradient_norm_squared >= 0 && gradient_trace >= 0 && noise_trace >= 0)) ||
      overflowed(\result, descent(eta, batch, samples, smoothness, gradient_norm_squared,
                                  gradient_trace, noise_trace));
    ensures untouched: \result != ANISO_OK ==> *bound == \old(*bound); */
ANISO_API aniso_status aniso_descent_bound(double eta, size_t batch, size_t samples,
                                           double smoothness, double gradient_norm_squared,
                                           double gradient_trace, double noise_trace,
                                           double *bound);

/*@ requires k <= ANISO_MAX_CELLS ==> NULL_OR_READABLE(values, k) && NULL_OR_READABLE(levels, k);
    requires cost == \null || \valid(cost);
    assigns *cost;
    ensures accepted: \result == ANISO_OK ==> cost != \null &&
      \old(valid_spectra(d, k, values, rest, levels, floor_level)) &&
      (\old(noise_covers(d, k, values, rest, levels, floor_level)) ==> finite(*cost));
    ensures cause: \result != ANISO_OK ==>
      (\result == ANISO_NULL_POINTER && cost == \null) ||
      \old(spectra_fault(\result, d, k, values, rest, levels, floor_level)) ||
      (\old(noise_covers(d, k, values, rest, levels, floor_level)) &&
       overflowed(\result, \old(noise_cost(d, k, values, rest, levels, floor_level))));
    ensures untouched: \result != ANISO_OK ==> *cost == \old(*cost); */
ANISO_API aniso_status aniso_noise_cost(size_t d, size_t k, const double *values, double rest,
                                        const double *levels, double floor_level, double *cost);

/*@ assigns \nothing;
    ensures sample_costs_fit(n, d, k) ? \result == sample_costs_work(n, d, k) : \result == 0; */
ANISO_API size_t aniso_sample_costs_workspace(size_t n, size_t d, size_t k);

/*@ requires shape(n, d) ==> NULL_OR_READABLE(gradients, ix(d, n, 0));
    requires shape(k, d) ==> NULL_OR_READABLE(directions, ix(d, k, 0));
    requires NULL_OR_READABLE(centre, d) && NULL_OR_READABLE(levels, k);
    requires NULL_OR_WRITABLE(costs, n) && NULL_OR_WRITABLE(work, work_size);
    requires APART(work, work_size, gradients, ix(d, n, 0)) && APART(work, work_size, centre, d);
    requires APART(work, work_size, directions, ix(d, k, 0)) && APART(work, work_size, levels, k);
    requires APART(work, work_size, costs, n);
    assigns costs[0 .. n - 1], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> sample_costs_fit(n, d, k) && !missing(costs, n) &&
      work != \null && work_size >= sample_costs_work(n, d, k) && all_finite(costs, n) &&
      \old(valid_samples(n, d, gradients, centre, k, directions, levels, floor_level));
    ensures cause: \result != ANISO_OK ==>
      (\result == ANISO_TOO_LARGE && !sample_costs_fit(n, d, k)) ||
      (\result == ANISO_NULL_POINTER && (missing(costs, n) || work == \null)) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < sample_costs_work(n, d, k)) ||
      samples_fault{Pre}(\result, n, d, gradients, centre, k, directions, levels, floor_level) ||
      (\result == ANISO_OVERFLOW && \exists integer i; 0 <= i < n &&
       !in_range(\old(sample_cost(d, gradients, centre, k, directions, levels, floor_level, i))));
    ensures untouched: \result != ANISO_OK && costs != \null ==> unchanged{Pre, Post}(costs, n); */
ANISO_API aniso_status aniso_sample_costs(size_t n, size_t d, const double *gradients,
                                          const double *centre, size_t k, const double *directions,
                                          const double *levels, double floor_level, double *costs,
                                          double *work, size_t work_size);

/*@ requires kl == \null || \valid(kl);
    assigns *kl;
    ensures accepted: \result == ANISO_OK ==> kl != \null && finite(eta) &&
      finite_or_plus_infinity(cost) && valid_step(eta, batch, samples) && cost >= 0 &&
      (finite(cost) ==> finite(*kl));
    ensures cause: \result != ANISO_OK ==>
      (\result == ANISO_NULL_POINTER && kl == \null) ||
      (not_finite_status(\result) && !(finite(eta) && finite_or_plus_infinity(cost))) ||
      (\result == ANISO_BAD_ARGUMENT && !(valid_step(eta, batch, samples) && cost >= 0)) ||
      (finite(cost) && overflowed(\result, greedy_step(eta, batch, samples, cost)));
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl); */
ANISO_API aniso_status aniso_step_kl(double eta, size_t batch, size_t samples, double cost,
                                     double *kl);

/*@ requires kappa == \null || \valid(kappa);
    assigns *kappa;
    ensures accepted: \result == ANISO_OK ==> kappa != \null && finite(eta) && samples >= 2 &&
      valid_step(eta, batch, samples) && finite(*kappa);
    ensures cause: \result != ANISO_OK ==>
      (\result == ANISO_NULL_POINTER && kappa == \null) ||
      (not_finite_status(\result) && !finite(eta)) ||
      (\result == ANISO_TOO_FEW_SAMPLES && samples < 2) ||
      (\result == ANISO_BAD_ARGUMENT && !valid_step(eta, batch, samples)) ||
      overflowed(\result, prior_kappa(eta, batch, samples));
    ensures untouched: \result != ANISO_OK ==> *kappa == \old(*kappa); */
ANISO_API aniso_status aniso_fixed_prior_kappa(double eta, size_t batch, size_t samples,
                                               double *kappa);

/*@ requires k <= ANISO_MAX_CELLS ==> NULL_OR_READABLE(values, k) && NULL_OR_READABLE(levels, k);
    requires kl == \null || \valid(kl);
    assigns *kl;
    ensures accepted: \result == ANISO_OK ==> kl != \null &&
      \old(valid_spectra(d, k, values, rest, levels, floor_level)) &&
      finite(kappa) && finite(sigma) && is_direction(direction) && kappa >= 0 && sigma > 0 &&
      (\old(full_rank(d, k, levels, floor_level)) ==> finite(*kl));
    ensures cause: \result != ANISO_OK ==>
      (\result == ANISO_NULL_POINTER && kl == \null) ||
      \old(spectra_fault(\result, d, k, values, rest, levels, floor_level)) ||
      (not_finite_status(\result) && !(finite(kappa) && finite(sigma))) ||
      (\result == ANISO_BAD_ARGUMENT && !(is_direction(direction) && kappa >= 0 && sigma > 0)) ||
      (\old(full_rank(d, k, levels, floor_level)) && overflowed(\result,
         \old(prior_step(direction, d, k, values, rest, levels, floor_level, kappa, sigma))));
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl); */
ANISO_API aniso_status aniso_fixed_prior_step_kl(aniso_kl_direction direction, size_t d, size_t k,
                                                 const double *values, double rest,
                                                 const double *levels, double floor_level,
                                                 double kappa, double sigma, double *kl);

/*@ requires steps <= ANISO_MAX_CELLS ==> NULL_OR_READABLE(step_kls, steps);
    requires bound == \null || \valid(bound);
    assigns *bound;
    ensures accepted: \result == ANISO_OK ==> steps <= ANISO_MAX_CELLS && bound != \null &&
      !missing(step_kls, steps) && finite(loss_range) && loss_range >= 0 &&
      \old(all_finite_or_plus_infinity(step_kls, steps) && no_negative(step_kls, steps)) &&
      (\old(all_finite(step_kls, steps)) ==> finite(*bound));
    ensures cause: \result != ANISO_OK ==>
      (\result == ANISO_TOO_LARGE && steps > ANISO_MAX_CELLS) ||
      (\result == ANISO_NULL_POINTER && (bound == \null || missing(step_kls, steps))) ||
      (not_finite_status(\result) &&
       !(finite(loss_range) && \old(all_finite_or_plus_infinity(step_kls, steps)))) ||
      (\result == ANISO_BAD_ARGUMENT && !(loss_range >= 0 && \old(no_negative(step_kls, steps)))) ||
      (\old(all_finite(step_kls, steps)) &&
       overflowed(\result, \old(gap_bound(steps, step_kls, loss_range))));
    ensures untouched: \result != ANISO_OK ==> *bound == \old(*bound); */
ANISO_API aniso_status aniso_generalization_bound(size_t steps, const double *step_kls,
                                                  double loss_range, double *bound);
