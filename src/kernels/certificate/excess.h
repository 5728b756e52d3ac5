/* x - ln(1 + x), enclosed to 13 digits however small x is. */
#ifndef ANISO_KERNELS_CERTIFICATE_EXCESS_H
#define ANISO_KERNELS_CERTIFICATE_EXCESS_H

#include "kernels/certificate/logarithm.h"

/* For any guess of ln(1 + x). It is tight for a good one, if |x| ≤ 1/2. */
/*@ assigns \nothing;
    ensures ENCLOSES(\result, log_excess(x)); */
enclosure aniso_enclose_excess(double x, double guess);

#endif
