/* Covariance of rows that arrive in blocks, in O(d²) memory, as accurate as in one batch and with
   the same refusals (aniso/covariance.h). The state is an array of aniso_stream_size(d) doubles
   that the caller owns and may copy. Its layout is private: to keep it in a file, export it.
   A call with another d than the stream was made with is ANISO_OTHER_DIMENSION.
   Each call costs O(d²) beyond its rows, so blocks of a few hundred rows are fastest. */
#ifndef ANISO_STREAM_H
#define ANISO_STREAM_H

#include "aniso/status.h"
#ifdef __FRAMAC__
#include "spec/strided.acsl"
#endif

ANISO_API size_t aniso_stream_size(size_t d);

/* Serves an update of any number of rows, and a merge. */
ANISO_API size_t aniso_stream_workspace(size_t d);

/* A stream that has seen no rows. */
/*@ behavior promise:
    ensures empty: \result == ANISO_OK ==>
      is_stream(state) && made_for(state, d) && stream_is_empty(state, d); */
ANISO_API aniso_status aniso_stream_init(size_t d, double *state);

/* Adds the n rows of x. `weights` holds one weight a row, or is null for weights of 1. A block may
   be empty, or have no positive weight. After a refusal the stream goes on without that block.
   The rows are read before `state` is written, so the two may overlap. */
/*@ behavior promise:
    ensures stream: state != \null ==>
      is_stream(state) && (made_for{Pre}(state, d) ==> made_for(state, d));
    ensures added: \result == ANISO_OK ==>
      stream_gained_rows{Pre, Post}(state, x, weights, n, d); */
ANISO_API aniso_status aniso_stream_update(size_t n, size_t d, const double *x,
                                           const double *weights, double *state, double *work,
                                           size_t work_size);

/* The same for rows that start `stride` cells apart, as in aniso_covariance_strided. */
/*@ behavior promise:
    ensures stream: state != \null ==>
      is_stream(state) && (made_for{Pre}(state, d) ==> made_for(state, d));
    ensures added: \result == ANISO_OK ==>
      stream_gained_strided{Pre, Post}(state, DOUBLES(x, stride), weights, n, d); */
ANISO_API aniso_status aniso_stream_update_strided(size_t n, size_t d, const double *x,
                                                   size_t stride, const double *weights,
                                                   double *state, double *work, size_t work_size);

/* The same for floats, as in aniso_covariance_f32. Here `state` may not overlap x. */
/*@ behavior promise:
    ensures stream: state != \null ==>
      is_stream(state) && (made_for{Pre}(state, d) ==> made_for(state, d));
    ensures added: \result == ANISO_OK ==>
      stream_gained_strided{Pre, Post}(state, FLOATS(x, stride), weights, n, d); */
ANISO_API aniso_status aniso_stream_update_f32(size_t n, size_t d, const float *x, size_t stride,
                                               const double *weights, double *state, double *work,
                                               size_t work_size);

/* Adds the rows that `other` has seen to `state`. The two may be the same stream. */
/*@ behavior promise:
    ensures stream: state != \null ==>
      is_stream(state) && (made_for{Pre}(state, d) ==> made_for(state, d));
    ensures added: \result == ANISO_OK ==> stream_gained_stream{Pre, Post}(state, other, d); */
ANISO_API aniso_status aniso_stream_merge(size_t d, const double *other, double *state,
                                          double *work, size_t work_size);

/* Makes `reordered` the stream whose column j is column columns[j] of `state`, so that shards with
   their columns in different orders can be merged. An index beyond d - 1 is a bad argument. */
/*@ behavior promise:
    ensures stream: \result == ANISO_OK ==> is_stream(reordered) && made_for(reordered, d);
    ensures sums: \result == ANISO_OK ==>
      reordered_sums{Pre, Post}(state, reordered, columns, d); */
ANISO_API aniso_status aniso_stream_reorder(size_t d, const size_t *columns, const double *state,
                                            double *reordered);

/* The mean (d) of the rows so far. Before any row of positive weight: ANISO_TOO_FEW_SAMPLES.
   `mean` may be `state` itself, which ends the stream. */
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

/* The length of an export, in doubles. */
ANISO_API size_t aniso_stream_export_size(size_t d);

/* Writes the stream to `stored`, as finite doubles that any machine and any later release can
   import, provided that each keeps its bits. This is format 1:

     header    0x616E69736F ("aniso"), 1, d, and the CRC-32 of the little-endian bytes that follow
     weights   r, t, p, 0, where Σw = t·r² and Σw² = (t² - p)·r⁴
     mean      a (d) and b (d), where the mean is 4 (a + b)
     scatter   u (d) and S (d×d, zero above its diagonal), where
               Σ w (x_i - mean_i)(x_j - mean_j) = 16·r²·u_i·u_j·S_ij

   A stream without rows has only zeros after the header. */
/*@ behavior promise:
    ensures header: \result == ANISO_OK ==> stored_for(stored, stored_size(d), d);
    ensures sums: \result == ANISO_OK ==> same_sums{Pre, Post}(state, STORED_SUMMARY(stored), d); */
ANISO_API aniso_status aniso_stream_export(size_t d, const double *state, double *stored);

/* The d of an export of `count` doubles. Another signature or format is ANISO_UNKNOWN_FORMAT, and a
   count that does not suit d is ANISO_DAMAGED. */
/*@ behavior promise:
    ensures header: \result == ANISO_OK ==> stored_for{Pre}(stored, count, *d); */
ANISO_API aniso_status aniso_stream_stored_dimension(size_t count, const double *stored, size_t *d);

/* Makes `state` the stream that was exported as the `count` doubles of `stored`. Beside the
   refusals above, ANISO_DAMAGED is for a wrong checksum and for numbers that no rows give: one that
   is not finite, a negative weight or variance, or a correlation beyond ±1. */
/*@ behavior promise:
    ensures stream: \result == ANISO_OK ==> is_stream(state) && made_for(state, d);
    ensures sums: \result == ANISO_OK ==> same_sums{Pre, Post}(STORED_SUMMARY(stored), state, d); */
ANISO_API aniso_status aniso_stream_import(size_t d, size_t count, const double *stored,
                                           double *state);

#ifdef __FRAMAC__
#include "spec/calls/stream.h"
#endif

#endif
