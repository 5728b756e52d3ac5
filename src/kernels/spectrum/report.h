/* From what a route found to the caller's outputs. */
#ifndef ANISO_KERNELS_SPECTRUM_REPORT_H
#define ANISO_KERNELS_SPECTRUM_REPORT_H

#include "kernels/spectrum/directions.h"
#include "kernels/spectrum/trace.h"

#ifdef __FRAMAC__
#include "spec/rank.acsl"

#define MAY_REPORT                                                              \
  (ARE_SAMPLES && is_route(route, n, d, m) && shape(k, d) && \valid_read(SPAN(eigenvalues, m)) && \
   \valid(SPAN(values, m)) && \valid(directions + CELLS(k, d)) && \valid(rank) && \
   \valid(SPAN(room, size + 1)) && \
   \separated(SPAN(values, m), directions + CELLS(k, d), SPAN(eigenvalues, m), \
                                              SPAN(room, size + 1)))
#define FOUND smaller_side(k, *rank)
#define REPORTED(limit) \
  holds_pairs(directions, values, FOUND, d, g.scatter, UNSCALED(route.gain), limit)
#endif

/* `divisor` and `unit` take the route's scale to the samples' units, and `dropped` is the share of
   the trace that may be missing. If k > 0, the cell after the room records whether the route was
   refined. The values are written last, so they may lie over x. */
/*@ requires MAY_REPORT && (k > 0 ==> MAY_DIRECT && LEFT_VECTORS(route));
    requires divisor > 0 && unit > 0 && descending(eigenvalues, route.count);
    requires !route.refined ==> is_same(route.gain, 1.0);
    assigns *SPAN(values, m), directions[CELLS(k, d)], *rank, *SPAN(room, size + 1);
    ensures sorted: \result == ANISO_OK ==> descending(values, m);
    ensures nonnegative: \result == ANISO_OK ==>
      \forall integer i; 0 <= i < m ==> is_nonnegative(values[i]);
    ensures rank: \result == ANISO_OK ==> *rank < n && *rank <= d;
    ensures enough: \result == ANISO_OK && (k == 0 || n >= d || !route.refined) ==>
      counts_values(values, *rank, n, d, tolerance);
    ensures orthonormal: \result == ANISO_OK ==> orthonormal_rows(directions, FOUND, d);
    ensures mark: \result == ANISO_OK && k > 0 ==> (is_zero(room[size]) <==> !route.refined);
    ensures gram: \result == ANISO_OK && !route.refined ==> REPORTED(gram_limit(m, values[0]));
    ensures refined: \result == ANISO_OK && route.refined && n >= d ==> REPORTED(0x1p-1022 +
      refined_limit(coarse_tolerance(n, d), value_sum(values, m), UNSCALED(route.trace)));
    ensures trace: \result == ANISO_OK ==>
      sums_to_trace(value_sum(values, m), UNSCALED(route.trace), spectrum_rounding(n, d), dropped);
    ensures cause: \result != ANISO_OK ==> \result == ANISO_NOT_CONVERGED ||
      (\result == ANISO_OVERFLOW &&
       trace_overflows(UNSCALED(route.trace), spectrum_rounding(n, d)));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(values, m) &&
      unchanged{Pre, Post}(directions, ix(d, k, 0)) && *rank == \old(*rank); */
aniso_status aniso_report_route(size_t n, size_t d, size_t m, samples x, spectrum_route route,
                                const double *eigenvalues, double divisor, double unit,
                                double dropped, size_t k, double tolerance, double *values,
                                double *directions, size_t *rank, double *room, size_t size)
    /*@ ghost (framed_tables g) */;

#endif
