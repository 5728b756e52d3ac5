/* How large a violation the rule excuses in one coordinate, in units of its variance. */
#ifndef ANISO_KERNELS_PRECISION_ALLOWANCE_H
#define ANISO_KERNELS_PRECISION_ALLOWANCE_H

#include "aniso/precision.h"
#include "kernels/common/guards.h"

#define SMALLEST_DOUBLE 0x1p-1074
/* No error of arithmetic beyond this is repaired. */
#define WIDEST_REPAIR 3e-4

/*@ requires order(d);
    assigns \nothing;
    ensures \result == double_noise(d); */
ANISO_INLINE double noise_of_doubles(size_t d) { return (double)d * 0x1p-48; }

/* For the arithmetic that made the matrix. A difference keeps errors of size `faint`. */
/*@ assigns \nothing; */
ANISO_INLINE double arithmetic_allowance(aniso_precision precision, double faint, double variance) {
  double root = real_sqrt(greater(precision.rounding, ANISO_EPSILON));
  return lesser(greater(root, faint / variance), WIDEST_REPAIR);
}

/* For cells that were cut to some decimals, or fell among the subnormal numbers. */
/*@ assigns \nothing; */
ANISO_INLINE double cutting_allowance(aniso_precision precision, double variance) {
  return greater(lesser(precision.leeway, precision.absolute / variance),
                 SMALLEST_DOUBLE / variance);
}

/*@ assigns \nothing; */
ANISO_INLINE bool is_refused(aniso_finding finding) { return finding.violation > finding.allowed; }

#endif
