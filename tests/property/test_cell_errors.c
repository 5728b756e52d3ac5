/* The proved bounds on a covariance and on a scaled matrix: they hold against exact sums in MPFR,
   they are tight, and they cover a corrupted candidate. */
#include <fenv.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "aniso.h"
#include "support/catalogue.h"
#include "support/exact.h"
#include "support/runner.h"

/* Sums of products of doubles are exact at this width. */
enum { FULL_BITS = 4400, TALL = -1 };

/* The exact answer, as d×d numerators over one positive denominator. */
typedef struct {
  size_t d;
  mpfr_ptr cells, denominator;
} fractions;

static fractions blank_fractions(trial *t, size_t d) {
  return (fractions){d, exact_zeros(t, d * d, FULL_BITS), exact_zeros(t, 1, FULL_BITS)};
}

static fractions covariance_fractions(trial *t, size_t n, size_t d, const double *x, size_t ddof) {
  fractions f = blank_fractions(t, d);
  mpfr_ptr sums = exact_zeros(t, d, FULL_BITS), term = exact_zeros(t, 1, 106);
  mpfr_ptr product = exact_zeros(t, 1, FULL_BITS);
  for (size_t e = 0; e < n * d; e++) mpfr_add_d(sums + e % d, sums + e % d, x[e], NEAREST);
  for (size_t i = 0; i < d; i++) {
    for (size_t j = 0; j <= i; j++) {
      mpfr_ptr cell = f.cells + i * d + j;
      for (size_t k = 0; k < n; k++) {
        mpfr_set_d(term, x[k * d + i], NEAREST);
        mpfr_mul_d(term, term, x[k * d + j], NEAREST);
        mpfr_add(cell, cell, term, NEAREST);
      }
      mpfr_mul_ui(cell, cell, n, NEAREST);
      mpfr_mul(product, sums + i, sums + j, NEAREST);
      mpfr_sub(cell, cell, product, NEAREST);
      mpfr_set(f.cells + j * d + i, cell, NEAREST);
    }
  }
  mpfr_set_ui(f.denominator, n * (n - ddof), NEAREST);
  return f;
}

static fractions scaling_fractions(trial *t, size_t d, const double *a, double trace) {
  fractions f = blank_fractions(t, d);
  for (size_t i = 0; i < d; i++) mpfr_add_d(f.denominator, f.denominator, a[i * d + i], NEAREST);
  if (mpfr_zero_p(f.denominator)) mpfr_set_ui(f.denominator, 1, NEAREST);
  for (size_t e = 0; e < d * d; e++) {
    mpfr_set_d(f.cells + e, a[e], NEAREST);
    mpfr_mul_d(f.cells + e, f.cells + e, trace, NEAREST);
  }
  return f;
}

static wide *rounded_cells(trial *t, fractions f) {
  wide *cells = wide_zeros(t, f.d * f.d), denominator = mpfr_get_ld(f.denominator, NEAREST);
  for (size_t e = 0; e < f.d * f.d; e++) cells[e] = mpfr_get_ld(f.cells + e, NEAREST) / denominator;
  return cells;
}

static void expect_covered(trial *t, fractions f, const double *values, const double *error) {
  mpfr_ptr gap = exact_zeros(t, 2, FULL_BITS), allowed = gap + 1;
  describe_matrix(t, "values", f.d, f.d, values);
  describe_matrix(t, "error", f.d, f.d, error);
  for (size_t e = 0; e < f.d * f.d; e++) {
    EXPECT(t, isfinite(values[e]) && isfinite(error[e]) && error[e] >= 0);
    mpfr_mul_d(gap, f.denominator, values[e], NEAREST);
    mpfr_sub(gap, gap, f.cells + e, NEAREST);
    mpfr_mul_d(allowed, f.denominator, error[e], NEAREST);
    if (mpfr_cmpabs(gap, allowed) > 0) fail_trial(t, "the bound of cell %zu does not hold", e);
  }
}

/* √(cᵢᵢ cⱼⱼ) for each cell, where no deviation counts as less than 2^-960. */
static wide *graded_units(trial *t, size_t d, const wide *cov) {
  wide *units = wide_zeros(t, d * d);
  for (size_t e = 0; e < d * d; e++)
    units[e] =
        (sqrtl(cov[e / d * (d + 1)]) + 0x1p-960L) * (sqrtl(cov[e % d * (d + 1)]) + 0x1p-960L);
  return units;
}

