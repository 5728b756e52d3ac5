/* The bound on a KL's error, against MPFR: it covers any proposed value, whatever the guesses
   behind it, and it is tight. */
#include <fenv.h>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include "aniso.h"
#include "kernels/candidate/whitening.h"
#include "support/catalogue.h"
#include "support/exact.h"
#include "support/oracle.h"
#include "support/runner.h"

/* The checkers have a `larger` of their own. */
#define larger larger_double
#include "kernels/certificate/excess.h"
#include "kernels/certificate/kl_enclosure.h"
#include "kernels/certificate/logarithm.h"
#include "kernels/certificate/whitening.h"

typedef struct {
  size_t d;
  double *mean_p, *p, *mean_q, *q;
} pair;

static wide true_kl(trial *t, const pair *g) {
  return exact_dense_kl(t, g->d, g->mean_p, g->p, g->mean_q, g->q);
}

static aniso_status try_bound(trial *t, const pair *g, double kl, double *error) {
  describe_matrix(t, "P", g->d, g->d, g->p);
  describe_matrix(t, "Q", g->d, g->d, g->q);
  return aniso_kl_error(g->d, g->mean_p, g->p, g->mean_q, g->q, kl, error,
                        WORK(t, aniso_kl_error_workspace(g->d)));
}

static double covering_bound(trial *t, const pair *g, double kl, wide wanted) {
  double error = NAN;
  EXPECT_OK(t, try_bound(t, g, kl, &error));
  describe(t, "KL %.21Lg, proposed %.17g, bound %g\n", wanted, kl, error);
  EXPECT(t, fabsl(kl - wanted) <= error);
  return error;
}

static double kernel_kl(trial *t, const pair *g) {
  double kl = NAN;
  EXPECT_OK(t, aniso_kl(g->d, g->mean_p, g->p, g->mean_q, g->q, 0, &kl,
                        WORK(t, aniso_kl_workspace(g->d))));
  return kl;
}

static void choose_pair_units(trial *t, pair *g) {
  double *units = choose_units(t, g->d, choose(t, 2) ? 450 : 30);
  change_units(g->d, g->p, units);
  change_units(g->d, g->q, units);
  if (g->mean_p) scale_columns(1, g->d, g->mean_p, units);
  if (g->mean_q) scale_columns(1, g->d, g->mean_q, units);
}

/* P lies `step` of the way from Q to a matrix of its own. */
static pair definite_pair(trial *t, size_t d, double decades, double step) {
  pair g = {.d = d, .p = definite_matrix(t, d, decades), .q = definite_matrix(t, d, decades)};
  for (size_t e = 0; e < d * d && step < 1; e++) g.p[e] = g.q[e] + step * (g.p[e] - g.q[e]);
  choose_means(t, g.d, step * choose_decades(t, -3, 1), &g.mean_p, &g.mean_q);
  return g;
}

static wide worse_condition(trial *t, const pair *g) {
  return fmaxl(equilibrated_condition(t, g->d, g->p, g->d),
               equilibrated_condition(t, g->d, g->q, g->d));
}

/* What underflow leaves of a bound on 0: through the squarings, and through the whitening. */
static wide underflow_floor(const pair *g, wide condition) {
  wide least = INFINITY;
  for (size_t i = 0; i < g->d; i++) least = fminl(least, g->q[i * g->d + i]);
  wide whitened = 0x1p10L * TINY * condition * order(g->d * g->d) / least;
  return order(g->d) * 0x1p-1010L + whitened * whitened;
}

static void definite_pairs_get_a_tight_bound(trial *t) {
  pair g = definite_pair(t, t->size, 11, choose(t, 2) ? 1 : choose_decades(t, -17, 0));
  if (choose(t, 3) == 0)
    scale_by_power_of_two(g.d * g.d, g.p, choose_int(t, -900, 900));
  else if (choose(t, 2))
    choose_pair_units(t, &g);
  wide wanted = true_kl(t, &g), error = covering_bound(t, &g, (double)wanted, wanted);
  wide condition = worse_condition(t, &g), unit = 16 * (order(g.d) * condition + 4) * EPS;
  expect_ratio(t, "bound / (16 (d κ + 4) ε KL)", error,
               unit * wanted + underflow_floor(&g, condition));
}

