#include "kernels/batch/items.h"

#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"

aniso_status aniso_check_batch(size_t count, const double *x, size_t size, const double *results,
                               size_t result_size, const aniso_status *statuses, const double *work,
                               size_t work_size, size_t needed) {
  if (!aniso_fits(count, size) || !aniso_fits(count, result_size)) return ANISO_TOO_LARGE;
  size_t read = cells(count, size), written = cells(count, result_size);
  if (!work || (count > 0 && !statuses) || is_missing(x, read) || is_missing(results, written))
    return ANISO_NULL_POINTER;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  aniso_status status = unless_directed_rounding(ANISO_OK);
  status = unless_overlapping(status, x, read, work, needed);
  return unless_overlapping(status, results, written, work, needed);
}

aniso_status aniso_first_refusal(size_t count, const aniso_status *statuses) {
  /*@ loop invariant 0 <= k <= count && all_accepted(statuses, k);
      loop assigns k;
      loop variant count - k; */
  for (size_t k = 0; k < count; k++)
    if (statuses[k] != ANISO_OK) return statuses[k];
  return ANISO_OK;
}
