#include "kernels/certificate/outward.h"

#include "kernels/candidate/scalar.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/certificate/outward.acsl"
#endif

double aniso_sqrt_up(double x) {
  double root = aniso_guess_root(x), square = mul_down(root, root);
  bool holds = is_finite(x) && is_finite(square) && fl_less(0, root) && fl_less(x, square);
  return holds ? root : plus_infinity();
}

double aniso_product_radius(size_t k, double size) {
  double share = gamma_up(k + 2), padded = add_up(size, 0x1p-1020), radius = mul_up(share, padded);
  //@ assert in_range(radius) ==> radius_covers(gamma(k + 2), share, size, padded, radius);
  //@ assert in_range(radius) ==> covers_sizes(gamma(k + 2), size, radius);
  return radius;
}
