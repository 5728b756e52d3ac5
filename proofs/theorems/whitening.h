/* The theorems on which the bound of a KL rests, as ghost functions. N = W L is the Cholesky factor
   of W A Wᵀ, and E = N - I its drift. */
#ifndef ANISO_THEOREMS_WHITENING_H
#define ANISO_THEOREMS_WHITENING_H

#include <stddef.h>

#ifdef __FRAMAC__
#include "proofs/lemmas/certificate/whitened.acsl"
#include "spec/kl_error.acsl"
#endif

/*@ ghost
  /@ requires has_factor(a, l, n) && positive_diagonal(w, n);
     assigns \nothing;
     ensures drift: drift_follows(drift_mass(w, l, n, n), misfit(w, a, n, n));
     ensures logs: logs_follow(whitened_terms(w, a, l, n, n), drift_mass(w, l, n, n)); @/
  void drift_from_misfit(size_t n, const double *w, const double *a, const double *l);

  /@ requires lower_triangular(l, n) && small_drift(drift_mass(w, l, n, n), norm);
     assigns \nothing;
     ensures stretched(image_squares(w, l, n, x, m, c, n), col_dot(x, m, x, m, c, c, n), norm); @/
  void stretch_of_length(size_t n, const double *w, const double *l, size_t m, const double *x,
                         size_t c, double norm);

  /@ requires has_factor(p, lp, n) && positive_diagonal(v, n) && positive_diagonal(w, n);
     requires small_misfit(misfit(v, p, n, n), psi);
     assigns \nothing;
     ensures 0 <= whitened_terms(w, p, lp, n, n) - kl_estimate(v, p, w, n) <= shortfall(psi);
     ensures drift_mass(w, lp, n, n) <= whitened_terms(w, p, lp, n, n); @/
  void terms_from_estimate(size_t n, const double *v, const double *w, const double *p,
                           const double *lp, double psi);

  /@ requires WITNESSED(n, p, q) && positive_diagonal(v, n) && positive_diagonal(w, n);
     requires small_misfit(misfit(w, q, n, n), phi) && small_misfit(misfit(v, p, n, n), psi);
     requires has_norm(kl_estimate(v, p, w, n) + shortfall(psi), chi);
     assigns \nothing;
     ensures drift: has_norm(drift_mass(w, lp, n, n), chi);
     ensures error: \let gap = gap_squares(w, mean_p, mean_q, n, n);
       mag(2 * exact - (gap + kl_estimate(v, p, w, n))) <= estimate_error(gap, chi, phi, psi); @/
  void kl_near_estimate(size_t n, const double *mean_p, const double *p, const double *mean_q,
                        const double *q, const double *v, const double *w, double phi, double psi,
                        double chi, KL_WITNESSES);
*/

#endif
