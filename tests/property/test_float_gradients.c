/* The spectrum and the sampler's fit from floats with a row stride. Widening is exact, so they must
   agree with the kernels for doubles, which other suites hold to the SVD. */
#include <fenv.h>

#include "aniso.h"
#include "support/catalogue.h"
#include "support/runner.h"
#include "support/wide.h"

enum { TALL, BROAD };

#define FLOAT_PRECISION 0x1p-24

/* The same cells as floats, with NaN between the rows and nothing after the last, and packed. */
typedef struct {
  size_t n, d, stride;
  float *floats;
  double *doubles;
} gradients;

static gradients round_to_floats(trial *t, size_t n, size_t d, const double *x) {
  gradients g = {n, d, d + (choose(t, 3) ? choose(t, 9) : 0), NULL, blank(t, n * d)};
  size_t reach = (n - 1) * g.stride + d;
  g.floats = allocate(t, reach * sizeof(float));
  for (size_t e = 0; e < reach; e++) g.floats[e] = NAN;
  for (size_t e = 0; e < n * d; e++)
    g.doubles[e] = g.floats[e / d * g.stride + e % d] = (float)x[e];
  describe(t, "%zu × %zu, stride %zu\n", n, d, g.stride);
  return g;
}

/* Rows that mix `rank` directions. */
static double *mixed_rows(trial *t, size_t n, size_t d, size_t rank) {
  wide *mix = widen(t, n * rank, normals(t, n * rank));
  return narrow(t, n * d, product(t, n, rank, d, mix, widen(t, rank * d, normals(t, rank * d))));
}

/* Of any rank, at times in mixed units, and anywhere in the range of floats. */
static gradients any_gradients(trial *t) {
  size_t side = t->size + 3, longer = side + choose_up_to(t, choose(t, 8) ? 12 : 600);
  size_t n = t->variant == TALL ? longer : side, d = t->variant == TALL ? side : longer;
  double *x = choose(t, 2) ? normals(t, n * d) : mixed_rows(t, n, d, 1 + choose(t, side));
  if (choose(t, 2)) scale_columns(n, d, x, choose_units(t, d, 20));
  if (choose(t, 2)) move_to_exponent(n * d, x, choose_int(t, -140, 126));
  return round_to_floats(t, n, d, x);
}

static void spectrum_matches_doubles(trial *t) {
  gradients g = any_gradients(t);
  size_t m = smaller(g.n, g.d), k = choose_up_to(t, m), leading = choose(t, 3), ddof = choose(t, 2);
  double tolerance = choose(t, 3) ? ANISO_DEFAULT_TOLERANCE : 1e-9;
  double precision = choose(t, 4) ? 0 : 0x1p-11;
  size_t size = aniso_spectrum_workspace_at(g.n, g.d, k, tolerance), rank, wanted_rank;
  double *found = blank(t, m + k * g.d), *wanted = blank(t, m + k * g.d);
  EXPECT_OK(t, aniso_spectrum_f32(g.n, g.d, g.floats, g.stride, precision, ddof, k, leading,
                                  tolerance, found, found + m, &rank, WORK(t, size)));
  EXPECT_OK(t, aniso_spectrum_leading(g.n, g.d, g.doubles, fmax(precision, FLOAT_PRECISION), ddof,
                                      k, leading, tolerance, wanted, wanted + m, &wanted_rank,
                                      WORK(t, size)));
  EXPECT(t, rank == wanted_rank);
  expect_ratio(t, "value change / (m ε)", error_of(t, m, found, widen(t, m, wanted)),
               m * EPS * wanted[0]);
  /* OpenBLAS may round by the alignment of a workspace, which moves close eigenvectors. */
  size_t first = k > 0 && wanted[1] < 0.9 * wanted[0] ? g.d : 0;
  expect_ratio(t, "direction change / (m ε)",
               error_of(t, first, found + m, widen(t, first, wanted + m)), m * EPS);
}

