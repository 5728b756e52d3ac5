/* A batch of covariances. */
#include "kernels/batch/items.h"
#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/batch/items.acsl"
#include "proofs/lemmas/batch/tables.acsl"
#endif

#define TABLE(k) TABLE_AT(x, n, d, k)
#define COV(k) MATRIX_AT(covs, d, k)

size_t aniso_covariance_batch_workspace(size_t n, size_t d) {
  return aniso_covariance_workspace(n, d);
}

/*@ requires order(d) && shape(n, d) && !missing(x, ix(d, n, 0)) && !missing(cov, ix(d, d, 0));
    requires \valid_read(x + CELLS(n, d)) && \valid(SQUARE(cov, d));
    requires work != \null && \valid(SPAN(work, work_size)) && work_size >= covariance_work(d);
    requires APART(work, work_size, x, ix(d, n, 0)) && APART(work, work_size, cov, ix(d, d, 0));
    assigns *SQUARE(cov, d), *SPAN(work, work_size);
    ensures \result == ANISO_OK ==> covariance_of{Pre, Post}(cov, x, n, d, ddof);
    ensures \result != ANISO_OK ==> table_refused{Pre}(\result, x, n, d, ddof);
    ensures \result != ANISO_OK ==> unchanged{Pre, Post}(cov, ix(d, d, 0)); */
static aniso_status one_covariance(size_t n, size_t d, const double *x, size_t ddof, double *cov,
                                   double *work, size_t work_size) {
  return aniso_covariance(n, d, x, ddof, cov, work, work_size);
}

aniso_status aniso_covariance_batch(size_t count, size_t n, size_t d, const double *x, size_t ddof,
                                    double *covs, aniso_status *statuses, double *work,
                                    size_t work_size) {
  size_t needed = aniso_covariance_batch_workspace(n, d);
  if (needed == 0) return ANISO_TOO_LARGE;
  size_t table = cells(n, d), square = cells(d, d);
  aniso_status status =
      aniso_check_batch(count, x, table, covs, square, statuses, work, work_size, needed);
  if (status == ANISO_OK)
    status = unless_overlapping(status, x, cells(count, table), covs, cells(count, square));
  if (status != ANISO_OK) return status;
  /*@ loop invariant 0 <= k <= count;
      loop invariant accepted: \forall integer j; 0 <= j < k && statuses[j] == ANISO_OK ==>
        covariance_of{Pre, Here}(COV(j), TABLE(j), n, d, ddof);
      loop invariant refused: \forall integer j; 0 <= j < k && statuses[j] != ANISO_OK ==>
        table_refused{Pre}(statuses[j], TABLE(j), n, d, ddof);
      loop invariant untouched: \forall integer j; 0 <= j < count &&
        (k <= j || statuses[j] != ANISO_OK) ==> unchanged{Pre, Here}(COV(j), ix(d, d, 0));
      loop assigns k, *SPAN(covs, MATRICES(count, d)), *SPAN(statuses, count),
        *SPAN(work, work_size);
      loop variant count - k; */
  for (size_t k = 0; k < count; k++) {
    //@ assert input: same_table{Pre, Here}(TABLE(k), n, d);
    statuses[k] = one_covariance(n, d, input_at(count, table, x, k), ddof,
                                 output_at(count, square, covs, k), work, work_size);
    /*@ assert others: \forall integer j; 0 <= j < count && j != k ==>
          unchanged{LoopCurrent, Here}(COV(j), ix(d, d, 0)); */
  }
  return aniso_first_refusal(count, statuses);
}
