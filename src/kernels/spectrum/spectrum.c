/* The spectrum of samples, by the first of three routes that resolves it.
   1. The eigenpairs of the smaller of the covariance and Gram matrices, if the last that can count
      is close enough to the first (gram.c).
   2. For tall samples whose correlations pass that check, the graded covariance's eigenpairs.
   3. QR with column pivoting (Businger and Golub, 1965): once in units of each column's rounding,
      for the rank, and once in the user's, which leaves graded rows that their own Gram matrix
      resolves (pivoted.c). Drmač and Veselić (2008) precondition Jacobi's SVD in this way.
   The first route is proved to find eigenpairs. The others propose: their values are returned if
   they add up to the trace (trace.c), and tall samples' directions if they are eigenvectors of the
   first route's matrix (misfit.c). If the third drops too much, it runs again more warily. */
#include "aniso/spectrum.h"

#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"
#include "kernels/spectrum/find.h"
#include "kernels/spectrum/floats.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/packed.acsl"
#endif

size_t aniso_spectrum_coarse_workspace(size_t n, size_t d, size_t k) {
  size_t m = n < d ? n : d;
  if (!order_fits(m) || !aniso_fits(n, d) || !aniso_fits(k, d)) return 0;
  return 1 + m + (k > 0 ? vector_room_size(m, d) : gram_room_size(m, d));
}

size_t aniso_spectrum_workspace(size_t n, size_t d, size_t k) {
  size_t m = n < d ? n : d;
  return aniso_spectrum_coarse_workspace(n, d, k) == 0 ? 0 : 1 + m + fine_room_size(m, d);
}

size_t aniso_spectrum_workspace_at(size_t n, size_t d, size_t k, double tolerance) {
  return is_coarse_tolerance(tolerance, n, d) ? aniso_spectrum_coarse_workspace(n, d, k)
                                              : aniso_spectrum_workspace(n, d, k);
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

/* Outputs may lie over doubles, but never over floats. */
/*@ requires strided(n, d, x.stride) && shape(k, d);
    requires \separated(SPAN(values, m), directions + CELLS(k, d), SPAN(work, needed));
    requires OFF_SAMPLES(values, m) && OFF_SAMPLES(directions, ix(d, k, 0));
    requires OFF_SAMPLES(work, needed);
    assigns \nothing;
    ensures \result == ANISO_OK; */
static aniso_status check_use(size_t n, size_t d, size_t m, samples x, size_t k,
                              const double *values, const double *directions, const double *work,
                              size_t needed) {
  size_t outputs = cells(k, d);
  bool harmless = !x.floats && may_write_over_samples(n, d, x.doubles, k, directions);
  aniso_status status =
      aniso_unless_among_samples(ANISO_OK, directions, harmless ? 0 : outputs, n, d, x);
  status = aniso_unless_among_samples(status, values, x.floats ? m : 0, n, d, x);
  status = aniso_unless_among_samples(status, work, needed, n, d, x);
  status = unless_overlapping(status, values, m, directions, outputs);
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

/*@ requires samples_given(VIEW(x), n, d) && NULL_OR_WRITABLE(values, smaller_side(n, d));
    requires NULL_OR_WRITABLE(directions, ix(d, k, 0)) && NULL_OR_WRITABLE(work, work_size);
    requires rank == \null || \valid(rank);
    requires \separated(SPAN(values, smaller_side(n, d)), directions + CELLS(k, d),
                        SPAN(work, work_size));
    requires OFF_SAMPLES(values, smaller_side(n, d)) && OFF_SAMPLES(directions, ix(d, k, 0));
    requires OFF_SAMPLES(work, work_size);
    assigns *SPAN(values, smaller_side(n, d)), directions[CELLS(k, d)], *rank,
            *SPAN(work, work_size);
    ensures spectrum: \result == ANISO_OK ==> is_spectrum{Pre, Post}(
      values, directions, *rank, VIEW(x), n, d, precision, ddof, k, tolerance, work);
    ensures rank: \result == ANISO_OK ==> is_rank_of(values, *rank, n, d, k, tolerance, work);
    ensures accepted: \result == ANISO_OK ==>
      n > ddof && samples_finite{Pre}(VIEW(x), n, d) && 0 <= precision < 1;
    ensures cause: \result != ANISO_OK ==> layout_refused(\result, VIEW(x), n, d) ||
      samples_refused{Pre}(\result, VIEW(x), n, d) ||
      settings_refused(\result, precision, tolerance) ||
      spectrum_call_refused(\result, n, d, ddof, k, tolerance, values, directions, rank, work,
                            work_size, TRACE);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(values, smaller_side(n, d)) &&
      unchanged{Pre, Post}(directions, ix(d, k, 0)) && (rank != \null ==> *rank == \old(*rank)); */
static aniso_status spectrum_of(size_t n, size_t d, samples x, double precision, size_t ddof,
                                size_t k, size_t leading, double tolerance, double *values,
                                double *directions, size_t *rank, double *work, size_t work_size) {
  size_t m = n < d ? n : d;
  size_t needed = aniso_spectrum_workspace_at(n, d, k, tolerance);
  if (needed == 0) return ANISO_TOO_LARGE;
  aniso_status status = aniso_check_layout(n, d, x);
  if (status != ANISO_OK) return status;
  if (!work || !rank || is_missing(values, m)) return ANISO_NULL_POINTER;
  if (is_missing(directions, cells(k, d))) return ANISO_NULL_POINTER;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  status = check_use(n, d, m, x, k, values, directions, work, needed);
  status = first_fault(status, check_settings(precision, tolerance));
  if (status != ANISO_OK) return status;
  status = aniso_check_cells(n, d, x);
  if (status != ANISO_OK) return status;
  if (n <= ddof) return ANISO_TOO_FEW_SAMPLES;
  if (d > 0)
    return aniso_find_spectrum(n, d, m, x, precision, ddof, k, leading, tolerance, values,
                               directions, rank, work, needed);
  *rank = 0;
  return ANISO_OK;
}

aniso_status aniso_spectrum_f32(size_t n, size_t d, const float *x, size_t stride, double precision,
                                size_t ddof, size_t k, size_t leading, double tolerance,
                                double *values, double *directions, size_t *rank, double *work,
                                size_t work_size) {
  return spectrum_of(n, d, float_samples(x, stride), float_precision(precision), ddof, k, leading,
                     tolerance, values, directions, rank, work, work_size);
}

aniso_status aniso_spectrum_leading(size_t n, size_t d, const double *x, double precision,
                                    size_t ddof, size_t k, size_t leading, double tolerance,
                                    double *values, double *directions, size_t *rank, double *work,
                                    size_t work_size) {
  return spectrum_of(n, d, double_samples(x, d), precision, ddof, k, leading, tolerance, values,
                     directions, rank, work, work_size);
}

aniso_status aniso_spectrum(size_t n, size_t d, const double *x, size_t ddof, size_t k,
                            double tolerance, double *values, double *directions, size_t *rank,
                            double *work, size_t work_size) {
  return aniso_spectrum_leading(n, d, x, 0, ddof, k, 0, tolerance, values, directions, rank, work,
                                work_size);
}
