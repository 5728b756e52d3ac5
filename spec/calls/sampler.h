/* What each call in aniso/sampler.h needs, writes and may refuse. Include it through there. */

/*@ assigns \nothing;
    ensures sampler_fits(n, d, fit, m) ? \result == sampler_work(n, d, fit, m) : \result == 0;
    ensures room: \result <= 64 * ANISO_MAX_CELLS;
    ensures some: sampler_fits(n, d, fit, m) ==> \result > 0; */
ANISO_API size_t aniso_sampler_workspace(size_t n, size_t d, aniso_fit fit, size_t m);

/*@ requires sampler == \null || \valid(sampler);
    requires NULL_OR_READABLE(gradients, ix(d, n, 0)) && NULL_OR_WRITABLE(work, work_size);
    requires \separated(sampler, gradients + CELLS(n, d), SPAN(work, work_size));
    assigns *sampler, work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> valid_fit(d, fit) && enough_rows(n, fit) &&
      finite(tolerance) && all_finite{Pre}(gradients, ix(d, n, 0));
    ensures cause: \result != ANISO_OK ==>
      fit_refused(\result, sampler, n, d, fit, tolerance, work, work_size) ||
      (\result == ANISO_NULL_POINTER && gradients == \null && n > 0 && d > 0) ||
      (not_finite_status(\result) && !all_finite{Pre}(gradients, ix(d, n, 0))) ||
      \result == ANISO_NOT_CONVERGED;
    ensures untouched: \result != ANISO_OK && \result != ANISO_NOT_CONVERGED ==>
      same_noise{Pre, Post}(sampler) && same_fit{Pre, Post}(sampler) &&
      unchanged{Pre, Post}(work, sampler_state(d, fit_capacity(n, d, fit))); */
ANISO_API aniso_status aniso_sampler_fit(aniso_sampler *sampler, size_t n, size_t d,
                                         const double *gradients, aniso_fit fit, double tolerance,
                                         double *work, size_t work_size);

/*@ requires sampler == \null || \valid(sampler);
    requires NULL_OR_READABLE(gradients, extent(n, d, stride)) && NULL_OR_WRITABLE(work, work_size);
    requires \separated(sampler, SPAN(gradients, extent(n, d, stride)), SPAN(work, work_size));
    assigns *sampler, work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> valid_fit(d, fit) && enough_rows(n, fit) &&
      finite(tolerance) && samples_finite{Pre}(FLOATS(gradients, stride), n, d);
    ensures cause: \result != ANISO_OK ==>
      fit_refused(\result, sampler, n, d, fit, tolerance, work, work_size) ||
      layout_refused(\result, FLOATS(gradients, stride), n, d) ||
      samples_refused{Pre}(\result, FLOATS(gradients, stride), n, d) ||
      \result == ANISO_NOT_CONVERGED;
    ensures untouched: \result != ANISO_OK && \result != ANISO_NOT_CONVERGED ==>
      same_noise{Pre, Post}(sampler) && same_fit{Pre, Post}(sampler) &&
      unchanged{Pre, Post}(work, work_size); */
ANISO_API aniso_status aniso_sampler_fit_f32(aniso_sampler *sampler, size_t n, size_t d,
                                             const float *gradients, size_t stride, aniso_fit fit,
                                             double tolerance, double *work, size_t work_size);

/*@ requires sampler == \null || is_sampler(sampler);
    assigns sampler->shaped, sampler->diagonal, sampler->k, sampler->floor_level,
            *SPAN(sampler->levels, sampler->d), *SAMPLER_SCRATCH(sampler);
    ensures still: sampler == \null || is_sampler(sampler);
    ensures accepted: \result == ANISO_OK ==>
      shape <= ANISO_NOISE_DIAGONAL && finite(trace) && trace >= 0;
    ensures cause: \result != ANISO_OK ==>
      (\result == ANISO_NULL_POINTER && sampler == \null) ||
      (\result == ANISO_BAD_ARGUMENT && shape > ANISO_NOISE_DIAGONAL) ||
      \old(spectrum_refused(\result, sampler->d, level_count(sampler, shape),
                            weight_source(sampler, shape), sampler->rest, trace, sampler->levels,
                            sampler->scratch, sampler->scratch_size)) ||
      (\result == ANISO_ZERO_TRACE && trace > 0 &&
       is_zero(\old(total_weight(weight_kind(shape), sampler->d, level_count(sampler, shape),
                                 weight_source(sampler, shape), sampler->rest))));
    ensures untouched: \result != ANISO_OK && sampler != \null ==>
      same_noise{Pre, Post}(sampler) && unchanged{Pre, Post}(sampler->levels, sampler->d); */
