/* Checks of a list of variances, which the noise kernels share. */
#ifndef ANISO_KERNELS_NOISE_CHECKS_H
#define ANISO_KERNELS_NOISE_CHECKS_H

#include "aniso/noise.h"
#include "kernels/common/guards.h"

/* Checks k variances and one more: the rest of a spectrum, or the floor of a noise. */
/*@ requires \valid_read(x + (0 .. k - 1));
    assigns \nothing;
    ensures \result == ANISO_OK || not_finite_status(\result) || \result == ANISO_INDEFINITE;
    ensures not_finite_status(\result) <==> !finite_variances(x, k, other);
    ensures \result == ANISO_INDEFINITE ==> !nonnegative_variances(x, k, other);
    ensures \result == ANISO_OK ==> nonnegative_variances(x, k, other); */
aniso_status aniso_check_variances(size_t k, const double *x, double other);

/* Checks the arguments that every kernel from a spectrum to levels takes. */
/*@ requires values == \null || \valid_read(values + (0 .. k - 1));
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> k <= d <= ANISO_MAX_CELLS && work != \null &&
      (k > 0 ==> values != \null && levels != \null) && work_size >= 2 * k + 1 &&
      finite(trace) && trace >= 0 &&
      finite_variances(values, k, rest) && nonnegative_variances(values, k, rest);
    ensures refusals: \result == ANISO_OK ||
      (\result == ANISO_TOO_LARGE && d > ANISO_MAX_CELLS) ||
      (\result == ANISO_BAD_ARGUMENT && (k > d || trace < 0)) ||
      (\result == ANISO_NULL_POINTER &&
       (work == \null || (k > 0 && (values == \null || levels == \null)))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < 2 * k + 1) ||
      (not_finite_status(\result) && !(finite_variances(values, k, rest) && finite(trace))) ||
      (\result == ANISO_INDEFINITE && !nonnegative_variances(values, k, rest)); */
aniso_status aniso_check_spectrum(size_t d, size_t k, const double *values, double rest,
                                  double trace, const double *levels, const double *work,
                                  size_t work_size);

/* Checks the k levels and the floor of a noise in d dimensions. */
/*@ requires levels == \null || \valid_read(levels + (0 .. k - 1));
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> k <= d && floor_level >= 0 &&
      (k > 0 ==> directions != \null && levels != \null) && all_at_least(levels, k, floor_level);
    ensures refusals: \result == ANISO_OK ||
      (\result == ANISO_BAD_ARGUMENT && (k > d || !all_at_least(levels, k, floor_level))) ||
      (\result == ANISO_NULL_POINTER && k > 0 && (directions == \null || levels == \null)) ||
      (not_finite_status(\result) && !finite_variances(levels, k, floor_level)) ||
      (\result == ANISO_INDEFINITE && !nonnegative_variances(levels, k, floor_level)); */
aniso_status aniso_check_noise(size_t d, size_t k, const double *directions, const double *levels,
                               double floor_level);

/*@ requires k <= d && rest >= 0;
    assigns \nothing;
    ensures \result == rest_mean(d, k, rest) && \result >= 0; */
double aniso_rest_mean(size_t d, size_t k, double rest);

#endif
