/* The KL of P from Q is near that of W P Wᵀ from I, whose factor is I + B in the place of I + Y.
   As B - Y = A + A Y, the two differ by about ‖A‖ (‖B‖ + ‖B‖²). And the diagonal of I + B is that
   of V L_p, which is near I, times w_ii / v_ii. */
#include "proofs/theorems/near.h"
#include "proofs/theorems/whitening.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/certificate/kl_estimate.acsl"
#include "proofs/lemmas/certificate/kl_witnesses.acsl"
#include "proofs/lemmas/certificate/near_masses.acsl"
#include "proofs/lemmas/certificate/near_norms.acsl"
#include "proofs/lemmas/certificate/near_transpose.acsl"
#include "proofs/lemmas/certificate/whitened_images.acsl"
#include "proofs/lemmas/certificate/whitened_rows.acsl"
#endif

#define DIAGONAL(a) AT(a, n, i, i)
#define CHANGE (MASS(X) - MASS(B)), (MASS(Y) - MASS(X)), (-WHITENED_GAP(n))
#define GAP gap_squares(w, mean_p, mean_q, n, n)
#define TERMS whitened_terms(w, p, lp, n, n)

/*@ ghost
  void terms_from_estimate(size_t n, const double *v, const double *w, const double *p,
                           const double *lp, double psi) {
    natural_logarithm();
    /@ loop invariant 0 <= i <= n &&
         whitened_logs(w, lp, n, i) == log_ratios(w, v, n, i) + whitened_logs(v, lp, n, i);
       loop assigns i;
       loop variant n - i; @/
    for (size_t i = 0; i < n; i++) {
      /@ assert cells: on_diagonals(DIAGONAL(lp), DIAGONAL(v), DIAGONAL(w),
                                    whitened(v, lp, n, i, i), whitened(w, lp, n, i, i)); @/
    }
    drift_from_misfit(n, w, p, lp);
    drift_from_misfit(n, v, p, lp);
    /@ assert falls_short(whitened_terms(v, p, lp, n, n), drift_mass(v, lp, n, n),
                          misfit(v, p, n, n), psi); @/
  }

  /@ requires NEAR_PAIR && at_most(MASS(A), alpha) && alpha <= 0x23p-10;
     requires at_most(MASS(B), chi) && chi > 0 && eta == 1.0390625 * (chi + alpha);
     assigns \nothing;
     ensures at_most(MASS(Y), eta) && at_most(MASS(T), mac(0.0, alpha, eta)); @/
  static void ratio_from_norms(NEAR_PARAMETERS, const double *p, const double *q, double chi,
                               double alpha, double eta) {
    parts_from_residuals(NEAR_ARGUMENTS, p, q);
    /@ assert transposed: MASS(YT) == MASS(Y); @/
    /@ assert norms_miss(MASS(U), MASS(T), near_residuals(w, p, q, g, n, n), MASS(G), MASS(A),
                         MASS(B), MASS(K), MASS(X), MASS(Y)); @/
    TRIANGLE(X, B, A);
    TRIANGLE(Y, X, T);
    /@ assert ratio_closes(NORM(A), NORM(Y), NORM(T), chi, alpha, eta); @/
  }

  /@ requires NEAR_PAIR && at_most(MASS(A), 1.09375 * phi) && 0 < phi <= 0x1p-5;
     requires at_most(MASS(B), chi) && chi > 0 && MASS(A) <= 0.25;
     assigns \nothing;
     ensures mag(kl_terms(m, z, n, n) - Z_SQUARES - TERMS) <= terms_error(chi, phi); @/
  static void terms_from_norms(NEAR_PARAMETERS, const double *p, const double *q, const double *z,
                               double phi, double chi) {
    double alpha = 1.09375 * phi, eta = 1.0390625 * (chi + alpha), theta = alpha / eta;
    ratio_from_norms(NEAR_ARGUMENTS, p, q, chi, alpha, eta);
    TRIANGLE(X, B, A);
    TRIANGLE(B, X, A);
    /@ assert norms_differ(MASS(X), MASS(B), MASS(A), chi, alpha); @/
    TRIANGLE(X, Y, T);
    TRIANGLE(Y, X, T);
    /@ assert norms_differ(MASS(X), MASS(Y), MASS(T), eta, mac(0.0, alpha, eta)); @/
    /@ assert in_proportion(theta, eta, alpha); @/
    terms_from_whitening(NEAR_ARGUMENTS, p, z, theta);
    /@ assert excesses_close(WHITENED_GAP(n), MASS(Y), MASS(A), theta, eta, alpha, 1.0); @/
    /@ assert changes_close(CHANGE, chi, phi, alpha, eta); @/
  }

  void kl_near_estimate(size_t n, const double *mean_p, const double *p, const double *mean_q,
                        const double *q, const double *v, const double *w, double phi, double psi,
                        double chi, KL_WITNESSES) {
    const double *g = w; // No part that matters here depends on the guess.
    terms_from_estimate(n, v, w, p, lp, psi);
    drift_from_misfit(n, w, q, lq);
    /@ assert is_measured(MASS(A), misfit(w, q, n, n), phi) && is_bounded(MASS(B), chi); @/
    terms_from_norms(NEAR_ARGUMENTS, p, q, z, phi, chi);
    stretch_of_length(n, w, lq, 1, z, 0, phi);
    /@ assert gap_closes(GAP, Z_SQUARES, phi); @/
    /@ assert twice: 2 * exact == kl_terms(m, z, n, n); @/
    /@ assert estimate_closes(2 * exact - Z_SQUARES - TERMS, Z_SQUARES - GAP,
                              TERMS - kl_estimate(v, p, w, n), GAP, chi, phi, psi); @/
  }
*/
