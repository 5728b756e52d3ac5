/* Noise at a given trace, and the terms of the bounds, each against its formula. */
#include "aniso.h"
#include "support/catalogue.h"
#include "support/exact.h"
#include "support/oracle.h"
#include "support/runner.h"

/* A matrix by its k leading eigenvalues and the one that the other d - k share. */
typedef struct {
  size_t d, k;
  double *top, other;
} spectrum;

static spectrum choose_spectrum(trial *t, size_t d, size_t k, double decades) {
  spectrum s = {d, k, falling_values(t, k + 1, decades), 0};
  if (k < d) s.other = s.top[k];
  return s;
}

/* Dense, low rank, or low rank in a dimension that nothing could loop over. */
static size_t choose_dimension(trial *t, size_t k) {
  size_t form = choose(t, 4), extra = 1 + choose(t, form == 1 ? 1000000000000 : 20);
  return form == 0 && k > 0 ? k : k + extra;
}

static void rescale(trial *t, spectrum *s, int exponent) {
  scale_by_power_of_two(s->k, s->top, exponent);
  s->other = ldexp(s->other, exponent);
  describe_matrix(t, "leading", 1, s->k, s->top);
  describe(t, "d %zu, others %.17g\n", s->d, s->other);
}

static double rest_of(const spectrum *s) { return (double)(s->d - s->k) * s->other; }
static size_t groups(const spectrum *s) { return s->k + (s->k < s->d); }
static wide value_of(const spectrum *s, size_t i) { return i < s->k ? s->top[i] : s->other; }
static wide count_of(const spectrum *s, size_t i) { return i < s->k ? 1 : s->d - s->k; }

static wide total_of(const spectrum *s, wide power) {
  wide total = 0;
  for (size_t i = 0; i < groups(s); i++) total += count_of(s, i) * powl(value_of(s, i), power);
  return total;
}

static void expect_falling(trial *t, const spectrum *c) {
  describe_matrix(t, "levels", 1, c->k, c->top);
  describe(t, "floor %.17g\n", c->other);
  for (size_t i = 0; i < c->k; i++) EXPECT(t, c->top[i] >= value_of(c, i + 1));
  EXPECT(t, c->other >= 0);
}

/* The worst relative gap between c and trace · sᵖ / tr sᵖ. */
static wide proportion_error(const spectrum *s, wide power, double trace, const spectrum *c) {
  wide worst = 0, total = total_of(s, power);
  for (size_t i = 0; i < groups(s); i++) {
    wide wanted = trace * powl(value_of(s, i), power) / total;
    worst = worse(worst, fabsl(value_of(c, i) - wanted) / (wanted + TINY / EPS));
  }
  return worst;
}

static double choose_trace(trial *t) {
  double trace = choose(t, 2) ? choose_decades(t, -310, 308.25) : choose_decades(t, -3, 3);
  describe(t, "trace %.17g\n", trace);
  return trace;
}

static void levels_follow_their_shape(trial *t) {
  static const wide powers[] = {0, 1, 0.5};
  size_t k = t->size, d = choose_dimension(t, k);
  spectrum s = choose_spectrum(t, d, k, choose(t, 4) ? 20 : 280), c = {d, k, blank(t, k), NAN};
  if (k > 0 && choose(t, 3) == 0) {
    for (size_t i = 1 + choose(t, k); i < k; i++) s.top[i] = 0;
    s.other = 0;
  }
  rescale(t, &s, choose(t, 2) ? 0 : choose(t, 2) ? 1023 - (k < d ? 40 : 0) : -1030);
  double trace = choose_trace(t);
  EXPECT_OK(t, aniso_noise_levels((aniso_noise_shape)t->variant, d, k, s.top, rest_of(&s), trace,
                                  c.top, &c.other, WORK(t, aniso_noise_levels_workspace(k))));
  expect_falling(t, &c);
  expect_ratio(t, "relative error / (√k ε)", proportion_error(&s, powers[t->variant], trace, &c),
               sqrtl(order(k)) * EPS);
}

