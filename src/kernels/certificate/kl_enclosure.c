/* Let the triangles V and W nearly whiten P and Q, with misfits of norms ψ and φ below 1/32. Then
     S = tr(W P Wᵀ) - tr(V P Vᵀ) - 2 Σ ln(w_ii / v_ii)
   is twice the KL of the covariances, within about 5 φ √S + 2.5 φ S + 9 φ² + 6 ψ², as
   proofs/theorems/kl_estimate.c shows. This file encloses each of those terms. For a small S,
   kl_near.c does better, and the narrower of the two enclosures is returned. */
#include "kernels/certificate/kl_enclosure.h"

#include "kernels/candidate/whitening.h"
#include "kernels/certificate/kl_near.h"
#include "kernels/certificate/logarithm.h"
#include "kernels/certificate/trace_change.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/certificate/residual_frames.acsl"
#include "proofs/lemmas/gaussian/frames.acsl"
#include "proofs/theorems/whitening.h"
#endif

#define TRIANGLES (order(n) && \valid_read(SQUARE(v, n)) && \valid_read(SQUARE(w, n)))

/*@ requires TRIANGLES && positive_diagonal(v, n) && positive_diagonal(w, n);
    assigns \nothing;
    ensures ENCLOSES(\result, log_ratios(w, v, n, n)); */
