/* The positive part of a symmetric matrix. */
#ifndef ANISO_KERNELS_DENSITY_CLIP_H
#define ANISO_KERNELS_DENSITY_CLIP_H

#include "aniso/nearest.h"
#include "linalg/linalg.h"

#define CLIP_OUTPUTS                                                                 \
  SQUARE(result, d), SQUARE(dd, d), SQUARE(v, d), SPAN(levels, d), SQUARE(trial, d), \
      SPAN(work, eigen_work(d))
#define CLIP_WRITES                                                                       \
  *SQUARE(result, d), *SQUARE(dd, d), *SQUARE(v, d), *SPAN(levels, d), *SQUARE(trial, d), \
      *SPAN(work, eigen_work(d))
#define CLIP_ARRAYS \
  (order(d) && \valid_read(SQUARE(s, d)) && \valid(SQUARE(result, d)) && \valid(SQUARE(dd, d)) && \
   \valid(SQUARE(v, d)) && \valid(SPAN(levels, d)) && \valid(SQUARE(trial, d)) &&                 \
   \valid(SPAN(work, eigen_work(d))) && \separated(SQUARE(s, d), CLIP_OUTPUTS))

/* Works on factor·S. A result that overflows is left in `work`. */
/*@ requires CLIP_ARRAYS && symmetric(s, d) && factor > 0;
    assigns CLIP_WRITES;
    ensures value: \result == ANISO_OK ==>
      symmetric(result, d) && no_negative_form(result, d) && is_positive_part(result, s, d);
    ensures cause: \result != ANISO_OK ==> \result == ANISO_NOT_CONVERGED ||
      (\result == ANISO_OVERFLOW && is_positive_part(work, s, d) && !all_finite(work, ix(d, d, 0)));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(result, ix(d, d, 0)); */
aniso_status aniso_clip(size_t d, const double *s, double factor, double *result, double *dd,
                        double *v, double *levels, double *trial, double *work);

#endif