static void diagonal_levels_follow_the_roots(trial *t) {
  size_t d = t->size + 1;
  spectrum s = {d, d, blank(t, d), 0}, c = {d, d, blank(t, d), 0};
  int least = choose_int(t, -1074, 1023), most = choose_int(t, least, 1023);
  for (size_t i = 0; i < d; i++)
    s.top[i] = i > 0 && i % 5 == 0 ? 0 : ldexp(1.5, random_int(t, least, most));
  double trace = choose_trace(t);
  describe_matrix(t, "variances", 1, d, s.top);
  EXPECT_OK(t,
            aniso_noise_diagonal(d, s.top, trace, c.top, WORK(t, aniso_noise_levels_workspace(d))));
  expect_ratio(t, "relative error / (√d ε)", proportion_error(&s, 0.5, trace, &c), sqrtl(d) * EPS);
}

/* Σ (aᵢ/sᵢ + ln sᵢ) is stationary at a given trace where aᵢ = sᵢ + μ sᵢ². */
static void fixed_prior_is_stationary(trial *t) {
  size_t k = t->size, d = choose_dimension(t, k);
  spectrum s = choose_spectrum(t, d, k, 30), c = {d, k, blank(t, k), NAN};
  int exponent = choose(t, 2) ? 0 : choose_int(t, -800, 900), shift = choose_int(t, -60, 60);
  rescale(t, &s, exponent + shift);
  double kappa = choose(t, 8) ? ldexp(choose_decades(t, -8, 8), -shift) : 0;
  double sigma = ldexp(choose_decades(t, -8, 2), exponent), mu = NAN;
  wide most = (wide)d * sigma + kappa * total_of(&s, 1);
  wide share = choose(t, 3) ? choose_decades(t, -20, 0) : 1 - choose_decades(t, -13, -1);
  double trace = choose(t, 8) ? (double)(most * share) : (double)d * sigma;
  describe(t, "kappa %.17g, sigma %.17g, trace %.17g\n", kappa, sigma, trace);
  EXPECT_OK(t, aniso_noise_fixed_prior(d, k, s.top, rest_of(&s), kappa, sigma, trace, c.top,
                                       &c.other, &mu, WORK(t, aniso_noise_levels_workspace(k))));
  expect_falling(t, &c);
  EXPECT(t, mu >= 0);
  wide worst = 0;
  for (size_t i = 0; i < groups(&s); i++) {
    wide level = value_of(&c, i);
    worst =
        worse(worst, fabsl((level + mu * level * level) / (sigma + kappa * value_of(&s, i)) - 1));
  }
  expect_ratio(t, "stationarity / ε", worst, EPS);
  expect_ratio(t, "trace error / (k ε)", total_of(&c, 1) - trace, order(k) * EPS * trace);
}

typedef struct {
  spectrum levels;
  double *directions;
  wide *dense;
} noise;

static noise choose_noise(trial *t, size_t d, double decades, bool full_rank, int reach) {
  size_t k = choose(t, 3) ? choose_up_to(t, d) : d;
  noise c = {choose_spectrum(t, d, k, decades), orthonormal_rows(t, k, d), NULL};
  if (!full_rank && choose(t, 3) == 0) c.levels.other = 0;
  rescale(t, &c.levels, choose(t, 2) ? 0 : choose(t, 2) ? reach : -reach);
  wide *excess = widen(t, k, c.levels.top);
  for (size_t i = 0; i < k; i++) excess[i] -= c.levels.other;
  c.dense = outer_sum(t, k, d, widen(t, k * d, c.directions), excess);
  for (size_t i = 0; i < d; i++) c.dense[i * d + i] += c.levels.other;
  return c;
}

static void dense_noise_is_its_definition(trial *t) {
  size_t d = t->size;
  noise c = choose_noise(t, d, 20, false, 1022);
  size_t k = c.levels.k;
  double *cov = blank(t, d * d);
  EXPECT_OK(t, aniso_noise_dense(d, k, c.directions, c.levels.top, c.levels.other, cov,
                                 WORK(t, aniso_noise_dense_workspace(d, k))));
  EXPECT(t, is_symmetric(d, cov));
  expect_ratio(t, "graded error / (k ε)", graded_error(d, widen(t, d * d, cov), c.dense),
               order(k) * EPS);
}

/* Normals whose sample moments are exact: m×count, with orthonormal columns. Draws are linear in
   them, so the draws' sum of squares must be C itself, with no sampling error. */
