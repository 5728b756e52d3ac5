/* Covariance of rows that arrive in blocks, in O(d²) memory, as accurate as in one batch and with
   the same refusals (aniso/covariance.h). The state is an array of aniso_stream_size(d) doubles
   that the caller owns and may copy. Its layout is private, and is no format to keep in a file.
   Each call costs O(d²) beyond its rows, so blocks of a few hundred rows are fastest. */
#ifndef ANISO_STREAM_H
#define ANISO_STREAM_H

#include "aniso/status.h"
#ifdef __FRAMAC__
#include "spec/stream.acsl"
#endif

ANISO_API size_t aniso_stream_size(size_t d);

/* Serves an update of any number of rows, and a merge. */
ANISO_API size_t aniso_stream_workspace(size_t d);

/* A stream that has seen no rows. */
/*@ behavior promise:
    ensures empty: \result == ANISO_OK ==> is_stream(state) && stream_is_empty(state, d); */
ANISO_API aniso_status aniso_stream_init(size_t d, double *state);

/* Adds the n rows of x. `weights` holds one weight a row, or is null for weights of 1. A block may
   be empty, or have no positive weight. After a refusal the stream goes on without that block. */
/*@ behavior promise:
    ensures stream: state != \null ==> is_stream(state);
    ensures added: \result == ANISO_OK ==> stream_gained_rows{Pre, Post}(state, x, weights, n, d); */
ANISO_API aniso_status aniso_stream_update(size_t n, size_t d, const double *x,
                                           const double *weights, double *state, double *work,
                                           size_t work_size);

/* Adds the rows that `other` has seen to `state`. */
/*@ behavior promise:
    ensures stream: state != \null ==> is_stream(state);
    ensures added: \result == ANISO_OK ==> stream_gained_stream{Pre, Post}(state, other, d); */
ANISO_API aniso_status aniso_stream_merge(size_t d, const double *other, double *state,
                                          double *work, size_t work_size);

/* The mean (d) of the rows so far. Before any row of positive weight: ANISO_TOO_FEW_SAMPLES. */
/*@ behavior promise:
    ensures definition: \result == ANISO_OK ==> \forall integer j; 0 <= j < d ==>
      stream_weight{Pre}(state) * mean[j] == stream_first{Pre}(state, d, j); */
ANISO_API aniso_status aniso_stream_mean(size_t d, const double *state, double *mean);

/* The covariance (d×d) of the rows so far, with the divisor of aniso_covariance_weighted.
   proofs/lemmas/covariance/streaming.acsl shows that it is that of all the rows as one batch. */
/*@ behavior promise:
    ensures definition: \result == ANISO_OK ==>
      is_stream_covariance{Pre, Post}(cov, state, d, ddof);
    ensures symmetric: \result == ANISO_OK ==> symmetric(cov, d); */
ANISO_API aniso_status aniso_stream_covariance(size_t d, const double *state, size_t ddof,
                                               double *cov);

#ifdef __FRAMAC__
#include "spec/calls/stream.h"
#endif

#endif
