/* Encloses the sums of spec/whitening.acsl, for any W. */
#ifndef ANISO_KERNELS_CERTIFICATE_WHITENING_H
#define ANISO_KERNELS_CERTIFICATE_WHITENING_H

#include "kernels/certificate/ball_sums.h"
#ifdef __FRAMAC__
#include "spec/whitening.acsl"
#endif

/*@ requires order(n) && \valid_read(SQUARE(w, n)) && \valid_read(SQUARE(a, n)) && j <= i < n;
    assigns \nothing;
    ensures ENCLOSES(\result, half_sandwich(w, a, n, i, j, i + 1)); */
enclosure aniso_enclose_half_cell(size_t n, const double *w, const double *a, size_t i, size_t j);

/*@ requires order(n) && \valid_read(SQUARE(w, n)) && \valid_read(SQUARE(a, n));
    requires \valid(SPAN(row, 2 * n));
    requires \separated(SPAN(row, 2 * n), \union(SQUARE(w, n), SQUARE(a, n)));
    assigns *SPAN(row, 2 * n);
    ensures ENCLOSES(\result, misfit{Pre}(w, a, n, n)); */
enclosure aniso_enclose_misfit(size_t n, const double *w, const double *a, double *row);

/*@ assigns \nothing;
    ensures \forall real x; ENCLOSES(squares, x) && in_range(\result) ==> has_norm(x, \result); */
double aniso_norm_above(enclosure squares);

/*@ assigns \nothing;
    ensures \result ==> in_range(norm) && norm <= limit; */
ANISO_INLINE bool stays_under(double norm, double limit) {
  return is_finite(norm) && is_finite(limit) && fl_less(norm, limit);
}

/* The theorems need the norms of a misfit, and of the miss of a guess, to stay under this. */
#define SMALL_NORM 0x1p-5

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