static void rounding_to_floats_adds_no_direction(trial *t) {
  size_t side = 2 * t->size + 8, longer = 3 * side, wanted = 1 + choose(t, side / 2), rank;
  size_t n = t->variant == TALL ? longer : side, d = t->variant == TALL ? side : longer;
  gradients g = round_to_floats(t, n, d, mixed_rows(t, n, d, wanted));
  EXPECT_OK(t, aniso_spectrum_f32(n, d, g.floats, g.stride, 0, 0, 0, 0, ANISO_DEFAULT_TOLERANCE,
                                  blank(t, side), NULL, &rank,
                                  WORK(t, aniso_spectrum_workspace(n, d, 0))));
  EXPECT(t, rank == wanted);
  aniso_fit fit = {.floor = ANISO_FLOOR_POPULATION};
  aniso_sampler s;
  EXPECT_OK(t, aniso_sampler_fit_f32(&s, n, d, g.floats, g.stride, fit, ANISO_DEFAULT_TOLERANCE,
                                     WORK(t, aniso_sampler_workspace(n, d, fit, 0))));
  EXPECT(t, s.rank == wanted);
}

/* Compares variances of two fits, whose scales may differ. */
static void expect_alike(trial *t, size_t count, const double *found, const double *wanted,
                         const aniso_sampler *doubles) {
  wide *unscaled = widen(t, count, wanted), gain = (wide)doubles->scale * doubles->scale;
  for (size_t i = 0; i < count; i++) unscaled[i] /= gain;
  expect_ratio(t, "variance change / (d ε tr)", error_of(t, count, found, unscaled),
               doubles->d * EPS * doubles->total / gain);
}

static void fit_matches_doubles(trial *t) {
  gradients g = any_gradients(t);
  aniso_fit fit = {.rank = choose(t, 4), .floor = (aniso_floor)choose(t, 3), .ddof = choose(t, 2)};
  if (fit.floor != ANISO_FLOOR_VALIDATED) fit.extent = (aniso_fit_extent)choose(t, 3);
  size_t size = aniso_sampler_workspace(g.n, g.d, fit, 1);
  aniso_sampler found, wanted;
  EXPECT_OK(t, aniso_sampler_fit_f32(&found, g.n, g.d, g.floats, g.stride, fit,
                                     ANISO_DEFAULT_TOLERANCE, WORK(t, size)));
  fit.precision = FLOAT_PRECISION;
  EXPECT_OK(t, aniso_sampler_fit(&wanted, g.n, g.d, g.doubles, fit, ANISO_DEFAULT_TOLERANCE,
                                 WORK(t, size)));
  EXPECT(t, found.scale == 1 && found.rank == wanted.rank && found.kept == wanted.kept);
  EXPECT(t, same_bits(g.d, found.anchor, wanted.anchor));
  expect_alike(t, g.d, found.variances, wanted.variances, &wanted);
  expect_alike(t, found.rank, found.values, wanted.values, &wanted);
  expect_alike(t, 1, &found.rest, &wanted.rest, &wanted);
  EXPECT_OK(t, aniso_sampler_shape(&found, ANISO_NOISE_DIAGONAL, 1));
}

enum { ROWS = 6, WIDTH = 4, STRIDE = 5, OUTPUTS = 2 * WIDTH };

/* Both kernels must refuse these floats with `wanted`, and write no output. */
static void expect_refused(trial *t, const float *x, size_t stride, double precision, double *work,
                           size_t size, aniso_status wanted) {
  double outputs[OUTPUTS] = {0};
  size_t rank = 0;
  EXPECT_STATUS(t,
                aniso_spectrum_f32(ROWS, WIDTH, x, stride, precision, 0, 1, 0, -1, outputs,
                                   outputs + WIDTH, &rank, work, size),
                wanted);
  aniso_sampler s = {0};
  aniso_fit fit = {.precision = precision};
  EXPECT_STATUS(t, aniso_sampler_fit_f32(&s, ROWS, WIDTH, x, stride, fit, -1, work, size), wanted);
  EXPECT(t, all_equal(OUTPUTS, outputs, 0) && rank == 0 && s.d == 0);
}

