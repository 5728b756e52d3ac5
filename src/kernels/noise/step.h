/* A step in a unit of length that suits it. No KL, and no share of the trace, depends on the unit,
   but the square of a step may leave the range of doubles where they do not. */
#ifndef ANISO_KERNELS_NOISE_STEP_H
#define ANISO_KERNELS_NOISE_STEP_H

#include "aniso/sampler.h"
#ifdef __FRAMAC__
#include "spec/modest.acsl"
#endif

/*@ assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> sound_step(step);
    ensures cause: \result != ANISO_OK ==> step_refused(\result, step); */
aniso_status aniso_check_step(aniso_step step);

/* The power of two that lengths are multiplied by, for rows that were multiplied by `scale` and
   noise whose variances are of the order of `variance`. It is 0 if no unit suits them all. */
/*@ assigns \nothing;
    ensures lengths_apart(step, scale, variance) ? is_zero(\result)
                                                 : is_step_unit(\result, step, scale, variance);
    ensures modest: modest_step(step) && scale == 1 && is_modest(variance) ==>
      0x1p-64 <= \result <= 0x1p66; */
double aniso_step_unit(aniso_step step, double scale, double variance);

/* The step size that does, in that unit and with the scaled rows, what `step` does. */
/*@ assigns \nothing;
    ensures \result == step_in_unit(step, scale, unit) && \result > 0;
    ensures modest: modest_step(step) && scale == 1 && 0 <= unit <= 0x1p66 ==>
      \result <= 0x1p162; */
double aniso_step_size(aniso_step step, double scale, double unit);

#endif
