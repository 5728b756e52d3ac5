/* Covariance of rows that arrive in blocks, in O(d²) memory. The state is an array of
   aniso_stream_size(d) doubles that the caller owns and may copy. */
#ifndef ANISO_STREAM_H
#define ANISO_STREAM_H

#include "aniso/status.h"

ANISO_API size_t aniso_stream_size(size_t d);
ANISO_API size_t aniso_stream_workspace(size_t d);

ANISO_API aniso_status aniso_stream_init(size_t d, double *state);

/* Adds the n rows of x. `weights` holds one weight a row, or is null for weights of 1. */
ANISO_API aniso_status aniso_stream_update(size_t n, size_t d, const double *x,
                                           const double *weights, double *state, double *work,
                                           size_t work_size);

/* Adds the rows that `other` has seen to `state`. */
ANISO_API aniso_status aniso_stream_merge(size_t d, const double *other, double *state,
                                          double *work, size_t work_size);

/* The mean (d) and the covariance (d×d) of the rows so far. */
ANISO_API aniso_status aniso_stream_mean(size_t d, const double *state, double *mean);
ANISO_API aniso_status aniso_stream_covariance(size_t d, const double *state, size_t ddof,
                                               double *cov, double *work, size_t work_size);

#endif
