/* The scalar functions that the proofs trust, against MPFR, and the passes over arrays. */
#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "support/catalogue.h"
#include "support/exact.h"
#include "support/runner.h"

enum { POINTS = 8 };

/* Any positive double, with the edges of the range and the neighbours of 1 over-represented. */
static double any_positive(trial *t) {
  static const double edges[] = {DBL_TRUE_MIN, DBL_MIN, 0x1p1022, 0x1p1023, DBL_MAX, 0.5, 1, 2, 4};
  double fraction = 1 + uniform(t);
  switch (random_below(t, 5)) {
    case 0:
      return edges[random_below(t, COUNT(edges))];
    case 1:
      return 1 + ldexp(2 * fraction - 3, -random_int(t, 0, 53));
    case 2:
      return ldexp(fraction, random_int(t, -8, 8));
    default:
      return ldexp(fraction, random_int(t, -1074, 1023));
  }
}

/* These are a few roundings long, so they are held to fewer units than RATIO_LIMIT. */
static void expect_within_ulps(trial *t, double got, mpfr_srcptr exact, int ulps) {
  wide wanted = mpfr_get_ld(exact, NEAREST), unit = EPS * fabsl(wanted) + TINY;
  describe(t, "got %a, wanted %La\n", got, wanted);
  EXPECT(t, fabsl(got - wanted) <= ulps * unit);
  expect_ratio(t, "relative error / ε", got - wanted, unit);
}

static void root_is_correctly_rounded(trial *t) {
  mpfr_ptr exact = exact_zeros(t, 1, DBL_MANT_DIG);
  for (int i = 0; i < POINTS; i++) {
    double x = i == 0 ? 0 : any_positive(t);
    mpfr_set_d(exact, x, NEAREST);
    mpfr_sqrt(exact, exact, NEAREST);
    EXPECT(t, mpfr_cmp_d(exact, real_sqrt(x)) == 0);
    EXPECT(t, real_abs(x) == x && real_abs(-x) == x && plus_infinity() > x);
  }
  EXPECT(t, plus_infinity() > DBL_MAX);
}

static void log_matches_mpfr(trial *t) {
  for (int i = 0; i < POINTS; i++) {
    double x = any_positive(t);
    mpfr_ptr exact = exact_copy(t, 1, &x);
    mpfr_log(exact, exact, NEAREST);
    expect_within_ulps(t, real_log(x), exact, 1);
    EXPECT(t, real_log(x) <= x - 1);
  }
}

/* Rounding the quotient leaves an absolute error of ε/2, so that is the unit near a ratio of 1. */
static void log_ratio_matches_mpfr(trial *t) {
  for (int i = 0; i < POINTS; i++) {
    double x = any_positive(t), y = any_positive(t);
    mpfr_ptr exact = exact_copy(t, 1, &x);
    mpfr_div_d(exact, exact, y, NEAREST);
    mpfr_log(exact, exact, NEAREST);
    wide wanted = mpfr_get_ld(exact, NEAREST);
    expect_ratio(t, "error / (ε (1 + result))", log_ratio(x, y) - wanted,
                 EPS * (1 + fabsl(wanted)));
    EXPECT(t, log_ratio(x, y) <= x / y - 1);
  }
}

static void pow_matches_mpfr(trial *t) {
  for (int i = 0; i < POINTS; i++) {
    double x = any_positive(t), reach = fmin(700 / fabs(log(x)), 1000);
    double arguments[] = {x, reach * (2 * uniform(t) - 1)};
    mpfr_ptr exact = exact_copy(t, 2, arguments);
    mpfr_pow(exact, exact, exact + 1, NEAREST);
    expect_within_ulps(t, real_pow(x, arguments[1]), exact, 1);
  }
}

static void x_minus_log1p_matches_mpfr(trial *t) {
  for (int i = 0; i < POINTS; i++) {
    double x = i % 4 == 0 ? 3 * uniform(t) - 1 : any_positive(t);
    if (i % 4 == 1 && x < 1) x = -x;
    if (i % 4 == 2) x = fmax(x - 1, nextafter(-1, 0));
    /* The difference cancels as many bits as x is small. */
    mpfr_ptr exact = exact_zeros(t, 1, fabs(x) < 0x1p-100 ? 1280 : 256);
    mpfr_set_d(exact, x, NEAREST);
    mpfr_log1p(exact, exact, NEAREST);
    mpfr_d_sub(exact, x, exact, NEAREST);
    describe(t, "x %a\n", x);
    expect_within_ulps(t, x_minus_log1p(x), exact, 4);
    EXPECT(t, x_minus_log1p(x) >= 0);
  }
}

