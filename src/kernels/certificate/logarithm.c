/* Near 1 the logarithm hugs its tangent, and it doubles when its argument is squared. So 1 + t, for
   t a 2^56th of the guess, is squared 56 times, and what is then left of x / y is near 1 again. */
#include "kernels/certificate/logarithm.h"

#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/certificate/logarithm.acsl"
#include "proofs/lemmas/certificate/squaring.acsl"
#endif

/*@ requires ENCLOSES(offset, t);
    assigns \nothing;
    ensures ENCLOSES(\result, \log(1 + t)); */
static enclosure by_tangent(enclosure offset) /*@ ghost (double t) */ {
  double reach = aniso_ball_reach(offset);
  if (!is_finite(reach) || !fl_less(reach, 0.5)) return unknown();
  //@ ghost natural_logarithm();
  //@ assert near_one: is_offset(t, 1 + t);
  //@ assert hugging: is_hugging(t, \log(1 + t));
  //@ assert error: lies_within(\log(1 + t), t, mac(mac(0.0, t, t), t, t));
  enclosure square = aniso_ball_mac(exactly(0), offset, offset);
  return aniso_ball_widened(offset, aniso_ball_mac(square, offset, offset));
}

/* For x ≥ y: the power is kept as its offset from 1, which would lose its digits near -1. */
/*@ requires x > 0 && y > 0;
    assigns \nothing;
    ensures ENCLOSES(\result, \log(x / y)); */
static enclosure by_squaring(double x, double y, double guess) {
  double share = magnitude(fl_mul(guess, SHARE_OF_GUESS));
  //@ ghost double t = share;
  //@ ghost natural_logarithm();
  enclosure offset = exactly(share), logarithm = by_tangent(offset) /*@ ghost (t) */;
  /*@ loop invariant 0 <= k <= SQUARINGS && t > -1;
      loop invariant offset: ENCLOSES(offset, t);
      loop invariant logarithm: ENCLOSES(logarithm, \log(1 + t));
      loop assigns k, t, offset, logarithm;
      loop variant SQUARINGS - k; */
  for (int k = 0; k < SQUARINGS; k++) {
    offset = aniso_ball_mac(aniso_ball_sum(offset, offset), offset, offset);
    logarithm = aniso_ball_sum(logarithm, logarithm);
    //@ ghost double next = t + t + t * t;
    //@ assert squared: squares_to(t, next);
    //@ ghost t = next;
  }
  enclosure inverse = aniso_ball_inverse(aniso_ball_sum(exactly(1), offset));
  enclosure left = aniso_ball_product(aniso_ball_quotient(exactly(x), y), inverse);
  //@ ghost double rest = x / y * (1 / (1 + t)) - 1;
  //@ assert left: leaves_rest(x, y, t, rest);
  enclosure last = by_tangent(aniso_ball_difference(left, exactly(1))) /*@ ghost (rest) */;
  return aniso_ball_sum(logarithm, last);
}

enclosure aniso_enclose_log_ratio(double x, double y, double guess) {
  if (fl_less(y, x)) return by_squaring(x, y, guess);
  //@ ghost natural_logarithm();
  //@ assert swapped: swaps(x, y);
  enclosure opposite = by_squaring(y, x, guess);
  return (enclosure){-opposite.value, opposite.radius};
}