static enclosure enclose_log_ratios(size_t n, const double *w, const double *v) {
  enclosure sum = exactly(0);
  /*@ loop invariant 0 <= i <= n && ENCLOSES(sum, log_ratios(w, v, n, i));
      loop assigns i, sum;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    double x = w[idx(n, n, i, i)], y = v[idx(n, n, i, i)];
    sum = aniso_ball_sum(sum, aniso_enclose_log_ratio(x, y, aniso_guess_log_ratio(x, y)));
  }
  return sum;
}

/*@ assigns \nothing;
    ensures ENCLOSES(\result, shortfall(psi)); */
static enclosure enclose_shortfall(double psi) {
  return aniso_ball_mac(exactly(0), exactly(6), enclosed_mac(exactly(0), psi, psi));
}

/*@ assigns \nothing;
    ensures \forall real x; ENCLOSES(gap, x) ==>
      ENCLOSES(\result, estimate_error(x, chi, phi, psi)); */
static enclosure enclose_error(enclosure gap, double chi, double phi, double psi) {
  enclosure share = aniso_ball_mac(exactly(0), exactly(phi), enclosed_mac(gap, chi, chi));
  enclosure slope = enclosed_mac(enclosed_mac(exactly(0), 4.75, chi), 9, phi);
  return aniso_ball_mac(aniso_ball_mac(enclose_shortfall(psi), exactly(2.5), share), exactly(phi),
                        slope);
}

/*@ requires TRIANGLES && \valid_read(SQUARE(p, n));
    requires positive_diagonal(v, n) && positive_diagonal(w, n);
    assigns \nothing;
    ensures ENCLOSES(\result, kl_estimate(v, p, w, n)); */
static enclosure enclose_estimate(size_t n, const double *v, const double *p, const double *w) {
  enclosure logs = enclose_log_ratios(n, w, v);
  return aniso_ball_difference(aniso_enclose_trace_change(n, w, v, p), aniso_ball_sum(logs, logs));
}

typedef struct {
  enclosure of_p, of_q;
} misfits;

/*@ requires KL_INPUTS && TRIANGLES && \valid_read(SQUARE(g, n));
    requires units != \null ==> WITNESSED(n, p, q);
    requires ENCLOSES(both.of_p, misfit(v, p, n, n)) && ENCLOSES(both.of_q, misfit(w, q, n, n));
    requires ENCLOSES(residuals, near_residuals(w, p, q, g, n, n));
    assigns \nothing;
    ensures units != \null ==> ENCLOSES(\result, 2 * exact); */
static enclosure from_measures(size_t n, const double *mean_p, const double *p,
                               const double *mean_q, const double *v, const double *w,
                               const double *g, misfits both, enclosure residuals)
/*@ ghost (const double *q, KL_WITNESSES) */ {
  double phi = aniso_norm_above(both.of_q), psi = aniso_norm_above(both.of_p);
  if (!stays_under(larger(phi, psi), SMALL_NORM)) return unknown();
  if (!aniso_has_positive_diagonal(n, v) || !aniso_has_positive_diagonal(n, w)) return unknown();
  enclosure estimate = enclose_estimate(n, v, p, w), gap = aniso_enclose_gap(n, w, mean_p, mean_q);
  double chi = aniso_norm_above(aniso_ball_sum(estimate, enclose_shortfall(psi)));
  if (!is_finite(chi)) return unknown();
  /*@ ghost if (units)
        kl_near_estimate(n, mean_p, p, mean_q, q, v, w, phi, psi, chi, WITNESSES); */
  /*@ assert near: \let t = gap_squares(w, mean_p, mean_q, n, n); units != \null ==>
        lies_within(2 * exact, t + kl_estimate(v, p, w, n), estimate_error(t, chi, phi, psi)); */
  enclosure wide =
      aniso_ball_widened(aniso_ball_sum(gap, estimate), enclose_error(gap, chi, phi, psi));
  enclosure close = aniso_enclose_near_kl(n, g, gap, residuals, phi, chi)
      /*@ ghost (mean_p, p, mean_q, q, w, WITNESSES) */;
  return fl_less(close.radius, wide.radius) ? close : wide;
}

/*@ requires TRIANGLES && \valid_read(SQUARE(p, n)) && \valid_read(SQUARE(q, n));
    requires \valid(SPAN(row, 2 * n));
    requires \separated(SPAN(row, 2 * n),
                        \union(SQUARE(v, n), SQUARE(p, n), SQUARE(w, n), SQUARE(q, n)));
    assigns *SPAN(row, 2 * n);
    ensures ENCLOSES(\result.of_p, misfit{Pre}(v, p, n, n));
    ensures ENCLOSES(\result.of_q, misfit{Pre}(w, q, n, n)); */
static misfits measure_pair(size_t n, const double *v, const double *p, const double *w,
                            const double *q, double *row) {
  enclosure of_p = aniso_enclose_misfit(n, v, p, row);
  //@ assert second: same_sandwich{Pre, Here}(w, q, n);
  return (misfits){of_p, aniso_enclose_misfit(n, w, q, row)};
}

/*@ requires NEAR_MATRICES && \valid(SPAN(row, 2 * n));
    requires \separated(SPAN(row, 2 * n),
                        \union(SQUARE(w, n), SQUARE(p, n), SQUARE(q, n), SQUARE(g, n)));
    assigns *SPAN(row, 2 * n);
    ensures ENCLOSES(\result, near_residuals{Pre}(w, p, q, g, n, n)); */
static enclosure residuals_if_close(size_t n, const double *w, const double *p, const double *q,
                                    const double *g, double *row) {
  if (!stays_under(aniso_norm_above(aniso_enclose_squares(n, g)), CLOSE_NORM)) return unknown();
  return aniso_enclose_residuals(n, w, p, q, g, row);
}

enclosure aniso_enclose_kl(size_t n, const double *mean_p, const double *p, const double *mean_q,
                           const double *q, const double *v, const double *w, const double *g,
                           double *row)
/*@ ghost (KL_WITNESSES) */ {
  misfits both = measure_pair(n, v, p, w, q, row);
  //@ assert measured: same_residuals{Pre, Here}(w, p, q, g, n);
  enclosure residuals = residuals_if_close(n, w, p, q, g, row);
  //@ assert p_kept: same_sandwich{Pre, Here}(v, p, n);
  //@ assert q_kept: same_sandwich{Pre, Here}(w, q, n);
  //@ assert guess_kept: same_residuals{Pre, Here}(w, p, q, g, n);
  //@ assert gap_kept: same_gap{Pre, Here}(mean_p, mean_q, n);
  //@ assert lp_kept: units != \null ==> factor_kept{Pre, Here}(lp, p, units, n);
  //@ assert lq_kept: units != \null ==> factor_kept{Pre, Here}(lq, q, units, n);
  //@ assert witnesses_kept: units != \null ==> WITNESSES_KEPT(n, p, q);
  return from_measures(n, mean_p, p, mean_q, v, w, g, both, residuals) /*@ ghost (q, WITNESSES) */;
}