static double *exact_normals(trial *t, size_t m, size_t count, const double *columns) {
  return narrow(t, m * count, transposed(t, count, m, widen(t, m * count, columns)));
}

static void draws_have_the_covariance(trial *t) {
  size_t d = t->size;
  noise c = choose_noise(t, d, 20, false, 1020);
  size_t k = c.levels.k, m = k + d + choose(t, 4);
  double *columns = orthonormal_rows(t, k + d, m), *draws = blank(t, m * d);
  double *z_floor = exact_normals(t, m, d, columns + k * m);
  if (c.levels.other == 0 && choose(t, 2)) z_floor = NULL;
  EXPECT_OK(t, aniso_noise_draw(m, d, k, c.directions, c.levels.top, c.levels.other,
                                exact_normals(t, m, k, columns), z_floor, draws,
                                WORK(t, aniso_noise_draw_workspace(m, k))));
  wide *moments = outer_sum(t, m, d, widen(t, m * d, draws), NULL);
  expect_ratio(t, "‖B Bᵀ − C‖ / (d ε ‖C‖)", gap_between(d * d, moments, c.dense),
               order(d) * EPS * norm_of(d * d, c.dense));
}

static void a_block_equals_its_rows_drawn_alone(trial *t) {
  size_t d = t->size + 3, k = choose_up_to(t, 3), m = 1 + choose(t, d < 100 ? 300 : 5);
  spectrum c = choose_spectrum(t, d, k, 3);
  double *u = orthonormal_rows(t, k, d), *z = normals(t, m * k), *z_floor = normals(t, m * d);
  double *block = blank(t, m * d), *row = blank(t, d);
  EXPECT_OK(t, aniso_noise_draw(m, d, k, u, c.top, c.other, z, z_floor, block,
                                WORK(t, aniso_noise_draw_workspace(m, k))));
  size_t i = choose(t, 2) ? m - 1 : choose(t, m);
  EXPECT_OK(t, aniso_noise_draw(1, d, k, u, c.top, c.other, z + i * k, z_floor + i * d, row,
                                WORK(t, aniso_noise_draw_workspace(1, k))));
  expect_ratio(t, "error / (√d ε)", error_of(t, d, row, widen(t, d, block + i * d)),
               sqrtl(d) * EPS);
}

static void diagonal_draws_scale_each_column(trial *t) {
  size_t d = t->size, m = choose(t, 9);
  double *levels = blank(t, d), *z = normals(t, m * d), *draws = blank(t, m * d);
  for (size_t j = 0; j < d; j++) levels[j] = ldexp(1.3, random_int(t, -1200, 1023));
  EXPECT_OK(t, aniso_noise_draw_diagonal(m, d, levels, z, draws));
  wide worst = 0;
  for (size_t e = 0; e < m * d; e++) {
    wide wanted = sqrtl(levels[e % d]) * z[e];
    worst = worse(worst, fabsl(draws[e] - wanted) / (fabsl(wanted) + TINY));
  }
  expect_ratio(t, "relative error / ε", worst, EPS);
}

static void noise_cost_is_a_sum_of_quotients(trial *t) {
  size_t k = t->size, d = choose_dimension(t, k);
  spectrum s = choose_spectrum(t, d, k, 30), c = choose_spectrum(t, d, k, 30);
  rescale(t, &s, choose(t, 2) ? 0 : choose_int(t, -900, 980));
  rescale(t, &c, choose(t, 2) ? 0 : choose_int(t, -900, 1020));
  /* Noise may lack a direction at no cost only if the gradients lack it too. */
  size_t lacking = choose(t, 6);
  if (lacking <= 1) c.other = 0;
  if (lacking == 1 || lacking == 2) s.other = 0;
  if (lacking == 1 && k > 0) c.top[k - 1] = 0, s.top[k - 1] *= (double)choose(t, 2);
  wide wanted = 0;
  for (size_t i = 0; i < groups(&s); i++)
    if (value_of(&s, i) > 0) wanted += count_of(&s, i) * value_of(&s, i) / value_of(&c, i);
  double *cost = blank(t, 1);
  aniso_status status = aniso_noise_cost(d, k, s.top, rest_of(&s), c.top, c.other, cost);
  if (isinf(wanted))
    EXPECT(t, status == ANISO_OK && *cost == INFINITY);
  else if (expect_ok_if_it_fits(t, status, wanted, 1, cost))
    expect_ratio(t, "relative error / (√k ε)", *cost - wanted,
                 order(k) * TINY + sqrtl(order(k)) * EPS * wanted);
}