static void expect_tight(trial *t, size_t d, const double *error, const wide *units, wide share,
                         wide underflow) {
  wide worst = 0;
  for (size_t e = 0; e < d * d; e++)
    worst = worse(worst, error[e] / (share * fabsl(units[e]) + underflow));
  expect_ratio(t, "bound / allowed", worst, 1);
  EXPECT(t, worst <= 1);
}

/* Moves some cells by anything from a rounding to far more than their size. */
static double *corrupted(trial *t, size_t count, const double *values) {
  double *wrong = copy_of(t, count, values);
  for (size_t e = 0; e < count; e++) {
    double moved = values[e] * (1 + normal(t) * ldexp(1, random_int(t, -53, 2)));
    if (random_below(t, 8) == 0) moved = ldexp(normal(t), random_int(t, -1074, 1000));
    if (random_below(t, 2) && fabs(moved) < DBL_MAX / 4) wrong[e] = moved;
  }
  return wrong;
}

static bool nears_overflow(size_t d, const wide *exact) {
  return largest_of(d * d, exact) > DBL_MAX / 4;
}

static void covariance_is_bounded(trial *t) {
  bool tall = t->variant == TALL;
  size_t ddof = choose(t, 2), d = tall ? 1 + choose(t, 3) : t->size;
  size_t n = ddof + 1 + (tall ? t->size : choose_up_to(t, 3 * smaller(d, 12) + 4));
  describe(t, "ddof %zu\n", ddof);
  double *x = catalogue_samples(t, n, d, tall ? SAMPLES_ANY : (sample_kind)t->variant);
  double *cov = blank(t, d * d), *error = blank(t, d * d);
  size_t size = aniso_covariance_error_workspace(n, d);
  fractions f = covariance_fractions(t, n, d, x, ddof);
  wide *exact = rounded_cells(t, f);

  aniso_status status = aniso_covariance_bounded(n, d, x, ddof, cov, error, WORK(t, size));
  if (status == ANISO_NO_BOUND && nears_overflow(d, exact)) return;
  EXPECT_OK(t, status);
  EXPECT(t, is_symmetric(d, cov) && is_symmetric(d, error));
  expect_covered(t, f, cov, error);
  /* Two samples that are neighbouring doubles have no double near their mean. */
  wide share = (n == 2 ? 15 : 10) * n * EPS, *units = graded_units(t, d, exact);
  expect_tight(t, d, error, units, share, 64 * TINY);
  if (nears_overflow(d, exact)) return;

  EXPECT_OK(t, aniso_covariance(n, d, x, ddof, cov, WORK(t, aniso_covariance_workspace(n, d))));
  EXPECT_OK(t, aniso_covariance_error(n, d, x, ddof, cov, error, WORK(t, size)));
  expect_covered(t, f, cov, error);
  expect_tight(t, d, error, units, share, 64 * TINY);

  double *wrong = corrupted(t, d * d, cov);
  EXPECT_OK(t, aniso_covariance_error(n, d, x, ddof, wrong, error, WORK(t, size)));
  expect_covered(t, f, wrong, error);
}

static void offsets_cost_nothing(trial *t) {
  size_t n = 2 + t->size, d = 1 + choose(t, 4);
  double *x = normals(t, n * d), *cov = blank(t, d * d), *error = blank(t, d * d);
  double offset = choose_decades(t, 0, 13);
  for (size_t e = 0; e < n * d; e++) x[e] += e % d % 2 ? -offset : offset;
  describe_matrix(t, "x", n, d, x);
  EXPECT_OK(t, aniso_covariance_bounded(n, d, x, 1, cov, error,
                                        WORK(t, aniso_covariance_error_workspace(n, d))));
  fractions f = covariance_fractions(t, n, d, x, 1);
  expect_covered(t, f, cov, error);
  expect_tight(t, d, error, graded_units(t, d, rounded_cells(t, f)), (n + 12) * EPS, TINY);
}

