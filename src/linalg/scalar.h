/* Scalar functions that the proofs trust: Frama-C sees their contracts and not their bodies.
   proofs/trusted.txt lists them, and the tests compare them with MPFR. */
#ifndef ANISO_LINALG_SCALAR_H
#define ANISO_LINALG_SCALAR_H

#include "linalg/index.h"

#define ANISO_MAX_DOUBLE 0x1.fffffffffffffp1023
#define ANISO_EPSILON 0x1p-52

#ifdef __FRAMAC__
#define ANISO_TRUSTED
#else
#define ANISO_TRUSTED ANISO_INLINE
#endif

/*@ assigns \nothing;
    ensures \result == \abs(x); */
ANISO_TRUSTED double real_abs(double x);

/* x with the sign of y, without a branch. Either sign serves for y = 0. */
/*@ requires x >= 0;
    assigns \nothing;
    ensures (y >= 0 && \result == x) || (y <= 0 && \result == -x); */
ANISO_TRUSTED double with_sign_of(double x, double y);

/*@ requires x >= 0;
    assigns \nothing;
    ensures \result == \sqrt(x);
    ensures \result >= 0 && \result * \result == x && (x > 0 ==> \result > 0); */
ANISO_TRUSTED double real_sqrt(double x);

/* WP's theory of \log holds in any base. The tangent at 1 makes it the natural one. */
/*@ requires x > 0;
    assigns \nothing;
    ensures \result == \log(x);
    ensures tangent: \result <= x - 1; */
ANISO_TRUSTED double real_log(double x);

/* log(x / y), even where the quotient underflows. */
/*@ requires x > 0 && y > 0;
    assigns \nothing;
    ensures \result == \log(x / y);
    ensures tangent: \result <= x / y - 1; */
ANISO_TRUSTED double log_ratio(double x, double y);

/*@ requires x > 0;
    assigns \nothing;
    ensures \result == \pow(x, power) && \result > 0; */
ANISO_TRUSTED double real_pow(double x, double power);

/* x - log(1 + x), to a few ulps however small x is. */
/*@ requires x > -1;
    assigns \nothing;
    ensures \result == x - \log(1 + x);
    ensures tangent: \result >= 0; */
ANISO_TRUSTED double x_minus_log1p(double x);

/* The power of two s that brings s·|x| into [1, 2), as far as 2^-1022 ≤ s ≤ 2^1022 allows, so that
   multiplying by s or 1/s is exact. It is 1 for x = 0. */
/*@ assigns \nothing;
    ensures \result > 0;
    ensures in_range(x) ==> \abs(x) * \result < 4; */
ANISO_TRUSTED double unit_scale(double x);

/* The power of two s that brings s²·|x| into [1, 4), as far as 2^-511 ≤ s ≤ 2^511 allows: a scale
   s² whose root is exact. It is 1 for x = 0. */
/*@ assigns \nothing;
    ensures \result > 0;
    ensures in_range(x) ==> \abs(x) * (\result * \result) < 4; */
ANISO_TRUSTED double unit_root_scale(double x);

/*@ assigns \nothing;
    ensures is_plus_infinity(\result); */
ANISO_TRUSTED double plus_infinity(void);

#ifndef __FRAMAC__
#include "linalg/scalar_bodies.h"
#endif

/* Proved, not trusted. The roots are taken apart so that no product of cells can underflow. */
/*@ requires tolerance >= 0;
    assigns \nothing;
    ensures \result <==> negligible(x, a, b, tolerance); */
ANISO_INLINE bool is_negligible(double x, double a, double b, double tolerance) {
  return x == 0 || real_abs(x) <= tolerance * (real_sqrt(real_abs(a)) * real_sqrt(real_abs(b)));
}

#endif
