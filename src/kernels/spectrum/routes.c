#include "kernels/spectrum/routes.h"

#include "kernels/common/arrays.h"
#include "kernels/spectrum/pivoted.h"
#include "kernels/spectrum/products.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/reading.acsl"
#endif

/*@ requires ARE_SAMPLES && READS_TABLES && are_products(g, n, d);
    requires size >= (keep ? fine_room(m, d) : gram_room(m, d));
    requires \valid(SPAN(room, size)) && OFF_SAMPLES(room, size);
    assigns *PAST_FRAME(size);
    ensures product: holds_lower(MATRIX, smaller_product(g, n, d), m);
    ensures kept: keep ==> holds_lower(KEPT_ROWS, smaller_product(g, n, d), m);
    ensures trace: \result == table_trace(g.scatter, d); */
static double form_matrix(size_t n, size_t d, size_t m, samples x, bool keep, double *room,
                          size_t size) /*@ ghost (framed_tables g) */ {
  (void)size;
  double trace = aniso_form_gram(n, d, m, x, room) /*@ ghost (g) */;
  if (keep) aniso_copy_rows(m, m, MATRIX, KEPT);
  return trace;
}

spectrum_route aniso_coarse_route(size_t n, size_t d, size_t m, samples x, double scale,
                                  bool with_vectors, bool keep, double *eigenvalues, double *room,
                                  size_t size) /*@ ghost (framed_tables g) */ {
  double trace = form_matrix(n, d, m, x, keep, room, size) /*@ ghost (g) */;
  //@ ghost Formed:;
  //@ assert formed: READS_AS_ON_ENTRY;
  //@ assert symmetric: is_transpose(smaller_product(g, n, d), smaller_product(g, n, d), m, m);
  spectrum_route route = {false, false, m, 0, scale, 1, trace};
  if (with_vectors) {
    route.converged = aniso_gram_eigen(m, d, m, false, eigenvalues, room);
    //@ assert frame: unchanged{Formed, Here}(room, 4 * d);
    //@ assert samples: same_source{Formed, Here}(VIEW(x), n, d);
    //@ assert solved: reads_alike{Formed, Here}(VIEW(x), n, d, room);
  } else {
    route.converged = aniso_eigenvalues(m, MATRIX, eigenvalues, BLOCKS);
  }
  return route;
}

/* Leaves the scatter of the equilibrated columns in MATRIX, and tells if it resolves them. */
/*@ requires ARE_SAMPLES && count <= m && are_products(g, n, d);
    requires \valid(SPAN(eigenvalues, m)) && \valid(WHOLE_ROOM);
    requires \separated(SPAN(eigenvalues, m), WHOLE_ROOM) && OFF_SAMPLES(room, whole_room(m, d));
    assigns *SPAN(eigenvalues, m), *WHOLE_ROOM; */
static bool only_units_differ(size_t n, size_t d, size_t m, samples x, double precision,
                              size_t count, double *eigenvalues, double *room)
/*@ ghost (framed_tables g) */ {
  double *matrix = MATRIX, *copy = VECTORS;
  aniso_equilibrate_frame(d, room);
  aniso_form_gram(n, d, m, x, room) /*@ ghost (g) */;
  aniso_copy(cells(m, m), matrix, copy);
  return aniso_eigenvalues(m, copy, eigenvalues, BLOCKS) &&
         aniso_gram_resolves(n, d, m, count, precision, eigenvalues, room);
}

/*@ requires sides(m, d) && count <= m && \valid(SPAN(eigenvalues, m)) && \valid(WHOLE_ROOM);
    requires \separated(SPAN(eigenvalues, m), WHOLE_ROOM);
    assigns *SPAN(eigenvalues, m), *WHOLE_ROOM;
    ensures rank: \result.count == count && \result.steps == 0 && \result.scale > 0;
    ensures refined: \result.refined;
    ensures sorted: \result.converged ==> descending(eigenvalues, count);
    ensures orthonormal: \result.converged ==> orthonormal_rows(VECTOR_ROWS, count, m); */
static spectrum_route graded_route(size_t m, size_t d, size_t count, double *eigenvalues,
                                   double *room) {
  double *units = WEIGHTS, scale = aniso_frame_units(d, room, units);
  aniso_restore_units(m, units, MATRIX);
  bool converged = aniso_gram_eigen(m, d, m, true, eigenvalues, room);
  spectrum_route route = {converged, true, count, 0, scale, 0, 0};
  return route;
}

/*@ requires ARE_SAMPLES && most <= m && \valid(SPAN(eigenvalues, m)) && \valid(WHOLE_ROOM);
    requires \separated(SPAN(eigenvalues, m), WHOLE_ROOM);
    assigns *SPAN(eigenvalues, m), *WHOLE_ROOM;
    ensures rank: \result.count <= \result.steps <= most && \result.scale > 0;
    ensures refined: \result.refined;
    ensures sorted: \result.converged ==> descending(eigenvalues, \result.count); */
static spectrum_route pivoted_route(size_t n, size_t d, size_t m, samples x, double precision,
                                    size_t most, double *eigenvalues, double *room) {
  size_t rank = aniso_reveal_rank(n, d, m, x, precision, most, room);
  samples source = aniso_staircase_source(n, d, m, x, room);
  double scale = aniso_frame_units(d, room, WEIGHTS);
  size_t steps = aniso_grade_steps(m, d, source, rank, most, room);
  aniso_factor_steps(m, d, source, steps, room);
  bool converged = aniso_gram_eigen(m, d, steps, true, eigenvalues, room);
  spectrum_route route = {converged, true, steps < rank ? steps : rank, steps, scale, 0, 0};
  return route;
}

/*@ requires from > 0 && to > 0;
    assigns \nothing;
    ensures is_gain(\result, from, to); */
static double gain_of(double from, double to) {
  double ratio = to / from;
  return ratio * ratio;
}

spectrum_route aniso_fine_route(size_t n, size_t d, size_t m, samples x, double scale,
                                double precision, size_t enough, bool with_vectors,
                                double *eigenvalues, double *room) /*@ ghost (framed_tables g) */ {
  bool keep = with_vectors && n >= d;
  spectrum_route route = aniso_coarse_route(n, d, m, x, scale, with_vectors, keep, eigenvalues,
                                            room, fine_room_size(m, d)) /*@ ghost (g) */;
  size_t most = aniso_possible_rank(n, d, room);
  route.count = most;
  size_t needed = enough < most ? enough : most;
  if (!route.converged || aniso_gram_resolves(n, d, m, needed, precision, eigenvalues, room))
    return route;
  bool graded =
      n > d && only_units_differ(n, d, m, x, precision, most, eigenvalues, room) /*@ ghost (g) */;
  spectrum_route finer = graded ? graded_route(m, d, most, eigenvalues, room)
                                : pivoted_route(n, d, m, x, precision, most, eigenvalues, room);
  //@ assert kept: keep ==> holds_lower(KEPT_ROWS, g.scatter, m);
  finer.gain = gain_of(scale, finer.scale);
  finer.trace = finer.gain * route.trace;
  return finer;
}

spectrum_route aniso_wary_route(size_t n, size_t d, size_t m, samples x, spectrum_route route,
                                double *eigenvalues, double *room) {
  samples source = aniso_staircase_source(n, d, m, x, room);
  size_t steps = aniso_build_staircase(m, d, source, aniso_possible_rank(n, d, room), 0, room);
  aniso_factor_steps(m, d, source, steps, room);
  bool converged = aniso_gram_eigen(m, d, steps, true, eigenvalues, room);
  return (spectrum_route){converged, true, steps, steps, route.scale, route.gain, route.trace};
}
