/* The shrinkage of aniso/covariance.h, for samples with weights. */
#ifndef ANISO_SHRINKAGE_H
#define ANISO_SHRINKAGE_H

#include "aniso/covariance.h"

/* aniso_covariance_shrunk, with the weights of aniso_covariance_weighted and the same workspace.
   Every mean over the samples is weighted, and their number gives way to the effective sample size
   (Σw)²/Σw². So only the weights' ratios matter, and equal ones change nothing. */
/*@ behavior promise:
    ensures blend: \result == ANISO_OK ==> \exists real s;
      is_intensity{Pre}(s, method, x, weights, n, d) &&
      is_shrunk{Pre, Post}(cov, x, weights, n, d, s) && (intensity != \null ==> *intensity == s);
    ensures symmetric: \result == ANISO_OK ==> symmetric(cov, d); */
ANISO_API aniso_status aniso_covariance_shrunk_weighted(size_t n, size_t d, const double *x,
                                                        const double *weights,
                                                        aniso_shrinkage method, double *cov,
                                                        double *intensity, double *work,
                                                        size_t work_size);

#ifdef __FRAMAC__
#include "spec/calls/shrinkage.h"
#endif

#endif
