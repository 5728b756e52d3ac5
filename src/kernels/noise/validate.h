/* The rank and the floors that do best on rows left out of the fit. */
#ifndef ANISO_KERNELS_NOISE_VALIDATE_H
#define ANISO_KERNELS_NOISE_VALIDATE_H

#include "aniso/sampler.h"
#include "kernels/common/strided.h"

/* `variance` is that of one direction past `rank`, in the units of the scaled rows. Diagonal noise
   assumes at least `axis_share` of the mean variance in each coordinate. */
typedef struct {
  bool converged;
  size_t rank;
  double variance, axis_share;
} validation;

/* The least variance that a validated fit to n rows assumes in any direction. It adds at most 1/n
   to SREC's cost, and keeps a row that is unlike all the others from making that cost infinite. */
/*@ assigns \nothing;
    ensures \result > 0; */
double aniso_least_variance(size_t n, size_t d, double total);

/* A tolerance that keeps aniso_spectrum to its quick route. What that cannot resolve is too small
   to change the cost of noise that has a floor. */
/*@ assigns \nothing; */
double aniso_fold_tolerance(size_t n, size_t d, double tolerance);

/* Chooses a rank up to `most`, or takes `most` if the fit names one. s->levels holds the factor of
   each column. The sampler's own arrays serve for the folds. */
/*@ requires laid_out(s) && samples_readable(VIEW(x), n, s->d);
    requires most <= s->capacity && most < s->d;
    requires apart_from_samples(s->anchor, s->work_size, VIEW(x), n, s->d);
    requires s->scratch_size >= folds_work(n, s->d) + moments_work(s->block, s->d, s->capacity);
    assigns s->rank, *SAMPLER_CELLS(s);
    ensures \result.rank <= most && (fit.rank > 0 ==> \result.rank == most); */
validation aniso_validate(aniso_sampler *s, size_t n, samples x, aniso_fit fit, size_t most,
                          double tolerance);

#endif
