/* The KL of two coins, and its inverse. */
#ifndef ANISO_KERNELS_BOUNDS_BINARY_KL_H
#define ANISO_KERNELS_BOUNDS_BINARY_KL_H

#include "kernels/common/guards.h"
#ifdef __FRAMAC__
#include "spec/binary_kl.acsl"
#endif

/*@ assigns \nothing;
    ensures \result == padded(x); */
ANISO_INLINE double with_margin(double x) { return x * (1 + 0x1p-30) + 0x1p-1070; }

/* The caller gives y - x too, since it knows it to more digits than the subtraction would leave. */
/*@ requires x >= 0 && y > 0 && difference == y - x;
    assigns \nothing;
    ensures value: \result == outcome_kl(x, y);
    ensures nonnegative: \result >= 0; */
double aniso_outcome_kl(double x, double y, double difference);

/*@ requires 0 <= train <= 1 && kl >= 0;
    assigns \nothing;
    ensures value: inverts(train, kl, \result); */
double aniso_largest_rate(double train, double kl);

#endif