static void sample_costs_match_lu(trial *t) {
  size_t d = t->size + 1, n = choose_up_to(t, choose(t, 8) ? 5 : 600);
  noise c = choose_noise(t, d, 8, true, 900);
  size_t k = c.levels.k;
  wide unit, worst = 0,
             condition = value_of(&c.levels, 0) / value_of(&c.levels, groups(&c.levels) - 1);
  double *dense = narrow_scaled(t, d * d, c.dense, &unit), *centre = normals(t, d);
  double *gradients = normals(t, n * d), *costs = blank(t, n), *gaps = blank(t, d * n);
  /* A gradient along one direction leaves only rounding for the floor to weigh. */
  for (size_t j = 0; n > 0 && k > 0 && j < d; j++) gradients[j] = c.directions[j];
  double offset = choose(t, 2) ? 0 : choose_decades(t, 0, 12), root = (double)sqrtl(unit);
  for (size_t j = 0; j < d; j++) centre[j] *= offset * root;
  for (size_t e = 0; e < n * d; e++) {
    gradients[e] = gradients[e] * root + centre[e % d];
    gaps[e % d * n + e / d] = (gradients[e] - centre[e % d]) / root;
  }
  EXPECT_OK(t, aniso_sample_costs(n, d, gradients, offset > 0 ? centre : NULL, k, c.directions,
                                  c.levels.top, c.levels.other, costs,
                                  WORK(t, aniso_sample_costs_workspace(n, d, k))));
  double *solved = copy_of(t, d * n, gaps);
  if (n > 0) solve_by_lu(t, d, dense, n, solved);
  for (size_t i = 0; i < n; i++) {
    wide wanted = 0;
    for (size_t j = 0; j < d; j++) wanted += (wide)gaps[j * n + i] * solved[j * n + i];
    worst = worse(worst, fabsl(costs[i] - wanted) / (wanted + TINY));
  }
  expect_ratio(t, "relative error / (d ε κ)", worst, d * EPS * condition);
}

/* Along each eigenvector the step is a KL in one dimension, with a squared gap of κω. */
static void fixed_prior_step_matches_mpfr(trial *t) {
  size_t k = t->size, d = choose_dimension(t, k);
  aniso_kl_direction direction = (aniso_kl_direction)choose(t, 2);
  spectrum s = choose_spectrum(t, d, k, 10), c = choose_spectrum(t, d, k, 10);
  double step = choose(t, 2) ? 1 : choose_decades(t, -15, 0), kappa = step * step;
  for (size_t i = 0; i < k; i++) c.top[i] = 1 - step + step * c.top[i];
  c.other = k < d ? 1 - step + step * c.other : 0;
  int exponent = choose(t, 2) ? 0 : choose_int(t, -900, 900);
  rescale(t, &s, exponent);
  rescale(t, &c, exponent);
  double sigma = ldexp(step < 1 ? 1 : choose_decades(t, -20, 20), exponent), kl = NAN;
  wide wanted = 0;
  for (size_t i = 0; i < groups(&s); i++) {
    double level = (double)value_of(&c, i);
    const double *p = direction == ANISO_POSTERIOR_FROM_PRIOR ? &level : &sigma;
    const double *q = direction == ANISO_POSTERIOR_FROM_PRIOR ? &sigma : &level;
    wanted += count_of(&s, i) *
              (exact_dense_kl(t, 1, NULL, p, NULL, q) + kappa * value_of(&s, i) / *q / 2);
  }
  EXPECT_OK(t, aniso_fixed_prior_step_kl(direction, d, k, s.top, rest_of(&s), c.top, c.other, kappa,
                                         sigma, &kl));
  expect_ratio(t, "relative error / (√k ε)", kl - wanted, sqrtl(order(k)) * EPS * wanted);
}

