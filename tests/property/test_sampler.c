/* The sampler and its KLs: against dense oracles, at every scale, and on rows it has not seen. */
#include <fenv.h>
#include <string.h>

#include "aniso/judge.h"
#include "support/catalogue.h"
#include "support/oracle.h"
#include "support/runner.h"

enum { TABLE = ANISO_NOISE_SHAPES * ANISO_KLS };

static const aniso_step UNIT_STEP = {.eta = 1, .batch = 1, .samples = 2};

static aniso_sampler fitted(trial *t, size_t n, size_t d, const double *x, aniso_fit fit,
                            size_t draws) {
  aniso_sampler s;
  describe(t, "n %zu, d %zu, rank %zu, floor %d\n", n, d, fit.rank, fit.floor);
  EXPECT_OK(t, aniso_sampler_fit(&s, n, d, x, fit, ANISO_DEFAULT_TOLERANCE,
                                 WORK(t, aniso_sampler_workspace(n, d, fit, draws))));
  return s;
}

static void give_shape(trial *t, aniso_sampler *s, size_t shape, aniso_step step, double trace) {
  EXPECT_OK(t, shape == ANISO_NOISE_FIXED_PRIOR
                   ? aniso_sampler_shape_for_prior(s, step, trace)
                   : aniso_sampler_shape(s, (aniso_noise_shape)shape, trace));
}

/* B Bᵀ, from the draws for each unit vector z. The sampler needs room for 2d draws. */
static wide *covariance_of_draws(trial *t, aniso_sampler *s) {
  size_t d = s->d, k = s->k, m = k + d;
  double *z = filled(t, m * k, 0), *z_floor = filled(t, m * d, 0), *draws = blank(t, m * d);
  for (size_t i = 0; i < k; i++) z[i * k + i] = 1;
  for (size_t j = 0; j < d; j++) z_floor[(k + j) * d + j] = 1;
  EXPECT_OK(t, aniso_sampler_draw(s, m, z, z_floor, draws));
  return outer_sum(t, m, d, widen(t, m * d, draws), NULL);
}

/* Integer rows keep every bit under an offset and a power of two. Returns that power. */
static int move_far(trial *t, size_t count, double *x) {
  int exponent = choose(t, 2) ? 0 : choose_int(t, -900, 900);
  double offset = choose(t, 2) ? 0 : 0x1p30;
  for (size_t e = 0; e < count; e++) x[e] = ldexp(x[e] + offset, exponent);
  describe(t, "offset %g, exponent %d\n", offset, exponent);
  return exponent;
}

static void draws_have_the_shape_of_the_gradients(trial *t) {
  size_t d = t->size + 1, n = 3 * d + 8, shape = choose(t, ANISO_NOISE_FIXED_PRIOR);
  double *x = small_integers(t, n * d, 99), trace = choose_decades(t, -200, 200);
  wide *wanted = covariance_by_qr(t, n, d, x, 0);
  if (shape == ANISO_NOISE_ISOTROPIC) wanted = wide_identity(t, d);
  if (shape == ANISO_NOISE_SREC) wanted = power_by_svd(t, d, narrow(t, d * d, wanted), d, 0.5);
  if (shape == ANISO_NOISE_DIAGONAL)
    for (size_t e = 0; e < d * d; e++) wanted[e] = e % (d + 1) ? 0 : sqrtl(wanted[e]);
  wide factor = trace / trace_of(d, wanted);
  for (size_t e = 0; e < d * d; e++) wanted[e] *= factor;
  move_far(t, n * d, x);
  aniso_sampler s = fitted(t, n, d, x, (aniso_fit){.floor = ANISO_FLOOR_NONE}, 2 * d);
  give_shape(t, &s, shape, UNIT_STEP, trace);
  expect_ratio(t, "error / (trace d ε)", gap_between(d * d, covariance_of_draws(t, &s), wanted),
               trace * order(d) * EPS);
}

