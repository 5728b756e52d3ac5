/* The choice among the spectrum's routes. Of the eigenvalues, these contracts cover the order. */
#ifndef ANISO_KERNELS_SPECTRUM_ROUTES_H
#define ANISO_KERNELS_SPECTRUM_ROUTES_H

#include "kernels/spectrum/frame.h"

/* The first `count` eigenvalues are those of the samples' quarters times `scale`, and the others
   are zero. If vectors were wanted, they are in VECTORS. `steps` is the height of the staircase
   that they mix, or 0 if there is none. `trace` is that of the scatter, in the same scale. */
typedef struct {
  bool converged;
  size_t count, steps;
  double scale, trace;
} spectrum_route;

/*@ predicate is_route(spectrum_route route, integer m) =
      route.count <= m && (route.steps > 0 ==> route.count <= route.steps <= m);
    predicate has_trace(spectrum_route route, real total) =
      route.scale > 0 && route.trace == in_frame(total, route.scale); */

/* All m eigenvalues, with errors relative to the largest. */
/*@ requires are_samples(x, n, d, m) && \valid(SPAN(eigenvalues, m));
    requires size >= (with_vectors ? vector_room(m, d) : gram_room(m, d));
    requires \valid(SPAN(room, size));
    requires \separated(x + CELLS(n, d), SPAN(eigenvalues, m), SPAN(room, size));
    assigns *SPAN(eigenvalues, m), *SPAN(room, size);
    ensures route: \result.count == m && \result.steps == 0;
    ensures trace: has_trace(\result, total_scatter{Pre}(x, n, d, d));
    ensures sorted: \result.converged ==> descending(eigenvalues, m);
    ensures orthonormal: \result.converged && with_vectors ==>
      orthonormal_rows(VECTOR_ROWS, m, m); */
spectrum_route aniso_coarse_route(size_t n, size_t d, size_t m, const double *x, bool with_vectors,
                                  double *eigenvalues, double *room, size_t size);

/* As many eigenvalues as the rank, by the fastest route that resolves them. If the first
   `enough` are resolved sooner, as many as the rank could be. */
/*@ requires are_samples(x, n, d, m) && \valid(SPAN(eigenvalues, m)) && \valid(WHOLE_ROOM);
    requires \separated(x + CELLS(n, d), SPAN(eigenvalues, m), WHOLE_ROOM);
    assigns *SPAN(eigenvalues, m), *WHOLE_ROOM;
    ensures route: is_route(\result, m);
    ensures trace: has_trace(\result, total_scatter{Pre}(x, n, d, d));
    ensures sorted: \result.converged ==> descending(eigenvalues, \result.count); */
spectrum_route aniso_fine_route(size_t n, size_t d, size_t m, const double *x, double precision,
                                size_t enough, bool with_vectors, double *eigenvalues,
                                double *room);

#endif
