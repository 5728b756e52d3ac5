#include "kernels/noise/estimate.h"

#include "aniso/covariance.h"
#include "aniso/spectrum.h"
#include "kernels/common/arrays.h"
#include "kernels/noise/rows.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/noise/rows.acsl"
#endif

aniso_status aniso_check_fit(size_t n, size_t d, aniso_fit fit) {
  bool validated = fit.floor == ANISO_FLOOR_VALIDATED;
  if (d == 0 || fit.floor > ANISO_FLOOR_NONE || fit.extent > ANISO_FIT_AXES ||
      (validated && fit.extent == ANISO_FIT_VALUES))
    return ANISO_BAD_ARGUMENT;
  return n <= fit.ddof || (validated && n < 2) ? ANISO_TOO_FEW_SAMPLES : ANISO_OK;
}

bool aniso_estimate(aniso_sampler *s, size_t n, const double *x, aniso_fit_extent extent,
                    size_t ddof, size_t k, double tolerance, size_t reserved) {
  size_t d = s->d, size = s->scratch_size - reserved;
  double *work = s->scratch + reserved;
  //@ assert part_of(k, d, s->capacity, d) && part_of(n, d, n, d);
  aniso_copy(d, x, s->anchor);
  aniso_mean_gap(n, d, x, s->centre);
  s->rank = 0;
  if (aniso_variances(n, d, x, ddof, s->variances, work, size) != ANISO_OK) return false;
  return extent == ANISO_FIT_AXES ||
         aniso_spectrum(n, d, x, ddof, k, tolerance, s->values, s->directions, &s->rank, work,
                        size) == ANISO_OK;
}
