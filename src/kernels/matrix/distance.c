#include "aniso/root.h"
#include "kernels/common/guards.h"
#include "kernels/matrix/bures.h"
#include "kernels/precision/pair.h"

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
  return aniso_bures(d, mean_p, admitted.repaired_p ? mended_p : cov_p, mean_q,
                     admitted.repaired_q ? mended_q : cov_q, resolve_tolerance(tolerance, d),
                     distance, rest);
}

aniso_status aniso_distance(size_t d, const double *mean_p, const double *cov_p,
                            const double *mean_q, const double *cov_q, double tolerance,
                            double *distance, double *work, size_t work_size) {
  return aniso_distance_rounded(d, mean_p, cov_p, exact_doubles(), mean_q, cov_q, exact_doubles(),
                                tolerance, distance, NULL, NULL, work, work_size);
}
