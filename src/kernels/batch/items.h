/* What the batch kernels share: the checks of a call, its items and its result. */
#ifndef ANISO_KERNELS_BATCH_ITEMS_H
#define ANISO_KERNELS_BATCH_ITEMS_H

#include "aniso/batch.h"
#include "linalg/index.h"

/* Items have `size` cells in x and `result_size` in `results`. The caller says if those two may
   overlap. */
/*@ requires APART(x, ix(size, count, 0), work, work_size);
    requires APART(results, ix(result_size, count, 0), work, work_size);
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> shape(count, size) && shape(count, result_size) &&
      work != \null && work_size >= needed && (count > 0 ==> statuses != \null) &&
      !missing(x, ix(size, count, 0)) && !missing(results, ix(result_size, count, 0));
    ensures cause: \result != ANISO_OK ==> !batch_ran(\result) &&
      batch_refused(\result, count, x, size, results, result_size, statuses, work, work_size,
                    needed); */
aniso_status aniso_check_batch(size_t count, const double *x, size_t size, const double *results,
                               size_t result_size, const aniso_status *statuses, const double *work,
                               size_t work_size, size_t needed);

/*@ requires \valid_read(SPAN(statuses, count));
    assigns \nothing;
    ensures is_first_refusal(\result, statuses, count); */
aniso_status aniso_first_refusal(size_t count, const aniso_status *statuses);

/* Item k of an input, and of an output. An array of empty items may be null, and takes no offset. */
/*@ requires shape(count, size) && k < count;
    assigns \nothing;
    ensures \result == ITEM_AT(x, size, k);
    ensures 0 <= ix(size, k, 0) <= ix(size, count, 0) - size; */
ANISO_INLINE const double *input_at(size_t count, size_t size, const double *x, size_t k) {
  return size == 0 ? x : x + row_start(count, size, k);
}

/*@ requires shape(count, size) && k < count;
    assigns \nothing;
    ensures \result == ITEM_AT(x, size, k);
    ensures 0 <= ix(size, k, 0) <= ix(size, count, 0) - size; */
ANISO_INLINE double *output_at(size_t count, size_t size, double *x, size_t k) {
  return size == 0 ? x : x + row_start(count, size, k);
}

#endif
