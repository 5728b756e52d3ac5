#include "kernels/density/rows.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/density/cells.acsl"
#endif

size_t aniso_gaussian_workspace(size_t n, size_t d) {
  return order_fits(d) && aniso_fits(n, d) ? 2 * cells(n, d) + n + 1 : 0;
}

aniso_status aniso_check_on_rows(size_t n, size_t d, const double *gaussian, const double *x,
                                 const double *result, size_t width, const double *work,
                                 size_t work_size) {
  size_t needed = aniso_gaussian_workspace(n, d);
  if (needed == 0) return ANISO_TOO_LARGE;
  size_t count = cells(n, d), written = cells(n, width), size = aniso_gaussian_size(d);
  if (!gaussian || !work || is_missing(x, count) || is_missing(result, written))
    return ANISO_NULL_POINTER;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  if (DIMENSION(gaussian) != (double)d) return ANISO_OTHER_DIMENSION;
  aniso_status status = unless_directed_rounding(aniso_check_finite(count, x));
  status = unless_overlapping(status, x, count, work, needed);
  status = unless_overlapping(status, result, written, work, needed);
  status = unless_overlapping(status, gaussian, size, work, needed);
  return unless_overlapping(status, gaussian, size, result, written);
}

aniso_status aniso_store_rows(size_t n, size_t d, const double *from, double *result) {
  if (aniso_check_finite(cells(n, d), from) != ANISO_OK) return ANISO_OVERFLOW;
  aniso_copy(cells(n, d), from, result);
  return ANISO_OK;
}