static void scaling_is_bounded(trial *t) {
  size_t d = t->size, size = aniso_scale_error_workspace(d);
  double *a = any_matrix(t, d), *scaled = blank(t, d * d), *error = blank(t, d * d);
  double trace = choose(t, 8) == 0 ? 0 : choose_decades(t, -3, 3);
  if (choose(t, 2)) trace = ldexp(trace, choose_int(t, -1070, 1000));
  describe(t, "trace %a\n", trace);
  if (aniso_scale(d, a, trace, -1, scaled, WORK(t, aniso_scale_workspace(d))) != ANISO_OK)
    skip_trial(t);
  fractions f = scaling_fractions(t, d, a, trace);
  EXPECT_OK(t, aniso_scale_error(d, a, trace, scaled, error, WORK(t, size)));
  expect_covered(t, f, scaled, error);
  /* A subnormal trace cannot be brought all the way to 1. */
  wide present = fminl(mpfr_get_ld(f.denominator, NEAREST), DBL_MIN);
  expect_tight(t, d, error, rounded_cells(t, f), (d + 6) * EPS,
               256 * TINY * (1 + trace * (DBL_MIN / present)));

  double *wrong = corrupted(t, d * d, scaled);
  EXPECT_OK(t, aniso_scale_error(d, a, trace, wrong, error, WORK(t, size)));
  expect_covered(t, f, wrong, error);
}

/* With cells of either sign the trace may cancel, and then there is a true bound or none. */
static void any_trace_is_bounded_or_refused(trial *t) {
  size_t d = 2 + t->size;
  double *a = normals(t, d * d), *error = blank(t, d * d), *wrong = normals(t, d * d), rest = 0;
  for (size_t i = 1; i < d; i++) rest += a[i * d + i];
  double left = ldexp(normal(t), choose_int(t, -60, 0));
  a[0] = left - rest;
  aniso_status status =
      aniso_scale_error(d, a, 1, wrong, error, WORK(t, aniso_scale_error_workspace(d)));
  if (status == ANISO_NO_BOUND && left < 1e-12) return;
  EXPECT_OK(t, status);
  fractions f = scaling_fractions(t, d, a, 1);
  EXPECT(t, mpfr_sgn(f.denominator) > 0);
  expect_covered(t, f, wrong, error);
}

/* The three kernels on a 2×2 input, which serves as two samples. */
typedef struct {
  size_t d, work_size;
  double *input, *result, *error, *work;
} small_call;

static aniso_status invoke(int kernel, small_call c) {
  if (kernel == 2)
    return aniso_scale_error(c.d, c.input, 1, c.result, c.error, c.work, c.work_size);
  return kernel
             ? aniso_covariance_error(2, c.d, c.input, 1, c.result, c.error, c.work, c.work_size)
             : aniso_covariance_bounded(2, c.d, c.input, 1, c.result, c.error, c.work, c.work_size);
}

#define EXPECT_WITH(change, wanted)              \
  do {                                           \
    small_call c = good;                         \
    change;                                      \
    EXPECT_STATUS(t, invoke(kernel, c), wanted); \
  } while (0)

