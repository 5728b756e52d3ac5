/* Enclosures of the cells of a covariance. */
#ifndef ANISO_KERNELS_CERTIFICATE_COVARIANCE_CELLS_H
#define ANISO_KERNELS_CERTIFICATE_COVARIANCE_CELLS_H

#include "linalg/index.h"
#ifdef __FRAMAC__
#include "spec/errors.acsl"
#endif

/* Fills `values` and `radii` (d×d). Returns false if a centred sample overflows. */
/*@ requires shape(n, d) && ddof < n && order(d) && order(d + 1) && \valid_read(x + CELLS(n, d));
    requires \valid(SQUARE(values, d)) && \valid(SQUARE(radii, d)) &&
      \valid(SPAN(work, gram_work(d)));
    requires \separated(x + CELLS(n, d), SQUARE(values, d), SQUARE(radii, d), SPAN(work,
                                                                                   gram_work(d)));
    assigns values[CELLS(d, d)], radii[CELLS(d, d)], work[0 .. gram_work(d) - 1];
    ensures \result ==> encloses_covariance{Pre, Post}(values, radii, x, n, d, ddof); */
bool aniso_enclose_covariance(size_t n, size_t d, const double *x, size_t ddof, double *values,
                              double *radii, double *work);

#endif
