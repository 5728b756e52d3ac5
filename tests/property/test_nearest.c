/* The nearest semidefinite matrix: by the conditions of optimality, and in mixed units by the
   matrix sign function in MPFR. */
#include "aniso.h"
#include "support/catalogue.h"
#include "support/elimination.h"
#include "support/oracle.h"
#include "support/runner.h"

static aniso_status find_nearest(trial *t, size_t d, const double *a, double *x) {
  describe_matrix(t, "A", d, d, a);
  return aniso_nearest_semidefinite(d, a, x, WORK(t, aniso_nearest_workspace(d)));
}

/* X is nearest to S if X and X - S are semidefinite, and their product is zero. */
static void is_a_projection(trial *t) {
  size_t d = t->size + 1;
  double *a = choose(t, 2) ? normals(t, d * d) : small_integers(t, d * d, 1), *x = blank(t, d * d);
  int exponent = (int[]){0, 1000, -1000}[choose(t, 3)];
  scale_by_power_of_two(d * d, a, exponent);
  EXPECT_OK(t, find_nearest(t, d, a, x));
  EXPECT(t, is_symmetric(d, x));
  scale_by_power_of_two(d * d, a, -exponent);
  scale_by_power_of_two(d * d, x, -exponent);
  double *added = blank(t, d * d);
  for (size_t e = 0; e < d * d; e++) added[e] = x[e] - (a[e] + a[e % d * d + e / d]) / 2;
  wide size = norm_of(d * d, widen(t, d * d, a)), unit = d * EPS * size;
  expect_ratio(t, "X's negative part", fminl(eigenvalues_by_bisection(t, d, x)[d - 1], 0), unit);
  expect_ratio(t, "the change's negative part",
               fminl(eigenvalues_by_bisection(t, d, added)[d - 1], 0), unit);
  wide *overlap = product(t, d, d, d, widen(t, d * d, x), widen(t, d * d, added));
  expect_ratio(t, "‖X (X - S)‖", norm_of(d * d, overlap), unit * size);
}

static void a_covariance_stays_as_it_is(trial *t) {
  size_t d = t->size, k = choose_up_to(t, d);
  double *a = gram_of(t, k, d, integer_basis(t, k, d)), *x = blank(t, d * d);
  change_units(d, a, choose_units(t, d, 200));
  EXPECT_OK(t, find_nearest(t, d, a, x));
  EXPECT(t, same_bits(d * d, a, x));
}

/* (S + sign(S)·S) / 2, by Newton's iteration, which halves an eigenvalue that is far from ±1. */
static wide *exact_positive_part(trial *t, size_t d, const double *s, size_t steps) {
  enum { BITS = 512 };
  mpfr_ptr given = exact_copy(t, d * d, s), sign = exact_zeros(t, d * d, BITS);
  mpfr_ptr copy = exact_zeros(t, d * d, BITS), inverse = exact_zeros(t, d * d, BITS);
  for (size_t e = 0; e < d * d; e++) mpfr_set(sign + e, given + e, NEAREST);
  for (size_t step = 0; step < steps; step++) {
    for (size_t e = 0; e < d * d; e++) mpfr_set(copy + e, sign + e, NEAREST);
    invert_exactly(d, copy, inverse);
    for (size_t e = 0; e < d * d; e++) {
      mpfr_add(sign + e, sign + e, inverse + e, NEAREST);
      mpfr_div_2ui(sign + e, sign + e, 1, NEAREST);
    }
  }
  wide *part = wide_zeros(t, d * d);
  for (size_t e = 0; e < d * d; e++) {
    mpfr_set(copy, given + e, NEAREST);
    for (size_t k = 0; k < d; k++)
      mpfr_fma(copy, sign + e / d * d + k, given + k * d + e % d, copy, NEAREST);
    part[e] = mpfr_get_ld(copy, NEAREST) / 2;
  }
  return part;
}

/* A unit diagonal of either sign with smaller cells beside it, in units that lie far apart. */
static void small_cells_keep_their_digits(trial *t) {
  size_t d = t->size + 2;
  double *s = blank(t, d * d), *x = blank(t, d * d), *units = choose_units(t, d, 30);
  for (size_t i = 0; i < d; i++) {
    for (size_t j = 0; j < i; j++) s[i * d + j] = s[j * d + i] = (2 * uniform(t) - 1) / (double)d;
    s[i * d + i] = random_below(t, 3) ? 1 : -1;
  }
  change_units(d, s, units);
  EXPECT_OK(t, find_nearest(t, d, s, x));
  wide *wanted = exact_positive_part(t, d, s, 90), largest = largest_of(d, widen(t, d, units));
  for (size_t e = 0; e < d * d; e++) {
    /* Within a span of 2^10, errors are relative to the norm. */
    wide size = fminl(0x1p10L * units[e / d] * units[e % d], largest * largest);
    expect_ratio(t, "graded error / (d ε)", x[e] - wanted[e], d * EPS * size);
  }
}

static void overflow_is_refused(trial *t) {
  double a[] = {1.7e308, 1.7e308, 1.7e308, -1.7e308}, x[4] = {0};
  EXPECT_STATUS(t, find_nearest(t, 2, a, x), ANISO_OVERFLOW);
  EXPECT(t, all_equal(4, x, 0));
  double hollow[] = {0, 0, 1e300, 0, 0, 0, 1e300, 0, 0}, y[9];
  EXPECT_OK(t, find_nearest(t, 3, hollow, y));
  expect_ratio(t, "error / ε", y[0] / 5e299 - 1, EPS);
}

static const property properties[] = {
    {"nearest.projection", is_a_projection, 8, 70, 0},
    {"nearest.covariance", a_covariance_stays_as_it_is, 8, 40, 0},
    {"nearest.units", small_cells_keep_their_digits, 3, 5, 0},
    {"nearest.overflow", overflow_is_refused, 0, 0, 0},
};

PROPERTY_MAIN(properties)
