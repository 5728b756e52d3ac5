#include "aniso/kl.h"

#include "kernels/gaussian/definite.h"
#include "kernels/gaussian/singular.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/gaussian/spared.acsl"
#endif

size_t aniso_kl_workspace(size_t d) { return order_fits(d) ? 7 * cells(d, d) + 7 * d + 1 : 0; }

/*@ requires order(d) && READABLE_PAIR(d, mean_p, cov_p, mean_q, cov_q);
    assigns \nothing;
    ensures status:
      !(finite(tolerance) && finite_gaussian(d, mean_p, cov_p, ix(d, d, 0)) &&
        finite_gaussian(d, mean_q, cov_q, ix(d, d, 0))) ? not_finite_status(\result) :
      nearly_symmetric(cov_p, d, tolerance_for(tolerance, d)) &&
      nearly_symmetric(cov_q, d, tolerance_for(tolerance, d))
        ? \result == ANISO_OK : \result == ANISO_ASYMMETRIC; */
static aniso_status check_dense(size_t d, const double *mean_p, const double *cov_p,
                                const double *mean_q, const double *cov_q, double tolerance) {
  aniso_status status = first_fault(aniso_check_scalar(tolerance), aniso_check_mean(d, mean_p));
  status = first_fault(status, aniso_check_mean(d, mean_q));
  status = first_fault(status, aniso_check_finite(cells(d, d), cov_p));
  status = first_fault(status, aniso_check_finite(cells(d, d), cov_q));
  if (status != ANISO_OK) return status;
  double resolved = resolve_tolerance(tolerance, d);
  return aniso_is_symmetric(d, cov_p, resolved) && aniso_is_symmetric(d, cov_q, resolved)
             ? ANISO_OK
             : ANISO_ASYMMETRIC;
}

/*@ requires order(d) && READABLE_PAIR(d, mean_p, cov_p, mean_q, cov_q) && tolerance >= 0 &&
      \valid(kl) && \valid(SPAN(work, kl_work(d)));
    requires \separated(kl, SPAN(work, kl_work(d)), PAIR_CELLS(d, mean_p, cov_p, mean_q, cov_q));
    assigns *kl, *SPAN(work, kl_work(d));
    ensures value: \result == ANISO_OK && clearly_definite{Pre}(cov_p, cov_q, d, tolerance) ==>
      is_kl(*kl, d, mean_p, cov_p, mean_q, cov_q);
    ensures overflow:
      \result == ANISO_OVERFLOW && clearly_definite{Pre}(cov_p, cov_q, d, tolerance) ==>
      kl_overflows(d, mean_p, cov_p, mean_q, cov_q);
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl);
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl);
    ensures status: \result == ANISO_OK || \result == ANISO_OVERFLOW ||
      (\result == ANISO_INDEFINITE && !clearly_definite{Pre}(cov_p, cov_q, d, tolerance)); */
static aniso_status dense_kl(size_t d, const double *mean_p, const double *cov_p,
                             const double *mean_q, const double *cov_q, double tolerance,
                             double *kl, double *work) {
  double value = aniso_kl_definite(d, mean_p, cov_p, mean_q, cov_q, real_sqrt(tolerance), work);
  if (value < 0) return aniso_kl_singular(d, mean_p, cov_p, mean_q, cov_q, tolerance, kl, work);
  //@ ghost Found:;
  aniso_status status = aniso_store_finite(value, kl);
  //@ assert wrote: only_wrote{Found, Here}(kl, kl, 1, kl, 1);
  /*@ assert kept: witnesses_spared{Found, Here}(d, mean_p, cov_p, mean_q, cov_q,
                                                 WITNESSES(work, d), kl, kl, 1, kl, 1); */
  //@ assert through: kl_through(value, d, mean_p, cov_p, mean_q, cov_q, WITNESSES(work, d));
  //@ assert found: is_kl(value, d, mean_p, cov_p, mean_q, cov_q);
  return status;
}

aniso_status aniso_kl(size_t d, const double *mean_p, const double *cov_p, const double *mean_q,
                      const double *cov_q, double tolerance, double *kl, double *work,
                      size_t work_size) {
  if (!order_fits(d)) return ANISO_TOO_LARGE;
  if (kl == NULL || work == NULL || is_missing(cov_p, d) || is_missing(cov_q, d))
    return ANISO_NULL_POINTER;
  if (work_size < aniso_kl_workspace(d)) return ANISO_WORKSPACE_TOO_SMALL;
  aniso_status status = check_dense(d, mean_p, cov_p, mean_q, cov_q, tolerance);
  if (status != ANISO_OK) return status;
  return dense_kl(d, mean_p, cov_p, mean_q, cov_q, resolve_tolerance(tolerance, d), kl, work);
}
