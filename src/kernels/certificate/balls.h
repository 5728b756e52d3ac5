/* Midpoint-radius arithmetic. A radius that is not finite encloses everything. */
#ifndef ANISO_KERNELS_CERTIFICATE_BALLS_H
#define ANISO_KERNELS_CERTIFICATE_BALLS_H

#include "kernels/certificate/outward.h"

typedef struct {
  double value, radius;
} enclosure;

#define ENCLOSES(e, exact) encloses((e).value, (e).radius, exact)

/* One more term, which one rounding gave. */
/*@ assigns \nothing;
    ensures \forall real exact, x; ENCLOSES(sum, exact) && (in_range(term) ==> near(term, x)) ==>
      ENCLOSES(\result, exact + x); */
ANISO_INLINE enclosure plus_rounded(enclosure sum, double term) {
  double value = fl_add(sum.value, term);
  return (enclosure){value, add_up(sum.radius, add_up(slack(term), slack(value)))};
}

/* One more term of a sum of products of doubles. */
/*@ assigns \nothing;
    ensures \forall real exact; ENCLOSES(sum, exact) ==> ENCLOSES(\result, mac(exact, x, y)); */
ANISO_INLINE enclosure enclosed_mac(enclosure sum, double x, double y) {
  return plus_rounded(sum, fl_mul(x, y));
}

/*@ assigns \nothing;
    ensures \forall real x, y; ENCLOSES(a, x) && ENCLOSES(b, y) ==> ENCLOSES(\result, x - y); */
enclosure aniso_ball_difference(enclosure a, enclosure b);

/*@ assigns \nothing;
    ensures \forall real x, y; ENCLOSES(a, x) && ENCLOSES(b, y) ==> ENCLOSES(\result, x * y); */
enclosure aniso_ball_product(enclosure a, enclosure b);

/*@ requires divisor > 0;
    assigns \nothing;
    ensures \forall real x; ENCLOSES(a, x) ==> ENCLOSES(\result, x / divisor); */
enclosure aniso_ball_quotient(enclosure a, double divisor);

/* The radius is finite only if all of `a` is positive. */
/*@ assigns \nothing;
    ensures inverse: \forall real x; ENCLOSES(a, x) ==> ENCLOSES(\result, 1 / x);
    ensures positive: \forall real x; ENCLOSES(a, x) && in_range(\result.radius) ==> x > 0; */
enclosure aniso_ball_inverse(enclosure a);

/*@ // All of value ± radius lies within `error` of the candidate.
    predicate reaches_over(real candidate, real error, real value, real radius) =
      in_range(error) ==>
      in_range(candidate) && in_range(radius) && mag(candidate - value) + radius <= error; */

/* Bounds the errors of any candidate, given enclosures of its cells. It uses up the radii. */
/*@ requires \valid_read(SPAN(candidate, count)) && \valid_read(SPAN(values, count));
    requires \valid(SPAN(radii, count)) && \valid(SPAN(error, count));
    requires \separated(SPAN(candidate, count), SPAN(values, count), SPAN(radii, count),
                        SPAN(error, count));
    assigns radii[0 .. count - 1], error[0 .. count - 1];
    ensures covered: \result == ANISO_OK ==> \forall integer e; 0 <= e < count ==>
      in_range(error[e]) &&
      reaches_over(\old(candidate[e]), error[e], \old(values[e]), \old(radii[e]));
    ensures cause: \result != ANISO_OK ==> \result == ANISO_NO_BOUND;
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(error, count); */
aniso_status aniso_cover_candidate(size_t count, const double *candidate, const double *values,
                                   double *radii, double *error);

#endif
