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
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/bounds/modest.acsl"

#define IN_UNIT(L) (modest_in_unit{L}(d, k, moments, rest, levels, base) && is_step_in_unit(step))
/* clang-format off */
#define CHANGED(count) \
  (is_modest_unit(unit) && modest_levels{Pre}(levels, k) ==> unit_levels(changed, count))
/* clang-format on */
#define MODEST_NOISE (sound_step(step) && modest_step(step) && modest_noise{Pre}(s))
#define MODEST_HELD_OUT (sound_step(step) && modest_judging{Pre}(s, step, h, x))
#define MODEST_MOMENTS (MODEST_NOISE && scale == 1 && modest_moments{Pre}(moments, s->k, rest))
#endif

/*@ requires \valid_read(SPAN(moments, k)) && \valid_read(SPAN(levels, k)) && \valid(kl);
    requires is_direction(direction) && step.sigma > 0;
    requires \separated(kl, SPAN(moments, k)) && \separated(kl, SPAN(levels, k));
    assigns *kl;
    ensures modest: IN_UNIT(Pre) && 0 <= kappa <= 0x1p325 ==> \result && IN_UNIT(Post);
    ensures \result ==> is_nonnegative(*kl); */
static bool find_prior_kl(aniso_kl_direction direction, size_t d, size_t k, const double *moments,
                          double rest, const double *levels, double base, double kappa,
                          aniso_step step, double *kl) {
  //@ ghost natural_logarithm();
  return aniso_fixed_prior_step_kl(direction, d, k, moments, rest, levels, base, kappa, step.sigma,
                                   kl) == ANISO_OK;
}

/* `step` and the noise are in one unit. The arguments were sound before they were put in it, so
   only a number beyond the largest double makes this fail. */
/*@ requires \valid_read(SPAN(moments, k)) && \valid_read(SPAN(levels, k));
    requires \valid(SPAN(kls, ANISO_KLS));
    requires APART(kls, ANISO_KLS, moments, k) && APART(kls, ANISO_KLS, levels, k);
    assigns *SPAN(kls, ANISO_KLS);
    ensures modest: IN_UNIT(Pre) ==> \result;
    ensures \result ==> step_kls(kls, step.sigma); */
static bool find_kls(size_t d, size_t k, const double *moments, double rest, const double *levels,
                     double base, aniso_step step, double *kls) {
  double *posterior = kls + ANISO_KL_POSTERIOR_FROM_PRIOR;
  double *prior = kls + ANISO_KL_PRIOR_FROM_POSTERIOR;
  aniso_fill(ANISO_KLS, plus_infinity(), kls);
  //@ assert for_cost: IN_UNIT(Pre) ==> IN_UNIT(Here);
  if (aniso_noise_cost(d, k, moments, rest, levels, base, kls) != ANISO_OK) return false;
  //@ assert cost: IN_UNIT(Pre) ==> is_plus_infinity(kls[0]) || is_modest_cost(kls[0]);
  if (aniso_step_kl(step.eta, step.batch, step.samples, kls[0], kls) != ANISO_OK) return false;
  if (step.sigma <= 0) return true;
  if (aniso_fixed_prior_kappa(step.eta, step.batch, step.samples, prior) != ANISO_OK) return false;
  double kappa = *prior;
  //@ assert kappa: IN_UNIT(Pre) ==> 0 <= kappa <= 0x1p325;
  //@ assert for_prior: IN_UNIT(Pre) ==> IN_UNIT(Here);
  return find_prior_kl(ANISO_POSTERIOR_FROM_PRIOR, d, k, moments, rest, levels, base, kappa, step,
                       posterior) &&
         find_prior_kl(ANISO_PRIOR_FROM_POSTERIOR, d, k, moments, rest, levels, base, kappa, step,
                       prior);
}

/*@ requires \valid_read(SPAN(levels, k)) && \valid(SPAN(changed, k));
    requires APART(levels, k, changed, k);
    assigns *SPAN(changed, k);
    ensures CHANGED(k); */
static void change_unit(size_t k, const double *levels, double unit, double *changed) {
  /*@ loop invariant 0 <= i <= k && CHANGED(i);
      loop assigns i, *SPAN(changed, k);
      loop variant k - i; */
  for (size_t i = 0; i < k; i++) {
    double level = levels[i] * unit * unit;
    //@ assert level == in_unit(\at(levels[\at(i, Here)], Pre), unit);
    changed[i] = level;
  }
}

/* Leaves the KLs at the start of the scratch, for the moments of rows that `scale` multiplied. */
/*@ requires is_sampler(s) && \valid_read(SPAN(moments, s->k));
    requires APART(moments, s->k, s->scratch, ANISO_KLS + s->k);
    assigns *SAMPLER_SCRATCH(s);
    ensures modest: MODEST_MOMENTS ==> \result;
    ensures \result ==> step_kls(s->scratch, step.sigma); */
