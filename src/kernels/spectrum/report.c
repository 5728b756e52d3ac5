#include "kernels/spectrum/report.h"

#include "kernels/common/arrays.h"
#include "kernels/spectrum/values.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/orthonormal.acsl"
#include "proofs/lemmas/spectrum/unscaled.acsl"
#endif

/* How many of the first `most` exceed a caller's tolerance, and every negative one in magnitude. */
/*@ requires most <= count && \valid_read(SPAN(eigenvalues, count));
    assigns \nothing;
    ensures \result <= most; */
static size_t count_rank(size_t count, size_t most, const double *eigenvalues, double tolerance) {
  if (tolerance < 0) return most;
  size_t rank = 0;
  /*@ loop invariant rank <= most;
      loop assigns rank;
      loop variant most - rank; */
  while (rank < most && eigenvalues[rank] > tolerance * eigenvalues[0] &&
         eigenvalues[rank] > -eigenvalues[count - 1])
    rank++;
  return rank;
}

/* Writes all k directions, zero past the rank. Its count is the rank, which that may lower. */
/*@ requires MAY_DIRECT && rank <= route.count && LEFT_VECTORS(route) && \valid(mark);
    requires \separated(mark, directions + CELLS(k, d), SPAN(eigenvalues, m));
    requires !route.refined ==> is_same(route.gain, 1.0);
    assigns directions[CELLS(k, d)], *SPAN(room, size), *mark;
    ensures rank: \result.count <= rank;
    ensures values: !route.refined ==> \old(NO_NEGATIVE_VALUE);
    ensures mark: \result.accepted ==> (is_zero(*mark) <==> !route.refined);
    ensures orthonormal: \result.accepted ==>
      orthonormal_rows(directions, smaller_side(k, \result.count), d);
    ensures pairs: \result.accepted && (n >= d || !route.refined) ==> holds_pairs(
      directions, eigenvalues, smaller_side(k, \result.count), d, g.scatter, route.gain,
      PAIR_LIMIT);
    ensures untouched: !\result.accepted ==> unchanged{Pre, Post}(directions, ix(d, k, 0)); */
static written_directions report_directions(size_t n, size_t d, size_t m, samples x,
                                            spectrum_route route, const double *eigenvalues,
                                            size_t rank, size_t k, double allowed,
                                            double *directions, double *room, size_t size,
                                            double *mark) /*@ ghost (framed_tables g) */ {
  size_t wanted = k < rank ? k : rank;
  //@ assert lies_within(wanted, d, k, d);
  written_directions found = aniso_write_directions(n, d, m, x, route, eigenvalues, wanted, allowed,
                                                    directions, room, size) /*@ ghost (g) */;
  if (!found.accepted) return found;
  //@ ghost Written:;
  size_t count = found.count;
  //@ assert lies_within(count, d, k, d);
  aniso_fill(cells(k - count, d), 0, directions + cells(count, d));
  *mark = route.refined ? 1 : 0;
  //@ assert kept: rows_copied{Written, Here}(directions, directions, count, d);
  /*@ assert values: unchanged{Written, Here}(eigenvalues, count) &&
        eigenvalues[0] == \at(eigenvalues[0], Written); */
  return (written_directions){true, count < wanted ? count : rank};
}

/* The values, for `found` directions that are eigenpairs with the eigenvalues. */
/*@ requires found <= count <= m && divisor > 0 && \valid_read(SPAN(eigenvalues, count));
    requires \valid(SPAN(values, m)) && \separated(SPAN(eigenvalues, count), SPAN(values, m));
    requires descending(eigenvalues, count) && orthonormal_rows(rows, found, d);
    requires \separated(rows + CELLS(found, d), SPAN(values, m));
    assigns *SPAN(values, m);
    ensures sorted: descending(values, m);
    ensures nonnegative: \forall integer i; 0 <= i < m ==> is_nonnegative(values[i]);
    ensures sum: value_sum(values, m) == UNSCALED(magnitude_sum{Pre}(eigenvalues, count));
    ensures first: count > 0 && is_zero(sorting_slack{Pre}(eigenvalues, count)) ==>
      values[0] == UNSCALED(\old(eigenvalues[0]));
    ensures orthonormal: orthonormal_rows(rows, found, d);
    ensures pairs: \forall real gain, limit;
      holds_pairs{Pre}(rows, eigenvalues, found, d, s, gain, limit) ==>
      holds_pairs(rows, values, found, d, s, UNSCALED(gain),
                  UNSCALED(limit) + UNSCALED(sorting_slack{Pre}(eigenvalues, count))); */
static void report_values(size_t m, size_t count, const double *eigenvalues, double divisor,
                          double unit, double *values)
/*@ ghost (size_t found, size_t d, const double *rows, table s) */ {
  aniso_write_values(m, count, eigenvalues, divisor, unit, values);
  //@ assert kept: rows_copied{Pre, Here}(rows, rows, found, d);
  /*@ assert pairs: \forall real gain, limit;
        holds_pairs{Pre}(rows, eigenvalues, found, d, s, gain, limit) ==>
        reports_pairs{Pre, Here}(rows, eigenvalues, values, found, d, s, gain, limit,
                                 sorting_slack{Pre}(eigenvalues, count), divisor, unit); */
}

aniso_status aniso_report_route(size_t n, size_t d, size_t m, samples x, spectrum_route route,
                                const double *eigenvalues, double divisor, double unit,
                                double dropped, size_t k, double tolerance, double *values,
                                double *directions, size_t *rank, double *room, size_t size)
/*@ ghost (framed_tables g) */ {
  size_t count = route.count;
  aniso_status status = aniso_check_eigenvalues(count, eigenvalues, route.trace, divisor, unit,
                                                aniso_spectrum_rounding(n, d), dropped);
  if (status != ANISO_OK) return status;
  double allowed = aniso_misfit_allowed(n, d, count, eigenvalues, route.trace, divisor, unit);
  written_directions found = {true,
                              count_rank(count, count < n ? count : n - 1, eigenvalues, tolerance)};
  if (k > 0)
    found = report_directions(n, d, m, x, route, eigenvalues, found.count, k, allowed, directions,
                              room, size, room + size) /*@ ghost (g) */;
  if (!found.accepted) return ANISO_NOT_CONVERGED;
  //@ ghost size_t rows = k < found.count ? k : found.count;
  //@ assert kept: unchanged{Pre, Here}(eigenvalues, count) && lies_within(rows, d, k, d);
  //@ assert slack: sorting_slack(eigenvalues, count) == sorting_slack{Pre}(eigenvalues, count);
  //@ assert none: k > 0 && !route.refined ==> is_zero(sorting_slack(eigenvalues, count));
  report_values(m, count, eigenvalues, divisor, unit, values)
      /*@ ghost (rows, d, directions, g.scatter) */;
  *rank = found.count;
  return ANISO_OK;
}
