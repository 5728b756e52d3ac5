/* A batch of KLs. */
#include "kernels/batch/items.h"
#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"
#include "kernels/precision/admit.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/batch/items.acsl"
#include "proofs/lemmas/batch/pairs.acsl"
#include "proofs/lemmas/common/sizes.acsl"
#endif

size_t aniso_kl_batch_workspace(size_t d) { return aniso_kl_workspace(d); }

/*@ requires shape(count, d) && k < count;
    assigns \nothing;
    ensures \result == mean_of(means, d, k); */
static const double *mean_in(size_t count, size_t d, const double *means, size_t k) {
  return means ? input_at(count, d, means, k) : NULL;
}

/*@ requires order(d) && is_precision(precision_p) && is_precision(precision_q);
    requires !missing(p, ix(d, d, 0)) && !missing(q, ix(d, d, 0));
    requires READABLE_PAIR(d, mean_p, p, mean_q, q) && \valid(kl);
    requires work != \null && \valid(SPAN(work, work_size)) && work_size >= kl_work(d);
    requires \separated(PAIR_CELLS(d, mean_p, p, mean_q, q), kl, SPAN(work, work_size));
    assigns *kl, *SPAN(work, work_size);
    ensures \result == ANISO_OK ==> is_nonnegative(*kl) && finite_pair{Pre}(d, mean_p, p, mean_q, q);
    ensures \result != ANISO_OK ==> *kl == \old(*kl) &&
      kl_item_refused{Pre}(\result, d, mean_p, p, mean_q, q, tolerance); */
static aniso_status one_kl(size_t d, const double *mean_p, const double *p,
                           aniso_precision precision_p, const double *mean_q, const double *q,
                           aniso_precision precision_q, double tolerance, double *kl, double *work,
                           size_t work_size) {
  return aniso_kl_rounded(d, mean_p, p, precision_p, mean_q, q, precision_q, tolerance, kl, NULL,
                          NULL, NULL, work, work_size);
}

/*@ requires \separated(SPAN(x, size), SPAN(kls, count), SPAN(work, work_size));
    assigns \nothing;
    ensures \result == status; */
static aniso_status unless_written(aniso_status status, const double *x, size_t size,
                                   const double *kls, size_t count, const double *work,
                                   size_t work_size) {
  status = unless_overlapping(status, x, size, kls, count);
  return unless_overlapping(status, x, size, work, work_size);
}

aniso_status aniso_kl_batch(size_t count, size_t d, const double *mean_p, const double *cov_p,
                            aniso_precision precision_p, const double *mean_q, const double *cov_q,
                            aniso_precision precision_q, double tolerance, double *kls,
                            aniso_status *statuses, double *work, size_t work_size) {
  size_t needed = aniso_kl_batch_workspace(d);
  if (needed == 0) return ANISO_TOO_LARGE;
  size_t square = cells(d, d);
  aniso_status status =
      aniso_check_batch(count, cov_p, square, kls, 1, statuses, work, work_size, needed);
  if (status != ANISO_OK) return status;
  //@ assert means_fit: d <= square && shape(count, d);
  size_t covariances = cells(count, square), means = cells(count, d);
  if (is_missing(cov_q, covariances)) return ANISO_NULL_POINTER;
  status = unless_overlapping(status, cov_p, covariances, kls, count);
  status = unless_written(status, cov_q, covariances, kls, count, work, needed);
  status = unless_written(status, mean_p, means, kls, count, work, needed);
  status = unless_written(status, mean_q, means, kls, count, work, needed);
  status = aniso_check_precision(aniso_check_precision(status, precision_p), precision_q);
  if (status != ANISO_OK) return status;
  /*@ loop invariant 0 <= k <= count;
      loop invariant accepted: \forall integer j; 0 <= j < k && statuses[j] == ANISO_OK ==>
        is_nonnegative(kls[j]) && finite_pair{Pre}(PAIR_AT(j));
      loop invariant refused: \forall integer j; 0 <= j < k && statuses[j] != ANISO_OK ==>
        kl_item_refused{Pre}(statuses[j], PAIR_AT(j), tolerance);
      loop invariant untouched: \forall integer j; 0 <= j < count &&
        (k <= j || statuses[j] != ANISO_OK) ==> kls[j] == \at(kls[j], Pre);
      loop assigns k, *SPAN(kls, count), *SPAN(statuses, count), *SPAN(work, work_size);
      loop variant count - k; */
  for (size_t k = 0; k < count; k++) {
    //@ assert p: same_gaussian{Pre, Here}(d, mean_of(mean_p, d, k), MATRIX_AT(cov_p, d, k));
    //@ assert q: same_gaussian{Pre, Here}(d, mean_of(mean_q, d, k), MATRIX_AT(cov_q, d, k));
    //@ assert input: same_pair{Pre, Here}(PAIR_AT(k));
    statuses[k] =
        one_kl(d, mean_in(count, d, mean_p, k), input_at(count, square, cov_p, k), precision_p,
               mean_in(count, d, mean_q, k), input_at(count, square, cov_q, k), precision_q,
               tolerance, kls + k, work, work_size);
  }
  return aniso_first_refusal(count, statuses);
}
