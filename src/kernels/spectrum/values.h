/* From a route's eigenvalues to the values that the caller receives. */
#ifndef ANISO_KERNELS_SPECTRUM_VALUES_H
#define ANISO_KERNELS_SPECTRUM_VALUES_H

#include "kernels/covariance/samples.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/spectrum/sorted.acsl"
#endif

/* The magnitudes of `count` eigenvalues, unscaled and sorted, and then zeros up to m. */
/*@ requires count <= m && divisor > 0 && \valid_read(SPAN(eigenvalues, count));
    requires \valid(SPAN(values, m)) && \separated(SPAN(eigenvalues, count), SPAN(values, m));
    requires descending(eigenvalues, count);
    assigns *SPAN(values, m);
    ensures sorted: descending(values, m);
    ensures nonnegative: \forall integer i; 0 <= i < m ==> is_nonnegative(values[i]);
    ensures sum: value_sum(values, m) ==
      unscaled(magnitude_sum{Pre}(eigenvalues, count), divisor, unit, unit);
    ensures first: count > 0 ==>
      values[0] >= unscaled(\abs(\old(eigenvalues[0])), divisor, unit, unit);
    ensures zeros: \forall integer i; count <= i < m ==> is_zero(values[i]);
    ensures near: values_follow{Pre, Post}(
      values, eigenvalues, count, sorting_slack{Pre}(eigenvalues, count), divisor, unit); */
void aniso_write_values(size_t m, size_t count, const double *eigenvalues, double divisor,
                        double unit, double *values);

#endif
