/* The KL of one step under Poisson batches. */
#ifndef ANISO_KERNELS_BOUNDS_POISSON_H
#define ANISO_KERNELS_BOUNDS_POISSON_H

#include "aniso/bounds.h"
#ifdef __FRAMAC__
#include "spec/poisson.acsl"
#endif

/* `absent` is 1 - q, which the caller knows to more digits. s may be +inf. */
/*@ requires 0 < q <= 1 && absent == 1 - q && s >= 0;
    assigns \nothing;
    ensures value: \result == poisson_kl(direction, q, s);
    ensures range: 0 <= \result <= known_batch_kl(q, s); */
double aniso_mixture_kl(aniso_kl_direction direction, double q, double absent, double s);

#endif
