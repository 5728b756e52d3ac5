/* From a route's eigenvectors to the directions that the caller receives. */
#ifndef ANISO_KERNELS_SPECTRUM_DIRECTIONS_H
#define ANISO_KERNELS_SPECTRUM_DIRECTIONS_H

#include "kernels/spectrum/routes.h"

/* `accepted` is false if a finer route's vectors failed their check. */
typedef struct {
  bool accepted;
  size_t count;
} written_directions;

/*@ predicate falls_by{L}(double *e, integer index, real least) =
      \exists integer i; 0 <= i <= index && e[i] <= least; */

#ifdef __FRAMAC__
#define MAY_DIRECT                                                                    \
  (ARE_SAMPLES && is_route(route, n, d, m) && are_products(g, n, d) && shape(k, d) && \
   size >= (route.refined ? fine_room(m, d) : vector_room(m, d)) && \valid(SPAN(room, size)) && \
   \valid_read(SPAN(eigenvalues, m)) && \valid(directions + CELLS(k, d)) && \
   \separated(SPAN(eigenvalues, m), directions + CELLS(k, d), SPAN(room, size)) &&   \
   OFF_SAMPLES(room, size) && OFF_SAMPLES(directions, ix(d, k, 0)))
#define PAIR_LIMIT (route.refined ? allowed : gram_limit(m, eigenvalues[0]))
#define NO_NEGATIVE_VALUE none_negative(eigenvalues, m)
#endif

/* Writes the first k directions, or as many of them as are independent. After a finer route, those
   of tall samples must be eigenvectors to within `allowed`, and may lack only those whose
   values are at most `least`. */
/*@ requires MAY_DIRECT && k <= route.count && LEFT_VECTORS(route) && least >= 0;
    requires !route.refined ==> is_same(route.gain, 1.0);
    assigns directions[CELLS(k, d)], *SPAN(room, size);
    ensures count: \result.count <= k;
    ensures enough: \result.accepted && (n >= d || !route.refined) && \result.count < k ==>
      falls_by{Pre}(eigenvalues, \result.count, least);
    ensures values: !route.refined ==> \old(NO_NEGATIVE_VALUE);
    ensures orthonormal: \result.accepted ==> orthonormal_rows(directions, \result.count, d);
    ensures pairs: \result.accepted && (n >= d || !route.refined) ==>
      holds_pairs(directions, eigenvalues, \result.count, d, g.scatter, route.gain, PAIR_LIMIT);
    ensures untouched: !\result.accepted ==> unchanged{Pre, Post}(directions, ix(d, k, 0)); */
written_directions aniso_write_directions(size_t n, size_t d, size_t m, samples x,
                                          spectrum_route route, const double *eigenvalues, size_t k,
                                          double allowed, double least, double *directions,
                                          double *room, size_t size) /*@ ghost (framed_tables g) */;

#endif