/* The second moment of the h rows that follow the first n, about the mean of those n. */
static double *moment_of_others(trial *t, size_t n, size_t h, size_t d, const double *x) {
  wide *gaps = widen(t, h * d, x + n * d), *weights = wide_zeros(t, h);
  for (size_t j = 0; j < d; j++) {
    wide sum = 0;
    for (size_t i = 0; i < n; i++) sum += x[i * d + j];
    for (size_t i = 0; i < h; i++) gaps[i * d + j] -= sum / n;
  }
  for (size_t i = 0; i < h; i++) weights[i] = 1.0L / h;
  return narrow(t, d * d, outer_sum(t, h, d, gaps, weights));
}

static void held_out_kls_match_lu(trial *t) {
  size_t d = t->size + 1, n = 6 + choose(t, 2 * d), h = 1 + choose(t, 150);
  double *x = small_integers(t, (n + h) * d, 99), *moment = moment_of_others(t, n, h, d, x);
  aniso_step step = {0.25, 2, 10, 1 + choose(t, 4), 2};
  wide kappa = 0.0625L * 10 / (2 * 81) * step.group, greedy = 0.0625L / 40 * step.group;
  step.eta = ldexp(step.eta, -move_far(t, (n + h) * d, x));
  aniso_sampler s = fitted(t, n, d, x, (aniso_fit){.rank = choose_up_to(t, d)}, 2 * d);
  give_shape(t, &s, choose(t, ANISO_NOISE_SHAPES), step, (double)d);
  double kls[ANISO_KLS], *c = narrow(t, d * d, covariance_of_draws(t, &s));
  double *identity = narrow(t, d * d, wide_identity(t, d));
  EXPECT_OK(t, aniso_sampler_kls(&s, step, h, x + n * d, kls));
  wide cost = cost_by_lu(t, d, c, moment), total = trace_of(d, widen(t, d * d, moment));
  wide log_ratio = solve_by_lu(t, d, c, d, identity) - d * logl(step.sigma);
  wide inverse = trace_of(d, widen(t, d * d, identity)), size = (wide)d;
  wide wanted[] = {greedy * cost, ((size + kappa * total) / step.sigma - size - log_ratio) / 2,
                   (step.sigma * inverse + kappa * cost - size + log_ratio) / 2};
  for (size_t e = 0; e < ANISO_KLS; e++)
    expect_ratio(t, "error / (KL tr C⁻¹ d ε)", kls[e] - wanted[e], wanted[e] * inverse * d * EPS);
}

static void the_population_is_the_rows_of_the_fit(trial *t) {
  size_t d = t->size + 1, n = 3 * d + 8, shape = choose(t, ANISO_NOISE_SHAPES);
  double *x = normals(t, n * d), own[ANISO_KLS], wanted[ANISO_KLS];
  aniso_step step = {0.25, 2, 10, 1, 2};
  aniso_fit fit = {.rank = choose_up_to(t, d), .floor = ANISO_FLOOR_POPULATION};
  aniso_sampler s = fitted(t, n, d, x, fit, 0);
  give_shape(t, &s, shape, step, (double)d);
  EXPECT_OK(t, aniso_sampler_kls(&s, step, n, x, wanted));
  fit.extent = ANISO_FIT_VALUES;
  s = fitted(t, n, d, x, fit, 0);
  give_shape(t, &s, shape, step, (double)d);
  EXPECT_OK(t, aniso_sampler_kls(&s, step, 0, NULL, own));
  for (size_t e = 0; e < ANISO_KLS; e++)
    expect_ratio(t, "relative error / (d ε)", own[e] - wanted[e], wanted[e] * order(d) * EPS);
  give_shape(t, &s, ANISO_NOISE_EC, step, 0);
  EXPECT_OK(t, aniso_sampler_kls(&s, step, 0, NULL, own));
  EXPECT(t, all_equal(ANISO_KLS, own, INFINITY));
}

static double *cross_validated(trial *t, size_t n, size_t d, const double *x, aniso_fit fit,
                               aniso_step step) {
  double *kls = blank(t, TABLE);
  EXPECT_OK(t, aniso_cross_validate(n, d, x, fit, ANISO_DEFAULT_TOLERANCE, step, 1, kls,
                                    WORK(t, aniso_cross_validate_workspace(n, d, fit))));
  describe_matrix(t, "KLs", ANISO_NOISE_SHAPES, ANISO_KLS, kls);
  return kls;
}

