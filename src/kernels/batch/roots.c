/* A batch of square roots. */
#include "kernels/batch/items.h"
#include "kernels/common/misuse.h"
#include "kernels/precision/admit.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/batch/items.acsl"
#include "proofs/lemmas/batch/roots.acsl"
#endif

#define MATRIX(k) MATRIX_AT(a, d, k)
#define ROOT(k) MATRIX_AT(roots, d, k)
#define BESIDE(v) beside_batch(v, d, roots, count, work, work_size)

size_t aniso_sqrt_batch_workspace(size_t d) { return aniso_power_workspace(d); }

/*@ requires order(d) && is_precision(precision);
    requires !missing(a, ix(d, d, 0)) && !missing(root, ix(d, d, 0));
    requires \valid_read(SQUARE(a, d)) && \valid(SQUARE(root, d));
    requires work != \null && \valid(SPAN(work, work_size)) && work_size >= power_work(d);
    requires \separated(SQUARE(a, d), SQUARE(root, d), SPAN(work, work_size));
    assigns *SQUARE(root, d), *SPAN(work, work_size);
    ensures \result == ANISO_OK ==> is_root{Pre, Post}(root, a, d, tolerance);
    ensures \result == ANISO_OK ==> \forall double *v; row_form(root, v, d, 0, d) >= 0;
    ensures \result != ANISO_OK ==> root_refused{Pre}(\result, a, d, tolerance);
    ensures \result != ANISO_OK ==> unchanged{Pre, Post}(root, ix(d, d, 0)); */
static aniso_status one_root(size_t d, const double *a, aniso_precision precision, double tolerance,
                             double *root, double *work, size_t work_size) {
  return aniso_sqrt_rounded(d, a, precision, tolerance, root, NULL, work, work_size);
}

aniso_status aniso_sqrt_batch(size_t count, size_t d, const double *a, aniso_precision precision,
                              double tolerance, double *roots, aniso_status *statuses, double *work,
                              size_t work_size) {
  size_t needed = aniso_sqrt_batch_workspace(d);
  if (needed == 0) return ANISO_TOO_LARGE;
  size_t square = cells(d, d);
  aniso_status status =
      aniso_check_batch(count, a, square, roots, square, statuses, work, work_size, needed);
  if (status == ANISO_OK && (const double *)roots != a)
    status = unless_overlapping(status, a, cells(count, square), roots, cells(count, square));
  status = aniso_check_precision(status, precision);
  if (status != ANISO_OK) return status;
  /*@ loop invariant 0 <= k <= count;
      loop invariant accepted: \forall integer j; 0 <= j < k && statuses[j] == ANISO_OK ==>
        is_root{Pre, Here}(ROOT(j), MATRIX(j), d, tolerance);
      loop invariant semidefinite: \forall integer j, double *v; 0 <= j < k &&
        statuses[j] == ANISO_OK && BESIDE(v) ==> row_form(ROOT(j), v, d, 0, d) >= 0;
      loop invariant refused: \forall integer j; 0 <= j < k && statuses[j] != ANISO_OK ==>
        root_refused{Pre}(statuses[j], MATRIX(j), d, tolerance);
      loop invariant untouched: \forall integer j; 0 <= j < count &&
        (k <= j || statuses[j] != ANISO_OK) ==> unchanged{Pre, Here}(ROOT(j), ix(d, d, 0));
      loop assigns k, *SPAN(roots, MATRICES(count, d)), *SPAN(statuses, count),
        *SPAN(work, work_size);
      loop variant count - k; */
  for (size_t k = 0; k < count; k++) {
    //@ assert input: same_matrix{Pre, Here}(MATRIX(k), d);
    statuses[k] = one_root(d, input_at(count, square, a, k), precision, tolerance,
                           output_at(count, square, roots, k), work, work_size);
    /*@ assert others: \forall integer j; 0 <= j < count && j != k ==>
          same_root{LoopCurrent, Here}(ROOT(j), MATRIX(j), d); */
    /*@ assert forms: \forall integer j, double *v; 0 <= j < k && BESIDE(v) ==>
          same_form{LoopCurrent, Here}(ROOT(j), v, d); */
  }
  return aniso_first_refusal(count, statuses);
}