static bool judge_moments(const aniso_sampler *s, aniso_step step, double scale,
                          const double *moments, double rest) {
  double largest = greater(aniso_largest_magnitude(s->k, s->levels), s->floor_level);
  double unit = aniso_step_unit(step, scale, largest), *levels = s->scratch + ANISO_KLS;
  //@ assert largest: MODEST_MOMENTS ==> is_modest(largest);
  //@ assert unit: MODEST_MOMENTS ==> is_modest_unit(unit);
  if (unit == 0) return false;
  change_unit(s->k, s->levels, unit, levels);
  double base = s->floor_level * unit * unit, sigma = step.sigma * unit * unit;
  //@ assert in_unit: base == in_unit(s->floor_level, unit) && sigma == in_unit(step.sigma, unit);
  aniso_step changed = step;
  changed.eta = aniso_step_size(step, scale, unit);
  if (step.sigma > 0) changed.sigma = greater(sigma, 0x1p-1022);
  //@ assert moments: MODEST_MOMENTS ==> modest_moments(moments, s->k, rest);
  //@ assert noise: MODEST_MOMENTS ==> modest_in_unit(s->d, s->k, moments, rest, levels, base);
  //@ assert step: MODEST_MOMENTS ==> is_step_in_unit(changed);
  return find_kls(s->d, s->k, moments, rest, levels, base, changed, s->scratch);
}

/* The fit's scale, or a lower one for rows that lie further from its anchor. */
/*@ requires shape(h, d) && \valid_read(x + CELLS(h, d)) && \valid_read(SPAN(anchor, d));
    assigns \nothing;
    ensures scale == 1 && all_within(x, ix(d, h, 0), 0x1p30) && all_within(anchor, d, 0x1p30) ==>
      \result == 1; */
static double held_out_scale(size_t h, size_t d, const double *x, const double *anchor,
                             double scale) {
  if (scale <= 1 && aniso_largest_magnitude(cells(h, d), x) <= 0x1p30 &&
      aniso_largest_magnitude(d, anchor) <= 0x1p30)
    return scale;
  return lesser(aniso_scale_of_gaps(h, d, x, anchor), scale);
}

/*@ ghost
  /@ requires d <= ANISO_MAX_CELLS;
     assigns \nothing;
     ensures all_up_to(x, 2 * d, 0x1p262) ==> all_up_to(x + d, d, 0x1p262); @/
  static void bound_second_half(size_t d, const double *x) {
    /@ loop invariant 0 <= e <= d;
       loop invariant all_up_to(x, 2 * d, 0x1p262) ==> all_up_to(x + d, e, 0x1p262);
       loop assigns e;
       loop variant d - e; @/
    for (size_t e = 0; e < d; e++) {
      /@ assert all_up_to(x, 2 * d, 0x1p262) ==> is_nonnegative(x[d + e]) && x[d + e] <= 0x1p262; @/
    }
  }
*/

/*@ requires is_sampler(s) && shape(h, s->d) && \valid_read(x + CELLS(h, s->d));
    requires s->diagonal || s->k <= s->capacity;
    requires \separated(SAMPLER_CELLS(s), x + CELLS(h, s->d)) && h > 0;
    assigns *SAMPLER_SCRATCH(s);
    ensures modest: MODEST_HELD_OUT ==> \result;
    ensures \result ==> step_kls(s->scratch, step.sigma); */
static bool judge_held_out(const aniso_sampler *s, aniso_step step, size_t h, const double *x) {
  size_t d = s->d;
  double scale = held_out_scale(h, d, x, s->anchor, s->scale);
  double *moments = s->scratch + ANISO_KLS + d;
  aniso_held_out_moments(s, h, x, 0, scale, s->diagonal ? 0 : s->k, moments);
  //@ assert noise: MODEST_HELD_OUT ==> modest_noise(s);
  //@ ghost bound_second_half(d, moments);
  const double *along = s->diagonal ? moments + d : moments;
  double rest = s->diagonal ? 0 : aniso_span_sum(moments + d, 0, d);
  //@ assert along: MODEST_HELD_OUT ==> all_up_to(along, s->k, 0x1p310);
  //@ assert rest: MODEST_HELD_OUT ==> 0 <= rest <= 0x1p310;
  //@ assert scale: MODEST_HELD_OUT ==> scale == 1;
  return judge_moments(s, step, scale, along, rest);
}

/*@ requires is_sampler(s);
    assigns *SAMPLER_SCRATCH(s);
    ensures modest: MODEST_NOISE && modest_fit{Pre}(s) ==> \result;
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