static double greedy_of(const double *kls, size_t shape) { return kls[shape * ANISO_KLS]; }

/* With up to five rows each fold is one row, which the fit that judges it must never have seen. */
static void few_rows_are_left_out_one_by_one(trial *t) {
  size_t d = t->size + 1, n = 3 + choose(t, 3);
  double *x = normals(t, n * d), *others = blank(t, n * d), kls[ANISO_KLS];
  aniso_step step = UNIT_STEP, judged;
  step.sigma = choose(t, 2) ? 2 : 0;
  judged = step;
  judged.eta = sqrt((double)(n - 1) / (double)n);
  const double *got = cross_validated(t, n, d, x, (aniso_fit){0}, step);
  for (size_t shape = 0; shape < ANISO_NOISE_SHAPES; shape++) {
    wide wanted[ANISO_KLS] = {0};
    for (size_t i = 0; i < n; i++) {
      memcpy(others, x, i * d * sizeof *x);
      memcpy(others + i * d, x + (i + 1) * d, (n - 1 - i) * d * sizeof *x);
      aniso_sampler s = fitted(t, n - 1, d, others, (aniso_fit){0}, 0);
      bool absent = shape == ANISO_NOISE_FIXED_PRIOR && step.sigma == 0;
      give_shape(t, &s, absent ? ANISO_NOISE_ISOTROPIC : shape, step, 1);
      EXPECT_OK(t, aniso_sampler_kls(&s, judged, 1, x + i * d, kls));
      for (size_t e = 0; e < ANISO_KLS; e++) wanted[e] += absent ? INFINITY : kls[e] / (wide)n;
    }
    for (size_t e = 0; e < ANISO_KLS; e++) {
      double kl = got[shape * ANISO_KLS + e];
      EXPECT(t, isinf(wanted[e]) ? kl == INFINITY : fabsl(kl - wanted[e]) <= 1e-9 * wanted[e]);
    }
  }
}

static void no_shape_beats_iso_on_standard_normals(trial *t) {
  size_t n = 15 + t->size, d = 150;
  aniso_fit fit = {.rank = choose(t, 2) ? 0 : n - choose(t, 5)};
  double *x = normals(t, n * d), *kls = cross_validated(t, n, d, x, fit, UNIT_STEP);
  double iso = greedy_of(kls, ANISO_NOISE_ISOTROPIC);
  EXPECT(t, fabs(iso / (150.0 * 150 / 4) - 1) < 0.2);
  for (size_t shape = 0; shape < ANISO_NOISE_FIXED_PRIOR; shape++)
    EXPECT(t, greedy_of(kls, shape) > 0.96 * iso);
  EXPECT(t, greedy_of(kls, ANISO_NOISE_SREC) < 1.2 * iso);
  aniso_sampler s = fitted(t, n, d, x, fit, 0);
  EXPECT(t, fabs(s.rest / (double)(d - s.kept) - 1) < 0.3);
}

/* Six directions hold most of the variance. The true KL is that of the noise from all the rows. */
static void srec_beats_iso_by_what_it_reports(trial *t) {
  size_t d = 24, n = choose(t, 16) ? 60 + t->size : 1400;
  double *u = orthonormal_rows(t, d, d), *x = filled(t, n * d, 0);
  wide *variances = wide_zeros(t, d);
  for (size_t k = 0; k < d; k++) variances[k] = k < 6 ? 400 : 1;
  for (size_t i = 0; i < n; i++) {
    for (size_t k = 0; k < d; k++) {
      double along = normal(t) * sqrt((double)variances[k]);
      for (size_t j = 0; j < d; j++) x[i * d + j] += along * u[k * d + j];
    }
  }
  const double *kls = cross_validated(t, n, d, x, (aniso_fit){0}, UNIT_STEP);
  aniso_sampler s = fitted(t, n, d, x, (aniso_fit){0}, 2 * d);
  give_shape(t, &s, ANISO_NOISE_SREC, UNIT_STEP, 1);
  wide truth = cost_by_lu(t, d, narrow(t, d * d, covariance_of_draws(t, &s)),
                          narrow(t, d * d, outer_sum(t, d, d, widen(t, d * d, u), variances)));
  double srec = greedy_of(kls, ANISO_NOISE_SREC), margin = 2.8 / sqrt((double)n);
  describe(t, "true KL %Lg\n", truth / 4);
  EXPECT(t, s.kept >= 6 && truth < 1.15 * (6 * 20 + 18) * (6 * 20 + 18));
  EXPECT(t, srec < 0.45 * greedy_of(kls, ANISO_NOISE_ISOTROPIC));
  EXPECT(t, fabsl(srec / (truth / 4) - 1) < margin);
}

