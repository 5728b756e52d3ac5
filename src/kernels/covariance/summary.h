/* The summary of some rows, which is the state of a stream and the core of a batch covariance.

   Weights are held in units of ROOT_UNIT², and column j in units of 4·UNIT[j], all powers of two.
   PAIRS is Σ w_k w_l over k ≠ l, from which the divisor follows without cancellation. The mean is
   4 (CENTRE + RESIDUAL), to twice the working precision. SCATTER holds the lower triangle of
   Σ w (x - mean)(x - mean)ᵀ. All zeros is the summary of no rows. Only a stream sets DIMENSION. */
#ifndef ANISO_KERNELS_COVARIANCE_SUMMARY_H
#define ANISO_KERNELS_COVARIANCE_SUMMARY_H

#include "kernels/covariance/scatter.h"

#define ROOT_UNIT(state) (state)[0]
#define TOTAL(state) (state)[1]
#define PAIRS(state) (state)[2]
#define DIMENSION(state) (state)[3]
#define CENTRE(state) ((state) + 4)
#define RESIDUAL(state, d) ((state) + (4 + (d)))
#define UNIT(state, d) ((state) + (4 + 2 * (d)))
#define SCATTER(state, d) ((state) + (4 + 3 * (d)))

#define SUMMARY_WORK(d) SCATTER_WORK(d)
#define MERGE_WORK(d) (3 * (d))

/*@ requires order(d);
    assigns \nothing;
    ensures \result == stream_size(d); */
static inline size_t summary_size(size_t d) { return 4 + 3 * d + cells(d, d); }

/* A summary, and the work of making one. */
/*@ requires order(d);
    assigns \nothing;
    ensures \result == covariance_work(d); */
static inline size_t covariance_work(size_t d) { return summary_size(d) + SUMMARY_WORK(d); }

/*@ requires \valid_read(SPAN(state, 4));
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> made_for(state, d);
    ensures cause: \result != ANISO_OK ==>
      \result == ANISO_OTHER_DIMENSION && !made_for(state, d); */
static inline aniso_status check_dimension(size_t d, const double *state) {
  return DIMENSION(state) == (double)d ? ANISO_OK : ANISO_OTHER_DIMENSION;
}

/* Frama-C would compare a pointer to const with another through a cast, which WP cannot follow. */
/*@ assigns \nothing;
    ensures \result <==> x == y; */
static inline bool same_start(const double *x, const double *y) { return x == y; }

/*@ requires order(d) && \valid(state + (0 .. 2)) && root_unit > 0 && total > 0;
    assigns state[0 .. 2];
    ensures stream: is_stream(state) && is_positive(TOTAL(state));
    ensures weight: stream_weight(state) == true_weight(total, root_unit);
    ensures squares: stream_squares(state) == true_squares(total, pairs, root_unit);
    ensures centres: \forall integer j; 0 <= j < d ==>
      stream_centre(state, d, j) == \old(stream_centre(state, d, j));
    ensures scatter: \forall integer i, j; 0 <= j <= i < d ==>
      stream_scatter(state, d, i, j) == \old(scatter_in(state, d, i, j, root_unit)); */
static inline void store_weights(size_t d, double root_unit, double total, double pairs,
                                 double *state) {
  (void)d;
  ROOT_UNIT(state) = root_unit;
  TOTAL(state) = total;
  PAIRS(state) = pairs;
}

/* Only ANISO_OK leaves a summary. Rows that weigh nothing are ANISO_BAD_WEIGHTS. */
/*@ requires usable_rows(ROWS, n, d) && order(d);
    requires \valid(SPAN(state, stream_size(d))) && \valid(SPAN(work, SUMMARY_WORK(d)));
    requires \separated(SPAN(state, stream_size(d)), SPAN(work, SUMMARY_WORK(d)));
    requires clear_of_rows(state, stream_size(d), ROWS, n, d);
    requires clear_of_rows(work, SUMMARY_WORK(d), ROWS, n, d);
    assigns state[0 .. stream_size(d) - 1], work[0 .. SUMMARY_WORK(d) - 1];
    ensures finite: \result == ANISO_OK || \result == ANISO_BAD_WEIGHTS ?
      samples_finite{Pre}(VIEW(x), n, d) : samples_refused{Pre}(\result, VIEW(x), n, d);
    ensures weightless: \result == ANISO_BAD_WEIGHTS ==> weight_sum{Pre}(weights, n) <= 0;
    ensures weighed: \result == ANISO_OK ==>
      weight_sum{Pre}(weights, n) > 0 && is_positive(TOTAL(state));
    ensures holds: \result == ANISO_OK ==>
      is_stream(state) && stream_holds_strided{Pre, Post}(state, ROWS, n, d); */
aniso_status aniso_summarise(size_t n, size_t d, samples x, const double *weights, double *state,
                             double *work);

/*@ requires order(d) && \valid_read(SPAN(other, stream_size(d))) && is_stream(other);
    requires is_positive(TOTAL(other));
    requires \valid(SPAN(state, stream_size(d))) && is_stream(state);
    requires \valid(SPAN(work, MERGE_WORK(d)));
    requires \separated(SPAN(other, stream_size(d)), SPAN(state, stream_size(d)),
                        SPAN(work, MERGE_WORK(d)));
    assigns state[0 .. stream_size(d) - 1], work[0 .. MERGE_WORK(d) - 1];
    ensures stream: is_stream(state) && DIMENSION(state) == \old(DIMENSION(state));
    ensures added: stream_gained_stream{Pre, Post}(state, other, d); */
void aniso_merge_summaries(size_t d, const double *other, double *state, double *work);

/*@ requires order(d) && \valid_read(SPAN(state, stream_size(d))) && is_stream(state);
    requires \valid(SQUARE(cov, d)) && APART(state, stream_size(d), cov, ix(d, d, 0));
    assigns cov[CELLS(d, d)];
    ensures definition: \result == ANISO_OK ==>
      is_stream_covariance{Pre, Post}(cov, state, d, ddof) && symmetric(cov, d);
    ensures accepted: \result == ANISO_OK ==>
      stream_weight{Pre}(state) > 0 && stream_divisor{Pre}(state, ddof) > 0;
    ensures cause: \result != ANISO_OK ==> readout_refused{Pre}(\result, state, d, ddof);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(cov, ix(d, d, 0)); */
aniso_status aniso_read_covariance(size_t d, const double *state, size_t ddof, double *cov);

#endif
