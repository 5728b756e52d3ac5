#include "aniso/root.h"
#include "kernels/common/guards.h"
#include "kernels/matrix/bures.h"
#include "kernels/precision/pair.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/precision/repair.acsl"
#endif

size_t aniso_distance_workspace(size_t d) {
  return order_fits(d) ? 11 * cells(d, d) + 515 * d + 1 : 0;
}

aniso_status aniso_distance_rounded(size_t d, const double *mean_p, const double *cov_p,
                                    aniso_precision precision_p, const double *mean_q,
                                    const double *cov_q, aniso_precision precision_q,
                                    double tolerance, double *distance, aniso_finding *finding_p,
                                    aniso_finding *finding_q, double *work, size_t work_size) {
  aniso_status status = aniso_check_pair(d, mean_p, cov_p, mean_q, cov_q, tolerance, distance, work,
                                         work_size, aniso_distance_workspace(d));
  status = aniso_check_precision(aniso_check_precision(status, precision_p), precision_q);
  if (status != ANISO_OK) return status;
  double *mended_p = work, *mended_q = mended_p + cells(d, d), *rest = mended_q + cells(d, d);
  aniso_pair_mending admitted =
      aniso_admit_pair(d, cov_p, precision_p, cov_q, precision_q, tolerance, MEND_ONLY, finding_p,
                       finding_q, mended_p, mended_q, rest);
  if (admitted.status != ANISO_OK) return admitted.status;
  //@ ghost Admitted:;
  const double *p = admitted.repaired_p ? mended_p : cov_p;
  const double *q = admitted.repaired_q ? mended_q : cov_q;
  bool definite = admitted.rank_p == d && admitted.rank_q == d;
  status = aniso_bures(d, mean_p, p, mean_q, q, resolve_tolerance(tolerance, d), definite, distance,
                       rest);
  //@ assert mended_p: unchanged{Admitted, Here}(mended_p, ix(d, d, 0));
  //@ assert mended_q: unchanged{Admitted, Here}(mended_q, ix(d, d, 0));
  //@ assert given_p: unchanged{Admitted, Here}(cov_p, ix(d, d, 0));
  //@ assert given_q: unchanged{Admitted, Here}(cov_q, ix(d, d, 0));
  //@ assert first: both_unchanged{Admitted, Here}(mended_p, cov_p, d);
  //@ assert second: both_unchanged{Admitted, Here}(mended_q, cov_q, d);
  /*@ assert repairs: stand_in(p, cov_p, precision_p.rounding + precision_p.leeway,
                               q, cov_q, precision_q.rounding + precision_q.leeway, d); */
  return status;
}

aniso_status aniso_distance(size_t d, const double *mean_p, const double *cov_p,
                            const double *mean_q, const double *cov_q, double tolerance,
                            double *distance, double *work, size_t work_size) {
  return aniso_distance_rounded(d, mean_p, cov_p, exact_doubles(), mean_q, cov_q, exact_doubles(),
                                tolerance, distance, NULL, NULL, work, work_size);
}