static void descent_matches_its_formula(trial *t) {
  size_t d = t->size + 1, n = 2 + choose(t, 9);
  double *x = small_integers(t, n * d, 99), *bound = blank(t, 1);
  wide total = trace_of(d, covariance_by_qr(t, n, d, x, 0)), squares = 0;
  total = ldexpl(total, 2 * move_far(t, n * d, x));
  for (size_t j = 0; j < d; j++) {
    wide sum = 0;
    for (size_t i = 0; i < n; i++) sum += x[i * d + j];
    squares += sum / n * (sum / n);
  }
  aniso_step step = {choose_decades(t, -200, 200), 2, 10, 1 + choose(t, 4), 0};
  wide beta = choose(t, 8) ? choose_decades(t, -200, 200) : 0, eta = step.eta;
  wide trace = choose_decades(t, -100, 100);
  wide noises = beta / 2 * (eta * eta * 4 / 9 * step.group * total + trace);
  wide wanted = (beta * eta / 2 - 1) * eta * squares + noises;
  aniso_fit fit = {.floor = ANISO_FLOOR_NONE, .extent = ANISO_FIT_AXES};
  aniso_sampler s = fitted(t, n, d, x, fit, 0);
  aniso_status status = aniso_sampler_descent(&s, step, (double)beta, (double)trace, bound);
  if (!expect_ok_if_it_fits(t, status, fabsl(wanted), 1, bound)) return;
  expect_ratio(t, "error / (terms ε)", *bound - wanted,
               ((beta * eta + 1) * eta * (squares + total) + noises) * EPS + TINY);
}

static void expect_fit(trial *t, size_t n, size_t d, const double *x, aniso_fit fit,
                       double tolerance, aniso_status wanted) {
  aniso_sampler s = {.d = 99};
  size_t size = aniso_cross_validate_workspace(4, 3, (aniso_fit){0});
  double *work = filled(t, size, 7), *kls = filled(t, TABLE, 7);
  EXPECT_STATUS(t, aniso_sampler_fit(&s, n, d, x, fit, tolerance, work, size), wanted);
  EXPECT_STATUS(t, aniso_cross_validate(n, d, x, fit, tolerance, UNIT_STEP, 1, kls, work, size),
                wanted);
  EXPECT(t, s.d == 99 && all_equal(size, work, 7) && all_equal(TABLE, kls, 7));
}

