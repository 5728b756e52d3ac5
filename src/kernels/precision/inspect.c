#include "kernels/common/guards.h"
#include "kernels/precision/admit.h"

size_t aniso_inspect_workspace(size_t d) {
  return order_fits(d) ? cells(d, d) + mend_work_size(d) + 1 : 0;
}

aniso_status aniso_inspect(size_t d, const double *a, aniso_precision precision,
                           aniso_finding *finding, double *work, size_t work_size) {
  aniso_status status = aniso_check_square(d, a, work, work_size, aniso_inspect_workspace(d));
  status = aniso_check_precision(status, precision);
  if (status != ANISO_OK) return status;
  aniso_mending mending = aniso_admit(d, a, precision, ANISO_DEFAULT_TOLERANCE, MEND_ONLY, finding,
                                      work, work + cells(d, d));
  return mending.status;
}
