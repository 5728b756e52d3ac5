/* The enclosure of the KL of a close pair. */
#ifndef ANISO_KERNELS_CERTIFICATE_KL_NEAR_H
#define ANISO_KERNELS_CERTIFICATE_KL_NEAR_H

#include "kernels/certificate/near_residuals.h"
#include "kernels/certificate/whitening.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/certificate/whitened.acsl"
#include "spec/kl_error.acsl"
#endif

/* Beyond this norm of G, which is a KL of 1/32 to 1/16, a pair is not close. */
#define CLOSE_NORM 0.25

/*@ requires order(n) && \valid_read(SQUARE(g, n));
    assigns \nothing;
    ensures ENCLOSES(\result, triangle_squares(g, n, n)); */
enclosure aniso_enclose_squares(size_t n, const double *g);

/* Encloses twice the KL, from the residuals of G and the norms of kl_enclosure.c. */
/*@ requires NEAR_MATRICES && positive_diagonal(w, n) && small_misfit(misfit(w, q, n, n), phi);
    requires ENCLOSES(gap, gap_squares(w, mean_p, mean_q, n, n));
    requires ENCLOSES(residuals, near_residuals(w, p, q, g, n, n));
    requires units != \null ==> WITNESSED(n, p, q) && has_norm(drift_mass(w, lp, n, n), chi);
    assigns \nothing;
    ensures units != \null ==> ENCLOSES(\result, 2 * exact); */
enclosure aniso_enclose_near_kl(size_t n, const double *g, enclosure gap, enclosure residuals,
                                double phi, double chi)
    /*@ ghost (const double *mean_p, const double *p, const double *mean_q, const double *q,
               const double *w, KL_WITNESSES) */
    ;

#endif