static void a_fit_refuses_bad_input(trial *t) {
  const aniso_fit fit = {0};
  double *x = normals(t, 120), *kls = blank(t, TABLE);
  expect_fit(t, SIZE_MAX, 3, x, fit, -1, ANISO_TOO_LARGE);
  expect_fit(t, ANISO_MAX_ORDER + 1, ANISO_MAX_ORDER + 1, x, fit, -1, ANISO_TOO_LARGE);
  expect_fit(t, 4, 3, NULL, fit, -1, ANISO_NULL_POINTER);
  expect_fit(t, 40, 3, x, fit, -1, ANISO_WORKSPACE_TOO_SMALL);
  expect_fit(t, 4, 0, x, fit, -1, ANISO_BAD_ARGUMENT);
  expect_fit(t, 4, 3, x, (aniso_fit){.floor = (aniso_floor)3}, -1, ANISO_BAD_ARGUMENT);
  expect_fit(t, 4, 3, x, (aniso_fit){.extent = (aniso_fit_extent)3}, -1, ANISO_BAD_ARGUMENT);
  expect_fit(t, 4, 3, x, (aniso_fit){.extent = ANISO_FIT_VALUES}, -1, ANISO_BAD_ARGUMENT);
  expect_fit(t, 4, 3, x, (aniso_fit){.precision = 1}, -1, ANISO_BAD_ARGUMENT);
  expect_fit(t, 4, 3, x, (aniso_fit){.precision = -1}, -1, ANISO_BAD_ARGUMENT);
  expect_fit(t, 1, 3, x, fit, -1, ANISO_TOO_FEW_SAMPLES);
  expect_fit(t, 4, 3, x, (aniso_fit){.ddof = 4}, -1, ANISO_TOO_FEW_SAMPLES);
  expect_fit(t, 4, 3, x, fit, NAN, ANISO_NAN);
  expect_fit(t, 4, 3, filled(t, 12, INFINITY), fit, -1, ANISO_INFINITE);
  EXPECT(t, aniso_sampler_workspace(4, 3, fit, SIZE_MAX) == 0);

  aniso_sampler s;
  size_t size = aniso_cross_validate_workspace(4, 3, fit);
  double *work = filled(t, size, 7);
  aniso_step prior = {1, 1, 2, 1, 0.01};
  EXPECT_STATUS(t, aniso_sampler_fit(NULL, 4, 3, x, fit, -1, work, size), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, aniso_sampler_fit(&s, 4, 3, x, fit, -1, NULL, size), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, aniso_sampler_fit(&s, 4, 3, work + 5, fit, -1, work, size), ANISO_OVERLAP);
#define COMPARE(x, fit, step, trace, kls, work) \
  aniso_cross_validate(4, 3, x, fit, -1, step, trace, kls, work, size)
  EXPECT_STATUS(t, COMPARE(x, fit, prior, 1, NULL, work), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, COMPARE(x, fit, prior, 1, kls, NULL), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, COMPARE(work + 5, fit, prior, 1, kls, work), ANISO_OVERLAP);
  EXPECT_STATUS(t, COMPARE(x, fit, prior, 1, work + 5, work), ANISO_OVERLAP);
  EXPECT_STATUS(t, COMPARE(x, fit, prior, -1, kls, work), ANISO_BAD_ARGUMENT);
  EXPECT_STATUS(t, COMPARE(x, fit, prior, 0, kls, work), ANISO_BAD_ARGUMENT);
  EXPECT_STATUS(t, COMPARE(x, fit, prior, 1e9, kls, work), ANISO_TRACE_OUT_OF_RANGE);
  EXPECT_STATUS(
      t, COMPARE(filled(t, 12, 1), (aniso_fit){.floor = ANISO_FLOOR_NONE}, prior, 0.01, kls, work),
      ANISO_ZERO_TRACE);
  prior.eta = 1e200;
  EXPECT_STATUS(t, COMPARE(x, fit, prior, 1, kls, work), ANISO_OVERFLOW);
}

/* Rows 0, 7 and 14 share a fold, and their twins leave 11 rows of the 16 to fit. */
static void a_fold_that_twins_enlarge_can_leave_too_few_rows(trial *t) {
  enum { N = 16, D = 4 };
  double *x = normals(t, (size_t)N * D), kls[ANISO_NOISE_SHAPES * ANISO_KLS];
  for (size_t j = 0; j < D; j++) {
    x[D + j] = x[j];
    x[(size_t)8 * D + j] = x[(size_t)7 * D + j];
  }
  for (size_t ddof = 10; ddof <= 11; ddof++) {
    aniso_fit fit = {.floor = ANISO_FLOOR_POPULATION, .ddof = ddof};
    EXPECT_STATUS(t,
                  aniso_cross_validate(N, D, x, fit, -1, UNIT_STEP, 1, kls,
                                       WORK(t, aniso_cross_validate_workspace(N, D, fit))),
                  ddof < 11 ? ANISO_OK : ANISO_TOO_FEW_SAMPLES);
  }
}

static void expect_step(trial *t, aniso_sampler *s, aniso_step step, aniso_status wanted) {
  double *kls = filled(t, ANISO_KLS, 7);
  EXPECT_STATUS(t, aniso_sampler_shape_for_prior(s, step, 1), wanted);
  EXPECT_STATUS(t, aniso_sampler_kls(s, step, 0, NULL, kls), wanted);
  EXPECT_STATUS(t, aniso_sampler_descent(s, step, 1, 1, kls), wanted);
  EXPECT(t, all_equal(ANISO_KLS, kls, 7));
}

