/* What estimate.h finds of doubles, for floats, which are read where they lie. */
#ifndef ANISO_KERNELS_NOISE_FLOAT_ROWS_H
#define ANISO_KERNELS_NOISE_FLOAT_ROWS_H

#include "aniso/sampler.h"
#include "kernels/common/strided.h"

/* The rows are finite, so only the eigensolver can fail. */
/*@ requires laid_out(s) && n > fit.ddof && k <= s->capacity && s->scratch_size >= 4 * s->d;
    requires x.floats != \null && samples_readable(VIEW(x), n, s->d);
    requires apart_from_samples(s->anchor, s->work_size, VIEW(x), n, s->d);
    assigns s->rank, *SAMPLER_CELLS(s);
    ensures rank: \result ==> s->rank <= s->d;
    ensures sorted: \result ==> descending(s->values, s->rank);
    ensures variances: \forall integer j; 0 <= j < s->d ==>
      s->variances[j] == strided_covariance{Pre}(VIEW(x), \null, n, fit.ddof, j, j); */
bool aniso_estimate_floats(aniso_sampler *s, size_t n, samples x, aniso_fit fit, size_t k,
                           double tolerance);

#endif