static void scales_are_powers_of_two(trial *t) {
  EXPECT(t, unit_scale(0) == 1 && unit_root_scale(0) == 1);
  for (int i = 0; i < POINTS; i++) {
    double x = i % 2 ? any_positive(t) : -any_positive(t);
    double exponent = (double)mpfr_get_exp(exact_copy(t, 1, &x)) - 1;
    describe(t, "x %a\n", x);
    EXPECT(t, unit_scale(x) == exp2(-fmax(-1022, fmin(1022, exponent))));
    EXPECT(t, unit_root_scale(x) == exp2(-fmax(-511, fmin(511, floor(exponent / 2)))));
    EXPECT(t, fabs(x) * unit_scale(x) < 4);
  }
}

static void guard_rejects_exactly_nan_and_infinity(trial *t) {
  size_t count = t->size;
  double *x = blank(t, count), largest = 0;
  for (size_t i = 0; i < count; i++) {
    x[i] = random_below(t, 2) ? any_positive(t) : -any_positive(t);
    largest = fmax(largest, fabs(x[i]));
    EXPECT_OK(t, aniso_check_scalar(x[i]));
  }
  EXPECT_OK(t, aniso_check_finite(count, x));
  EXPECT(t, aniso_largest_magnitude(count, x) == largest);
  if (count == 0) return;
  size_t place = choose(t, count);
  x[place] = choose(t, 2) ? INFINITY : -INFINITY;
  EXPECT_STATUS(t, aniso_check_scalar(x[place]), ANISO_INFINITE);
  EXPECT_STATUS(t, aniso_check_finite(count, x), ANISO_INFINITE);
  place = choose(t, count);
  x[place] = choose(t, 2) ? NAN : -NAN;
  EXPECT_STATUS(t, aniso_check_scalar(x[place]), ANISO_NAN);
  EXPECT_STATUS(t, aniso_check_finite(count, x), ANISO_NAN);
}

static void symmetry_is_judged_in_each_cells_units(trial *t) {
  size_t n = t->size + 2, i = choose(t, n), j = (i + 1 + choose(t, n - 1)) % n;
  double *a = definite_matrix(t, n, 2), tolerance = choose_decades(t, -12, -2);
  change_units(n, a, choose_units(t, n, 480));
  EXPECT(t, aniso_is_symmetric(n, a, 0));
  double step = 0.7 * tolerance * sqrt(a[i * n + i]) * sqrt(a[j * n + j]);
  a[i * n + j] += step;
  EXPECT(t, aniso_is_symmetric(n, a, tolerance));
  a[i * n + j] += step;
  EXPECT(t, !aniso_is_symmetric(n, a, tolerance));
}

static void transposes_move_every_cell(trial *t) {
  size_t m = t->size, n = choose_up_to(t, 2 * m);
  double *a = normals(t, m * n), *turned = blank(t, m * n);
  aniso_transpose(m, n, a, turned);
  EXPECT(t, error_of(t, m * n, turned, transposed(t, m, n, widen(t, m * n, a))) == 0);

  double *square = normals(t, m * m), *mirrored = copy_of(t, m * m, square);
  aniso_mirror_lower(m, mirrored);
  EXPECT(t, is_symmetric(m, mirrored));
  for (size_t i = 0; i < m; i++) EXPECT(t, same_bits(i + 1, mirrored + i * m, square + i * m));
}

static const property properties[] = {
    {"scalar.sqrt", root_is_correctly_rounded, 0, 0, 0},
    {"scalar.log", log_matches_mpfr, 0, 0, 0},
    {"scalar.log_ratio", log_ratio_matches_mpfr, 0, 0, 0},
    {"scalar.pow", pow_matches_mpfr, 0, 0, 0},
    {"scalar.x_minus_log1p", x_minus_log1p_matches_mpfr, 0, 0, 0},
    {"scalar.scales", scales_are_powers_of_two, 0, 0, 0},
    {"guards.finite", guard_rejects_exactly_nan_and_infinity, 70, 4200, 0},
    {"guards.symmetric", symmetry_is_judged_in_each_cells_units, 12, 140, 0},
    {"arrays.transpose", transposes_move_every_cell, 12, 140, 0},
};

PROPERTY_MAIN(properties)
