/* Enclosed logarithms, which trust no library's. */
#ifndef ANISO_KERNELS_CERTIFICATE_LOGARITHM_H
#define ANISO_KERNELS_CERTIFICATE_LOGARITHM_H

#include "kernels/certificate/ball_sums.h"
#ifdef __FRAMAC__
#include "spec/logarithm.acsl"
#endif

enum { SQUARINGS = 56 };
#define SHARE_OF_GUESS 0x1p-56

/* ln(x / y), for any guess. With a good one, the radius is about 2^-45 of the value, plus 2^-50. */
/*@ requires x > 0 && y > 0;
    assigns \nothing;
    ensures ENCLOSES(\result, \log(x / y)); */
enclosure aniso_enclose_log_ratio(double x, double y, double guess);

#endif
