#include "kernels/noise/step.h"

#include "kernels/common/misuse.h"
#include "kernels/noise/rows.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/noise/modest_step.acsl"

#define MODEST (modest_step(step) && scale == 1)
#endif

aniso_status aniso_check_step(aniso_step step) {
  aniso_status status = unless_directed_rounding(aniso_check_scalar(step.eta));
  if (status == ANISO_OK) status = aniso_check_scalar(step.sigma);
  if (status != ANISO_OK) return status;
  if (step.eta <= 0 || step.sigma < 0 || step.batch < 1 || step.batch > step.samples)
    return ANISO_BAD_ARGUMENT;
  return step.sigma > 0 && step.samples < 2 ? ANISO_TOO_FEW_SAMPLES : ANISO_OK;
}

/*@ assigns \nothing;
    ensures \result == size_root(x) && is_plain_root(\result, \abs(x)); */
static double root_of_size(double x) { return real_sqrt(real_abs(x)); }

/* It compares the roots of three lengths, which are all within range, and picks the middle. A step
   far below the noise and the prior adds nothing to them, so it may underflow. */
double aniso_step_unit(aniso_step step, double scale, double variance) {
  double noise = variance > 0 ? root_of_size(root_of_size(variance)) : 1;
  double prior = step.sigma > 0 ? root_of_size(root_of_size(step.sigma)) : noise;
  double low = noise < prior ? noise : prior;
  double high = greater(greater(noise, prior), root_of_size(step.eta) / root_of_size(scale));
  //@ assert roots: MODEST && is_modest(variance) ==> 0x1p-32 <= low <= high <= 0x1p32;
  if (high > 0x1p500 * low) return 0;
  /* The power of two is never the lesser, but its contract has no lower limit. */
  double unit = greater(unit_scale(low * high), 1 / (low * high));
  //@ assert unit: is_middle_unit(unit, low, high);
  return unit;
}

double aniso_step_size(aniso_step step, double scale, double unit) {
  double half = root_of_size(unit) / root_of_size(scale);
  double group = root_of_size(greater((double)step.group, 1));
  double size = step.eta * half * half * group;
  //@ assert factors: MODEST && 0 <= unit <= 0x1p66 ==> modest_size(size, step.eta, half, group);
  return greater(size, 0x1p-1022);
}
