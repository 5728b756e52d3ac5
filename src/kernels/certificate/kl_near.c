/* With Y = L_q⁻¹ L_p - I, 2 KL = ‖L_q⁻¹ δ‖² + ‖Y‖² + 2 Σ (y_ii - ln(1 + y_ii)), and no term is
   negative. A guess G takes the place of Y, and its residual in W (P - Q) Wᵀ bounds ‖Y - G‖, as
   proofs/theorems/near_estimate.c shows. So the radius is relative to the KL, however small. */
#include "kernels/certificate/kl_near.h"

#include "kernels/candidate/whitening.h"
#include "kernels/certificate/excess.h"
#ifdef __FRAMAC__
#include "proofs/theorems/near.h"
#endif

/*@ requires order(n) && \valid_read(SQUARE(g, n));
    assigns \nothing;
    ensures ENCLOSES(\result, triangle_squares(g, n, n)); */
static enclosure enclose_squares(size_t n, const double *g) {
  enclosure sum = exactly(0);
  /*@ loop invariant 0 <= i <= n && ENCLOSES(sum, triangle_squares(g, n, i));
      loop assigns i, sum;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) sum = aniso_ball_sum(sum, aniso_enclose_rows(n, g, i, i));
  return sum;
}

/*@ requires order(n) && \valid_read(SQUARE(g, n));
    assigns \nothing;
    ensures ENCLOSES(\result, excesses(g, n, n)); */
static enclosure enclose_excesses(size_t n, const double *g) {
  enclosure sum = exactly(0);
  /*@ loop invariant 0 <= i <= n && ENCLOSES(sum, excesses(g, n, i));
      loop assigns i, sum;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    double x = g[idx(n, n, i, i)];
    sum = aniso_ball_sum(sum, aniso_enclose_excess(x, aniso_guess_log1p(x)));
  }
  return sum;
}

/*@ assigns \nothing;
    ensures \forall real x; ENCLOSES(e, x) ==> ENCLOSES(\result, mac(0.0, factor, x)); */
static enclosure multiple(double factor, enclosure e) {
  return aniso_ball_mac(exactly(0), exactly(factor), e);
}

/*@ assigns \nothing;
    ensures \forall real x; ENCLOSES(residuals, x) ==>
      ENCLOSES(\result, miss_squares(x, phi, size)); */
static enclosure enclose_miss(enclosure residuals, double phi, double size) {
  enclosure share = multiple(29, multiple(phi, exactly(phi)));
  return aniso_ball_mac(multiple(9, residuals), share, multiple(size, exactly(size)));
}

/*@ assigns \nothing;
    ensures \forall real x; ENCLOSES(gap, x) ==>
      ENCLOSES(\result, near_error(x, phi, size, miss)); */
static enclosure enclose_error(enclosure gap, double phi, double size, double miss) {
  enclosure slope = enclosed_mac(multiple(4.125, exactly(size)), 5.5, miss);
  return aniso_ball_mac(multiple(2.5, multiple(phi, gap)), exactly(miss), slope);
}

enclosure aniso_enclose_near_kl(size_t n, const double *mean_p, const double *mean_q,
                                const double *w, const double *g, whitening of_q, whitening across,
                                enclosure residuals)
/*@ ghost (const double *p, const double *q, KL_WITNESSES) */ {
  enclosure squares = enclose_squares(n, g);
  double phi = aniso_misfit_norm(of_q.misfit), chi = aniso_misfit_norm(across.misfit);
  double size = aniso_misfit_norm(squares);
  double miss = aniso_misfit_norm(enclose_miss(residuals, phi, size));
  if (!is_finite(larger(larger(phi, chi), larger(size, miss)))) return unknown();
  if (!aniso_has_positive_diagonal(n, w)) return unknown();
  enclosure gap = aniso_enclose_gap(n, w, mean_p, mean_q), excess = enclose_excesses(n, g);
  enclosure sum = aniso_ball_sum(aniso_ball_sum(gap, squares), aniso_ball_sum(excess, excess));
  /*@ ghost if (units)
        kl_near_guess(n, mean_p, p, mean_q, q, w, g, phi, chi, size, miss, WITNESSES); */
  /*@ assert near: \let t = gap_squares(w, mean_p, mean_q, n, n); units != \null ==>
        lies_within(2 * exact, near_estimate(t, g, n), near_error(t, phi, size, miss)); */
  return aniso_ball_widened(sum, enclose_error(gap, phi, size, miss));
}
