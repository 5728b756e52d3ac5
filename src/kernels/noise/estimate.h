/* The mean, variances and spectrum of rows, as a sampler keeps them. */
#ifndef ANISO_KERNELS_NOISE_ESTIMATE_H
#define ANISO_KERNELS_NOISE_ESTIMATE_H

#include "aniso/sampler.h"

/*@ predicate may_estimate{L}(aniso_sampler *s, integer n, double *x, integer k, integer reserved) =
      laid_out(s) && n > 0 && shape(n, s->d) && k <= s->capacity && reserved <= s->scratch_size &&
      \valid_read(x + CELLS(n, s->d)) &&
      APART(x, ix(s->d, n, 0), s->anchor, sampler_state(s->d, s->capacity)) &&
      APART(x, ix(s->d, n, 0), s->scratch + reserved, s->scratch_size - reserved); */

/*@ assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> valid_fit(d, fit) && enough_rows(n, fit);
    ensures cause: \result != ANISO_OK ==>
      (\result == ANISO_BAD_ARGUMENT && !valid_fit(d, fit)) ||
      (\result == ANISO_TOO_FEW_SAMPLES && !enough_rows(n, fit)); */
aniso_status aniso_check_fit(size_t n, size_t d, aniso_fit fit);

/* The rows are finite and in a good scale, so only the eigensolver can fail. The anchor is their
   first row, and k directions are found. The first `reserved` cells of the scratch are spared. */
/*@ requires may_estimate(s, n, x, k, reserved);
    assigns s->rank, *SPAN(s->anchor, 2 * s->d), *SPAN(s->values, s->work_size - 4 * s->d);
    ensures rank: \result ==> s->rank <= s->d;
    ensures sorted: \result ==> descending(s->values, s->rank); */
bool aniso_estimate_spectrum(aniso_sampler *s, size_t n, const double *x, aniso_fit fit, size_t k,
                             double tolerance, size_t reserved);

/* The same, and the variances. */
/*@ requires may_estimate(s, n, x, k, reserved);
    assigns s->rank, *SAMPLER_CELLS(s);
    ensures rank: \result ==> s->rank <= s->d;
    ensures sorted: \result ==> descending(s->values, s->rank);
    ensures variances: \result ==> \forall integer j; 0 <= j < s->d ==>
      s->variances[j] == sample_covariance{Pre}(x, \null, n, \old(s->d), fit.ddof, j, j); */
bool aniso_estimate(aniso_sampler *s, size_t n, const double *x, aniso_fit fit, size_t k,
                    double tolerance, size_t reserved);

#endif
