/* How far a repair can raise the threshold of rank, in terms that a contract can name. */
#ifndef ANISO_KERNELS_PRECISION_CEILING_H
#define ANISO_KERNELS_PRECISION_CEILING_H

#include "aniso/precision.h"
#include "linalg/index.h"
#ifdef __FRAMAC__
#include "spec/repair_noise.acsl"
#endif

/* Four times the most that the rule excuses in a, or 0 if no variance is positive. */
/*@ requires order(d) && \valid_read(SQUARE(a, d));
    assigns \nothing;
    ensures \result == 0 || repair_can_cause(\result, a, d, rounding, absolute); */
double aniso_repair_noise(size_t d, const double *a, double rounding, double absolute);

#endif
