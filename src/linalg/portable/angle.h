/* The choice of a Jacobi rotation. */
#ifndef ANISO_LINALG_PORTABLE_ANGLE_H
#define ANISO_LINALG_PORTABLE_ANGLE_H

#include "linalg/scalar.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/linalg/angle.acsl"
#endif

/* A cosine and a sine, and the 2×2 block [pp pq; pq qq] that they leave. The block is stored, not
   rotated with the rest: its exact zero is what keeps small eigenvalues accurate. */
typedef struct {
  double c, s, pp, pq, qq;
} rotation;

/*@ predicate leaves(rotation g, real pp, real pq, real qq) =
      on_circle(g.c, g.s) && rotates_block(g.c, g.s, pp, pq, qq, g.pp, g.pq, g.qq); */

/* The tangent and the cosine of half the angle of (x, y), whose signed length is r. */
/*@ requires x + r != 0;
    assigns \nothing;
    ensures quotient_of(\result, y, x + r); */
ANISO_INLINE double tangent_of_half(double x, double y, double r) { return y / (x + r); }

/*@ requires r != 0 && (x + r) / (2 * r) >= 0;
    assigns \nothing;
    ensures half_cosine(x, r, \result * \result); */
ANISO_INLINE double cosine_of_half(double x, double r) { return real_sqrt((x + r) / (2 * r)); }

/* The smaller of the two rotations that make the block diagonal. */
/*@ requires !is_zero(pq);
    assigns \nothing;
    ensures leaves(\result, pp, pq, qq) && is_zero(\result.pq); */
ANISO_INLINE rotation clearing_rotation(double pp, double pq, double qq) {
  double x = qq - pp, y = 2 * pq, size = real_abs(x) + real_abs(y);
  //@ ghost double used = 1;
  if (size < 0x1p-480 || size > 0x1p480) {
    double scale = unit_scale(size);
    x *= scale;
    y *= scale;
    //@ ghost used = scale;
  }
  //@ assert scaled: scaled_block(pp, pq, qq, used, x, y) && y != 0;
  double r = with_sign_of(real_sqrt(x * x + y * y), x);
  //@ assert length: signed_length(x, y, r);
  double t = tangent_of_half(x, y, r), c = cosine_of_half(x, r);
  //@ assert half: half_tangent(x, y, r, t);
  //@ assert solves: tangent_for(x, y, t) && cosine_for(t, c * c);
  //@ assert cleared: clears(pp, pq, qq, t, c);
  rotation g = {c, t * c, pp - t * pq, 0, qq + t * pq};
  return g;
}

/* The quarter turn, which exchanges the two diagonal cells. */
/*@ assigns \nothing;
    ensures leaves(\result, pp, pq, qq) && \result.pp == qq && \result.qq == pp; */
ANISO_INLINE rotation quarter_turn(double pp, double pq, double qq) {
  rotation g = {0, 1, qq, -pq, pp};
  return g;
}

#endif
