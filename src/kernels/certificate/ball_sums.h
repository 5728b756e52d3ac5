/* Sums of enclosures, and the way from a double to an enclosure and back. */
#ifndef ANISO_KERNELS_CERTIFICATE_BALL_SUMS_H
#define ANISO_KERNELS_CERTIFICATE_BALL_SUMS_H

#include "kernels/certificate/balls.h"
#include "kernels/certificate/outward.h"

/*@ assigns \nothing;
    ensures ENCLOSES(\result, x); */
ANISO_INLINE enclosure exactly(double x) { return (enclosure){x, is_finite(x) ? 0 : x}; }

/*@ assigns \nothing;
    ensures !in_range(\result.radius); */
ANISO_INLINE enclosure unknown(void) { return (enclosure){0, plus_infinity()}; }

/* No number that e encloses is larger in magnitude. */
/*@ assigns \nothing;
    ensures \forall real x; ENCLOSES(e, x) && in_range(\result) ==> mag(x) <= \result; */
double aniso_ball_reach(enclosure e);

/*@ assigns \nothing;
    ensures \forall real x, y; ENCLOSES(a, x) && ENCLOSES(b, y) ==> ENCLOSES(\result, x + y); */
enclosure aniso_ball_sum(enclosure a, enclosure b);

/*@ assigns \nothing;
    ensures \forall real s, x, y; ENCLOSES(sum, s) && ENCLOSES(a, x) && ENCLOSES(b, y) ==>
      ENCLOSES(\result, mac(s, x, y)); */
enclosure aniso_ball_mac(enclosure sum, enclosure a, enclosure b);

/* The same for an exact factor, whose zero radius would make slow subnormal numbers. */
/*@ assigns \nothing;
    ensures \forall real s, x; ENCLOSES(sum, s) && ENCLOSES(a, x) ==>
      ENCLOSES(\result, mac(s, x, y)); */
enclosure aniso_ball_axpy(enclosure sum, enclosure a, double y);

/*@ predicate lies_within(real x, real nearby, real distance) = mag(x - nearby) <= distance; */

/*@ assigns \nothing;
    ensures \forall real x, nearby, distance; lies_within(x, nearby, distance) &&
      ENCLOSES(e, nearby) && ENCLOSES(error, distance) ==> ENCLOSES(\result, x); */
enclosure aniso_ball_widened(enclosure e, enclosure error);

#endif
