/* The spectrum of samples, by the first of three routes that resolves it.
   1. The eigenpairs of the smaller of the covariance and Gram matrices, if the last that can count
      is close enough to the first (gram.c).
   2. For tall samples whose correlations pass that check, the graded covariance's eigenpairs.
   3. QR with column pivoting (Businger and Golub, 1965): once in units of each column's rounding,
      for the rank, and once in the user's, which leaves graded rows that their own Gram matrix
      resolves (pivoted.c). Drmač and Veselić (2008) precondition Jacobi's SVD in this way.
   The routes propose. Their values are returned if they add up to the trace (trace.c), which the
   first route computes. */
#include "aniso/spectrum.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"
#include "kernels/spectrum/directions.h"
#include "kernels/spectrum/pivoted.h"
#include "kernels/spectrum/routes.h"
#include "kernels/spectrum/trace.h"
#include "kernels/spectrum/values.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/orthonormal.acsl"
#include "proofs/lemmas/spectrum/total.acsl"
#endif

size_t aniso_spectrum_coarse_workspace(size_t n, size_t d, size_t k) {
  size_t m = n < d ? n : d;
  if (!order_fits(m) || !aniso_fits(n, d) || !aniso_fits(k, d)) return 0;
  return 1 + m + (k > 0 ? vector_room_size(m, d) : gram_room_size(m, d));
}

size_t aniso_spectrum_workspace(size_t n, size_t d, size_t k) {
  size_t m = n < d ? n : d;
  return aniso_spectrum_coarse_workspace(n, d, k) == 0 ? 0 : 1 + m + whole_room_size(m, d);
}

/* Whether the caller counts as zero all that the Gram matrix may fail to resolve. */
/*@ assigns \nothing;
    ensures \result <==> tolerance >= coarse_tolerance(n, d); */
static bool is_coarse_tolerance(double tolerance, size_t n, size_t d) {
  return tolerance >= ((double)n + (double)d + 16) * ANISO_EPSILON;
}

size_t aniso_spectrum_workspace_at(size_t n, size_t d, size_t k, double tolerance) {
  return is_coarse_tolerance(tolerance, n, d) ? aniso_spectrum_coarse_workspace(n, d, k)
                                              : aniso_spectrum_workspace(n, d, k);
}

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

/* Writes the k directions, zero past the rank, and returns the rank, which that may lower. */
/*@ requires are_samples(x, n, d, m) && is_route(route, m) && rank <= route.count && shape(k, d);
    requires size >= (route.steps > 0 ? whole_room(m, d) : vector_room(m, d));
    requires \valid_read(SPAN(eigenvalues, m)) && \valid(directions + CELLS(k, d));
    requires \valid(SPAN(room, size)) && \separated(directions + CELLS(k, d), SPAN(room, size));
    assigns directions[CELLS(k, d)], *SPAN(room, size);
    ensures \result <= rank;
    ensures orthonormal: route.steps == 0 && n >= d && orthonormal_rows{Pre}(VECTOR_ROWS, m, m) ==>
      orthonormal_rows(directions, smaller_side(k, \result), d); */
static size_t write_directions(size_t n, size_t d, size_t m, const double *x, spectrum_route route,
                               const double *eigenvalues, size_t rank, size_t k, double *directions,
                               double *room, size_t size) {
  (void)size;
  size_t wanted = k < rank ? k : rank, count = wanted;
  //@ assert lies_within(wanted, d, k, d) && lies_within(wanted, m, m, m);
  if (route.steps > 0)
    aniso_mix_steps(m, d, aniso_staircase_source(n, d, m, x, room), route.steps, wanted, directions,
                    room);
  else if (n < d)
    aniso_mix_samples(m, d, x, wanted, directions, room);
  else
    aniso_copy(cells(wanted, d), VECTORS, directions);
  if (route.steps > 0 || n < d)
    count = aniso_orthonormalise(m, d, wanted, eigenvalues, directions, room);
  //@ assert lies_within(count, d, k, d);
  aniso_fill(cells(k - count, d), 0, directions + cells(count, d));
  /*@ assert copied: route.steps == 0 && n >= d ==>
        rows_copied{Pre, Here}(VECTOR_ROWS, directions, wanted, d); */
  return count < wanted ? count : rank;
}

