/* The outward operations against MPFR, over the whole range of doubles and beyond it. */
#include <float.h>
#include <math.h>
#include <mpfr.h>

#include "kernels/certificate/outward.h"
#include "support/runner.h"

static double any_double(trial *t) {
  static const double special[] = {0, 1, DBL_TRUE_MIN, DBL_MIN, DBL_MAX, INFINITY, NAN};
  int reach = random_below(t, 2) ? 3 : 1074;
  double size = random_below(t, 4) ? ldexp(uniform(t), random_int(t, -reach, reach))
                                   : special[random_below(t, COUNT(special))];
  return random_below(t, 2) ? size : -size;
}

typedef struct {
  double (*up)(double, double), (*down)(double, double);
  int (*exact)(mpfr_ptr, mpfr_srcptr, double, mpfr_rnd_t);
} operation;

static const operation operations[] = {{add_up, add_down, mpfr_add_d},
                                       {sub_up, sub_down, mpfr_sub_d},
                                       {mul_up, mul_down, mpfr_mul_d},
                                       {div_up, div_down, mpfr_div_d}};

/* `side` is 1 for a bound from above, and -1 for one from below. */
static void expect_bound(trial *t, const operation *o, double a, double b, int side) {
  double bound = side > 0 ? o->up(a, b) : o->down(a, b);
  mpfr_rnd_t outward = side > 0 ? MPFR_RNDU : MPFR_RNDD;
  MPFR_DECL_INIT(exact, 64);
  mpfr_set_d(exact, a, outward);
  o->exact(exact, exact, b, outward);
  double closest = mpfr_get_d(exact, outward);
  if (!isfinite(a) || !isfinite(b) || !isfinite(closest)) {
    EXPECT(t, !isfinite(bound));
  } else if (isfinite(bound) || fabs(closest) < DBL_MAX / 2) {
    double excess = side * (bound - closest);
    EXPECT(t, excess >= 0 && excess <= 3 * DBL_EPSILON * fabs(closest) + 0x1p-1069);
  }
}

static void operations_enclose_closely(trial *t) {
  double a = any_double(t), b = any_double(t);
  describe(t, "a %a, b %a\n", a, b);
  for (const operation *o = operations; o < operations + COUNT(operations); o++) {
    expect_bound(t, o, a, b, 1);
    expect_bound(t, o, a, b, -1);
  }
  bool finite = isfinite(a) && isfinite(b);
  EXPECT(t, finite ? larger(a, b) == fmax(a, b) : !isfinite(larger(a, b)));
  EXPECT(t, finite ? smaller_of(a, b) == fmin(a, b) : !isfinite(smaller_of(a, b)));
}

static void root_is_just_above(trial *t) {
  double x = any_double(t), root = aniso_sqrt_up(x);
  describe(t, "x %a\n", x);
  if (!isfinite(x)) EXPECT(t, !isfinite(root));
  if (!(fabs(x) < DBL_MAX / 2)) return;
  MPFR_DECL_INIT(square, 128);
  mpfr_set_d(square, root, MPFR_RNDN);
  mpfr_sqr(square, square, MPFR_RNDN);
  EXPECT(t, mpfr_cmp_d(square, x) >= 0);
  EXPECT(t, root > 0 && root <= sqrt(fmax(x, 0)) * (1 + 8 * DBL_EPSILON) + 0x1p-532);
}

static const property properties[] = {
    {"outward.operations", operations_enclose_closely, 0, 0, 0},
    {"outward.root", root_is_just_above, 0, 0, 0},
};

PROPERTY_MAIN(properties)
