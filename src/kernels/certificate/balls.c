#include "kernels/certificate/balls.h"

#include "kernels/common/arrays.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/certificate/balls.acsl"
#endif

enclosure aniso_ball_difference(enclosure a, enclosure b) {
  double value = fl_sub(a.value, b.value);
  return (enclosure){value, add_up(add_up(a.radius, b.radius), slack(value))};
}

enclosure aniso_ball_product(enclosure a, enclosure b) {
  double value = fl_mul(a.value, b.value);
  double first_order =
      add_up(mul_up(magnitude(a.value), b.radius), mul_up(a.radius, magnitude(b.value)));
  double radius = add_up(add_up(first_order, mul_up(a.radius, b.radius)), slack(value));
  //@ assert covers_product(a.value, a.radius, b.value, b.radius, value, radius);
  return (enclosure){value, radius};
}

enclosure aniso_ball_quotient(enclosure a, double divisor) {
  double value = fl_div(a.value, divisor), radius = add_up(div_up(a.radius, divisor), slack(value));
  //@ assert covers_quotient(a.value, a.radius, divisor, value, radius);
  return (enclosure){value, radius};
}

enclosure aniso_ball_inverse(enclosure a) {
  double low = sub_down(a.value, a.radius), value = fl_div(1, a.value);
  if (!fl_less(0, low)) return (enclosure){value, plus_infinity()};
  double share = div_up(a.radius, low), radius = add_up(div_up(share, a.value), slack(value));
  //@ assert covers_inverse(a.value, a.radius, low, share, value, radius);
  return (enclosure){value, radius};
}

/*@ assigns \nothing;
    ensures reaches_over(candidate, \result, value, radius); */
static double reach_from(double candidate, double value, double radius) {
  double gap = fl_sub(candidate, value);
  return add_up(add_up(magnitude(gap), radius), slack(gap));
}

aniso_status aniso_cover_candidate(size_t count, const double *candidate, const double *values,
                                   double *radii, double *error) {
  /*@ loop invariant 0 <= e <= count;
      loop invariant done: \forall integer p; 0 <= p < e ==>
        reaches_over(\at(candidate[p], Pre), radii[p], \at(values[p], Pre), \at(radii[p], Pre));
      loop invariant kept: \forall integer p; e <= p < count ==> radii[p] == \at(radii[p], Pre);
      loop assigns e, radii[0 .. count - 1];
      loop variant count - e; */
  for (size_t e = 0; e < count; e++) radii[e] = reach_from(candidate[e], values[e], radii[e]);
  if (aniso_check_finite(count, radii) != ANISO_OK) return ANISO_NO_BOUND;
  aniso_copy(count, radii, error);
  return ANISO_OK;
}