/*@ requires are_samples(x, n, d, m) && \valid(SPAN(eigenvalues, m)) && \valid(SPAN(room, size));
    requires 1 + m + size == spectrum_work_at(tolerance, n, d, k);
    requires \separated(x + CELLS(n, d), SPAN(eigenvalues, m), SPAN(room, size));
    assigns *SPAN(eigenvalues, m), *SPAN(room, size);
    ensures route: is_route(\result, m) && (\result.steps > 0 ==> size == whole_room(m, d));
    ensures trace: has_trace(\result, total_scatter{Pre}(x, n, d, d));
    ensures sorted: \result.converged ==> descending(eigenvalues, \result.count);
    ensures orthonormal: \result.converged && k > 0 && tolerance >= coarse_tolerance(n, d) ==>
      \result.steps == 0 && orthonormal_rows(VECTOR_ROWS, m, m); */
static spectrum_route take_route(size_t n, size_t d, size_t m, const double *x, double precision,
                                 size_t k, size_t leading, double tolerance, double *eigenvalues,
                                 double *room, size_t size) {
  if (is_coarse_tolerance(tolerance, n, d))
    return aniso_coarse_route(n, d, m, x, k > 0, eigenvalues, room, size);
  double stored = precision > DOUBLE_PRECISION ? precision : DOUBLE_PRECISION;
  size_t wanted = leading > k ? leading : k;
  size_t enough = tolerance < 0 && leading > 0 && wanted < m ? wanted + 1 : m;
  return aniso_fine_route(n, d, m, x, tolerance < 0 ? stored : 0, enough, k > 0, eigenvalues, room);
}

/* The values are written last, so they may lie over x. */
/*@ requires are_samples(x, n, d, m) && n > ddof && shape(k, d);
    requires 1 + m + size == spectrum_work_at(tolerance, n, d, k);
    requires \valid(SPAN(values, m)) && \valid(rank) && \valid(directions + CELLS(k, d));
    requires \valid(SPAN(eigenvalues, m)) && \valid(SPAN(room, size));
    requires \separated(x + CELLS(n, d), SPAN(values, m), directions + CELLS(k, d),
                        SPAN(eigenvalues, m), SPAN(room, size));
    assigns *SPAN(values, m), directions[CELLS(k, d)], *rank, *SPAN(eigenvalues, m),
            *SPAN(room, size);
    ensures sorted: \result == ANISO_OK ==> descending(values, m);
    ensures nonnegative: \result == ANISO_OK ==>
      \forall integer i; 0 <= i < m ==> is_nonnegative(values[i]);
    ensures rank: \result == ANISO_OK ==> *rank < n && *rank <= d;
    ensures orthonormal: \result == ANISO_OK && n >= d && tolerance >= coarse_tolerance(n, d) ==>
      orthonormal_rows(directions, smaller_side(k, *rank), d);
    ensures trace: \result == ANISO_OK ==>
      sums_to_trace(value_sum(values, m), variance_sum{Pre}(x, n, d, ddof, d),
                    spectrum_rounding(n, d), spectrum_dropped(n, d, precision, tolerance));
    ensures cause: \result != ANISO_OK ==> \result == ANISO_NOT_CONVERGED ||
      (\result == ANISO_OVERFLOW &&
       trace_overflows(variance_sum{Pre}(x, n, d, ddof, d), spectrum_rounding(n, d)));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(values, m) &&
      unchanged{Pre, Post}(directions, ix(d, k, 0)) && *rank == \old(*rank); */
static aniso_status find_spectrum(size_t n, size_t d, size_t m, const double *x, double precision,
                                  size_t ddof, size_t k, size_t leading, double tolerance,
                                  double *values, double *directions, size_t *rank,
                                  double *eigenvalues, double *room, size_t size) {
  spectrum_route route =
      take_route(n, d, m, x, precision, k, leading, tolerance, eigenvalues, room, size);
  if (!route.converged) return ANISO_NOT_CONVERGED;
  double divisor = (double)(n - ddof) * (QUARTER * QUARTER), unit = 1 / route.scale;
  //@ assert undoes_frame(divisor, unit, n, ddof, route.scale);
  //@ assert trace: UNSCALED(route.trace) == variance_sum{Pre}(x, n, d, ddof, d);
  size_t count = route.count;
  aniso_status status = aniso_check_eigenvalues(count, eigenvalues, route.trace, divisor, unit,
                                                aniso_spectrum_rounding(n, d),
                                                aniso_spectrum_dropped(n, d, precision, tolerance));
  if (status != ANISO_OK) return status;
  size_t found = count_rank(count, count < n ? count : n - 1, eigenvalues, tolerance);
  //@ ghost Decomposed:;
  if (k > 0)
    found = write_directions(n, d, m, x, route, eigenvalues, found, k, directions, room, size);
  //@ assert kept: unchanged{Decomposed, Here}(eigenvalues, count);
  //@ ghost Directed:;
  aniso_write_values(m, count, eigenvalues, divisor, unit, values);
  //@ assert lies_within(smaller_side(k, found), d, k, d);
  //@ assert apart: rows_copied{Directed, Here}(directions, directions, smaller_side(k, found), d);
  *rank = found;
  return ANISO_OK;
}

