/* Guesses the triangles that whiten P and Q, and the ratio of their factors. Then it encloses the
   KL with those, and measures the distance from the proposed value to the far end. */
#include "aniso/kl_error.h"

#include "kernels/candidate/whitening.h"
#include "kernels/certificate/kl_enclosure.h"
#include "kernels/common/misuse.h"
#include "kernels/precision/pair.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/gaussian/frames.acsl"
#endif

size_t aniso_kl_error_workspace(size_t d) { return order_fits(d) ? 4 * cells(d, d) + 2 * d : 0; }

/* Leaves V, W and G at the start of `work`. */
/*@ requires order(n) && \valid_read(SQUARE(p, n)) && \valid_read(SQUARE(q, n));
    requires \valid(SPAN(work, kl_error_work(n)));
    requires \separated(SPAN(work, kl_error_work(n)), \union(SQUARE(p, n), SQUARE(q, n)));
    assigns *SPAN(work, kl_error_work(n)); */
static void guess_triangles(size_t n, const double *p, const double *q, double *work) {
  double *v = work, *w = v + cells(n, n), *g = w + cells(n, n), *scratch = g + cells(n, n);
  aniso_guess_whitening(n, p, v, scratch);
  aniso_guess_whitening(n, q, w, scratch);
  aniso_guess_ratio(n, w, p, q, g, scratch);
}

/*@ requires KL_INPUTS && \valid(SPAN(work, kl_error_work(n)));
    requires \separated(SPAN(work, kl_error_work(n)), KL_CELLS);
    requires units != \null ==>
      WITNESSED(n, p, q) && \separated(SPAN(work, kl_error_work(n)), WITNESS_CELLS(n));
    assigns *SPAN(work, kl_error_work(n));
    ensures units != \null ==> ENCLOSES(\result, 2 * exact); */
static enclosure enclose_twice(size_t n, const double *mean_p, const double *p,
                               const double *mean_q, const double *q, double *work)
/*@ ghost (KL_WITNESSES) */ {
  double *v = work, *w = v + cells(n, n), *g = w + cells(n, n), *scratch = g + cells(n, n);
  guess_triangles(n, p, q, work);
  //@ assert gap_kept: same_gap{Pre, Here}(mean_p, mean_q, n);
  //@ assert lp_kept: units != \null ==> factor_kept{Pre, Here}(lp, p, units, n);
  //@ assert lq_kept: units != \null ==> factor_kept{Pre, Here}(lq, q, units, n);
  //@ assert witnesses_kept: units != \null ==> WITNESSES_KEPT(n, p, q);
  return aniso_enclose_kl(n, mean_p, p, mean_q, q, v, w, g, scratch) /*@ ghost (WITNESSES) */;
}

/*@ assigns \nothing;
    ensures \forall real x; ENCLOSES(twice, x) && in_range(\result) ==>
      mag(kl - x / 2) <= \result; */
static double distance_from_half(double kl, enclosure twice) {
  return aniso_ball_reach(aniso_ball_difference(exactly(kl), aniso_ball_quotient(twice, 2)));
}

aniso_status aniso_kl_error(size_t d, const double *mean_p, const double *cov_p,
                            const double *mean_q, const double *cov_q, double kl, double *error,
                            double *work, size_t work_size) /*@ ghost (KL_WITNESSES) */ {
  aniso_status status = unless_flushing(aniso_check_pair(
      d, mean_p, cov_p, mean_q, cov_q, kl, error, work, work_size, aniso_kl_error_workspace(d)));
  if (status != ANISO_OK) return status;
  enclosure twice = enclose_twice(d, mean_p, cov_p, mean_q, cov_q, work) /*@ ghost (WITNESSES) */;
  double bound = distance_from_half(kl, twice);
  if (!is_finite(bound)) return ANISO_NO_BOUND;
  *error = bound;
  return ANISO_OK;
}