static void faults_are_refused(trial *t) {
  int kernel = (int)(t->index % 3);
  size_t size =
      kernel == 2 ? aniso_scale_error_workspace(2) : aniso_covariance_error_workspace(2, 2);
  small_call good = {2,
                     size,
                     copy_of(t, 4, (double[]){2, 1, 1, 3}),
                     filled(t, 4, 7),
                     filled(t, 4, 7),
                     blank(t, size)};
  EXPECT_WITH(c.d = ANISO_MAX_ORDER + (kernel == 2), ANISO_TOO_LARGE);
  EXPECT_WITH(c.d = SIZE_MAX, ANISO_TOO_LARGE);
  EXPECT_WITH(c.input = NULL, ANISO_NULL_POINTER);
  EXPECT_WITH(c.result = NULL, ANISO_NULL_POINTER);
  EXPECT_WITH(c.error = NULL, ANISO_NULL_POINTER);
  EXPECT_WITH(c.work = NULL, ANISO_NULL_POINTER);
  EXPECT_WITH(c.work_size--, ANISO_WORKSPACE_TOO_SMALL);
  EXPECT_WITH(c.input = blank(t, 4), ANISO_NAN);
  EXPECT_WITH(c.input = filled(t, 4, INFINITY), ANISO_INFINITE);
  EXPECT_WITH(c.error = c.input, ANISO_OVERLAP);
  EXPECT_WITH(c.error = c.result, ANISO_OVERLAP);
  EXPECT_WITH(c.error = c.work + 1, ANISO_OVERLAP);
  EXPECT_WITH(c.result = c.work + 1, ANISO_OVERLAP);
  EXPECT_WITH(c.input = c.work = filled(t, size, 1), ANISO_OVERLAP);
  EXPECT_WITH(c.input = ((double[]){-DBL_MAX, 0, DBL_MAX, 0}), ANISO_NO_BOUND);
  EXPECT_WITH(c.input = ((double[]){-1e200, 0, 1e200, 0}), ANISO_NO_BOUND);
  if (kernel == 0) EXPECT_WITH(c.result = c.input, ANISO_OVERLAP);
  if (kernel != 0) EXPECT_WITH(c.result = blank(t, 4), ANISO_NAN);

  fesetround(FE_UPWARD);
  aniso_status directed = invoke(kernel, good);
  fesetround(FE_TONEAREST);
  EXPECT_STATUS(t, directed, ANISO_ROUNDING_MODE);
#ifdef __x86_64__
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  aniso_status flushed = invoke(kernel, good);
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_OFF);
  EXPECT_STATUS(t, flushed, ANISO_FLUSH_TO_ZERO);
#endif
  EXPECT(t, all_equal(4, good.result, 7) && all_equal(4, good.error, 7));
  EXPECT_OK(t, invoke(kernel, good));
}

static void arguments_are_checked(trial *t) {
  double x[] = {-DBL_MAX, DBL_MAX, DBL_MAX}, result = 1, error;
  size_t size = aniso_covariance_error_workspace(3, 1);
  EXPECT(t, aniso_covariance_error_workspace(SIZE_MAX, 1) == 0);
  EXPECT_STATUS(t, aniso_covariance_bounded(3, 1, x, 3, &result, &error, WORK(t, size)),
                ANISO_TOO_FEW_SAMPLES);
  EXPECT_STATUS(t, aniso_covariance_bounded(3, 1, x, 1, &result, &error, WORK(t, size)),
                ANISO_NO_BOUND);
  EXPECT_STATUS(t, aniso_scale_error(1, x + 1, -1, &result, &error, WORK(t, size)),
                ANISO_BAD_ARGUMENT);
  EXPECT_STATUS(t, aniso_scale_error(1, x + 1, NAN, &result, &error, WORK(t, size)), ANISO_NAN);
  EXPECT_STATUS(t, aniso_scale_error(1, x + 1, DBL_MAX / 2, x, &error, WORK(t, size)),
                ANISO_NO_BOUND);
}

static const property properties[] = {
    {"covariance_error.plain", covariance_is_bounded, 6, 34, SAMPLES_PLAIN},
    {"covariance_error.offset", covariance_is_bounded, 6, 18, SAMPLES_OFFSET},
    {"covariance_error.outlier", covariance_is_bounded, 6, 18, SAMPLES_OUTLIER},
    {"covariance_error.units", covariance_is_bounded, 6, 18, SAMPLES_UNITS},
    {"covariance_error.constant", covariance_is_bounded, 6, 18, SAMPLES_CONSTANT},
    {"covariance_error.huge", covariance_is_bounded, 6, 18, SAMPLES_HUGE},
    {"covariance_error.tiny", covariance_is_bounded, 6, 18, SAMPLES_TINY},
    {"covariance_error.drifting", covariance_is_bounded, 6, 18, SAMPLES_DRIFTING},
    {"covariance_error.tall", covariance_is_bounded, 20, 2100, TALL},
    {"covariance_error.ordinary", offsets_cost_nothing, 20, 2100, 0},
    {"scale_error.any", scaling_is_bounded, 8, 40, 0},
    {"scale_error.cancelling", any_trace_is_bounded_or_refused, 6, 18, 0},
    {"cell_errors.faults", faults_are_refused, 2, 2, 0},
    {"cell_errors.arguments", arguments_are_checked, 1, 1, 0},
};

PROPERTY_MAIN(properties)
