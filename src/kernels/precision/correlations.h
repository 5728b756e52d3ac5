/* The correlation matrix R of a, from its lower triangle. A variance that is not positive is that
   of a constant, which is uncorrelated with the others. */
#ifndef ANISO_KERNELS_PRECISION_CORRELATIONS_H
#define ANISO_KERNELS_PRECISION_CORRELATIONS_H

#include "aniso/precision.h"
#include "linalg/scalar.h"

/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SPAN(units, d));
    requires \separated(SQUARE(a, d), SPAN(units, d));
    assigns *SPAN(units, d);
    ensures \forall integer s; 0 <= s < d ==>
      units[s] == inverse_deviation(\old(AT(a, d, s, s))); */
void aniso_inverse_deviations(size_t d, const double *a, double *units);

/* The lower triangle of R + shift·I into b. `units` receives the inverse deviations. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SPAN(units, d)) && \valid(SQUARE(b, d));
    requires \separated(SQUARE(a, d), SPAN(units, d), SQUARE(b, d));
    assigns *SPAN(units, d), *SQUARE(b, d);
    ensures cells: \forall integer i, j; 0 <= j <= i < d ==>
      AT(b, d, i, j) == shifted_correlation{Pre}(a, d, shift, i, j); */
void aniso_correlate(size_t d, const double *a, double shift, double *units, double *b);

/* Whether R + shift·I is positive definite. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SPAN(work, mend_work(d)));
    requires \separated(SQUARE(a, d), SPAN(work, mend_work(d)));
    assigns *SPAN(work, mend_work(d));
    ensures definite: definite_correlations{Pre}(a, d, shift) ==> \result; */
bool aniso_correlations_are_definite(size_t d, const double *a, double shift, double *work);

/* The length of R's longest row. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SPAN(work, mend_work(d)));
    requires \separated(SQUARE(a, d), SPAN(work, mend_work(d)));
    assigns *SPAN(work, mend_work(d)); */
double aniso_longest_row(size_t d, const double *a, double *work);

#endif
