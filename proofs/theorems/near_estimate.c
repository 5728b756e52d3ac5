/* Twice the KL of a close pair is close to the sum that a guess G of M - I gives. */
#include "proofs/theorems/near.h"
#include "proofs/theorems/whitening.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/certificate/kl_witnesses.acsl"
#include "proofs/lemmas/certificate/near_estimate.acsl"
#include "proofs/lemmas/certificate/near_masses.acsl"
#include "proofs/lemmas/certificate/near_norms.acsl"
#include "proofs/lemmas/certificate/near_transpose.acsl"
#include "proofs/lemmas/certificate/whitened_images.acsl"
#endif

#define RESIDUALS near_residuals(w, p, q, g, n, n)

/*@ ghost
  /@ requires NEAR_PAIR && at_most(MASS(A), 1.09375 * phi) && 0 < phi <= 0x1p-5;
     requires at_most(MASS(B), chi) && at_most(MASS(G), size) && size <= chi <= 0.25;
     requires at_most(RESIDUALS, rho);
     assigns \nothing;
     ensures at_most(MASS(Z), guess_miss(rho, phi, size, chi)); @/
  static void miss_from_norms(NEAR_PARAMETERS, const double *p, const double *q, double phi,
                              double chi, double size, double rho) {
    parts_from_residuals(NEAR_ARGUMENTS, p, q);
    /@ assert transposed: MASS(YT) == MASS(Y); @/
    /@ assert norms_miss(MASS(U), MASS(T), RESIDUALS, MASS(G), MASS(A), MASS(B), MASS(K), MASS(X),
                         MASS(Y)); @/
    TRIANGLE(K, A, U);
    TRIANGLE(X, G, U);
    TRIANGLE(Y, G, Z);
    TRIANGLE(Z, U, T);
    /@ assert parts_close(NORM(A), NORM(B), NORM(G), NORM(K), NORM(T), NORM(U), NORM(X), NORM(Y),
                          NORM(Z), \sqrt(RESIDUALS), rho, phi, size, chi); @/
  }

  /@ requires at_most(MASS(G), size) && 0 < size <= 0.25;
     requires at_most(MASS(Z), miss) && 0 < miss <= 0x1p-5 && positive_diagonal(m, n);
     assigns \nothing;
     ensures mag(MASS(Y) - MASS(G) + GUESS_GAP(n)) <=
       mac(0.0, miss, mac(mac(0.0, 4.75, size), 8.25, miss)); @/
  static void terms_from_miss(NEAR_PARAMETERS, const double *z, double size, double miss) {
    TRIANGLE(Y, G, Z);
    TRIANGLE(G, Y, Z);
    /@ assert norms_differ(MASS(Y), MASS(G), MASS(Z), size, miss); @/
    /@ assert is_tame(MASS(G), MASS(Z), size, miss); @/
    double theta = miss / size;
    /@ assert in_proportion(theta, size, miss); @/
    terms_from_guess(NEAR_ARGUMENTS, z, theta);
    /@ assert excesses_close(GUESS_GAP(n), MASS(G), 1.78 * MASS(Z), theta, size, miss, 1.78); @/
    /@ assert errors_close(MASS(Y) - MASS(G), GUESS_GAP(n), size, miss); @/
  }

  void kl_near_guess(size_t n, const double *mean_p, const double *p, const double *mean_q,
                     const double *q, const double *w, const double *g, double phi, double chi,
                     double size, double rho, double miss, KL_WITNESSES) {
    drift_from_misfit(n, w, q, lq);
    /@ assert is_measured(MASS(A), misfit(w, q, n, n), phi); @/
    /@ assert guess: MASS(G) == triangle_squares(g, n, n); @/
    /@ assert is_bounded(MASS(B), chi) && is_bounded(MASS(G), size) && is_bounded(RESIDUALS, rho); @/
    miss_from_norms(NEAR_ARGUMENTS, p, q, phi, chi, size, rho);
    /@ assert are_norms(rho, phi, size, chi); @/
    terms_from_miss(NEAR_ARGUMENTS, z, size, miss);
    stretch_of_length(n, w, lq, 1, z, 0, phi);
    /@ assert gap_closes(gap_squares(w, mean_p, mean_q, n, n), Z_SQUARES, phi); @/
    /@ assert twice: 2 * exact == kl_terms(m, z, n, n); @/
  }
*/