static void near_pairs_get_a_relative_bound(trial *t) {
  size_t d = t->size;
  pair g = definite_pair(t, d, 10, 1);
  wide condition = equilibrated_condition(t, d, g.q, d);
  double step = choose_decades(t, -17, -0.7) / (double)sqrtl(2 * true_kl(t, &g) + order(d));
  for (size_t e = 0; e < d * d; e++) g.p[e] = g.q[e] + step * (g.p[e] - g.q[e]);
  g.mean_p = g.mean_q = NULL;
  if (true_kl(t, &g) > 0.02) skip_trial(t);
  choose_means(t, g.d, step * choose_decades(t, -3, 1), &g.mean_p, &g.mean_q);
  if (choose(t, 2)) choose_pair_units(t, &g);
  wide wanted = true_kl(t, &g), error = covering_bound(t, &g, (double)wanted, wanted);
  wide unit = 8 * (order(d) * condition + 4) * EPS;
  expect_ratio(t, "bound / (8 (d κ + 4) ε KL)", error,
               unit * wanted + underflow_floor(&g, condition));
}

/* An unrelated matrix, the covariance of samples from Q, or a multiple of Q. */
static double *target_partner(trial *t, size_t d, const double *q, matrix_kind kind,
                              double condition) {
  size_t form = choose(t, 3), n = 100;
  if (form == 0) return catalogue_matrix(t, d, kind, condition);
  if (form == 1)
    return narrow(t, d * d, exact_covariance(t, n, d, samples_from(t, n, d, q), NULL, 1));
  double *multiple = copy_of(t, d * d, q);
  scale_by_power_of_two(d * d, multiple, choose(t, 2) ? 1 : -1);
  return multiple;
}

/* A third of the KLs lie near 1/32, where one enclosure takes over from the other. */
static void expect_the_target(trial *t, matrix_kind kind) {
  size_t d = 12, range = choose(t, 3);
  double condition = pow(10, t->variant), target = t->variant == 2 ? 1e-11 : 1e-4;
  pair g = {.d = d, .q = catalogue_matrix(t, d, kind, condition)};
  g.p = target_partner(t, d, g.q, kind, condition);
  double size = range == 1 ? choose_decades(t, -1.3, -0.3) : choose_decades(t, -10, 1);
  double step = fmin(1, size / (double)sqrtl(true_kl(t, &g)));
  for (size_t e = 0; e < d * d && range > 0; e++) g.p[e] = g.q[e] + step * (g.p[e] - g.q[e]);
  if (choose(t, 3) == 0) choose_means(t, d, choose_decades(t, -8, 0), &g.mean_p, &g.mean_q);
  wide wanted = true_kl(t, &g);
  EXPECT(t, covering_bound(t, &g, kernel_kl(t, &g), wanted) < target * wanted);
}

static void kernel_is_bounded_within_the_target(trial *t) {
  expect_the_target(t, MATRIX_GEOMETRIC);
}

static void clusters_are_bounded_within_the_target(trial *t) {
  static const matrix_kind kinds[] = {MATRIX_TWO_CLUSTERS, MATRIX_ONE_LARGE, MATRIX_TWO_CLUSTERS,
                                      MATRIX_ONE_SMALL};
  expect_the_target(t, kinds[choose(t, COUNT(kinds))]);
}

