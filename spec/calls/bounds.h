/* What each call in aniso/bounds.h needs, writes and may refuse. Include it through that header. */

/*@ requires bound == \null || \valid(bound);
    assigns *bound;
    ensures untouched: \result != ANISO_OK ==> *bound == \old(*bound);
    ensures status:
      bound == \null ? \result == ANISO_NULL_POINTER :
      !(finite(eta) && finite(smoothness) && finite(gradient_norm_squared) &&
        finite(gradient_trace) && finite(noise_trace)) ? not_finite_status(\result) :
      !(valid_step(eta, batch, samples) && smoothness >= 0 && gradient_norm_squared >= 0 &&
        gradient_trace >= 0 && noise_trace >= 0) ? \result == ANISO_BAD_ARGUMENT :
      stored(\result, descent(eta, batch, samples, smoothness, gradient_norm_squared,
                              gradient_trace, noise_trace)); */
ANISO_API aniso_status aniso_descent_bound(double eta, size_t batch, size_t samples,
                                           double smoothness, double gradient_norm_squared,
                                           double gradient_trace, double noise_trace,
                                           double *bound);

/*@ requires k <= ANISO_MAX_CELLS ==> NULL_OR_READABLE(values, k) && NULL_OR_READABLE(levels, k);
    requires cost == \null || \valid(cost);
    assigns *cost;
    ensures untouched: \result != ANISO_OK ==> *cost == \old(*cost);
    ensures status:
      cost == \null ? \result == ANISO_NULL_POINTER :
      !\old(valid_spectra(d, k, values, rest, levels, floor_level))
        ? \old(spectra_fault(\result, d, k, values, rest, levels, floor_level)) :
      !\old(noise_covers(d, k, values, rest, levels, floor_level)) ? \result == ANISO_OK :
      stored(\result, \old(noise_cost(d, k, values, rest, levels, floor_level))); */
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
    ensures untouched: \result != ANISO_OK && costs != \null ==>
      \forall integer i; 0 <= i < n ==> costs[i] == \old(costs[i]);
    ensures status:
      !sample_costs_fit(n, d, k) ? \result == ANISO_TOO_LARGE :
      missing(costs, n) || work == \null ? \result == ANISO_NULL_POINTER :
      work_size < sample_costs_work(n, d, k) ? \result == ANISO_WORKSPACE_TOO_SMALL :
      !\old(valid_samples(n, d, gradients, centre, k, directions, levels, floor_level))
        ? samples_fault{Pre}(\result, n, d, gradients, centre, k, directions, levels, floor_level) :
      (\forall integer i; 0 <= i < n ==>
         in_range(\old(sample_cost(d, gradients, centre, k, directions, levels, floor_level, i))))
        ? \result == ANISO_OK : \result == ANISO_OVERFLOW; */
ANISO_API aniso_status aniso_sample_costs(size_t n, size_t d, const double *gradients,
                                          const double *centre, size_t k, const double *directions,
                                          const double *levels, double floor_level, double *costs,
                                          double *work, size_t work_size);

/*@ requires kl == \null || \valid(kl);
    assigns *kl;
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl);
    ensures status:
      kl == \null ? \result == ANISO_NULL_POINTER :
      !(finite(eta) && finite_or_plus_infinity(cost)) ? not_finite_status(\result) :
      !(valid_step(eta, batch, samples) && cost >= 0) ? \result == ANISO_BAD_ARGUMENT :
      !finite(cost) ? \result == ANISO_OK :
      stored(\result, greedy_step(eta, batch, samples, cost)); */
ANISO_API aniso_status aniso_step_kl(double eta, size_t batch, size_t samples, double cost,
                                     double *kl);

/*@ requires kappa == \null || \valid(kappa);
    assigns *kappa;
    ensures untouched: \result != ANISO_OK ==> *kappa == \old(*kappa);
    ensures status:
      kappa == \null ? \result == ANISO_NULL_POINTER :
      !finite(eta) ? not_finite_status(\result) :
      samples < 2 ? \result == ANISO_TOO_FEW_SAMPLES :
      !valid_step(eta, batch, samples) ? \result == ANISO_BAD_ARGUMENT :
      stored(\result, prior_kappa(eta, batch, samples)); */
ANISO_API aniso_status aniso_fixed_prior_kappa(double eta, size_t batch, size_t samples,
                                               double *kappa);

/*@ requires k <= ANISO_MAX_CELLS ==> NULL_OR_READABLE(values, k) && NULL_OR_READABLE(levels, k);
    requires kl == \null || \valid(kl);
    assigns *kl;
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl);
    ensures status:
      kl == \null ? \result == ANISO_NULL_POINTER :
      !\old(valid_spectra(d, k, values, rest, levels, floor_level))
        ? \old(spectra_fault(\result, d, k, values, rest, levels, floor_level)) :
      !(finite(kappa) && finite(sigma)) ? not_finite_status(\result) :
      !(is_direction(direction) && kappa >= 0 && sigma > 0) ? \result == ANISO_BAD_ARGUMENT :
      !\old(full_rank(d, k, levels, floor_level)) ? \result == ANISO_OK :
      stored(\result,
             \old(prior_step(direction, d, k, values, rest, levels, floor_level, kappa, sigma))); */
ANISO_API aniso_status aniso_fixed_prior_step_kl(aniso_kl_direction direction, size_t d, size_t k,
                                                 const double *values, double rest,
                                                 const double *levels, double floor_level,
                                                 double kappa, double sigma, double *kl);

/*@ requires steps <= ANISO_MAX_CELLS ==> NULL_OR_READABLE(step_kls, steps);
    requires bound == \null || \valid(bound);
    assigns *bound;
    ensures untouched: \result != ANISO_OK ==> *bound == \old(*bound);
    ensures status:
      steps > ANISO_MAX_CELLS ? \result == ANISO_TOO_LARGE :
      bound == \null || missing(step_kls, steps) ? \result == ANISO_NULL_POINTER :
      !(finite(loss_range) && \old(all_finite_or_plus_infinity(step_kls, steps)))
        ? not_finite_status(\result) :
      !(loss_range >= 0 && \old(no_negative(step_kls, steps))) ? \result == ANISO_BAD_ARGUMENT :
      !\old(all_finite(step_kls, steps)) ? \result == ANISO_OK :
      stored(\result, \old(gap_bound(steps, step_kls, loss_range))); */
ANISO_API aniso_status aniso_generalization_bound(size_t steps, const double *step_kls,
                                                  double loss_range, double *bound);
