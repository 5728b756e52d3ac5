/* The two ways to a factor, and the check of one. They read a's lower triangle. */
#ifndef ANISO_KERNELS_DENSITY_ROUTES_H
#define ANISO_KERNELS_DENSITY_ROUTES_H

#include "kernels/density/factor.h"

#define ROUTE_ARRAYS                                                        \
  (order(d) && \valid_read(SQUARE(a, d)) && \valid(SPAN(units, d)) && \valid(SPAN(pivots, d)) && \
   \valid(SQUARE(f, d)) && \valid(SPAN(spare, spare_work(d))) &&                               \
   \separated(SQUARE(a, d), SPAN(units, d), SPAN(pivots, d), SQUARE(f, d), \
               SPAN(spare, spare_work(d))))
#define ROUTE_OUTPUTS *SPAN(units, d), *SPAN(pivots, d), *SQUARE(f, d), *SPAN(spare, spare_work(d))

/* Returns false at a variance or a pivot that is not positive. */
/*@ requires ROUTE_ARRAYS;
    assigns ROUTE_OUTPUTS;
    ensures \result ==> has_pivots(f, pivots, d, d) && factors_exactly(f, units, a, d); */
bool aniso_factor_plainly(size_t d, const double *a, double *units, double *pivots, double *f,
                          double *spare);

/* Takes up to `most` pivots above `least` from the correlations. Returns their number, or d + 1 if
   they leave out more than `limit`. */
/*@ requires ROUTE_ARRAYS && least >= 0 && limit >= 0;
    assigns ROUTE_OUTPUTS;
    ensures \result <= d ==>
      has_pivots(f, pivots, \result, d) && factors_within(f, units, a, d, limit); */
size_t aniso_factor_pivoted(size_t d, const double *a, size_t most, double least, double limit,
                            double *units, double *pivots, double *f, double *spare);

/* Whether F Fᵀ is within `limit` of a's correlations, whose units it stores. */
/*@ requires order(d) && limit >= 0 && \valid_read(SQUARE(a, d)) && \valid_read(SQUARE(f, d));
    requires \valid(SPAN(units, d)) && \valid(SPAN(spare, spare_work(d)));
    requires \separated(SQUARE(a, d), SQUARE(f, d), SPAN(units, d), SPAN(spare, spare_work(d)));
    assigns *SPAN(units, d), *SPAN(spare, spare_work(d));
    ensures \result ==> factors_within(f, units, a, d, limit); */
bool aniso_factor_is_close(size_t d, const double *a, const double *f, double limit, double *units,
                           double *spare);

#endif
