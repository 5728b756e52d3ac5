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
      !(fit.precision >= 0 && fit.precision < 1) || (validated && fit.extent == ANISO_FIT_VALUES))
    return ANISO_BAD_ARGUMENT;
  return n <= fit.ddof || (validated && n < 2) ? ANISO_TOO_FEW_SAMPLES : ANISO_OK;
}

bool aniso_estimate_spectrum(aniso_sampler *s, size_t n, const double *x, aniso_fit fit, size_t k,
                             double tolerance, size_t reserved) {
  size_t d = s->d;
  //@ assert part_of(k, d, s->capacity, d) && part_of(n, d, n, d);
  aniso_copy(d, x, s->anchor);
  aniso_mean_gap(n, d, x, s->centre);
  s->rank = 0;
  /* Where Σ can have full rank, callers need to know whether it does. */
  size_t leading = n > d ? 0 : fit.rank;
  return fit.extent == ANISO_FIT_AXES ||
         aniso_spectrum_leading(n, d, x, fit.precision, fit.ddof, k, leading, tolerance, s->values,
                                s->directions, &s->rank, s->scratch + reserved,
                                s->scratch_size - reserved) == ANISO_OK;
}

bool aniso_estimate(aniso_sampler *s, size_t n, const double *x, aniso_fit fit, size_t k,
                    double tolerance, size_t reserved) {
  return aniso_variances(n, s->d, x, fit.ddof, s->variances, s->scratch + reserved,
                         s->scratch_size - reserved) == ANISO_OK &&
         aniso_estimate_spectrum(s, n, x, fit, k, tolerance, reserved);
}