/* The last row of W A is zero before the diagonal, but for rounding. */
static void cancelling_cells_are_enclosed(trial *t) {
  size_t d = t->size + 2, i = d - 1, j = choose(t, i);
  double *a = catalogue_matrix(t, d, MATRIX_ONE_LARGE, 1e12), *w = blank(t, d * d);
  if (choose(t, 2)) change_units(d, a, choose_units(t, d, 400));
  aniso_guess_whitening(d, a, w, blank(t, d * d));
  enclosure cell = aniso_enclose_half_cell(d, w, a, i, j);
  mpfr_ptr miss = exact_copy(t, 1, &cell.value), row = exact_copy(t, d, w + i * d);
  wide size = 0;
  for (size_t k = 0; k < d; k++) {
    mpfr_mul_d(row + k, row + k, j <= k ? a[k * d + j] : a[j * d + k], NEAREST);
    mpfr_sub(miss, miss, row + k, NEAREST);
    size += fabsl(mpfr_get_ld(row + k, NEAREST));
  }
  EXPECT(t, fabsl(mpfr_get_ld(miss, MPFR_RNDA)) <= cell.radius);
  if (size > 0x1p11L * order(d) * sqrtl(a[j * d + j])) EXPECT(t, cell.radius < 1e-6L * EPS * size);
}

static void fused_products_round_once(trial *t) {
  double x = normal(t) * choose_decades(t, -170, 150), y = normal(t) * choose_decades(t, -170, 150);
  double sum = -x * y * (choose(t, 2) ? 1 : choose_decades(t, -20, 5));
  mpfr_ptr exact = exact_copy(t, 1, &x);
  mpfr_mul_d(exact, exact, y, NEAREST);
  mpfr_add_d(exact, exact, sum, NEAREST);
  EXPECT(t, fl_fused(x, y, sum) == mpfr_get_d(exact, NEAREST));
  EXPECT(t, !isfinite(fl_fused(INFINITY, 0, sum)) && !isfinite(fl_fused(x, y, NAN)));
}

static void wrong_values_are_covered(trial *t) {
  pair g = definite_pair(t, t->size, 6, choose_decades(t, -12, 0));
  wide wanted = true_kl(t, &g);
  double own = covering_bound(t, &g, (double)wanted, wanted);
  double kl = (double)wanted + normal(t) * own * choose_decades(t, -1, 12);
  EXPECT(t, covering_bound(t, &g, kl, wanted) <= 1.001 * (fabsl(kl - wanted) + 2 * own));
}

/* A pair that gets a bound is definite, or the oracle would not agree. */
static void any_pair_is_covered_or_refused(trial *t) {
  size_t d = t->size;
  pair g = {.d = d, .p = any_matrix(t, d), .q = any_matrix(t, d)};
  if (choose(t, 4) == 0) g.p = g.q;
  choose_means(t, g.d, choose_decades(t, -300, 300), &g.mean_p, &g.mean_q);
  double *error = blank(t, 1);
  aniso_status status = try_bound(t, &g, 0, error);
  if (status == ANISO_NO_BOUND) {
    EXPECT(t, isnan(*error));
    return;
  }
  EXPECT_OK(t, status);
  wide wanted = true_kl(t, &g);
  covering_bound(t, &g, (double)wanted, wanted);
}

static void indefinite_pairs_get_no_bound(trial *t) {
  size_t d = t->size + 2;
  double *flawed = gram_of(t, d - 1, d, integer_basis(t, d - 1, d));
  for (size_t i = 0, sunk = choose(t, 2); i < d && sunk; i++) flawed[i * d + i] -= 0x1p-30;
  pair g = {.d = d, .p = flawed, .q = flawed};
  size_t spared = choose(t, 3);
  if (spared) *(spared == 1 ? &g.p : &g.q) = definite_matrix(t, d, 2);
  EXPECT_STATUS(t, try_bound(t, &g, 1, blank(t, 1)), ANISO_NO_BOUND);
}

static void upper_triangles_are_not_used(trial *t) {
  pair g = definite_pair(t, t->size, 3, choose_decades(t, -6, 0));
  wide wanted = true_kl(t, &g);
  double before = covering_bound(t, &g, (double)wanted, wanted);
  for (size_t i = 0; i < g.d; i++)
    for (size_t j = i + 1; j < g.d; j++) g.p[i * g.d + j] = g.q[i * g.d + j] = normal(t);
  EXPECT(t, covering_bound(t, &g, (double)wanted, wanted) == before);
}