static void a_sampler_refuses_misuse(trial *t) {
  const aniso_step prior = {1, 1, 2, 1, 1};
  double *x = normals(t, 24), *out = blank(t, 3);
  aniso_fit fit = {.floor = ANISO_FLOOR_NONE, .extent = ANISO_FIT_VALUES};
  aniso_sampler s = fitted(t, 8, 3, x, fit, 1);
  EXPECT_STATUS(t, aniso_sampler_draw(&s, 1, x, x, out), ANISO_BAD_ARGUMENT);
  EXPECT_STATUS(t, aniso_sampler_kls(&s, prior, 0, NULL, out), ANISO_BAD_ARGUMENT);
  give_shape(t, &s, ANISO_NOISE_SREC, prior, 1);
  EXPECT_STATUS(t, aniso_sampler_draw(&s, 1, x, x, out), ANISO_BAD_ARGUMENT);
  EXPECT_STATUS(t, aniso_sampler_kls(&s, prior, 1, x, out), ANISO_BAD_ARGUMENT);

  s = fitted(t, 8, 3, x, (aniso_fit){0}, 1);
  give_shape(t, &s, ANISO_NOISE_DIAGONAL, prior, 1);
  double *levels = copy_of(t, 3, s.levels);
  expect_step(t, NULL, prior, ANISO_NULL_POINTER);
  expect_step(t, &s, (aniso_step){NAN, 1, 2, 1, 1}, ANISO_NAN);
  expect_step(t, &s, (aniso_step){1, 1, 2, 1, INFINITY}, ANISO_INFINITE);
  expect_step(t, &s, (aniso_step){0, 1, 2, 1, 1}, ANISO_BAD_ARGUMENT);
  expect_step(t, &s, (aniso_step){1, 0, 2, 1, 1}, ANISO_BAD_ARGUMENT);
  expect_step(t, &s, (aniso_step){1, 3, 2, 1, 1}, ANISO_BAD_ARGUMENT);
  expect_step(t, &s, (aniso_step){1, 1, 2, 1, -1}, ANISO_BAD_ARGUMENT);
  expect_step(t, &s, (aniso_step){1, 1, 1, 1, 1}, ANISO_TOO_FEW_SAMPLES);
  expect_step(t, &s, (aniso_step){1e300, 1, 2, 1, 1e-300}, ANISO_OVERFLOW);
  EXPECT_STATUS(t, aniso_sampler_shape(NULL, ANISO_NOISE_EC, 1), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, aniso_sampler_shape(&s, ANISO_NOISE_FIXED_PRIOR, 1), ANISO_BAD_ARGUMENT);
  EXPECT_STATUS(t, aniso_sampler_shape(&s, ANISO_NOISE_EC, -1), ANISO_BAD_ARGUMENT);
  EXPECT_STATUS(t, aniso_sampler_shape_for_prior(&s, UNIT_STEP, 1), ANISO_BAD_ARGUMENT);
  EXPECT_STATUS(t, aniso_sampler_shape_for_prior(&s, prior, 0), ANISO_BAD_ARGUMENT);
  EXPECT_STATUS(t, aniso_sampler_draw(NULL, 1, x, x, out), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, aniso_sampler_draw(&s, SIZE_MAX, x, x, out), ANISO_TOO_LARGE);
  EXPECT_STATUS(t, aniso_sampler_draw(&s, 1, x, x, s.values), ANISO_OVERLAP);
  EXPECT_STATUS(t, aniso_sampler_kls(&s, prior, 1, NULL, out), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, aniso_sampler_kls(&s, prior, 1, x, NULL), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, aniso_sampler_kls(&s, prior, SIZE_MAX, x, out), ANISO_TOO_LARGE);
  EXPECT_STATUS(t, aniso_sampler_kls(&s, prior, 1, blank(t, 3), out), ANISO_NAN);
  EXPECT_STATUS(t, aniso_sampler_kls(&s, prior, 1, s.scratch, out), ANISO_OVERLAP);
  EXPECT_STATUS(t, aniso_sampler_kls(&s, prior, 1, x, s.levels), ANISO_OVERLAP);
  EXPECT_STATUS(t, aniso_sampler_descent(&s, prior, 1, 1, NULL), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, aniso_sampler_descent(&s, prior, 1, 1, s.levels), ANISO_OVERLAP);
  EXPECT_STATUS(t, aniso_sampler_descent(&s, prior, -1, 1, out), ANISO_BAD_ARGUMENT);
  EXPECT_STATUS(t, aniso_sampler_descent(&s, prior, 1, -1, out), ANISO_BAD_ARGUMENT);

  size_t size = aniso_cross_validate_workspace(8, 3, (aniso_fit){0});
  double *work = blank(t, size), *kls = blank(t, TABLE);
  fesetround(FE_UPWARD);
  aniso_status directed[] = {
      aniso_sampler_fit(&s, 8, 3, x, fit, -1, work, size),
      aniso_sampler_shape(&s, ANISO_NOISE_EC, 1),
      aniso_sampler_shape_for_prior(&s, prior, 1),
      aniso_sampler_draw(&s, 1, x, x, out),
      aniso_sampler_kls(&s, prior, 1, x, out),
      aniso_sampler_descent(&s, prior, 1, 1, out),
      aniso_cross_validate(8, 3, x, (aniso_fit){0}, -1, prior, 1, kls, work, size)};
  fesetround(FE_TONEAREST);
  for (size_t i = 0; i < COUNT(directed); i++) EXPECT_STATUS(t, directed[i], ANISO_ROUNDING_MODE);
  EXPECT(t, s.diagonal && same_bits(3, s.levels, levels));
}

