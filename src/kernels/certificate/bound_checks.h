/* The checks that the bounds on a covariance and on its multiple share. */
#ifndef ANISO_KERNELS_CERTIFICATE_BOUND_CHECKS_H
#define ANISO_KERNELS_CERTIFICATE_BOUND_CHECKS_H

#include "linalg/index.h"
#ifdef __FRAMAC__
#include "spec/errors.acsl"
#endif

/* For an input of `count` cells, a d×d result and its errors. The first two may overlap. */
/*@ requires order(d) && NULL_OR_READABLE(input, count);
    requires \separated(SPAN(input, count), SQUARE(error, d), SPAN(work, work_size));
    requires \separated(SQUARE(result, d), SQUARE(error, d), SPAN(work, work_size));
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> work != \null && work_size >= needed &&
      !missing(input, count) && !missing(result, ix(d, d, 0)) && !missing(error, ix(d, d, 0)) &&
      all_finite(input, count);
    ensures cause: \result != ANISO_OK ==> cells_refused(\result, input, count) ||
      bound_refused(\result, d, result, error, work, work_size, needed); */
aniso_status aniso_check_bound_call(size_t count, const double *input, size_t d,
                                    const double *result, const double *error, const double *work,
                                    size_t work_size, size_t needed);

#endif