ANISO_API aniso_status aniso_sampler_shape(aniso_sampler *sampler, aniso_noise_shape shape,
                                           double trace);

/*@ requires sampler == \null || is_sampler(sampler);
    assigns sampler->shaped, sampler->diagonal, sampler->k, sampler->floor_level,
            *SPAN(sampler->levels, sampler->d), *SAMPLER_SCRATCH(sampler);
    ensures still: sampler == \null || is_sampler(sampler);
    ensures accepted: \result == ANISO_OK ==>
      sound_step(step) && step.sigma > 0 && finite(trace) && trace > 0;
    ensures cause: \result != ANISO_OK ==> step_refused(\result, step) ||
      (\result == ANISO_NULL_POINTER && sampler == \null) ||
      (not_finite_status(\result) && !finite(trace)) ||
      (\result == ANISO_BAD_ARGUMENT && (step.sigma <= 0 || trace <= 0)) ||
      (\result == ANISO_OVERFLOW && prior_overflows{Pre}(sampler, step, trace)) ||
      \result == ANISO_TRACE_OUT_OF_RANGE || \result == ANISO_NOT_CONVERGED;
    ensures untouched: \result != ANISO_OK && sampler != \null ==>
      same_noise{Pre, Post}(sampler) && unchanged{Pre, Post}(sampler->levels, sampler->d); */
ANISO_API aniso_status aniso_sampler_shape_for_prior(aniso_sampler *sampler, aniso_step step,
                                                     double trace);

/*@ requires sampler == \null || is_sampler(sampler);
    requires NULL_OR_READABLE(z, ix(sampler->k, m, 0));
    requires NULL_OR_READABLE(z_floor, ix(sampler->d, m, 0));
    requires NULL_OR_WRITABLE(draws, ix(sampler->d, m, 0));
    requires \separated(draws + CELLS(m, sampler->d), SAMPLER_CELLS(sampler),
                        z + CELLS(m, sampler->k));
    requires \separated(draws + CELLS(m, sampler->d), SAMPLER_CELLS(sampler),
                        z_floor + CELLS(m, sampler->d));
    assigns draws[CELLS(m, sampler->d)], *SAMPLER_SCRATCH(sampler);
    ensures accepted: \result == ANISO_OK ==> sampler->shaped;
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_NULL_POINTER && sampler == \null) ||
      \let d = sampler->d; \let k = sampler->k;
      (\result == ANISO_BAD_ARGUMENT &&
       (!sampler->shaped || (!sampler->diagonal && k > sampler->capacity))) ||
      (\result == ANISO_TOO_LARGE && !shape(m, d)) ||
      (\result == ANISO_NULL_POINTER && missing(draws, ix(d, m, 0))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && sampler->scratch_size < noise_draw_work(m, k)) ||
      factor_refused{Pre}(\result, z, ix(k, m, 0)) ||
      (is_positive(\old(sampler->floor_level)) &&
       factor_refused{Pre}(\result, z_floor, ix(d, m, 0))) ||
      \old(levels_refused(\result, k, sampler->levels, sampler->floor_level)) ||
      factor_refused{Pre}(\result, sampler->directions, ix(d, k, 0));
    ensures untouched: \result != ANISO_OK && sampler != \null ==>
      unchanged{Pre, Post}(draws, ix(sampler->d, m, 0)); */
ANISO_API aniso_status aniso_sampler_draw(aniso_sampler *sampler, size_t m, const double *z,
                                          const double *z_floor, double *draws);
