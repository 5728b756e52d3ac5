/* Bounds from above and below, in arithmetic that rounds to nearest. Each costs about three
   roundings, and 2^-1070 at zero. A finite result has finite arguments. */
#ifndef ANISO_KERNELS_CERTIFICATE_OUTWARD_H
#define ANISO_KERNELS_CERTIFICATE_OUTWARD_H

#include "kernels/common/guards.h"
#include "linalg/arithmetic.h"
#ifdef __FRAMAC__
#include "spec/rounding.acsl"
#endif

/*@ // If r is finite, so are the arguments, and r is at least x, or at most x.
    predicate above(real a, real b, real x, real r) =
      in_range(r) ==> in_range(a) && in_range(b) && r >= x;
    predicate below(real a, real b, real x, real r) =
      in_range(r) ==> in_range(a) && in_range(b) && r <= x;

    // `gap` is more than rounding to r, and one more rounding near it, can cost.
    predicate clears(real r, real gap) = in_range(gap) ==> in_range(r) &&
      gap >= 2.5 * ANISO_ROUNDOFF * (mag(r) + 0x1p-1021);
    predicate is_slack(real r, real gap) = in_range(gap) ==> in_range(r) &&
      gap >= 0x1.0000000000001p-53 * (mag(r) + 0x1p-1022); */

/*@ assigns \nothing;
    ensures \result == mag(x); */
ANISO_INLINE double magnitude(double x) { return real_abs(x); }

/*@ assigns \nothing;
    ensures in_range(\result) ==> in_range(a) && in_range(b) && \result == (a < b ? b : a); */
ANISO_INLINE double larger(double a, double b) {
  return !is_finite(a) ? a : !is_finite(b) || fl_less(a, b) ? b : a;
}

/*@ assigns \nothing;
    ensures in_range(\result) ==> in_range(a) && in_range(b) && \result == (a < b ? a : b); */
ANISO_INLINE double smaller_of(double a, double b) { return -larger(-a, -b); }

/* At least the error of the operation that gave r. */
/*@ assigns \nothing;
    ensures is_slack(r, \result);
    ensures in_range(\result) ==> in_range(r) && \result > 0 &&
      \forall real x; near(r, x) ==> mag(r - x) <= \result; */
ANISO_INLINE double slack(double r) {
  return fl_mul(fl_add(magnitude(r), 0x1p-1020), 0x1.0000000000004p-53);
}

/*@ assigns \nothing;
    ensures clears(r, \result); */
ANISO_INLINE double clearance(double r) {
  return fl_mul(fl_add(magnitude(r), 0x1p-1019), 0x1.8p-52);
}

/*@ assigns \nothing;
    ensures above(a, b, a + b, \result); */
ANISO_INLINE double add_up(double a, double b) {
  double r = fl_add(a, b);
  return fl_add(r, clearance(r));
}

/*@ assigns \nothing;
    ensures above(a, b, a - b, \result); */
ANISO_INLINE double sub_up(double a, double b) { return add_up(a, -b); }

/*@ assigns \nothing;
    ensures above(a, b, a * b, \result); */
ANISO_INLINE double mul_up(double a, double b) {
  double r = fl_mul(a, b);
  return fl_add(r, clearance(r));
}

/*@ assigns \nothing;
    ensures above(a, b, a / b, \result) && (in_range(\result) ==> !is_zero(b)); */
ANISO_INLINE double div_up(double a, double b) {
  double r = fl_div(a, b);
  return is_finite(b) ? fl_add(r, clearance(r)) : b;
}

/*@ assigns \nothing;
    ensures below(a, b, a + b, \result); */
ANISO_INLINE double add_down(double a, double b) { return -add_up(-a, -b); }

/*@ assigns \nothing;
    ensures below(a, b, a - b, \result); */
ANISO_INLINE double sub_down(double a, double b) { return -add_up(-a, b); }

/*@ assigns \nothing;
    ensures below(a, b, a * b, \result); */
ANISO_INLINE double mul_down(double a, double b) { return -mul_up(-a, b); }

/*@ assigns \nothing;
    ensures below(a, b, a / b, \result) && (in_range(\result) ==> !is_zero(b)); */
ANISO_INLINE double div_down(double a, double b) { return -div_up(-a, b); }

/* The library's root is only a guess here, which a product checks. */
/*@ assigns \nothing;
    ensures in_range(\result) ==> in_range(x) && \result > 0 && \result * \result >= x; */
double aniso_sqrt_up(double x);

/*@ requires 1 <= k <= 562949953421312;
    assigns \nothing;
    ensures in_range(\result) ==> \result >= gamma(k) > 0; */
ANISO_INLINE double gamma_up(size_t k) {
  double share = mul_up(fl_size(k), 0x1p-53), rest = sub_down(1, share);
  double bound = div_up(share, rest);
  return fl_less(0, rest) ? bound : plus_infinity();
}

/* The error of a cell that the seam has stored: k terms, whose magnitudes sum to at most `size`. */
/*@ requires k <= ANISO_MAX_CELLS;
    assigns \nothing;
    ensures in_range(\result) ==> in_range(size) && gamma(k + 2) > 0 &&
      (size >= 0 ==> \result >= gamma(k + 2) * (size + ANISO_TINY));
    ensures \forall real before, exact, s, after; rounded_update(0, before, exact, s, k, after) &&
      in_range(\result) && in_range(after) && 0 <= s <= size ==> mag(after - exact) <= \result; */
double aniso_product_radius(size_t k, double size);

#endif
