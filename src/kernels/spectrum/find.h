/* The spectrum of samples that have passed their checks. */
#ifndef ANISO_KERNELS_SPECTRUM_FIND_H
#define ANISO_KERNELS_SPECTRUM_FIND_H

#include "kernels/spectrum/room.h"
#ifdef __FRAMAC__
#include "spec/rank.acsl"

#define TRACE strided_trace{Pre}(VIEW(x), n, ddof, d)
#endif

/* Whether the caller counts as zero all that the Gram matrix may fail to resolve. */
/*@ assigns \nothing;
    ensures \result <==> tolerance >= coarse_tolerance(n, d); */
static inline bool is_coarse_tolerance(double tolerance, size_t n, size_t d) {
  return tolerance >= ((double)n + (double)d + 16) * ANISO_EPSILON;
}

/* `work` holds the eigenvalues, the room and one more cell. */
/*@ requires ARE_SAMPLES && n > ddof && shape(k, d);
    requires needed == spectrum_work_at(tolerance, n, d, k);
    requires \valid(SPAN(values, m)) && \valid(rank) && \valid(directions + CELLS(k, d));
    requires \valid(SPAN(work, needed));
    requires \separated(SPAN(values, m), directions + CELLS(k, d), SPAN(work, needed));
    requires OFF_SAMPLES(directions, ix(d, k, 0)) && OFF_SAMPLES(work, needed);
    assigns *SPAN(values, m), directions[CELLS(k, d)], *rank, *SPAN(work, needed);
    ensures spectrum: \result == ANISO_OK ==> is_spectrum{Pre, Post}(
      values, directions, *rank, VIEW(x), n, d, precision, ddof, k, tolerance, work);
    ensures rank: \result == ANISO_OK ==> is_rank_of(values, *rank, n, d, k, tolerance, work);
    ensures cause: \result != ANISO_OK ==> \result == ANISO_NOT_CONVERGED ||
      (\result == ANISO_OVERFLOW && trace_overflows(TRACE, spectrum_rounding(n, d)));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(values, m) &&
      unchanged{Pre, Post}(directions, ix(d, k, 0)) && *rank == \old(*rank); */
aniso_status aniso_find_spectrum(size_t n, size_t d, size_t m, samples x, double precision,
                                 size_t ddof, size_t k, size_t leading, double tolerance,
                                 double *values, double *directions, size_t *rank, double *work,
                                 size_t needed);

#endif
