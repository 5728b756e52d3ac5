/* A noise covariance as a dense matrix. */
#include "aniso/noise.h"
#include "kernels/common/arrays.h"
#include "kernels/common/assemble.h"
#include "kernels/common/misuse.h"
#include "kernels/noise/checks.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/noise/dense.acsl"
#endif

size_t aniso_noise_dense_workspace(size_t d, size_t k) {
  return order_fits(d) && aniso_fits(k, d) ? cells(d, d) + cells(k, d) + d + 1 : 0;
}

aniso_status aniso_noise_dense(size_t d, size_t k, const double *directions, const double *levels,
                               double floor_level, double *cov, double *work, size_t work_size) {
  size_t needed = aniso_noise_dense_workspace(d, k);
  if (needed == 0) return ANISO_TOO_LARGE;
  if (!work || (d > 0 && !cov)) return ANISO_NULL_POINTER;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  aniso_status status = aniso_check_noise(d, k, directions, levels, floor_level);
  size_t square = cells(d, d);
  status = unless_overlapping(status, work, needed, directions, cells(k, d));
  status = unless_overlapping(status, work, needed, levels, k);
  status = unless_overlapping(status, work, needed, cov, square);
  if (status == ANISO_OK) status = aniso_check_finite(cells(k, d), directions);
  if (status != ANISO_OK) return status;
  aniso_assemble(k, d, directions, levels, floor_level, work, work + square);
  //@ assert finite_cells(work, d) ==> all_finite(work, square);
  if (aniso_check_finite(square, work) != ANISO_OK) return ANISO_OVERFLOW;
  aniso_copy(square, work, cov);
  return ANISO_OK;
}
