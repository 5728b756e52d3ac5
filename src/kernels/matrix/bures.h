/* The Bures-Wasserstein distance of two Gaussians that have been admitted. */
#ifndef ANISO_KERNELS_MATRIX_BURES_H
#define ANISO_KERNELS_MATRIX_BURES_H

#include "aniso/root.h"
#include "linalg/index.h"

/* With `definite`, the rule has found both to be of full rank. */
/*@ requires order(d) && tolerance >= 0 && READABLE_PAIR(d, mean_p, p, mean_q, q);
    requires \valid(distance) && \valid(SPAN(work, bures_work(d)));
    requires \separated(distance, SPAN(work, bures_work(d)), PAIR_CELLS(d, mean_p, p, mean_q, q));
    assigns *distance, *SPAN(work, bures_work(d));
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*distance) && finite(*distance);
    ensures value: \result == ANISO_OK ==>
      is_distance(*distance, d, mean_p, p, mean_q, q, tolerance);
    ensures overflow: \result == ANISO_OVERFLOW ==>
      distance_overflows(d, mean_p, p, mean_q, q, tolerance);
    ensures untouched: \result != ANISO_OK ==> *distance == \old(*distance);
    ensures cause: \result != ANISO_OK ==>
      \result == ANISO_NOT_CONVERGED || \result == ANISO_OVERFLOW ||
      (\result == ANISO_INDEFINITE &&
       (indefinite_beyond(p, d, tolerance) || indefinite_beyond(q, d, tolerance))); */
aniso_status aniso_bures(size_t d, const double *mean_p, const double *p, const double *mean_q,
                         const double *q, double tolerance, bool definite, double *distance,
                         double *work);

#endif
