#include "kernels/certificate/bound_checks.h"

#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"

aniso_status aniso_check_bound_call(size_t count, const double *input, size_t d,
                                    const double *result, const double *error, const double *work,
                                    size_t work_size, size_t needed) {
  size_t square = cells(d, d);
  if (!work || is_missing(input, count) || is_missing(result, square) || is_missing(error, square))
    return ANISO_NULL_POINTER;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  aniso_status status = aniso_check_finite(count, input);
  status = unless_overlapping(status, work, needed, input, count);
  status = unless_overlapping(status, work, needed, result, square);
  status = unless_overlapping(status, work, needed, error, square);
  status = unless_overlapping(status, error, square, input, count);
  status = unless_overlapping(status, error, square, result, square);
  return unless_flushing(unless_directed_rounding(status));
}
