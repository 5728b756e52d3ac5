/* What each call in aniso/judge.h needs, writes and may refuse. Include it through that header. */

/*@ requires sampler == \null || is_sampler(sampler);
    requires NULL_OR_READABLE(held_out, ix(sampler->d, h, 0)) && NULL_OR_WRITABLE(kls, ANISO_KLS);
    requires \separated(SAMPLER_CELLS(sampler), held_out + CELLS(h, sampler->d));
    requires \separated(SAMPLER_CELLS(sampler), SPAN(kls, ANISO_KLS));
    assigns *SPAN(kls, ANISO_KLS), *SAMPLER_SCRATCH(sampler);
    ensures accepted: \result == ANISO_OK ==> sampler->shaped && sound_step(step) &&
      all_finite{Pre}(held_out, ix(sampler->d, h, 0));
    ensures cause: \result != ANISO_OK ==> step_refused(\result, step) ||
      (\result == ANISO_NULL_POINTER &&
       (sampler == \null || kls == \null || missing(held_out, h))) ||
      (\result == ANISO_TOO_LARGE && !shape(h, sampler->d)) ||
      (\result == ANISO_BAD_ARGUMENT &&
       (!sampler->shaped || (h > 0 && !sampler->diagonal && sampler->k > sampler->capacity))) ||
      (not_finite_status(\result) && !all_finite{Pre}(held_out, ix(sampler->d, h, 0))) ||
      (\result == ANISO_OVERFLOW && !modest_judging{Pre}(sampler, step, h, held_out));
    ensures directed: \result == ANISO_OVERFLOW && h > 0 && !sampler->diagonal ==>
      sampler->k <= sampler->capacity;
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(kls, ANISO_KLS); */
ANISO_API aniso_status aniso_sampler_kls(aniso_sampler *sampler, aniso_step step, size_t h,
                                         const double *held_out, double *kls);

/*@ requires sampler == \null || is_sampler(sampler);
    requires bound == \null || \valid(bound);
    requires APART(sampler->anchor, sampler->work_size, bound, 1);
    assigns *bound, *SAMPLER_SCRATCH(sampler);
    ensures accepted: \result == ANISO_OK ==> sound_step(step) && finite(smoothness) &&
      finite(trace) && smoothness >= 0 && trace >= 0;
    ensures cause: \result != ANISO_OK ==> step_refused(\result, step) ||
      (\result == ANISO_NULL_POINTER && (sampler == \null || bound == \null)) ||
      (not_finite_status(\result) && !(finite(smoothness) && finite(trace))) ||
      (\result == ANISO_BAD_ARGUMENT && (smoothness < 0 || trace < 0)) ||
      (\result == ANISO_OVERFLOW && descent_overflows{Pre}(sampler, step, smoothness, trace));
    ensures untouched: \result != ANISO_OK ==> *bound == \old(*bound); */
ANISO_API aniso_status aniso_sampler_descent(aniso_sampler *sampler, aniso_step step,
                                             double smoothness, double trace, double *bound);

/*@ assigns \nothing;
    ensures sampler_fits(n, d, fit, 0) ? \result == cross_validate_work(n, d, fit) : \result == 0;
    ensures room: sampler_fits(n, d, fit, 0) ==> sampler_work(n, d, fit, 0) > 0; */
ANISO_API size_t aniso_cross_validate_workspace(size_t n, size_t d, aniso_fit fit);

/*@ requires NULL_OR_READABLE(gradients, ix(d, n, 0)) && NULL_OR_WRITABLE(work, work_size);
    requires NULL_OR_WRITABLE(kls, ANISO_NOISE_SHAPES * ANISO_KLS);
    requires APART(work, work_size, gradients, ix(d, n, 0));
    requires APART(work, work_size, kls, ANISO_NOISE_SHAPES * ANISO_KLS);
    assigns *SPAN(kls, ANISO_NOISE_SHAPES * ANISO_KLS), work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> valid_comparison(d, fit, step, trace) &&
      sound_step(step) && enough_rows(fewest_fitted(n), fit) && finite(tolerance) &&
      finite(trace) && all_finite{Pre}(gradients, ix(d, n, 0));
    ensures cause: \result != ANISO_OK ==> step_refused(\result, step) ||
      fold_refused(\result, work, n, d, fit, step, trace) ||
      (\result == ANISO_TOO_LARGE && !sampler_fits(n, d, fit, 0)) ||
      (\result == ANISO_NULL_POINTER &&
       (kls == \null || work == \null || missing(gradients, ix(d, n, 0)))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < cross_validate_work(n, d, fit)) ||
      (\result == ANISO_BAD_ARGUMENT && !valid_comparison(d, fit, step, trace)) ||
      (\result == ANISO_TOO_FEW_SAMPLES && !enough_rows(fewest_fitted(n), fit)) ||
      (not_finite_status(\result) &&
       !(finite(tolerance) && finite(trace) && all_finite{Pre}(gradients, ix(d, n, 0))));
    ensures untouched: \result != ANISO_OK ==>
      unchanged{Pre, Post}(kls, ANISO_NOISE_SHAPES * ANISO_KLS); */
ANISO_API aniso_status aniso_cross_validate(size_t n, size_t d, const double *gradients,
                                            aniso_fit fit, double tolerance, aniso_step step,
                                            double trace, double *kls, double *work,
                                            size_t work_size);
