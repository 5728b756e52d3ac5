#include "kernels/certificate/ball_sums.h"

#ifdef __FRAMAC__
#include "proofs/lemmas/certificate/spread.acsl"
#endif

double aniso_ball_reach(enclosure e) { return add_up(magnitude(e.value), e.radius); }

enclosure aniso_ball_sum(enclosure a, enclosure b) {
  double value = fl_add(a.value, b.value);
  return (enclosure){value, add_up(add_up(a.radius, b.radius), slack(value))};
}

enclosure aniso_ball_mac(enclosure sum, enclosure a, enclosure b) {
  return aniso_ball_sum(sum, aniso_ball_product(a, b));
}

enclosure aniso_ball_axpy(enclosure sum, enclosure a, double y) {
  enclosure centre = enclosed_mac(sum, a.value, y);
  double spread = mul_up(a.radius, magnitude(y));
  //@ assert spreads(a.value, a.radius, y, spread);
  return (enclosure){centre.value, add_up(centre.radius, spread)};
}

enclosure aniso_ball_widened(enclosure e, enclosure error) {
  return (enclosure){e.value, add_up(e.radius, aniso_ball_reach(error))};
}
