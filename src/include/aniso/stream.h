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

/*@ assigns \nothing;
    ensures order(d) ? \result == stream_size(d) : \result == 0; */
ANISO_API size_t aniso_stream_size(size_t d);

/* Serves an update of any number of rows, and a merge. */
/*@ assigns \nothing;
    ensures order(d) ? \result == covariance_work(d) : \result == 0; */
ANISO_API size_t aniso_stream_workspace(size_t d);

/* A stream that has seen no rows. */
/*@ requires state == \null || \valid(state + (0 .. stream_size(d) - 1));
    assigns state[0 .. stream_size(d) - 1];
    ensures empty: \result == ANISO_OK ==> is_stream(state) && stream_is_empty(state, d);
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER && state == \null);
    ensures untouched: \result != ANISO_OK ==> untouched{Pre, Post}(state, stream_size(d)); */
ANISO_API aniso_status aniso_stream_init(size_t d, double *state);

/* Adds the n rows of x. `weights` holds one weight a row, or is null for weights of 1. A block may
   be empty, or have no positive weight. After a refusal the stream goes on without that block. */
/*@ requires x == \null || \valid_read(x + CELLS(n, d));
    requires weights_readable(weights, n);
    requires state == \null || (\valid(state + (0 .. stream_size(d) - 1)) && is_stream(state));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires clear_of_samples(work, work_size, x, weights, n, d);
    requires \separated(state + (0 .. stream_size(d) - 1), work + (0 .. work_size - 1));
    assigns state[0 .. stream_size(d) - 1], work[0 .. work_size - 1];
    ensures stream: state != \null ==> is_stream(state);
    ensures added: \result == ANISO_OK ==> stream_gained_rows{Pre, Post}(state, x, weights, n, d);
    ensures accepted: \result == ANISO_OK ==>
      rows_finite{Pre}(x, weights, n, d) && weights_nonnegative{Pre}(weights, n);
    ensures cause: \result != ANISO_OK ==>
      (\result == ANISO_TOO_LARGE && !(order(d) && shape(n, d))) ||
      (\result == ANISO_NULL_POINTER &&
       (state == \null || work == \null || (x == \null && ix(d, n, 0) > 0))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < covariance_work(d)) ||
      rows_refused{Pre}(\result, x, weights, n, d);
    ensures untouched: \result != ANISO_OK ==> untouched{Pre, Post}(state, stream_size(d)); */
ANISO_API aniso_status aniso_stream_update(size_t n, size_t d, const double *x,
                                           const double *weights, double *state, double *work,
                                           size_t work_size);

/* Adds the rows that `other` has seen to `state`. */
/*@ requires other == \null || (\valid_read(other + (0 .. stream_size(d) - 1)) && is_stream(other));
    requires state == \null || (\valid(state + (0 .. stream_size(d) - 1)) && is_stream(state));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(other + (0 .. stream_size(d) - 1), state + (0 .. stream_size(d) - 1),
                        work + (0 .. work_size - 1));
    assigns state[0 .. stream_size(d) - 1], work[0 .. work_size - 1];
    ensures stream: state != \null ==> is_stream(state);
    ensures added: \result == ANISO_OK ==> stream_gained_stream{Pre, Post}(state, other, d);
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER && (other == \null || state == \null || work == \null)) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < covariance_work(d));
    ensures untouched: \result != ANISO_OK ==> untouched{Pre, Post}(state, stream_size(d)); */
ANISO_API aniso_status aniso_stream_merge(size_t d, const double *other, double *state,
                                          double *work, size_t work_size);

/* The mean (d) of the rows so far. Before any row of positive weight: ANISO_TOO_FEW_SAMPLES. */
/*@ requires state == \null || (\valid_read(state + (0 .. stream_size(d) - 1)) && is_stream(state));
    requires mean == \null || \valid(mean + (0 .. d - 1));
    requires \separated(state + (0 .. stream_size(d) - 1), mean + (0 .. d - 1));
    assigns mean[0 .. d - 1];
    ensures definition: \result == ANISO_OK ==> \forall integer j; 0 <= j < d ==>
      stream_weight{Pre}(state) * mean[j] == stream_first{Pre}(state, d, j);
    ensures accepted: \result == ANISO_OK ==> stream_weight{Pre}(state) > 0;
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER && (state == \null || (mean == \null && d > 0))) ||
      (\result == ANISO_TOO_FEW_SAMPLES && stream_weight{Pre}(state) <= 0);
    ensures untouched: \result != ANISO_OK ==> untouched{Pre, Post}(mean, d); */
ANISO_API aniso_status aniso_stream_mean(size_t d, const double *state, double *mean);

/* The covariance (d×d) of the rows so far, with the divisor of aniso_covariance_weighted.
   proofs/lemmas/covariance/streaming.acsl shows that it is the covariance of all the rows as one batch. */
/*@ requires state == \null || (\valid_read(state + (0 .. stream_size(d) - 1)) && is_stream(state));
    requires cov == \null || \valid(cov + CELLS(d, d));
    requires \separated(state + (0 .. stream_size(d) - 1), cov + CELLS(d, d));
    assigns cov[CELLS(d, d)];
    ensures definition: \result == ANISO_OK ==>
      is_stream_covariance{Pre, Post}(cov, state, d, ddof);
    ensures symmetric: \result == ANISO_OK ==> symmetric(cov, d);
    ensures accepted: \result == ANISO_OK ==>
      stream_weight{Pre}(state) > 0 && stream_divisor{Pre}(state, ddof) > 0;
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER && (state == \null || (cov == \null && d > 0))) ||
      (\result == ANISO_TOO_FEW_SAMPLES &&
       (stream_weight{Pre}(state) <= 0 || stream_divisor{Pre}(state, ddof) <= 0)) ||
      (\result == ANISO_OVERFLOW && \exists integer i, j; 0 <= j <= i < d &&
         !in_range(stream_covariance{Pre}(state, d, ddof, i, j)));
    ensures untouched: \result != ANISO_OK ==> untouched{Pre, Post}(cov, ix(d, d, 0)); */
ANISO_API aniso_status aniso_stream_covariance(size_t d, const double *state, size_t ddof,
                                               double *cov);

#endif
