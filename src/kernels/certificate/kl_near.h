/* The enclosure of the KL of a nearly equal pair. */
#ifndef ANISO_KERNELS_CERTIFICATE_KL_NEAR_H
#define ANISO_KERNELS_CERTIFICATE_KL_NEAR_H

#include "kernels/certificate/near_residuals.h"
#include "kernels/certificate/whitening.h"
#ifdef __FRAMAC__
#include "spec/kl_error.acsl"
#endif

/* Encloses twice the KL, from the measures of W on Q and on P, and the residuals of G. */
/*@ requires NEAR_MATRICES && NULL_OR_READABLE(mean_p, n) && NULL_OR_READABLE(mean_q, n);
    requires MEASURES(of_q, Here, w, q, n, n) && MEASURES(across, Here, w, p, n, n);
    requires ENCLOSES(residuals, near_residuals(w, p, q, g, n, n));
    requires units != \null ==> WITNESSED(n, p, q);
    assigns \nothing;
    ensures units != \null ==> ENCLOSES(\result, 2 * exact); */
enclosure aniso_enclose_near_kl(size_t n, const double *mean_p, const double *mean_q,
                                const double *w, const double *g, whitening of_q, whitening across,
                                enclosure residuals)
    /*@ ghost (const double *p, const double *q, KL_WITNESSES) */;

#endif
