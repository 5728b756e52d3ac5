/* What the kernels on the rows of a fitted Gaussian share. */
#ifndef ANISO_KERNELS_DENSITY_ROWS_H
#define ANISO_KERNELS_DENSITY_ROWS_H

#include "kernels/density/fitted.h"

/* The checks of a call whose result has `width` cells for each row. */
/*@ requires (width == d || width == 1) && GAUSSIAN_CALL(x, result, ix(width, n, 0));
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> gaussian_accepted(n, d, gaussian, x) &&
      work != \null && work_size >= gaussian_work(n, d) && !missing(x, ix(d, n, 0)) &&
      !missing(result, ix(width, n, 0));
    ensures cause: \result != ANISO_OK ==>
      gaussian_refused(\result, n, d, gaussian, x, result, ix(width, n, 0), work, work_size); */
aniso_status aniso_check_on_rows(size_t n, size_t d, const double *gaussian, const double *x,
                                 const double *result, size_t width, const double *work,
                                 size_t work_size);

/* Copies `from` (n×d) to `result` if it is finite. */
/*@ requires shape(n, d) && \valid_read(from + CELLS(n, d)) && \valid(result + CELLS(n, d));
    requires \separated(from + CELLS(n, d), result + CELLS(n, d));
    assigns result[CELLS(n, d)];
    ensures copied: \result == ANISO_OK ==> \forall integer k, i; 0 <= k < n && 0 <= i < d ==>
      AT(result, d, k, i) == \old(AT(from, d, k, i));
    ensures cause: \result != ANISO_OK ==> \result == ANISO_OVERFLOW &&
      \exists integer k, i; 0 <= k < n && 0 <= i < d && !in_range(\old(AT(from, d, k, i)));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(result, ix(d, n, 0)); */
aniso_status aniso_store_rows(size_t n, size_t d, const double *from, double *result);

#endif
