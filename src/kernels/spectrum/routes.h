/* The choice among the spectrum's routes. The first is proved to find an eigenbasis, and the finer
   ones to sort what they propose. */
#ifndef ANISO_KERNELS_SPECTRUM_ROUTES_H
#define ANISO_KERNELS_SPECTRUM_ROUTES_H

#include "kernels/spectrum/gram.h"

/* The first `count` eigenvalues are those of the samples' quarters times `scale`, and the others
   are zero. If vectors were wanted, they are in VECTORS. `steps` is the height of the staircase
   that they mix, or 0 if there is none. In that scale, the scatter is `gain` times the first
   route's, and has this `trace`. A route after the first is `refined`. */
typedef struct {
  bool converged, refined;
  size_t count, steps;
  double scale, gain, trace;
} spectrum_route;

/*@ predicate is_route(spectrum_route route, integer n, integer d, integer m) =
      route.count <= m && route.steps <= m && (!route.refined ==> route.steps == 0) &&
      (route.steps > 0 || (route.refined && n < d) ==> route.count <= route.steps);
    predicate is_gain(real gain, real from, real to) =
      from > 0 && to > 0 && gain * (from * from) == to * to;
    predicate has_trace(spectrum_route route, real scale, real total) =
      is_gain(route.gain, scale, route.scale) && route.trace == product_of(route.gain, total) &&
      (!route.refined ==> is_same(route.gain, 1.0)); */

#ifdef __FRAMAC__
#define MAY_ROUTE(size)                                         \
  (ARE_SAMPLES && scale > 0 && READS_TABLES && are_products(g, n, d) && \
   \valid(SPAN(eigenvalues, m)) && \valid(SPAN(room, size)) && \
   APART(eigenvalues, m, room, size) && OFF_SAMPLES(eigenvalues, m) && OFF_SAMPLES(room, size))
/* What the first route leaves for the directions, and what any route does. */
#define LEFT_BASIS                                                                  \
  (orthonormal_rows(VECTOR_ROWS, m, m) && is_diagonal_of(eigenvalues, MATRIX, m) && \
   diagonalise(VECTOR_ROWS, MATRIX, smaller_product(g, n, d), m) && READS_TABLES)
/* clang-format off */
#define LEFT_VECTORS(route) \
  ((!(route).refined ==> LEFT_BASIS) && \
   ((route).refined && n >= d ==> holds_lower(KEPT_ROWS, g.scatter, m) && \
    ((route).steps == 0 ==> orthonormal_rows(VECTOR_ROWS, (route).count, m))))
/* clang-format on */
#endif

/* All m eigenvalues, with errors relative to the largest, for a frame of this `scale`. With `keep`,
   it also copies the matrix to KEPT. */
/*@ requires MAY_ROUTE(size);
    requires size >= (keep ? fine_room(m, d) : with_vectors ? vector_room(m, d) : gram_room(m, d));
    assigns *SPAN(eigenvalues, m), *SPAN(room, size);
    ensures route: \result.count == m && \result.steps == 0 && !\result.refined;
    ensures trace: has_trace(\result, scale, table_trace(g.scatter, d)) && \result.scale == scale;
    ensures sorted: \result.converged ==> descending(eigenvalues, m);
    ensures basis: \result.converged && with_vectors ==> LEFT_BASIS;
    ensures kept: keep ==> holds_lower(KEPT_ROWS, smaller_product(g, n, d), m); */
spectrum_route aniso_coarse_route(size_t n, size_t d, size_t m, samples x, double scale,
                                  bool with_vectors, bool keep, double *eigenvalues, double *room,
                                  size_t size) /*@ ghost (framed_tables g) */;

/* As many eigenvalues as the rank, by the fastest route that resolves them. If the first
   `enough` are resolved sooner, as many as the rank could be. */
/*@ requires MAY_ROUTE(fine_room(m, d));
    assigns *SPAN(eigenvalues, m), *FINE_ROOM;
    ensures route: is_route(\result, n, d, m);
    ensures trace: has_trace(\result, scale, table_trace(g.scatter, d));
    ensures sorted: \result.converged ==> descending(eigenvalues, \result.count);
    ensures vectors: \result.converged && with_vectors ==> LEFT_VECTORS(\result); */
spectrum_route aniso_fine_route(size_t n, size_t d, size_t m, samples x, double scale,
                                double precision, size_t enough, bool with_vectors,
                                double *eigenvalues, double *room) /*@ ghost (framed_tables g) */;

/* The pivoted `route` again, with no column spent for noise that it inherits. */
/*@ requires ARE_SAMPLES && \valid(SPAN(eigenvalues, m)) && \valid(WHOLE_ROOM);
    requires \separated(SPAN(eigenvalues, m), WHOLE_ROOM);
    assigns *SPAN(eigenvalues, m), *WHOLE_ROOM;
    ensures rank: \result.count == \result.steps <= m && \result.refined;
    ensures trace: \result.scale == route.scale && \result.gain == route.gain &&
      \result.trace == route.trace;
    ensures sorted: \result.converged ==> descending(eigenvalues, \result.count); */
spectrum_route aniso_wary_route(size_t n, size_t d, size_t m, samples x, spectrum_route route,
                                double *eigenvalues, double *room);

#endif