static double *noisy_whitening(trial *t, size_t d, const double *a, double noise) {
  double *w = blank(t, d * d);
  aniso_guess_whitening(d, a, w, blank(t, d * d));
  double shared = choose(t, 2) ? normal(t) : 0;
  for (size_t e = 0; e < d * d; e++) w[e] *= 1 + noise * (shared + normal(t));
  return w;
}

static enclosure twice_kl(trial *t, const pair *g, const double *v, const double *w) {
  size_t d = g->d;
  double *ratio = blank(t, d * d), noise = choose(t, 2) ? choose_decades(t, -14, 1) : 0;
  aniso_guess_ratio(d, w, g->p, g->q, ratio, blank(t, d * d));
  for (size_t e = 0; e < d * d; e++) ratio[e] *= 1 + noise * normal(t);
  return aniso_enclose_kl(d, g->mean_p, g->p, g->mean_q, g->q, v, w, ratio, blank(t, 2 * d));
}

static void corrupted_triangles_still_enclose(trial *t) {
  pair g = definite_pair(t, t->size, 2, choose(t, 2) ? 1 : choose_decades(t, -8, 0));
  enclosure twice = twice_kl(t, &g, noisy_whitening(t, g.d, g.p, choose_decades(t, -14, -1)),
                             noisy_whitening(t, g.d, g.q, choose_decades(t, -14, -1)));
  if (!isfinite(twice.radius)) skip_trial(t);
  EXPECT(t, fabsl(twice.value - 2 * true_kl(t, &g)) <= twice.radius);
}

/* A row of the wrong sign whitens as well as the right one. */
static void ruined_triangles_enclose_nothing(trial *t) {
  pair g = definite_pair(t, t->size + 1, 2, 1);
  bool nearly_equal = choose(t, 2);
  if (nearly_equal) g.p = g.q;
  if (!nearly_equal) scale_by_power_of_two(g.d * g.d, g.p, 20);
  double *v = noisy_whitening(t, g.d, g.p, 0), *w = noisy_whitening(t, g.d, g.q, 0);
  double *row = (nearly_equal || choose(t, 2) ? w : v) + choose(t, g.d) * g.d;
  const double factors[] = {-1, 0, 2, NAN, INFINITY, DBL_MAX};
  double factor = factors[choose(t, COUNT(factors))];
  for (size_t j = 0; j < g.d; j++) row[j] *= factor;
  EXPECT(t, !isfinite(twice_kl(t, &g, v, w).radius));
}

static void logarithms_are_enclosed(trial *t) {
  double x = choose_decades(t, -150, 150), y = choose_decades(t, -150, 150);
  if (choose(t, 2)) y = x * exp(normal(t) * choose_decades(t, -17, 1));
  mpfr_ptr exact = exact_copy(t, 1, &x);
  mpfr_div_d(exact, exact, y, NEAREST);
  mpfr_log(exact, exact, NEAREST);
  wide wanted = mpfr_get_ld(exact, NEAREST);
  enclosure good = aniso_enclose_log_ratio(x, y, aniso_guess_log_ratio(x, y));
  EXPECT(t, fabsl(good.value - wanted) <= good.radius);
  expect_ratio(t, "radius / (ε (8 |ln| + 1))", good.radius, EPS * (8 * fabsl(wanted) + 1));
  double guess = (double)wanted + normal(t) * choose_decades(t, -12, 1);
  enclosure poor = aniso_enclose_log_ratio(x, y, guess);
  EXPECT(t, !isfinite(poor.radius) || fabsl(poor.value - wanted) <= poor.radius);
  EXPECT(t, !isfinite(aniso_enclose_log_ratio(x, y, NAN).radius));
  EXPECT(t, aniso_guess_log_ratio(x, 0) == 0 && aniso_guess_log_ratio(0, y) == 0);
}

