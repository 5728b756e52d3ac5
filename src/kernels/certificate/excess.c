/* Let h(t) = t - ln(1 + t). If 1 + x = (1 + t) (1 + r), then h(x) = h(t) + h(r) + t r, and nothing
   cancels. As for a logarithm, 1 + t is squared up from a share of the guess, and r is the rest. */
#include "kernels/certificate/excess.h"

#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/certificate/excess.acsl"
#endif

/*@ requires ENCLOSES(offset, t);
    assigns \nothing;
    ensures ENCLOSES(\result, log_excess(t)) && (in_range(\result.radius) ==> t > -1); */
static enclosure rough_excess(enclosure offset) /*@ ghost (double t) */ {
  double reach = aniso_ball_reach(offset);
  if (!is_finite(reach) || !fl_less(reach, 0.5)) return unknown();
  //@ ghost natural_logarithm();
  //@ assert near_one: is_offset(t, 1 + t);
  //@ assert error: lies_within(log_excess(t), 0.0, mac(mac(0.0, t, t), t, t));
  enclosure square = aniso_ball_mac(exactly(0), offset, offset);
  return aniso_ball_widened(exactly(0), aniso_ball_mac(square, offset, offset));
}

enclosure aniso_enclose_excess(double x, double guess) {
  double share = fl_mul(guess, SHARE_OF_GUESS);
  //@ ghost double t = share;
  //@ ghost natural_logarithm();
  enclosure offset = exactly(share), excess = rough_excess(offset) /*@ ghost (t) */;
  if (!is_finite(excess.radius)) return unknown();
  /*@ loop invariant 0 <= k <= SQUARINGS && t > -1;
      loop invariant offset: ENCLOSES(offset, t);
      loop invariant excess: ENCLOSES(excess, log_excess(t));
      loop assigns k, t, offset, excess;
      loop variant SQUARINGS - k; */
  for (int k = 0; k < SQUARINGS; k++) {
    excess = aniso_ball_mac(aniso_ball_sum(excess, excess), offset, offset);
    offset = aniso_ball_mac(aniso_ball_sum(offset, offset), offset, offset);
    //@ ghost double next = t + t + t * t;
    //@ assert squared: compounds(next, t, t);
    //@ ghost t = next;
  }
  enclosure inverse = aniso_ball_inverse(aniso_ball_sum(exactly(1), offset));
  enclosure rest = aniso_ball_product(aniso_ball_difference(exactly(x), offset), inverse);
  //@ ghost double r = (x - t) * (1 / (1 + t));
  //@ assert rest: is_rest(x, t, r);
  enclosure last = rough_excess(rest) /*@ ghost (r) */;
  if (!is_finite(last.radius)) return unknown();
  //@ assert whole: compounds(x, t, r);
  return aniso_ball_mac(aniso_ball_sum(excess, last), offset, rest);
}