/* Along the second axis the noise has 1e-150 of its trace as SREC, and 1e-300 as EC. */
static void kls_beyond_the_largest_double_are_refused(trial *t) {
  const double x[] = {1, 1e-150, 1, -1e-150, -1, 1e-150, -1, -1e-150}, far[] = {0, 1e9};
  double *kls = filled(t, ANISO_KLS, 7);
  aniso_sampler s = fitted(t, 4, 2, x, (aniso_fit){.floor = ANISO_FLOOR_NONE}, 0);
  give_shape(t, &s, ANISO_NOISE_EC, UNIT_STEP, 1);
  EXPECT_STATUS(t, aniso_sampler_kls(&s, UNIT_STEP, 1, far, kls), ANISO_OVERFLOW);
  give_shape(t, &s, ANISO_NOISE_SREC, UNIT_STEP, 1);
  aniso_step wide_prior = {1, 1, 2, 1, 1e200}, narrow_prior = {1e10, 1, 2, 1, 1e-300};
  EXPECT_STATUS(t, aniso_sampler_kls(&s, wide_prior, 0, NULL, kls), ANISO_OVERFLOW);
  EXPECT_STATUS(t, aniso_sampler_kls(&s, narrow_prior, 0, NULL, kls), ANISO_OVERFLOW);
  EXPECT(t, all_equal(ANISO_KLS, kls, 7));
  aniso_step long_step = {1e300, 1, 2, UINT32_MAX, 1};
  EXPECT_STATUS(t, aniso_sampler_shape_for_prior(&s, long_step, 1), ANISO_OVERFLOW);
}

static const property properties[] = {
    {"sampler.shapes", draws_have_the_shape_of_the_gradients, 8, 40, 0},
    {"sampler.held_out", held_out_kls_match_lu, 8, 40, 0},
    {"sampler.population", the_population_is_the_rows_of_the_fit, 8, 40, 0},
    {"sampler.overflow", kls_beyond_the_largest_double_are_refused, 0, 0, 0},
    {"sampler.descent", descent_matches_its_formula, 8, 40, 0},
    {"sampler.refusals", a_fit_refuses_bad_input, 0, 0, 0},
    {"sampler.large_fold", a_fold_that_twins_enlarge_can_leave_too_few_rows, 0, 0, 0},
    {"sampler.misuse", a_sampler_refuses_misuse, 0, 0, 0},
    {"validation.left_out", few_rows_are_left_out_one_by_one, 8, 20, 0},
    {"validation.normals", no_shape_beats_iso_on_standard_normals, 5, 10, 0},
    {"validation.spiked", srec_beats_iso_by_what_it_reports, 10, 20, 0},
};

PROPERTY_MAIN(properties)
