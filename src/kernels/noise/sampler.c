/* Noise from a sampler's fit, which fit.c describes, and draws from it. */
#include "aniso/sampler.h"

#include "aniso/bounds.h"
#include "kernels/common/misuse.h"
#include "kernels/noise/rows.h"
#include "kernels/noise/step.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/noise/rows.acsl"
#include "proofs/lemmas/noise/solution.acsl"
#endif

aniso_status aniso_sampler_shape(aniso_sampler *sampler, aniso_noise_shape shape, double trace) {
  if (!sampler) return ANISO_NULL_POINTER;
  if (shape > ANISO_NOISE_DIAGONAL) return ANISO_BAD_ARGUMENT;
  bool diagonal = shape == ANISO_NOISE_DIAGONAL;
  size_t k = diagonal ? sampler->d : shape == ANISO_NOISE_ISOTROPIC ? 0 : sampler->kept;
  aniso_status status = aniso_noise_levels(
      diagonal ? ANISO_NOISE_SREC : shape, sampler->d, k,
      diagonal ? sampler->variances : sampler->values, sampler->rest, trace, sampler->levels,
      &sampler->floor_level, sampler->scratch, sampler->scratch_size);
  if (status != ANISO_OK) return status;
  sampler->k = k;
  sampler->diagonal = diagonal;
  sampler->shaped = true;
  return ANISO_OK;
}

/* Theorem 3's levels in the step's unit: `kept` of them, and the floor in cell d of the scratch. */
/*@ requires is_sampler(s) && sound_step(step) && step.sigma > 0 && trace > 0;
    assigns *SAMPLER_SCRATCH(s);
    ensures accepted: \result == ANISO_OK ==> prior_overflows{Pre}(s, step, trace) ||
      can_share(s->d, s->kept, s->scratch, floor_sum(s->d, s->kept, s->scratch[s->d]));
    ensures cause: \result != ANISO_OK ==>
      \result == ANISO_TRACE_OUT_OF_RANGE || \result == ANISO_NOT_CONVERGED ||
      (\result == ANISO_OVERFLOW && prior_overflows{Pre}(s, step, trace)); */
static aniso_status solve_for_prior(const aniso_sampler *s, aniso_step step, double trace) {
  size_t d = s->d;
  double unit = aniso_step_unit(step, s->scale, trace), *solution = s->scratch;
  if (unit == 0) return ANISO_OVERFLOW;
  double eta = aniso_step_size(step, s->scale, unit), rest = greater(s->rest, s->tail);
  aniso_status status = aniso_fixed_prior_kappa(eta, step.batch, step.samples, solution);
  //@ assert kappa: status == ANISO_OK || prior_overflows_in{Pre}(unit, s, step, trace);
  if (status != ANISO_OK) return ANISO_OVERFLOW;
  double sigma = step.sigma * unit * unit, total = trace * unit * unit;
  //@ assert sigma == in_unit(step.sigma, unit) && total == in_unit(trace, unit);
  //@ assert kept: unchanged{Pre, Here}(s->values, s->kept);
  status = aniso_noise_fixed_prior(d, s->kept, s->values, rest, solution[0], sigma, total, solution,
                                   solution + d, NULL, solution + d + 1, s->scratch_size - d - 1);
  /*@ assert solved: prior_overflows_in{Pre}(unit, s, step, trace) ||
        (status == ANISO_OK ? has_trace(d, s->kept, solution, solution[d], total)
                            : status == ANISO_TRACE_OUT_OF_RANGE ||
                              status == ANISO_NOT_CONVERGED); */
  /* The arguments were sound, so any other refusal comes from the change of unit. */
  bool told = status == ANISO_OK || status == ANISO_TRACE_OUT_OF_RANGE;
  return told || status == ANISO_NOT_CONVERGED ? status : ANISO_OVERFLOW;
}

aniso_status aniso_sampler_shape_for_prior(aniso_sampler *sampler, aniso_step step, double trace) {
  if (!sampler) return ANISO_NULL_POINTER;
  aniso_status status = aniso_check_step(step);
  if (status == ANISO_OK) status = aniso_check_scalar(trace);
  if (status != ANISO_OK) return status;
  if (step.sigma <= 0 || trace <= 0) return ANISO_BAD_ARGUMENT;
  status = solve_for_prior(sampler, step, trace);
  if (status != ANISO_OK) return status;
  size_t d = sampler->d, k = sampler->kept;
  double *solution = sampler->scratch, rest = (double)(d - k) * solution[d];
  //@ assert prior_overflows{Pre}(sampler, step, trace) || can_share(d, k, solution, rest);
  /* Noise in proportion to the solution is the solution in the caller's unit. */
  status = aniso_noise_levels(ANISO_NOISE_EC, d, k, solution, rest, trace, sampler->levels,
                              &sampler->floor_level, solution + d, sampler->scratch_size - d);
  if (status != ANISO_OK) return ANISO_OVERFLOW;
  sampler->k = k;
  sampler->diagonal = false;
  sampler->shaped = true;
  return ANISO_OK;
}

aniso_status aniso_sampler_draw(aniso_sampler *sampler, size_t m, const double *z,
                                const double *z_floor, double *draws) {
  if (!sampler) return ANISO_NULL_POINTER;
  size_t d = sampler->d, k = sampler->k;
  if (!aniso_fits(m, d)) return ANISO_TOO_LARGE;
  bool ready = sampler->shaped && (sampler->diagonal || k <= sampler->capacity);
  aniso_status status = unless_overlapping(ready ? ANISO_OK : ANISO_BAD_ARGUMENT, draws,
                                           cells(m, d), sampler->anchor, sampler->work_size);
  if (status != ANISO_OK) return status;
  if (sampler->diagonal) return aniso_noise_draw_diagonal(m, d, sampler->levels, z, draws);
  //@ assert part_of(k, d, sampler->capacity, d) && part_of(m, k, m, d);
  return aniso_noise_draw(m, d, k, sampler->directions, sampler->levels, sampler->floor_level, z,
                          z_floor, draws, sampler->scratch, sampler->scratch_size);
}
