#include "kernels/noise/step.h"

#include "kernels/common/misuse.h"
#include "kernels/noise/rows.h"

aniso_status aniso_check_step(aniso_step step) {
  aniso_status status = unless_directed_rounding(aniso_check_scalar(step.eta));
  if (status == ANISO_OK) status = aniso_check_scalar(step.sigma);
  if (status != ANISO_OK) return status;
  if (step.eta <= 0 || step.sigma < 0 || step.batch < 1 || step.batch > step.samples)
    return ANISO_BAD_ARGUMENT;
  return step.sigma > 0 && step.samples < 2 ? ANISO_TOO_FEW_SAMPLES : ANISO_OK;
}

/*@ assigns \nothing;
    ensures \result == size_root(x); */
static double root_of_size(double x) { return real_sqrt(real_abs(x)); }

/* It compares the roots of three lengths, which are all within range, and picks the middle. A step
   far below the noise and the prior adds nothing to them, so it may underflow. */
double aniso_step_unit(aniso_step step, double scale, double variance) {
  double noise = variance > 0 ? root_of_size(root_of_size(variance)) : 1;
  double prior = step.sigma > 0 ? root_of_size(root_of_size(step.sigma)) : noise;
  double low = noise < prior ? noise : prior;
  double high = greater(greater(noise, prior), root_of_size(step.eta) / root_of_size(scale));
  return high > 0x1p500 * low ? 0 : unit_scale(low * high);
}

double aniso_step_size(aniso_step step, double scale, double unit) {
  double half = root_of_size(unit) / root_of_size(scale);
  double size = step.eta * half * half * root_of_size(greater((double)step.group, 1));
  return greater(size, 0x1p-1022);
}
