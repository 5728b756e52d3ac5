/* The covariance, by the corrected two-pass algorithm (Chan, Golub and LeVeque, "Algorithms for
   computing the sample variance", 1983), whose first pass reads an eighth of unweighted rows.

   1. survey.c finds each column's approximate mean, and a power of two near its spread.
   2. centring.c centres and scales the rows a block at a time, and scatter.c sums their products.
      The blocks' sizes show whether the samples are finite and the scales still fit.
   3. summary.c moves those sums to the exact mean. The result is a summary of the rows.
   4. readout.c divides, and undoes the scales.

   A stream keeps one summary, and merge.c adds that of each new block to it. */
#include "kernels/covariance/batch.h"

#include "aniso/covariance.h"
#include "kernels/common/guards.h"
#include "kernels/covariance/rows.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/covariance/semidefinite.acsl"
#include "proofs/lemmas/covariance/strided.acsl"
#endif

size_t aniso_covariance_workspace(size_t n, size_t d) {
  return order_fits(d) && aniso_fits(n, d) ? covariance_work(d) : 0;
}

aniso_status aniso_summarise_batch(size_t n, size_t d, samples x, const double *weights,
                                   size_t ddof, const double *cov, double *work, size_t work_size) {
  aniso_status status = aniso_check_sizes(n, d, x, is_missing(cov, d), work, work_size);
  if (status != ANISO_OK) return status;
  status = aniso_check_rows(n, d, x, weights, cov, cells(d, d), work);
  if (status != ANISO_OK) return status;
  if (n <= ddof) return first_fault(aniso_check_cells(n, d, x), ANISO_TOO_FEW_SAMPLES);
  return aniso_summarise(n, d, x, weights, work, work + summary_size(d));
}

/*@ requires rows_given(ROWS, n, d);
    requires NULL_OR_WRITABLE(cov, ix(d, d, 0)) && NULL_OR_WRITABLE(work, work_size);
    requires clear_of_rows(work, work_size, ROWS, n, d);
    requires clear_of_floats(cov, ix(d, d, 0), x.floats, x.stride, n, d);
    requires APART(work, work_size, cov, ix(d, d, 0));
    assigns cov[CELLS(d, d)], work[0 .. work_size - 1];
    ensures definition: \result == ANISO_OK ==>
      is_strided_covariance{Pre, Post}(cov, ROWS, n, d, ddof) && symmetric(cov, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_variance(cov, d);
    ensures accepted: \result == ANISO_OK ==> strided_accepted{Pre}(ROWS, n, d, work, work_size) &&
      n > ddof && !missing(cov, d) && sample_divisor{Pre}(weights, n, ddof) > 0;
    ensures cause: \result != ANISO_OK ==>
      strided_refused{Pre}(\result, ROWS, n, d, work, work_size) ||
      strided_result_refused{Pre}(\result, ROWS, n, d, ddof, cov);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(cov, ix(d, d, 0)); */
static aniso_status find_covariance(size_t n, size_t d, samples x, const double *weights,
                                    size_t ddof, double *cov, double *work, size_t work_size) {
  aniso_status status = aniso_summarise_batch(n, d, x, weights, ddof, cov, work, work_size);
  if (status != ANISO_OK) return status;
  //@ assert divisor: stream_divisor(work, ddof) == sample_divisor{Pre}(weights, n, ddof);
  /*@ assert cells: \forall integer i, j; 0 <= j <= i < d ==>
        stream_covariance(work, d, ddof, i, j) == strided_covariance{Pre}(ROWS, n, ddof, i, j); */
  status = aniso_read_covariance(d, work, ddof, cov);
  /*@ assert defined: status == ANISO_OK ==>
        is_strided_covariance{Pre, Here}(cov, ROWS, n, d, ddof); */
  //@ assert overflow: status == ANISO_OVERFLOW ==> strided_overflows{Pre}(ROWS, n, d, ddof);
  return status;
}

aniso_status aniso_covariance_f32(size_t n, size_t d, const float *x, size_t stride,
                                  const double *weights, size_t ddof, double *cov, double *work,
                                  size_t work_size) {
  return find_covariance(n, d, float_samples(x, stride), weights, ddof, cov, work, work_size);
}

aniso_status aniso_covariance_strided(size_t n, size_t d, const double *x, size_t stride,
                                      const double *weights, size_t ddof, double *cov, double *work,
                                      size_t work_size) {
  return find_covariance(n, d, double_samples(x, stride), weights, ddof, cov, work, work_size);
}
