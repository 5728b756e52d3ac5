/* Twice the KL of a near pair is close to the sum that a guess G of M - I gives. */
#include "proofs/theorems/near.h"
#include "proofs/theorems/whitening.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/certificate/kl_witnesses.acsl"
#include "proofs/lemmas/certificate/near_estimate.acsl"
#include "proofs/lemmas/certificate/near_masses.acsl"
#include "proofs/lemmas/certificate/near_transpose.acsl"
#include "proofs/lemmas/certificate/whitened_images.acsl"
#endif

#define MASS(a) PART_MASS(a, n)
#define RESIDUALS near_residuals(w, p, q, g, n, n)
#define Z_SQUARES col_dot(z, 1, z, 1, 0, 0, n)

/*@ ghost
  /@ requires NEAR_PAIR && positive_diagonal(w, n) && small_misfit(triangle_squares(g, n, n), size);
     requires small_misfit(misfit(w, q, n, n), phi) && small_misfit(misfit(w, p, n, n), chi);
     assigns \nothing;
     ensures miss: MASS(PART_Z) <= miss_squares(RESIDUALS, phi, size);
     ensures guess: MASS(PART_G) == triangle_squares(g, n, n);
     ensures drift: small_drift(drift_mass(w, lq, n, n), phi); @/
  static void miss_from_norms(NEAR_PARAMETERS, const double *p, const double *q, double phi,
                              double chi, double size) {
    drift_from_misfit(n, w, q, lq);
    drift_from_misfit(n, w, p, lp);
    /@ assert is_measured(MASS(PART_A), misfit(w, q, n, n), phi); @/
    /@ assert is_measured(MASS(PART_B), misfit(w, p, n, n), chi); @/
    parts_from_residuals(NEAR_ARGUMENTS, p, q);
    parts_balance(NEAR_ARGUMENTS, 1);
    /@ assert transposed: MASS(PART_YT) == MASS(PART_Y); @/
    /@ assert parts_close(BALANCED(PART_MASS, n), MASS(PART_B), RESIDUALS); @/
    /@ assert norms_cover(MASS(PART_Z), RESIDUALS, MASS(PART_A), MASS(PART_G), mac(0.0, phi, phi),
                          mac(0.0, size, size)); @/
  }

  void kl_near_guess(size_t n, const double *mean_p, const double *p, const double *mean_q,
                     const double *q, const double *w, const double *g, double phi, double chi,
                     double size, double miss, KL_WITNESSES) {
    miss_from_norms(NEAR_ARGUMENTS, p, q, phi, chi, size);
    double theta = miss / size;
    /@ assert in_proportion(theta, size, miss); @/
    parts_balance(NEAR_ARGUMENTS, theta);
    terms_from_guess(NEAR_ARGUMENTS, z, theta);
    /@ assert terms_close(BALANCED(PART_MASS, n), theta, EXCESS_GAP(n)); @/
    /@ assert error_closes(MASS(PART_Y) - MASS(PART_G) + EXCESS_GAP(n), MASS(PART_G), MASS(PART_Z),
                           theta, size, miss); @/
    stretch_of_length(n, w, lq, 1, z, 0, phi);
    /@ assert gap_closes(gap_squares(w, mean_p, mean_q, n, n), Z_SQUARES, phi); @/
    /@ assert twice: 2 * exact == kl_terms(m, z, n, n); @/
  }
*/
