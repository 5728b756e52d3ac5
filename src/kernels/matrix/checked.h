/* The root of a definite matrix and its inverse, from a proposal that is checked. Both return
   false, with the result untouched, if there is none or it fails. */
#ifndef ANISO_KERNELS_MATRIX_CHECKED_H
#define ANISO_KERNELS_MATRIX_CHECKED_H

#include "aniso/root.h"
#include "linalg/index.h"

#ifdef __FRAMAC__
#define CHECKED_ARRAYS \
  (order(d) && \valid_read(SQUARE(a, d)) && \valid(SQUARE(result, d)) && \
   \valid(SPAN(work, mend_work(d))) && \
   \separated(SQUARE(a, d), SQUARE(result, d), SPAN(work, mend_work(d))))
#endif

/*@ requires CHECKED_ARRAYS;
    assigns *SQUARE(result, d), *SPAN(work, mend_work(d));
    ensures symmetric: \result ==> symmetric(result, d);
    ensures semidefinite: \result ==> no_negative_form(result, d);
    ensures square: \result ==> squares_to(result, a, d, 0.0);
    ensures untouched: !\result ==> unchanged{Pre, Post}(result, ix(d, d, 0)); */
bool aniso_checked_root(size_t d, const double *a, double *result, double *work);

/*@ requires CHECKED_ARRAYS;
    assigns *SQUARE(result, d), *SPAN(work, mend_work(d));
    ensures symmetric: \result ==> symmetric(result, d);
    ensures semidefinite: \result ==> no_negative_form(result, d);
    ensures inverse: \result ==> is_inverse_root(result, a, d);
    ensures untouched: !\result ==> unchanged{Pre, Post}(result, ix(d, d, 0)); */
bool aniso_checked_inverse_root(size_t d, const double *a, double *result, double *work);

#endif
