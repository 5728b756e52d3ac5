/* Let the triangles V and W nearly whiten P and Q, with misfits of norms ψ and φ below 1/32. With
   T = tr(W P Wᵀ) + ‖W δ‖², twice the KL is within 2.5 φ T + 6 (φ² + ψ²) of
     T - n + tr(W Q Wᵀ) - tr(V P Vᵀ) - 2 Σ ln(w_ii / v_ii),
   as proofs/theorems/kl_estimate.c shows. This file encloses each of those terms. They cancel
   for a nearly equal pair, which kl_near.c takes instead. */
#include "kernels/certificate/kl_enclosure.h"

#include "kernels/candidate/whitening.h"
#include "kernels/certificate/kl_near.h"
#include "kernels/certificate/logarithm.h"
#include "kernels/certificate/whitening.h"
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
    ensures \forall real x; ENCLOSES(squares, x) ==>
      ENCLOSES(\result, estimate_error(x, phi, psi)); */
static enclosure enclose_error(enclosure squares, double phi, double psi) {
  enclosure first = aniso_ball_mac(exactly(0), exactly(phi), squares);
  enclosure second = aniso_ball_mac(exactly(0), exactly(phi), exactly(phi));
  second = aniso_ball_mac(second, exactly(psi), exactly(psi));
  return aniso_ball_mac(aniso_ball_mac(exactly(0), exactly(2.5), first), exactly(6), second);
}

/*@ requires KL_INPUTS && TRIANGLES && (units != \null ==> WITNESSED(n, p, q));
    requires MEASURES(of_p, Here, v, p, n, n) && MEASURES(of_q, Here, w, q, n, n);
    requires ENCLOSES(trace, sandwich_trace(w, p, n, n));
    assigns \nothing;
    ensures units != \null ==> ENCLOSES(\result, 2 * exact); */
static enclosure from_measures(size_t n, const double *mean_p, const double *mean_q,
                               const double *v, const double *w, whitening of_p, whitening of_q,
                               enclosure trace)
/*@ ghost (const double *p, const double *q, KL_WITNESSES) */ {
  double phi = aniso_misfit_norm(of_q.misfit), psi = aniso_misfit_norm(of_p.misfit);
  if (!is_finite(phi) || !is_finite(psi)) return unknown();
  if (!aniso_has_positive_diagonal(n, v) || !aniso_has_positive_diagonal(n, w)) return unknown();
  enclosure squares = aniso_ball_sum(trace, aniso_enclose_gap(n, w, mean_p, mean_q));
  enclosure logs = enclose_log_ratios(n, w, v);
  enclosure sum = aniso_ball_difference(squares, exactly(fl_size(n)));
  sum = aniso_ball_sum(sum, aniso_ball_difference(of_q.trace, of_p.trace));
  sum = aniso_ball_difference(sum, aniso_ball_sum(logs, logs));
  /*@ ghost if (units) kl_near_estimate(n, mean_p, p, mean_q, q, v, w, phi, psi, WITNESSES); */
  /*@ assert near: \let t = kl_squares(w, mean_p, p, mean_q, n); units != \null ==>
        lies_within(2 * exact, kl_estimate(t, v, p, w, q, n), estimate_error(t, phi, psi)); */
  return aniso_ball_widened(sum, enclose_error(squares, phi, psi));
}

typedef struct {
  whitening of_p, of_q, across;
} pair_measures;

/*@ requires TRIANGLES && \valid_read(SQUARE(p, n)) && \valid_read(SQUARE(q, n));
    requires \valid(SPAN(row, 2 * n));
    requires \separated(SPAN(row, 2 * n),
                        \union(SQUARE(v, n), SQUARE(p, n), SQUARE(w, n), SQUARE(q, n)));
    assigns *SPAN(row, 2 * n);
    ensures MEASURES(\result.of_p, Pre, v, p, n, n) && MEASURES(\result.of_q, Pre, w, q, n, n);
    ensures MEASURES(\result.across, Pre, w, p, n, n); */
static pair_measures measure_pair(size_t n, const double *v, const double *p, const double *w,
                                  const double *q, double *row) {
  whitening of_p = aniso_measure_whitening(n, v, p, row);
  //@ assert second: same_sandwich{Pre, Here}(w, q, n);
  whitening of_q = aniso_measure_whitening(n, w, q, row);
  //@ assert third: same_sandwich{Pre, Here}(w, p, n);
  return (pair_measures){of_p, of_q, aniso_measure_whitening(n, w, p, row)};
}

/*@ requires NEAR_MATRICES && \valid(SPAN(row, 2 * n));
    requires \separated(SPAN(row, 2 * n),
                        \union(SQUARE(w, n), SQUARE(p, n), SQUARE(q, n), SQUARE(g, n)));
    assigns *SPAN(row, 2 * n);
    ensures ENCLOSES(\result, near_residuals{Pre}(w, p, q, g, n, n)); */
static enclosure residuals_if_near(size_t n, const double *w, const double *p, const double *q,
                                   const double *g, enclosure misfit_to_p, double *row) {
  if (!is_finite(aniso_misfit_norm(misfit_to_p))) return unknown();
  return aniso_enclose_residuals(n, w, p, q, g, row);
}

enclosure aniso_enclose_kl(size_t n, const double *mean_p, const double *p, const double *mean_q,
                           const double *q, const double *v, const double *w, const double *g,
                           double *row)
/*@ ghost (KL_WITNESSES) */ {
  pair_measures all = measure_pair(n, v, p, w, q, row);
  //@ assert measured: same_residuals{Pre, Here}(w, p, q, g, n);
  enclosure residuals = residuals_if_near(n, w, p, q, g, all.across.misfit, row);
  //@ assert p_kept: same_sandwich{Pre, Here}(v, p, n);
  //@ assert q_kept: same_sandwich{Pre, Here}(w, q, n);
  //@ assert across_kept: same_sandwich{Pre, Here}(w, p, n);
  //@ assert guess_kept: same_residuals{Pre, Here}(w, p, q, g, n);
  //@ assert gap_kept: same_gap{Pre, Here}(mean_p, mean_q, n);
  //@ assert lp_kept: units != \null ==> factor_kept{Pre, Here}(lp, p, units, n);
  //@ assert lq_kept: units != \null ==> factor_kept{Pre, Here}(lq, q, units, n);
  //@ assert witnesses_kept: units != \null ==> WITNESSES_KEPT(n, p, q);
  enclosure near = aniso_enclose_near_kl(n, mean_p, mean_q, w, g, all.of_q, all.across, residuals)
      /*@ ghost (p, q, WITNESSES) */;
  if (is_finite(near.radius)) return near;
  return from_measures(n, mean_p, mean_q, v, w, all.of_p, all.of_q, all.across.trace)
      /*@ ghost (p, q, WITNESSES) */;
}
