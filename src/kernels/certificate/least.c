/* If H - L Lᵀ - c·I has a Frobenius norm of at most r, no eigenvalue of H is below c - r, whatever
   L is. Shifting and factoring is Rump's test (Verification of positive definiteness, BIT 46,
   2006); here the residual is measured, so the factor need not be trusted. */
#include "kernels/certificate/least.h"

#include "kernels/candidate/rough_shift.h"
#include "kernels/candidate/shift.h"
#include "kernels/certificate/gram_gap.h"
#include "kernels/certificate/outward.h"
#include "kernels/common/misuse.h"
#include "kernels/precision/admit.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/certificate/root_steps.acsl"
#endif

double aniso_check_least(size_t n, const double *a, const double *l, double c, double *gram) {
  double gap = aniso_gram_gap(n, a, l, c, gram), least = sub_down(c, gap);
  //@ assert input: unchanged{Pre, Here}(a, n, n);
  //@ assert in_range(least) ==> proves_least(a, l, n, c, gap, least);
  return least;
}

double aniso_bound_least(size_t n, const double *a, bool rough, double *work) {
  double *l = work, *rest = work + cells(n, n);
  double shift = rough ? aniso_guess_rough_shift(n, a, l, rest) : aniso_guess_shift(n, a, l, rest);
  //@ assert input: unchanged{Pre, Here}(a, n, n);
  return aniso_check_least(n, a, l, shift, rest);
}

size_t aniso_least_eigenvalue_workspace(size_t d) {
  return order_fits(d) ? 2 * cells(d, d) + 513 * d + 1 : 0;
}

aniso_status aniso_least_eigenvalue(size_t d, const double *a, double *least, double *work,
                                    size_t work_size) {
  size_t needed = aniso_least_eigenvalue_workspace(d);
  aniso_status status = unless_flushing(aniso_check_square(d, a, work, work_size, needed));
  if (status != ANISO_OK) return status;
  status = unless_overlapping(status, least, 1, work, needed);
  status = unless_overlapping(status, least, 1, a, cells(d, d));
  if (!least) status = ANISO_NULL_POINTER;
  if (status != ANISO_OK) return status;
  double bound = aniso_bound_least(d, a, false, work);
  if (!is_finite(bound)) return ANISO_NO_BOUND;
  *least = bound;
  return ANISO_OK;
}