static void bad_calls_are_refused(trial *t) {
  size_t size = aniso_sampler_workspace(ROWS, WIDTH, (aniso_fit){0}, 0), rank;
  double *work = filled(t, size, 0);
  float *x = allocate(t, sizeof(float) * ROWS * STRIDE);
  for (size_t e = 0; e < (size_t)ROWS * STRIDE; e++) x[e] = (float)normal(t);
  expect_refused(t, x, WIDTH - 1, 0, work, size, ANISO_BAD_ARGUMENT);
  expect_refused(t, x, SIZE_MAX / 2, 0, work, size, ANISO_TOO_LARGE);
  expect_refused(t, NULL, STRIDE, 0, work, size, ANISO_NULL_POINTER);
  expect_refused(t, x, STRIDE, 0, NULL, size, ANISO_NULL_POINTER);
  expect_refused(t, x, STRIDE, 0, work, 8, ANISO_WORKSPACE_TOO_SMALL);
  expect_refused(t, x, STRIDE, choose(t, 2) ? -1e-9 : 1, work, size, ANISO_BAD_ARGUMENT);
  expect_refused(t, (float *)(work + choose(t, 99)), STRIDE, 0, work, size, ANISO_OVERLAP);
  double *over = filled(t, (size_t)ROWS * STRIDE, 0), *apart = blank(t, WIDTH);
  bool values_over = choose(t, 2);
  EXPECT_STATUS(
      t,
      aniso_spectrum_f32(ROWS, WIDTH, (float *)over, STRIDE, 0, 0, 1, 0, -1,
                         values_over ? over : apart, values_over ? apart : over, &rank, work, size),
      ANISO_OVERLAP);
  bool nan = choose(t, 2);
  x[choose(t, ROWS) * STRIDE + choose(t, WIDTH)] = nan ? NAN : -INFINITY;
  expect_refused(t, x, STRIDE, 0, work, size, nan ? ANISO_NAN : ANISO_INFINITE);
}

static void directed_rounding_is_refused(trial *t) {
  size_t size = aniso_sampler_workspace(ROWS, WIDTH, (aniso_fit){0}, 0), rank;
  double *work = blank(t, size), values[WIDTH];
  const float x[ROWS * WIDTH] = {1};
  aniso_sampler s;
  fesetround(FE_UPWARD);
  aniso_status spectrum =
      aniso_spectrum_f32(ROWS, WIDTH, x, WIDTH, 0, 0, 0, 0, -1, values, NULL, &rank, work, size);
  aniso_status fit =
      aniso_sampler_fit_f32(&s, ROWS, WIDTH, x, WIDTH, (aniso_fit){0}, -1, work, size);
  fesetround(FE_TONEAREST);
  EXPECT_STATUS(t, spectrum, ANISO_ROUNDING_MODE);
  EXPECT_STATUS(t, fit, ANISO_ROUNDING_MODE);
}

static const property properties[] = {
    {"float_gradients.spectrum_tall", spectrum_matches_doubles, 8, 40, TALL},
    {"float_gradients.spectrum_broad", spectrum_matches_doubles, 8, 40, BROAD},
    {"float_gradients.rank_tall", rounding_to_floats_adds_no_direction, 6, 16, TALL},
    {"float_gradients.rank_broad", rounding_to_floats_adds_no_direction, 6, 16, BROAD},
    {"float_gradients.fit_tall", fit_matches_doubles, 8, 20, TALL},
    {"float_gradients.fit_broad", fit_matches_doubles, 8, 20, BROAD},
    {"float_gradients.refusals", bad_calls_are_refused, 1, 1, 0},
    {"float_gradients.rounding_mode", directed_rounding_is_refused, 1, 1, 0},
};

PROPERTY_MAIN(properties)
