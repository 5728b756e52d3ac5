/* Centres and scales for the bounds on a covariance and on its multiple, which hold for any. */
#ifndef ANISO_KERNELS_CANDIDATE_FRAME_H
#define ANISO_KERNELS_CANDIDATE_FRAME_H

#include "linalg/index.h"

/* For each column, the double nearest its mean and a power of two that undoes its spread. */
/*@ requires shape(n, d) && n > 0 && \valid_read(x + CELLS(n, d));
    requires \valid(SPAN(centre, d)) && \valid(SPAN(scale, d));
    requires \separated(x + CELLS(n, d), SPAN(centre, d), SPAN(scale, d));
    assigns centre[0 .. d - 1], scale[0 .. d - 1]; */
void aniso_guess_frame(size_t n, size_t d, const double *x, double *centre, double *scale);

/* A power of two that brings the largest cell near 1. */
/*@ requires \valid_read(SPAN(a, count));
    assigns \nothing; */
double aniso_guess_scale(size_t count, const double *a);

#endif
