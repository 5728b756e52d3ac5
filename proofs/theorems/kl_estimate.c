/* 2 KL = ‖M‖² + ‖z‖² - n - Σ ln M_ii². With N = W L_q, the squares are nearly those of N M = W L_p
   and N z = W δ, and M_ii = (w_ii / v_ii) (V L_p)_ii / N_ii. */
#include "proofs/theorems/whitening.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/certificate/kl_estimate.acsl"
#include "proofs/lemmas/certificate/kl_witnesses.acsl"
#include "proofs/lemmas/certificate/whitened_gram.acsl"
#include "proofs/lemmas/certificate/whitened_images.acsl"
#include "proofs/lemmas/certificate/whitened_rows.acsl"
#endif

#define DIAGONAL(a) AT(a, n, i, i)
#define BEFORE(k) (block_squares(m, n, n, k) + col_dot(z, 1, z, 1, 0, 0, k))
#define LOG_DET(k) \
  (log_ratios(w, v, n, k) + whitened_logs(v, lp, n, k) - whitened_logs(w, lq, n, k))
#define SPLIT_TERMS(k) (BEFORE(k) - 2 * LOG_DET(k) - (k))
#define LOGS(w, a, l) \
  sandwich_trace(w, a, n, n) - n - 2 * whitened_logs(w, l, n, n), drift_mass(w, l, n, n)

/*@ ghost
  /@ requires has_factor(p, lp, n) && lower_triangular(lq, n) && is_ratio(m, lp, lq, n);
     requires small_drift(drift_mass(w, lq, n, n), phi);
     assigns \nothing;
     ensures stretched(sandwich_trace(w, p, n, n), block_squares(m, n, n, n), phi); @/
  static void stretch_of_ratio(size_t n, const double *w, const double *p, const double *lp,
                               const double *lq, const double *m, double phi) {
    /@ loop invariant 0 <= c <= n;
       loop invariant stretched(whitened_squares(w, lp, n, c, n), block_squares(m, n, c, n), phi);
       loop assigns c;
       loop variant n - c; @/
    for (size_t c = 0; c < n; c++) {
      stretch_of_length(n, w, lq, n, m, c, phi);
      /@ assert both_stretched(whitened_squares(w, lp, n, c, n), block_squares(m, n, c, n),
           image_squares(w, lq, n, m, n, c, n), col_dot(m, n, m, n, c, c, n), phi); @/
    }
    /@ loop invariant 0 <= i <= n && whitened_squares(w, lp, n, n, i) == sandwich_trace(w, p, n, i);
       loop assigns i;
       loop variant n - i; @/
    for (size_t i = 0; i < n; i++) {
      /@ assert whitened_dot(w, lp, n, i, i, i + 1, n) == sandwich(w, p, n, i, i); @/
    }
  }

  /@ requires is_triangle(lp, n) && is_triangle(lq, n) && diagonals_multiply(m, lp, lq, n);
     requires positive_diagonal(v, n) && positive_diagonal(w, n);
     assigns \nothing;
     ensures kl_terms(m, z, n, n) == SPLIT_TERMS(n); @/
  static void split_logarithms(size_t n, const double *v, const double *w, const double *lp,
                               const double *lq, const double *m, const double *z) {
    natural_logarithm();
    /@ loop invariant 0 <= i <= n && kl_terms(m, z, n, i) == SPLIT_TERMS(i);
       loop assigns i;
       loop variant n - i; @/
    for (size_t i = 0; i < n; i++) {
      /@ assert cells: on_diagonals(DIAGONAL(m), DIAGONAL(lp), DIAGONAL(lq), DIAGONAL(v),
           DIAGONAL(w), whitened(v, lp, n, i, i), whitened(w, lq, n, i, i)); @/
      /@ assert column: ix(1, i, 0) == i; @/
    }
  }

  void kl_near_estimate(size_t n, const double *mean_p, const double *p, const double *mean_q,
                        const double *q, const double *v, const double *w, double phi, double psi,
                        KL_WITNESSES) {
    drift_from_misfit(n, w, q, lq);
    drift_from_misfit(n, v, p, lp);
    /@ assert is_tame(drift_mass(w, lq, n, n), misfit(w, q, n, n), phi); @/
    /@ assert is_tame(drift_mass(v, lp, n, n), misfit(v, p, n, n), psi); @/
    stretch_of_ratio(n, w, p, lp, lq, m, phi);
    stretch_of_length(n, w, lq, 1, z, 0, phi);
    /@ assert both_stretched(sandwich_trace(w, p, n, n), block_squares(m, n, n, n),
         gap_squares(w, mean_p, mean_q, n, n), col_dot(z, 1, z, 1, 0, 0, n), phi); @/
    split_logarithms(n, v, w, lp, lq, m, z);
    /@ assert twice: 2 * exact == kl_terms(m, z, n, n); @/
    /@ assert closes: \let squares = kl_squares(w, mean_p, p, mean_q, n);
         estimate_closes(2 * exact, kl_estimate(squares, v, p, w, q, n), squares, BEFORE(n),
                         LOGS(w, q, lq), phi, LOGS(v, p, lp), psi); @/
  }
*/
