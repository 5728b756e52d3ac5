/* Checks of a list of variances, which the noise kernels share. */
#ifndef ANISO_KERNELS_NOISE_CHECKS_H
#define ANISO_KERNELS_NOISE_CHECKS_H

#include "aniso/noise.h"
#include "kernels/common/guards.h"

/* Checks k variances and one more: the rest of a spectrum, or the floor of a noise. */
/*@ requires \valid_read(SPAN(x, k));
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==>
      finite_variances(x, k, other) && nonnegative_variances(x, k, other);
    ensures cause: \result != ANISO_OK ==>
      (not_finite_status(\result) && !finite_variances(x, k, other)) ||
      (\result == ANISO_INDEFINITE && finite_variances(x, k, other) &&
       !nonnegative_variances(x, k, other)); */
aniso_status aniso_check_variances(size_t k, const double *x, double other);

/* Checks the arguments that every kernel from a spectrum to levels takes. */
/*@ requires NULL_OR_READABLE(values, k);
    requires APART(work, work_size, values, k) && APART(work, work_size, levels, k);
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> k <= d <= ANISO_MAX_CELLS && work != \null &&
      (k > 0 ==> values != \null && levels != \null) && work_size >= noise_levels_work(k) &&
      finite(trace) && trace >= 0 &&
      finite_variances(values, k, rest) && nonnegative_variances(values, k, rest);
    ensures cause: \result != ANISO_OK ==>
      spectrum_refused(\result, d, k, values, rest, trace, levels, work, work_size); */
aniso_status aniso_check_spectrum(size_t d, size_t k, const double *values, double rest,
                                  double trace, const double *levels, const double *work,
                                  size_t work_size);

/* Checks the k levels and the floor of a noise in d dimensions. */
/*@ requires NULL_OR_READABLE(levels, k);
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> k <= d && floor_level >= 0 &&
      (k > 0 ==> directions != \null && levels != \null) && all_at_least(levels, k, floor_level);
    ensures cause: \result != ANISO_OK ==>
      noise_refused(\result, d, k, directions, levels, floor_level); */
aniso_status aniso_check_noise(size_t d, size_t k, const double *directions, const double *levels,
                               double floor_level);

/*@ requires k <= d && rest >= 0;
    assigns \nothing;
    ensures \result == rest_mean(d, k, rest) && \result >= 0; */
double aniso_rest_mean(size_t d, size_t k, double rest);

#endif
