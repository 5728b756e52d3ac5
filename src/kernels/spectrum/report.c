#include "kernels/spectrum/report.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/spectrum/values.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/orthonormal.acsl"
#include "proofs/lemmas/spectrum/rank.acsl"
#include "proofs/lemmas/spectrum/unscaled.acsl"
#endif

/* An eigenvalue up to this is within the kernel's rounding of zero. */
/*@ requires \valid_read(SPAN(eigenvalues, count));
    assigns \nothing;
    ensures spectrum_rounding(n, d) >= 0 && (count == 0 ==> is_zero(\result));
    ensures count > 0 ==> is_least(\result, spectrum_rounding(n, d), eigenvalues[0]); */
static double least_eigenvalue(size_t n, size_t d, size_t count, const double *eigenvalues) {
  return count > 0 ? aniso_spectrum_rounding(n, d) * eigenvalues[0] : 0;
}

/* How many of the first `most` exceed a caller's tolerance, and every negative one in magnitude. */
/*@ requires most <= count && \valid_read(SPAN(eigenvalues, count));
    assigns \nothing;
    ensures count: \result <= most;
    ensures enough: \forall real least; 0 <= sorting_slack(eigenvalues, count) <= least ==>
      leaves_out(eigenvalues, most, \result, tolerance, least); */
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
    requires least >= 0 && descending(eigenvalues, route.count);
    assigns directions[CELLS(k, d)], *SPAN(room, size), *mark;
    ensures rank: \result.count <= rank;
    ensures enough: \result.accepted && (n >= d || !route.refined) && \result.count < rank ==>
      \let i = \result.count; \old(eigenvalues[i]) <= least;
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
                                            size_t rank, size_t k, double allowed, double least,
                                            double *directions, double *room, size_t size,
                                            double *mark) /*@ ghost (framed_tables g) */ {
  size_t wanted = k < rank ? k : rank;
  //@ assert lies_within(wanted, d, k, d);
  written_directions found = aniso_write_directions(n, d, m, x, route, eigenvalues, wanted, allowed,
                                                    least, directions, room, size) /*@ ghost (g) */;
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
    requires rounding >= 0 && bounds_slack(eigenvalues, count, rounding, least);
    assigns *SPAN(values, m);
    ensures rank: rank < m && leaves_out{Pre}(eigenvalues, count, rank, tolerance, least) ==>
      is_uncounted(values[rank], uncounted_share(tolerance, rounding), values[0]);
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
/*@ ghost (size_t found, size_t d, const double *rows, table s, size_t rank, double tolerance,
           double rounding, double least) */
{
  aniso_write_values(m, count, eigenvalues, divisor, unit, values);
  /*@ assert passed: rank < count && leaves_out{Pre}(eigenvalues, count, rank, tolerance, least) ==>
        is_passed_over(values[rank], values[0], \at(eigenvalues[rank], Pre),
                       \at(eigenvalues[0], Pre), sorting_slack{Pre}(eigenvalues, count), least,
                       tolerance, rounding, divisor, unit); */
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
  double rounding = aniso_spectrum_rounding(n, d);
  aniso_status status =
      aniso_check_eigenvalues(count, eigenvalues, route.trace, divisor, unit, rounding, dropped);
  if (status != ANISO_OK) return status;
  double least = least_eigenvalue(n, d, count, eigenvalues);
  /* One that is negative beyond rounding would keep positive ones out of the rank. */
  if (count > 0 && greater(-2 * eigenvalues[count - 1], 0) > least) return ANISO_NOT_CONVERGED;
  //@ assert least: bounds_slack(eigenvalues, count, spectrum_rounding(n, d), least);
  double allowed = aniso_misfit_allowed(n, d, count, eigenvalues, route.trace, divisor, unit);
  written_directions found = {true,
                              count_rank(count, count < n ? count : n - 1, eigenvalues, tolerance)};
  if (k > 0)
    found = report_directions(n, d, m, x, route, eigenvalues, found.count, k, allowed, least,
                              directions, room, size, room + size) /*@ ghost (g) */;
  if (!found.accepted) return ANISO_NOT_CONVERGED;
  //@ ghost size_t rows = k < found.count ? k : found.count;
  //@ assert kept: unchanged{Pre, Here}(eigenvalues, count) && lies_within(rows, d, k, d);
  //@ assert slack: sorting_slack(eigenvalues, count) == sorting_slack{Pre}(eigenvalues, count);
  //@ assert none: k > 0 && !route.refined ==> is_zero(sorting_slack(eigenvalues, count));
  /*@ assert enough: found.count < n - 1 && (k == 0 || n >= d || !route.refined) ==>
        leaves_out(eigenvalues, count, found.count, tolerance, least); */
  report_values(m, count, eigenvalues, divisor, unit, values)
      /*@ ghost (rows, d, directions, g.scatter, found.count, tolerance, rounding, least) */;
  *rank = found.count;
  return ANISO_OK;
}
