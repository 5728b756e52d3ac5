/* With Y = L_q⁻¹ L_p - I, 2 KL = ‖L_q⁻¹ δ‖² + ‖Y‖² + 2 Σ (y_ii - ln(1 + y_ii)), and no term is
   negative. A guess G takes the place of Y, and its residual in W (P - Q) Wᵀ bounds ‖Y - G‖, as
   proofs/theorems/near_estimate.c shows. So the radius is relative to the KL, however small. */
#include "kernels/certificate/kl_near.h"

#include "kernels/candidate/whitening.h"
#include "kernels/certificate/excess.h"
#ifdef __FRAMAC__
#include "proofs/theorems/near.h"
#endif

enclosure aniso_enclose_squares(size_t n, const double *g) {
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
    ensures ENCLOSES(\result, guess_miss(rho, phi, size, chi)); */
static enclosure enclose_miss(double rho, double phi, double size, double chi) {
  enclosure source = aniso_ball_mac(exactly(rho), exactly(3.3125), multiple(phi, exactly(size)));
  enclosure norms = aniso_ball_sum(exactly(chi), exactly(phi));
  return aniso_ball_mac(exactly(0), source, aniso_ball_mac(exactly(1), exactly(5), norms));
}

/*@ assigns \nothing;
    ensures \forall real x; ENCLOSES(gap, x) ==>
      ENCLOSES(\result, near_error(x, phi, size, miss)); */
static enclosure enclose_error(enclosure gap, double phi, double size, double miss) {
  enclosure slope = enclosed_mac(multiple(4.75, exactly(size)), 8.25, miss);
  return aniso_ball_mac(multiple(2.5, multiple(phi, gap)), exactly(miss), slope);
}

enclosure aniso_enclose_near_kl(size_t n, const double *g, enclosure gap, enclosure residuals,
                                double phi, double chi)
/*@ ghost (const double *mean_p, const double *p, const double *mean_q, const double *q,
           const double *w, KL_WITNESSES) */
{
  enclosure squares = aniso_enclose_squares(n, g);
  double size = aniso_norm_above(squares), rho = aniso_norm_above(residuals);
  double both = larger(chi, size), miss = aniso_ball_reach(enclose_miss(rho, phi, size, both));
  if (!is_finite(rho) || !stays_under(both, CLOSE_NORM) || !stays_under(miss, SMALL_NORM))
    return unknown();
  enclosure excess = enclose_excesses(n, g);
  enclosure sum = aniso_ball_sum(aniso_ball_sum(gap, squares), aniso_ball_sum(excess, excess));
  /*@ ghost if (units)
        kl_near_guess(n, mean_p, p, mean_q, q, w, g, phi, both, size, rho, miss, WITNESSES); */
  /*@ assert near: \let t = gap_squares(w, mean_p, mean_q, n, n); units != \null ==>
        lies_within(2 * exact, near_estimate(t, g, n), near_error(t, phi, size, miss)); */
  return aniso_ball_widened(sum, enclose_error(gap, phi, size, miss));
}
