/* Encloses the sums of spec/whitening.acsl, for any W. */
#ifndef ANISO_KERNELS_CERTIFICATE_WHITENING_H
#define ANISO_KERNELS_CERTIFICATE_WHITENING_H

#include "kernels/certificate/ball_sums.h"
#ifdef __FRAMAC__
#include "spec/whitening.acsl"
#endif

typedef struct {
  enclosure trace, misfit;
} whitening;

/* `measures` encloses the sums over k rows of W A Wᵀ, as they are in `state`. */
#define MEASURES(measures, state, w, a, n, k)                       \
  (ENCLOSES((measures).trace, sandwich_trace{state}(w, a, n, k)) && \
   ENCLOSES((measures).misfit, misfit{state}(w, a, n, k)))

/*@ requires order(n) && \valid_read(SQUARE(w, n)) && \valid_read(SQUARE(a, n));
    requires \valid(SPAN(row, 2 * n));
    requires \separated(SPAN(row, 2 * n), \union(SQUARE(w, n), SQUARE(a, n)));
    assigns *SPAN(row, 2 * n);
    ensures MEASURES(\result, Pre, w, a, n, n); */
whitening aniso_measure_whitening(size_t n, const double *w, const double *a, double *row);

/* It is infinite unless it is small enough for the theorems. */
/*@ assigns \nothing;
    ensures \forall real x; ENCLOSES(misfit, x) && in_range(\result) ==>
      small_misfit(x, \result); */
double aniso_misfit_norm(enclosure misfit);

/*@ requires order(n) && \valid_read(SQUARE(w, n));
    assigns \nothing;
    ensures \result ==> positive_diagonal(w, n); */
bool aniso_has_positive_diagonal(size_t n, const double *w);

/*@ requires order(n) && \valid_read(SQUARE(w, n));
    requires NULL_OR_READABLE(mean_p, n) && NULL_OR_READABLE(mean_q, n);
    assigns \nothing;
    ensures ENCLOSES(\result, gap_squares(w, mean_p, mean_q, n, n)); */
enclosure aniso_enclose_gap(size_t n, const double *w, const double *mean_p, const double *mean_q);

#endif
