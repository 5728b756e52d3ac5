/* Either KL of a step sees Σ only through its diagonal in a basis where the noise is diagonal. So
   the second moments of held-out rows along the noise's directions stand in for Σ's eigenvalues in
   the formulas of bounds.c. */
#include "aniso/judge.h"

#include "aniso/bounds.h"
#include "kernels/common/arrays.h"
#include "kernels/common/misuse.h"
#include "kernels/noise/moments.h"
#include "kernels/noise/rows.h"
#include "kernels/noise/step.h"

/* `step` and the noise are in one unit. The arguments were sound before they were put in it, so
   only a number beyond the largest double makes this fail. */
/*@ requires \valid_read(SPAN(moments, k)) && \valid_read(SPAN(levels, k));
    requires \valid(SPAN(kls, ANISO_KLS));
    assigns *SPAN(kls, ANISO_KLS);
    ensures \result ==> step_kls(kls, step.sigma); */
static bool find_kls(size_t d, size_t k, const double *moments, double rest, const double *levels,
                     double base, aniso_step step, double *kls) {
  double *posterior = kls + ANISO_KL_POSTERIOR_FROM_PRIOR;
  double *prior = kls + ANISO_KL_PRIOR_FROM_POSTERIOR;
  aniso_fill(ANISO_KLS, plus_infinity(), kls);
  if (aniso_noise_cost(d, k, moments, rest, levels, base, kls) != ANISO_OK) return false;
  if (aniso_step_kl(step.eta, step.batch, step.samples, kls[0], kls) != ANISO_OK) return false;
  if (step.sigma <= 0) return true;
  if (aniso_fixed_prior_kappa(step.eta, step.batch, step.samples, prior) != ANISO_OK) return false;
  double kappa = *prior;
  return aniso_fixed_prior_step_kl(ANISO_POSTERIOR_FROM_PRIOR, d, k, moments, rest, levels, base,
                                   kappa, step.sigma, posterior) == ANISO_OK &&
         aniso_fixed_prior_step_kl(ANISO_PRIOR_FROM_POSTERIOR, d, k, moments, rest, levels, base,
                                   kappa, step.sigma, prior) == ANISO_OK;
}

/*@ requires \valid_read(SPAN(levels, k)) && \valid(SPAN(in_unit, k));
    assigns *SPAN(in_unit, k); */
static void change_unit(size_t k, const double *levels, double unit, double *in_unit) {
  /*@ loop invariant 0 <= i <= k;
      loop assigns i, *SPAN(in_unit, k);
      loop variant k - i; */
  for (size_t i = 0; i < k; i++) in_unit[i] = levels[i] * unit * unit;
}

/* Leaves the KLs at the start of the scratch, for the moments of rows that `scale` multiplied. */
/*@ requires is_sampler(s) && \valid_read(SPAN(moments, s->k));
    assigns *SAMPLER_SCRATCH(s);
    ensures \result ==> step_kls(s->scratch, step.sigma); */
static bool judge_moments(const aniso_sampler *s, aniso_step step, double scale,
                          const double *moments, double rest) {
  double largest = greater(aniso_largest_magnitude(s->k, s->levels), s->floor_level);
  double unit = aniso_step_unit(step, scale, largest), *levels = s->scratch + ANISO_KLS;
  if (unit == 0) return false;
  change_unit(s->k, s->levels, unit, levels);
  step.eta = aniso_step_size(step, scale, unit);
  if (step.sigma > 0) step.sigma = greater(step.sigma * unit * unit, 0x1p-1022);
  return find_kls(s->d, s->k, moments, rest, levels, s->floor_level * unit * unit, step,
                  s->scratch);
}

/*@ requires is_sampler(s) && shape(h, s->d) && \valid_read(x + CELLS(h, s->d));
    requires s->diagonal || s->k <= s->capacity;
    requires \separated(SAMPLER_CELLS(s), x + CELLS(h, s->d));
    assigns *SAMPLER_SCRATCH(s);
    ensures \result ==> step_kls(s->scratch, step.sigma); */
static bool judge_held_out(const aniso_sampler *s, aniso_step step, size_t h, const double *x) {
  size_t d = s->d;
  double own_scale = aniso_scale_of_gaps(h, d, x, s->anchor);
  double scale = own_scale < s->scale ? own_scale : s->scale;
  double *moments = s->scratch + ANISO_KLS + d;
  aniso_held_out_moments(s, h, x, 0, scale, s->diagonal ? 0 : s->k, moments);
  if (s->diagonal) return judge_moments(s, step, scale, moments + d, 0);
  return judge_moments(s, step, scale, moments, aniso_span_sum(moments + d, 0, d));
}

/*@ requires is_sampler(s);
    assigns *SAMPLER_SCRATCH(s);
    ensures \result ==> step_kls(s->scratch, step.sigma); */
static bool judge_population(const aniso_sampler *s, aniso_step step) {
  return judge_moments(s, step, s->scale, s->diagonal ? s->variances : s->values,
                       s->k == 0 ? s->total : s->tail);
}

aniso_status aniso_sampler_kls(aniso_sampler *sampler, aniso_step step, size_t h,
                               const double *held_out, double *kls) {
  if (!sampler || !kls || is_missing(held_out, h)) return ANISO_NULL_POINTER;
  if (!aniso_fits(h, sampler->d)) return ANISO_TOO_LARGE;
  if (!sampler->shaped || (h > 0 && !sampler->diagonal && sampler->k > sampler->capacity))
    return ANISO_BAD_ARGUMENT;
  size_t count = cells(h, sampler->d);
  aniso_status status = aniso_check_step(step);
  status = unless_overlapping(status, sampler->anchor, sampler->work_size, held_out, count);
  status = unless_overlapping(status, sampler->anchor, sampler->work_size, kls, ANISO_KLS);
  if (status == ANISO_OK) status = aniso_check_finite(count, held_out);
  if (status != ANISO_OK) return status;
  bool done = h > 0 ? judge_held_out(sampler, step, h, held_out) : judge_population(sampler, step);
  if (!done) return ANISO_OVERFLOW;
  aniso_copy(ANISO_KLS, sampler->scratch, kls);
  return ANISO_OK;
}
