#include "kernels/spectrum/directions.h"

#include "kernels/spectrum/misfit.h"
#include "kernels/spectrum/mixing.h"
#include "kernels/spectrum/orthonormal.h"
#include "kernels/spectrum/pivoted.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/orthonormal.acsl"
#endif

/*@ requires ARE_SAMPLES && n < d && are_products(g, n, d) && LEFT_BASIS && k <= m && shape(k, d);
    requires \valid(VECTOR_ROOM) && \valid(rows + CELLS(k, d)) && \valid_read(SPAN(eigenvalues, m));
    requires \separated(VECTOR_ROOM, rows + CELLS(k, d), SPAN(eigenvalues, m));
    requires OFF_SAMPLES(room, vector_room(m, d)) && OFF_SAMPLES(rows, ix(d, k, 0));
    assigns *VECTOR_ROOM, rows[CELLS(k, d)];
    ensures count: \result <= k;
    ensures dependent: \result < k ==> falls_by{Pre}(eigenvalues, \result, 0.0);
    ensures values: \old(NO_NEGATIVE_VALUE);
    ensures orthonormal: orthonormal_rows(rows, \result, d);
    ensures pairs:
      holds_pairs(rows, eigenvalues, \result, d, g.scatter, 1.0, gram_limit(m, eigenvalues[0])); */
static size_t from_samples(size_t n, size_t d, size_t m, samples x, const double *eigenvalues,
                           size_t k, double *rows, double *room) /*@ ghost (framed_tables g) */ {
  (void)n;
  const double *vectors = VECTORS;
  (void)vectors;
  /*@ ghost table v = stored_table(m, m, vectors), dd = stored_table(m, m, MATRIX);
      table mixed = multiplied(m, m, d, v, g.rows);
      mixtures_are_eigenpairs(m, d, v, dd, g.gram, g.rows, g.columns, g.scatter, mixed); */
  //@ assert diagonal: holds_diagonal(eigenvalues, dd, m);
  //@ assert near: near_pairs(mixed, g.scatter, dd, k, d, pass_limit(0, m, TOP));
  aniso_mix_samples(m, d, x, k, rows, room) /*@ ghost (g.rows, v, mixed) */;
  size_t count = aniso_orthonormalise(m, d, k, eigenvalues, rows, room)
      /*@ ghost (true, g.scatter, dd, mixed) */;
  //@ assert top: eigenvalues[0] == TOP;
  return count;
}

/*@ requires CAN_CLIMB && k <= steps <= m && shape(k, d) && \valid(rows + CELLS(k, d));
    requires \valid_read(SPAN(eigenvalues, m));
    requires \separated(VECTOR_ROOM, rows + CELLS(k, d), SPAN(eigenvalues, m));
    assigns *WHOLE_ROOM, rows[CELLS(k, d)];
    ensures count: \result <= k;
    ensures orthonormal: orthonormal_rows(rows, \result, d); */
static size_t from_steps(size_t m, size_t d, samples source, size_t steps,
                         const double *eigenvalues, size_t k, double *rows, double *room) {
  aniso_mix_steps(m, d, source, steps, k, rows, room);
  //@ ghost table none = identity_table(0);
  return aniso_orthonormalise(m, d, k, eigenvalues, rows, room)
      /*@ ghost (false, none, none, none) */;
}

/* Tall samples' steps are mixed into VECTORS, where they can be checked first. */
/*@ requires ARE_SAMPLES && n >= d && k <= steps <= m && \valid(WHOLE_ROOM);
    requires \valid_read(SPAN(eigenvalues, m)) && \separated(WHOLE_ROOM, SPAN(eigenvalues, m));
    assigns *WHOLE_ROOM;
    ensures count: \result <= k;
    ensures orthonormal: orthonormal_rows(VECTOR_ROWS, \result, d); */
static size_t from_tall_steps(size_t n, size_t d, size_t m, samples x, size_t steps,
                              const double *eigenvalues, size_t k, double *room) {
  //@ assert lies_within(k, d, m, m);
  double *rows = UNDO_STEPS;
  samples source = aniso_staircase_source(n, d, m, x, room);
  size_t count = from_steps(m, d, source, steps, eigenvalues, k, rows, room);
  //@ assert lies_within(count, d, k, d);
  aniso_copy_rows(count, d, rows, VECTORS);
  return count;
}

/* Leaves a finer route's orthonormal vectors in VECTORS, and checks them. */
/*@ requires ARE_SAMPLES && n >= d && is_route(route, n, d, m) && k <= route.count && route.refined;
    requires are_products(g, n, d) && LEFT_VECTORS(route) && \valid(FINE_ROOM);
    requires \valid_read(SPAN(eigenvalues, m)) && \separated(FINE_ROOM, SPAN(eigenvalues, m));
    assigns *FINE_ROOM;
    ensures count: \result.count <= k;
    ensures orthonormal: orthonormal_rows(VECTOR_ROWS, \result.count, d);
    ensures pairs: \result.accepted ==>
      holds_pairs(VECTOR_ROWS, eigenvalues, \result.count, d, g.scatter, route.gain, allowed); */
static written_directions check_vectors(size_t n, size_t d, size_t m, samples x,
                                        spectrum_route route, const double *eigenvalues, size_t k,
                                        double allowed, double *room)
/*@ ghost (framed_tables g) */ {
  size_t count =
      route.steps > 0 ? from_tall_steps(n, d, m, x, route.steps, eigenvalues, k, room) : k;
  //@ ghost Proposed:;
  //@ assert orthonormal: orthonormal_rows(VECTOR_ROWS, count, d) && lies_within(count, d, m, m);
  double misfit =
      aniso_largest_misfit(m, d, count, route.gain, eigenvalues, room) /*@ ghost (g.scatter) */;
  //@ assert kept: rows_copied{Proposed, Here}(VECTOR_ROWS, VECTOR_ROWS, count, d);
  /*@ assert same: rows_copied{Here, Here}(VECTOR_ROWS, VECTOR_ROWS, count, d) &&
        unchanged{Here, Here}(eigenvalues, count); */
  return (written_directions){misfit <= allowed, count};
}

written_directions aniso_write_directions(size_t n, size_t d, size_t m, samples x,
                                          spectrum_route route, const double *eigenvalues, size_t k,
                                          double allowed, double least, double *directions,
                                          double *room,
                                          size_t size) /*@ ghost (framed_tables g) */ {
  (void)size;
  written_directions found = {true, k};
  if (n < d) {
    if (route.refined)
      found.count = from_steps(m, d, x, route.steps, eigenvalues, k, directions, room);
    else
      found.count = from_samples(n, d, m, x, eigenvalues, k, directions, room) /*@ ghost (g) */;
    return found;
  }
  const double *vectors = VECTORS;
  //@ ghost if (!route.refined) vectors_are_pairs(n, m, vectors, MATRIX, eigenvalues, g);
  if (route.refined)
    found = check_vectors(n, d, m, x, route, eigenvalues, k, allowed, room) /*@ ghost (g) */;
  if (found.count < k && eigenvalues[found.count] > least) found.accepted = false;
  if (!found.accepted) return found;
  //@ assert lost: found.count < k ==> \let i = found.count; \at(eigenvalues[i], Pre) <= least;
  //@ ghost Checked:;
  //@ assert lies_within(found.count, d, k, d) && lies_within(k, d, m, m);
  aniso_copy_rows(found.count, d, vectors, directions);
  /*@ assert values: unchanged{Checked, Here}(eigenvalues, found.count) &&
        eigenvalues[0] == \at(eigenvalues[0], Pre); */
  return found;
}
