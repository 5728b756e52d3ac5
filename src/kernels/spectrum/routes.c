#include "kernels/spectrum/routes.h"

#include "kernels/common/arrays.h"
#include "kernels/spectrum/gram.h"
#include "kernels/spectrum/pivoted.h"
#include "kernels/spectrum/products.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/kept_samples.acsl"
#endif

spectrum_route aniso_coarse_route(size_t n, size_t d, size_t m, const double *x, bool with_vectors,
                                  double *eigenvalues, double *room, size_t size) {
  (void)size;
  double scale = aniso_survey_frame(n, d, x, room);
  //@ assert kept: unchanged{Pre, Here}(x, n, d);
  //@ assert centred: is_centred{Here, Here}(room, x, n, d, scale) && room[3 * d] == scale;
  double trace = aniso_form_gram(n, d, m, x, room);
  //@ assert trace: trace == in_frame(total_scatter{Pre}(x, n, d, d), scale);
  bool converged = with_vectors ? aniso_gram_eigen(m, d, m, false, eigenvalues, room)
                                : aniso_eigenvalues(m, MATRIX, eigenvalues, BLOCKS);
  spectrum_route route = {converged, m, 0, scale, trace};
  return route;
}

/* Leaves the scatter of the equilibrated columns in MATRIX, and tells if it resolves them. */
/*@ requires are_samples(x, n, d, m) && count <= m;
    requires \valid(SPAN(eigenvalues, m)) && \valid(WHOLE_ROOM);
    requires \separated(x + CELLS(n, d), SPAN(eigenvalues, m), WHOLE_ROOM);
    assigns *SPAN(eigenvalues, m), *WHOLE_ROOM; */
static bool only_units_differ(size_t n, size_t d, size_t m, const double *x, double precision,
                              size_t count, double *eigenvalues, double *room) {
  double *matrix = MATRIX, *copy = VECTORS;
  aniso_equilibrate_frame(d, room);
  aniso_form_gram(n, d, m, x, room);
  aniso_copy(cells(m, m), matrix, copy);
  return aniso_eigenvalues(m, copy, eigenvalues, BLOCKS) &&
         aniso_gram_resolves(n, d, m, count, precision, eigenvalues, room);
}

/*@ requires sides(m, d) && count <= m && \valid(SPAN(eigenvalues, m)) && \valid(WHOLE_ROOM);
    requires \separated(SPAN(eigenvalues, m), WHOLE_ROOM);
    assigns *SPAN(eigenvalues, m), *WHOLE_ROOM;
    ensures rank: \result.count == count && \result.steps == 0 && \result.scale > 0;
    ensures sorted: \result.converged ==> descending(eigenvalues, count); */
static spectrum_route graded_route(size_t m, size_t d, size_t count, double *eigenvalues,
                                   double *room) {
  double *units = WEIGHTS, scale = aniso_frame_units(d, room, units);
  aniso_restore_units(m, units, MATRIX);
  bool converged = aniso_gram_eigen(m, d, m, true, eigenvalues, room);
  spectrum_route route = {converged, count, 0, scale, 0};
  return route;
}

/*@ requires are_samples(x, n, d, m) && most <= m;
    requires \valid(SPAN(eigenvalues, m)) && \valid(WHOLE_ROOM);
    requires \separated(SPAN(eigenvalues, m), WHOLE_ROOM);
    assigns *SPAN(eigenvalues, m), *WHOLE_ROOM;
    ensures rank: \result.count <= \result.steps <= most && \result.scale > 0;
    ensures sorted: \result.converged ==> descending(eigenvalues, \result.count); */
static spectrum_route pivoted_route(size_t n, size_t d, size_t m, const double *x, double precision,
                                    size_t most, double *eigenvalues, double *room) {
  size_t rank = aniso_reveal_rank(n, d, m, x, precision, most, room);
  const double *source = aniso_staircase_source(n, d, m, x, room);
  double scale = aniso_frame_units(d, room, WEIGHTS);
  size_t steps = aniso_grade_steps(m, d, source, rank, most, room);
  aniso_factor_steps(m, d, source, steps, room);
  bool converged = aniso_gram_eigen(m, d, steps, true, eigenvalues, room);
  spectrum_route route = {converged, steps < rank ? steps : rank, steps, scale, 0};
  return route;
}

/*@ requires from > 0;
    assigns \nothing;
    ensures \forall real total;
      trace == in_frame(total, from) ==> \result == in_frame(total, to); */
static double change_scale(double trace, double from, double to) {
  double ratio = to / from;
  return trace * ratio * ratio;
}

spectrum_route aniso_fine_route(size_t n, size_t d, size_t m, const double *x, double precision,
                                size_t enough, bool with_vectors, double *eigenvalues,
                                double *room) {
  spectrum_route route =
      aniso_coarse_route(n, d, m, x, with_vectors, eigenvalues, room, whole_room_size(m, d));
  size_t most = aniso_possible_rank(n, d, room);
  route.count = most;
  size_t needed = enough < most ? enough : most;
  if (!route.converged || aniso_gram_resolves(n, d, m, needed, precision, eigenvalues, room))
    return route;
  spectrum_route finer = n > d && only_units_differ(n, d, m, x, precision, most, eigenvalues, room)
                             ? graded_route(m, d, most, eigenvalues, room)
                             : pivoted_route(n, d, m, x, precision, most, eigenvalues, room);
  finer.trace = change_scale(route.trace, route.scale, finer.scale);
  return finer;
}