/* Wide samples are read a block of columns at a time while the directions are written. Those may
   still lie over them if there is one block, or if the columns of both line up. */
/*@ requires shape(n, d) && shape(k, d);
    assigns \nothing; */
static bool may_write_over_samples(size_t n, size_t d, const double *x, size_t k,
                                   const double *directions) {
  if (n >= d || d <= BLOCK || n == 0 || k == 0) return true;
  /*@ loop invariant 0 <= i <= n;
      loop assigns i;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    if (directions == x + row_start(n, d, i)) return true;
  /*@ loop invariant 0 <= i <= k;
      loop assigns i;
      loop variant k - i; */
  for (size_t i = 0; i < k; i++)
    if (x == directions + row_start(k, d, i)) return true;
  return false;
}

/*@ requires shape(n, d) && shape(k, d);
    requires \separated(x + CELLS(n, d), SPAN(values, m), directions + CELLS(k, d),
                        SPAN(work, needed));
    assigns \nothing;
    ensures \result == ANISO_OK; */
static aniso_status check_use(size_t n, size_t d, size_t m, const double *x, size_t k,
                              const double *values, const double *directions, const double *work,
                              size_t needed) {
  size_t samples = cells(n, d), outputs = cells(k, d);
  size_t exposed = may_write_over_samples(n, d, x, k, directions) ? 0 : samples;
  aniso_status status = unless_overlapping(ANISO_OK, x, exposed, directions, outputs);
  status = unless_overlapping(status, values, m, directions, outputs);
  status = unless_overlapping(status, work, needed, x, samples);
  status = unless_overlapping(status, work, needed, values, m);
  status = unless_overlapping(status, work, needed, directions, outputs);
  return unless_directed_rounding(status);
}

/*@ assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> finite(tolerance) && 0 <= precision < 1;
    ensures cause: \result != ANISO_OK ==> settings_refused(\result, precision, tolerance); */
static aniso_status check_settings(double precision, double tolerance) {
  aniso_status status = first_fault(aniso_check_scalar(tolerance), aniso_check_scalar(precision));
  return first_fault(status, precision >= 0 && precision < 1 ? ANISO_OK : ANISO_BAD_ARGUMENT);
}

aniso_status aniso_spectrum_leading(size_t n, size_t d, const double *x, double precision,
                                    size_t ddof, size_t k, size_t leading, double tolerance,
                                    double *values, double *directions, size_t *rank, double *work,
                                    size_t work_size) {
  size_t m = n < d ? n : d;
  size_t needed = aniso_spectrum_workspace_at(n, d, k, tolerance);
  if (needed == 0) return ANISO_TOO_LARGE;
  if (!work || !rank || is_missing(values, m)) return ANISO_NULL_POINTER;
  if (is_missing(x, cells(n, d)) || is_missing(directions, cells(k, d))) return ANISO_NULL_POINTER;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  aniso_status status = check_use(n, d, m, x, k, values, directions, work, needed);
  status = first_fault(status, check_settings(precision, tolerance));
  if (status != ANISO_OK) return status;
  status = aniso_check_finite(cells(n, d), x);
  if (status != ANISO_OK) return status;
  if (n <= ddof) return ANISO_TOO_FEW_SAMPLES;
  if (d > 0)
    return find_spectrum(n, d, m, x, precision, ddof, k, leading, tolerance, values, directions,
                         rank, work, work + m, needed - m - 1);
  *rank = 0;
  return ANISO_OK;
}

aniso_status aniso_spectrum(size_t n, size_t d, const double *x, size_t ddof, size_t k,
                            double tolerance, double *values, double *directions, size_t *rank,
                            double *work, size_t work_size) {
  return aniso_spectrum_leading(n, d, x, 0, ddof, k, 0, tolerance, values, directions, rank, work,
                                work_size);
}
