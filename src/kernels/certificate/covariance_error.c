/* A covariance with a bound in advance, by the corrected two-pass algorithm.

   1. bordered_rows.c centres and scales the rows, and borders them with a column of ones, so that
      one Gram matrix holds both their products and their sums.
   2. bordered_gram.c has the seam add up that matrix. In any order of summation, a cell errs by
      about n·u times its terms' magnitudes, whose sum two diagonal cells bound by Cauchy-Schwarz.
   3. covariance_cells.c moves the products to the exact mean, divides and undoes the scales, in
      midpoint-radius arithmetic. */
#include "aniso/covariance_error.h"

#include "kernels/certificate/balls.h"
#include "kernels/certificate/bordered_gram.h"
#include "kernels/certificate/bound_checks.h"
#include "kernels/certificate/covariance_cells.h"
#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"

size_t aniso_covariance_error_workspace(size_t n, size_t d) {
  if (!order_fits(d) || !order_fits(d + 1) || !aniso_fits(n, d)) return 0;
  return 2 * cells(d, d) + cells(d + 1, d + 1) + (GRAM_BLOCK + 3) * (d + 1);
}

/* Checks a call, and leaves in `work` the values of the enclosures and then their radii. */
/*@ requires NULL_OR_READABLE(x, ix(d, n, 0)) && NULL_OR_WRITABLE(work, work_size);
    requires \separated(x + CELLS(n, d), SQUARE(cov, d), SQUARE(error, d), SPAN(work, work_size));
    assigns work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> n > ddof && all_finite{Pre}(x, ix(d, n, 0)) &&
      order(d) && work != \null && work_size >= 2 * ix(d, d, 0) &&
      !missing(cov, ix(d, d, 0)) && !missing(error, ix(d, d, 0));
    ensures enclosed: \result == ANISO_OK ==>
      encloses_covariance{Pre, Post}(work, work + ix(d, d, 0), x, n, d, ddof);
    ensures cause: \result != ANISO_OK ==>
      covariance_bound_refused{Pre}(\result, n, d, x, ddof, cov, error, work, work_size); */
static aniso_status enclose(size_t n, size_t d, const double *x, size_t ddof, const double *cov,
                            const double *error, double *work, size_t work_size) {
  size_t needed = aniso_covariance_error_workspace(n, d);
  if (needed == 0) return ANISO_TOO_LARGE;
  //@ assert sizes: order(d) && order(d + 1);
  size_t count = cells(d, d);
  aniso_status status =
      aniso_check_bound_call(cells(n, d), x, d, cov, error, work, work_size, needed);
  status = unless_overlapping(status, cov, count, x, cells(n, d));
  if (status != ANISO_OK) return status;
  if (n <= ddof) return ANISO_TOO_FEW_SAMPLES;
  bool enclosed = aniso_enclose_covariance(n, d, x, ddof, work, work + count, work + 2 * count);
  return enclosed ? ANISO_OK : ANISO_NO_BOUND;
}

aniso_status aniso_covariance_bounded(size_t n, size_t d, const double *x, size_t ddof, double *cov,
                                      double *error, double *work, size_t work_size) {
  aniso_status status = enclose(n, d, x, ddof, cov, error, work, work_size);
  if (status != ANISO_OK) return status;
  size_t count = cells(d, d);
  if (aniso_check_finite(count, work + count) != ANISO_OK) return ANISO_NO_BOUND;
  aniso_copy(count, work, cov);
  aniso_copy(count, work + count, error);
  return ANISO_OK;
}

aniso_status aniso_covariance_error(size_t n, size_t d, const double *x, size_t ddof,
                                    const double *cov, double *error, double *work,
                                    size_t work_size) {
  aniso_status status = enclose(n, d, x, ddof, cov, error, work, work_size);
  if (status != ANISO_OK) return status;
  size_t count = cells(d, d);
  status = aniso_check_finite(count, cov);
  if (status != ANISO_OK) return status;
  return aniso_cover_candidate(count, cov, work, work + count, error);
}