static void expect_scalar(trial *t, const char *name, aniso_status status, const double *got,
                          wide wanted, wide size) {
  if (expect_ok_if_it_fits(t, status, fabsl(wanted), 1, got))
    expect_ratio(t, name, *got - wanted, EPS * size + TINY);
}

static void scalar_terms_match_their_formulas(trial *t) {
  /* Products of the two counts may pass 2^64. */
  size_t samples = 2 + (size_t)choose_decades(t, -1, 14), batch = 1 + choose(t, samples);
  double eta = choose_decades(t, -30, 3), cost = choose_decades(t, -200, 308);
  wide n = samples, b = batch, eta2 = (wide)eta * eta;
  describe(t, "eta %.17g, batch %zu of %zu, cost %.17g\n", eta, batch, samples, cost);
  double *got = blank(t, 3);
  wide wanted = eta2 * cost / (2 * b * n);
  expect_scalar(t, "step KL error / ε", aniso_step_kl(eta, batch, samples, cost, got), got, wanted,
                wanted);
  wanted = eta2 * n / (b * (n - 1) * (n - 1));
  expect_scalar(t, "κ error / ε", aniso_fixed_prior_kappa(eta, batch, samples, got + 1), got + 1,
                wanted, wanted);

  double beta = choose_decades(t, -5, 5), norm = choose_decades(t, -9, 9);
  double spread = choose_decades(t, -9, 9), injected = choose_decades(t, -30, 9);
  wide rise = beta * (eta2 * (norm + (n - b) / (b * (n - 1)) * spread) + injected) / 2;
  expect_scalar(t, "descent error / ε",
                aniso_descent_bound(eta, batch, samples, beta, norm, spread, injected, got + 2),
                got + 2, rise - (wide)eta * norm, rise + (wide)eta * norm);

  EXPECT_OK(t, aniso_step_kl(eta, batch, samples, INFINITY, got));
  EXPECT(t, *got == INFINITY);
}

static void bound_is_the_root_of_the_sum(trial *t) {
  size_t steps = t->size;
  double *kls = blank(t, steps), range = choose_decades(t, -3, 3), bound = NAN;
  int exponent = choose(t, 2) ? 0 : choose(t, 2) ? 1023 : -1060;
  for (size_t i = 0; i < steps; i++) kls[i] = ldexp(uniform(t), exponent);
  wide wanted = range * sqrtl(sum_of(steps, kls) / 2);
  describe_matrix(t, "KLs", 1, steps, kls);
  EXPECT_OK(t, aniso_generalization_bound(steps, kls, range, &bound));
  expect_ratio(t, "relative error / (√n ε)", bound - wanted, sqrtl(steps) * EPS * wanted);
  if (steps == 0) return;
  kls[choose(t, steps)] = INFINITY;
  EXPECT_OK(t, aniso_generalization_bound(steps, kls, range, &bound));
  EXPECT(t, bound == INFINITY);
}

static const property properties[] = {
    {"noise.isotropic", levels_follow_their_shape, 12, 600, ANISO_NOISE_ISOTROPIC},
    {"noise.ec", levels_follow_their_shape, 12, 600, ANISO_NOISE_EC},
    {"noise.srec", levels_follow_their_shape, 12, 600, ANISO_NOISE_SREC},
    {"noise.diagonal", diagonal_levels_follow_the_roots, 12, 600, 0},
    {"noise.fixed_prior", fixed_prior_is_stationary, 12, 600, 0},
    {"noise.dense", dense_noise_is_its_definition, 12, 140, 0},
    {"draw.covariance", draws_have_the_covariance, 10, 70, 0},
    {"draw.blocks", a_block_equals_its_rows_drawn_alone, 10, 9000, 0},
    {"draw.diagonal", diagonal_draws_scale_each_column, 20, 1100, 0},
    {"bounds.noise_cost", noise_cost_is_a_sum_of_quotients, 12, 600, 0},
    {"bounds.sample_costs", sample_costs_match_lu, 10, 140, 0},
    {"bounds.fixed_prior_step", fixed_prior_step_matches_mpfr, 8, 140, 0},
    {"bounds.scalars", scalar_terms_match_their_formulas, 0, 0, 0},
    {"bounds.generalization", bound_is_the_root_of_the_sum, 30, 20000, 0},
};

PROPERTY_MAIN(properties)