static void excesses_are_enclosed(trial *t) {
  double x = choose_decades(t, -30, -0.4) * (choose(t, 2) ? 1 : -1);
  mpfr_ptr exact = exact_copy(t, 1, &x);
  mpfr_log1p(exact, exact, NEAREST);
  mpfr_d_sub(exact, x, exact, NEAREST);
  wide wanted = mpfr_get_ld(exact, NEAREST);
  enclosure good = aniso_enclose_excess(x, aniso_guess_log1p(x));
  EXPECT(t, fabsl(good.value - wanted) <= good.radius && good.radius < 2e-13 * wanted);
  enclosure poor = aniso_enclose_excess(x, x + normal(t) * choose_decades(t, -12, 1));
  EXPECT(t, !isfinite(poor.radius) || fabsl(poor.value - wanted) <= poor.radius);
  EXPECT(t, !isfinite(aniso_enclose_excess(x, NAN).radius));
  EXPECT(t, !isfinite(aniso_enclose_excess(-1, aniso_guess_log1p(-1)).radius));
}

static void bad_calls_are_refused(trial *t) {
  size_t d = t->size + 1, size = aniso_kl_error_workspace(d);
  pair g = definite_pair(t, d, 2, 1);
  double *error = blank(t, 1), *work = filled(t, size, 0), *p = g.p, *q = g.q;
  EXPECT_STATUS(t, try_bound(t, &g, INFINITY, error), ANISO_INFINITE);
  EXPECT_STATUS(t, try_bound(t, &g, NAN, error), ANISO_NAN);
  EXPECT_STATUS(t, try_bound(t, &g, 1, NULL), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, aniso_kl_error(d, NULL, p, NULL, q, 1, error, work, size - 1),
                ANISO_WORKSPACE_TOO_SMALL);
  EXPECT_STATUS(t, aniso_kl_error(d, NULL, p, NULL, work, 1, error, work, size), ANISO_OVERLAP);
  EXPECT(t, aniso_kl_error_workspace(SIZE_MAX) == 0);
  fesetround(FE_UPWARD);
  aniso_status status = aniso_kl_error(d, NULL, p, NULL, q, 1, error, work, size);
  fesetround(FE_TONEAREST);
  EXPECT_STATUS(t, status, ANISO_ROUNDING_MODE);
#ifdef __SSE2__
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  status = aniso_kl_error(d, NULL, p, NULL, q, 1, error, work, size);
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_OFF);
  EXPECT_STATUS(t, status, ANISO_FLUSH_TO_ZERO);
#endif
  EXPECT(t, isnan(*error));
}

static const property properties[] = {
    {"kl_error.tight", definite_pairs_get_a_tight_bound, 7, 40, 0},
    {"kl_error.near", near_pairs_get_a_relative_bound, 7, 40, 0},
    {"kl_error.condition_1e2", kernel_is_bounded_within_the_target, 0, 0, 2},
    {"kl_error.condition_1e10", kernel_is_bounded_within_the_target, 0, 0, 10},
    {"kl_error.clusters_1e2", clusters_are_bounded_within_the_target, 0, 0, 2},
    {"kl_error.clusters_1e10", clusters_are_bounded_within_the_target, 0, 0, 10},
    {"kl_error.cancelling", cancelling_cells_are_enclosed, 12, 40, 0},
    {"kl_error.fused", fused_products_round_once, 0, 0, 0},
    {"kl_error.wrong_value", wrong_values_are_covered, 7, 20, 0},
    {"kl_error.catalogue", any_pair_is_covered_or_refused, 7, 20, 0},
    {"kl_error.indefinite", indefinite_pairs_get_no_bound, 7, 20, 0},
    {"kl_error.lower", upper_triangles_are_not_used, 7, 20, 0},
    {"kl_error.corrupted", corrupted_triangles_still_enclose, 5, 20, 0},
    {"kl_error.ruined", ruined_triangles_enclose_nothing, 5, 20, 0},
    {"kl_error.logarithm", logarithms_are_enclosed, 0, 0, 0},
    {"kl_error.excess", excesses_are_enclosed, 0, 0, 0},
    {"kl_error.refusals", bad_calls_are_refused, 4, 4, 0},
};

PROPERTY_MAIN(properties)
