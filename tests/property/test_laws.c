/* The paper's statements, checked through the kernels end to end: by rivals that must lose, and by
   enumerating every batch of a small training set. */
#include "aniso.h"
#include "support/catalogue.h"
#include "support/oracle.h"
#include "support/runner.h"

enum { RIVALS = 4 };

/* Gradients, their covariance with divisor n, and its spectrum. */
typedef struct {
  size_t n, d, k;
  double *gradients, *mean, *sigma, *values, *directions, rest;
} training_set;

typedef struct {
  double *levels, floor, *dense;
} noise;

static training_set summarise(trial *t, size_t n, size_t d, size_t k, double *gradients) {
  training_set s = {
      n, d, k, gradients, filled(t, d, 0), blank(t, d * d), blank(t, d), blank(t, k * d), 0};
  for (size_t e = 0; e < n * d; e++) s.mean[e % d] += gradients[e] / (double)n;
  EXPECT_OK(
      t, aniso_covariance(n, d, gradients, 0, s.sigma, WORK(t, aniso_covariance_workspace(n, d))));
  size_t rank;
  EXPECT_OK(t, aniso_spectrum(n, d, gradients, 0, k, ANISO_DEFAULT_TOLERANCE, s.values,
                              s.directions, &rank, WORK(t, aniso_spectrum_workspace(n, d, k))));
  if (s.values[d - 1] < 1e-9 * s.values[0]) skip_trial(t);
  s.rest = (double)sum_of(d - k, s.values + k);
  return s;
}

static training_set choose_training_set(trial *t, size_t n, size_t d, size_t k) {
  double *gradients = catalogue_samples(t, n, d, SAMPLES_PLAIN);
  scale_columns(n, d, gradients, falling_values(t, d, 3));
  return summarise(t, n, d, k, gradients);
}

static double *dense_noise(trial *t, const training_set *s, const double *levels, double floor) {
  double *dense = blank(t, s->d * s->d);
  EXPECT_OK(t, aniso_noise_dense(s->d, s->k, s->directions, levels, floor, dense,
                                 WORK(t, aniso_noise_dense_workspace(s->d, s->k))));
  return dense;
}

static noise shaped_noise(trial *t, const training_set *s, aniso_noise_shape shape, double trace) {
  noise c = {.levels = blank(t, s->k)};
  EXPECT_OK(t, aniso_noise_levels(shape, s->d, s->k, s->values, s->rest, trace, c.levels, &c.floor,
                                  WORK(t, aniso_noise_levels_workspace(s->k))));
  c.dense = dense_noise(t, s, c.levels, c.floor);
  return c;
}

static noise any_noise(trial *t, const training_set *s) {
  aniso_noise_shape shape = (aniso_noise_shape)choose(t, 3);
  return shaped_noise(t, s, shape, choose_decades(t, -3, 1));
}

static double cost_of(trial *t, const training_set *s, const noise *c) {
  double cost = NAN;
  EXPECT_OK(t, aniso_noise_cost(s->d, s->k, s->values, s->rest, c->levels, c->floor, &cost));
  return cost;
}

/* What a solve with c may lose, relative to its result. */
static wide rounding_with(trial *t, size_t d, const double *c) {
  wide *values = singular_values(t, d, d, widen(t, d * d, c), NULL);
  return d * EPS * values[0] / values[d - 1];
}

/* A covariance of the same trace as `best`, part of the way to `other`. Close rivals are the
   dangerous ones: they win if `best` is off by as little as 1e-6. */
static double *rival_toward(trial *t, size_t d, const double *best, const double *other) {
  wide ratio = trace_of(d, widen(t, d * d, best)) / trace_of(d, widen(t, d * d, other));
  double step = choose(t, 4) ? choose_decades(t, -6, 0) : 1, *rival = blank(t, d * d);
  for (size_t e = 0; e < d * d; e++)
    rival[e] = (double)((1 - step) * best[e] + step * ratio * other[e]);
  return rival;
}

static void expect_no_cheaper(trial *t, const training_set *s, const double *best,
                              const double *other) {
  wide least = cost_by_lu(t, s->d, best, s->sigma);
  wide cost = cost_by_lu(t, s->d, rival_toward(t, s->d, best, other), s->sigma);
  expect_ratio(t, "a rival's gain / (d ε κ)", cost >= least ? 0 : least - cost,
               rounding_with(t, s->d, best) * least);
}

static void no_covariance_beats_srec(trial *t) {
  size_t d = t->size + 1;
  training_set s = choose_training_set(t, 2 * d + 2, d, d);
  double trace = choose_decades(t, -5, 5);
  noise best = shaped_noise(t, &s, ANISO_NOISE_SREC, trace);
  wide least = powl(trace_of(d, power_by_svd(t, d, s.sigma, d, 0.5)), 2) / trace;
  expect_ratio(t, "gap to (tr Σ^½)² / c / (d ε κ)", cost_of(t, &s, &best) - least,
               rounding_with(t, d, best.dense) * least);
  for (int i = 0; i < RIVALS; i++) expect_no_cheaper(t, &s, best.dense, definite_matrix(t, d, 4));
  expect_no_cheaper(t, &s, best.dense, shaped_noise(t, &s, ANISO_NOISE_ISOTROPIC, trace).dense);
  expect_no_cheaper(t, &s, best.dense, shaped_noise(t, &s, ANISO_NOISE_EC, trace).dense);
}

static void no_levels_and_floor_beat_srec(trial *t) {
  size_t d = t->size + 1;
  training_set s = choose_training_set(t, 2 * d + 2, d, choose(t, d));
  noise best = shaped_noise(t, &s, ANISO_NOISE_SREC, choose_decades(t, -5, 5));
  wide least = cost_by_lu(t, d, best.dense, s.sigma);
  expect_ratio(t, "cost error / (d ε κ)", cost_of(t, &s, &best) - least,
               rounding_with(t, d, best.dense) * least);
  for (int i = 0; i < RIVALS; i++) {
    double *levels = falling_values(t, s.k + 1, 4);
    expect_no_cheaper(t, &s, best.dense, dense_noise(t, &s, levels, levels[s.k]));
  }
}

static double *diagonal_matrix(trial *t, size_t d, const double *diagonal) {
  double *a = filled(t, d * d, 0);
  for (size_t i = 0; i < d; i++) a[i * d + i] = diagonal[i];
  return a;
}

static void no_diagonal_beats_the_diagonal_shape(trial *t) {
  size_t d = t->size + 1;
  training_set s = choose_training_set(t, 2 * d + 2, d, 0);
  double *variances = blank(t, d), *levels = blank(t, d);
  EXPECT_OK(
      t, aniso_variances(s.n, d, s.gradients, 0, variances, WORK(t, aniso_variances_workspace(d))));
  EXPECT_OK(
      t, aniso_noise_diagonal(d, variances, 3, levels, WORK(t, aniso_noise_levels_workspace(d))));
  for (int i = 0; i < RIVALS; i++)
    expect_no_cheaper(t, &s, diagonal_matrix(t, d, levels),
                      catalogue_matrix(t, d, MATRIX_DIAGONAL, 30));
}

/* Theorem 3's objective: tr(C⁻¹A) + ln det C. */
static wide fixed_prior_objective(trial *t, size_t d, const double *c, const double *a) {
  return cost_by_lu(t, d, c, a) + solve_by_lu(t, d, c, 1, filled(t, d, 0));
}

static void no_covariance_beats_the_fixed_prior_optimum(trial *t) {
  size_t d = t->size + 1;
  training_set s = choose_training_set(t, 2 * d + 2, d, d);
  double kappa = choose_decades(t, -3, 3), sigma = choose_decades(t, -3, 1), *a = blank(t, d * d);
  for (size_t e = 0; e < d * d; e++) a[e] = kappa * s.sigma[e] + (e % (d + 1) ? 0 : sigma);
  double trace = (double)trace_of(d, widen(t, d * d, a)) * choose_decades(t, -3, 0);
  double *levels = blank(t, d), floor = NAN;
  EXPECT_OK(t, aniso_noise_fixed_prior(d, d, s.values, 0, kappa, sigma, trace, levels, &floor, NULL,
                                       WORK(t, aniso_noise_levels_workspace(d))));
  double *best = dense_noise(t, &s, levels, floor);
  wide least = fixed_prior_objective(t, d, best, a);
  wide unit = rounding_with(t, d, best) * cost_by_lu(t, d, best, a) + EPS * fabsl(least);
  for (int i = 0; i < RIVALS; i++) {
    wide rival = fixed_prior_objective(t, d, rival_toward(t, d, best, definite_matrix(t, d, 4)), a);
    expect_ratio(t, "a rival's gain / (d ε κ)", rival >= least ? 0 : least - rival, unit);
  }
}

/* Every batch of a training set, as the bits of its members, with SGD's step for each. */
typedef struct {
  size_t size, count;
  unsigned *members;
  double eta, *steps;
} batches;

static batches enumerate_batches(trial *t, const training_set *s) {
  size_t subsets = (size_t)1 << s->n, d = s->d;
  batches b = {.size = 1 + choose(t, s->n), .steps = filled(t, subsets * d, 0)};
  b.members = allocate(t, subsets * sizeof(unsigned));
  b.eta = choose_decades(t, -2, 0.5);
  describe(t, "batches of %zu, eta %.17g\n", b.size, b.eta);
  for (unsigned members = 0; members < subsets; members++) {
    if ((size_t)__builtin_popcount(members) != b.size) continue;
    for (size_t e = 0; e < s->n * d; e++)
      if (members >> e / d & 1)
        b.steps[b.count * d + e % d] -= b.eta * s->gradients[e] / (double)b.size;
    b.members[b.count++] = members;
  }
  return b;
}

static training_set choose_small_set(trial *t) {
  size_t n = t->size + 3, d = 1 + choose(t, smaller(n - 2, 4));
  return choose_training_set(t, n, d, choose_up_to(t, d));
}

static wide largest_gradient(trial *t, const training_set *s) {
  return largest_of(s->n * s->d, widen(t, s->n * s->d, s->gradients));
}

static void batches_have_sgds_covariance(trial *t) {
  training_set s = choose_small_set(t);
  batches b = enumerate_batches(t, &s);
  size_t cells = s.d * s.d;
  double *cov = blank(t, cells);
  EXPECT_OK(t, aniso_covariance(b.count, s.d, b.steps, 0, cov,
                                WORK(t, aniso_covariance_workspace(b.count, s.d))));
  wide *wanted = widen(t, cells, s.sigma), eta2 = (wide)b.eta * b.eta;
  for (size_t e = 0; e < cells; e++) wanted[e] *= eta2 * (s.n - b.size) / (b.size * (s.n - 1));
  /* The steps are rounded in units of the gradients, not of their spread. */
  expect_ratio(t, "error / (d ε η² g²)", error_of(t, cells, cov, wanted),
               s.d * EPS * eta2 * powl(largest_gradient(t, &s), 2));
}

/* The mean KL of one step over every batch and every missing example. In that example's place the
   greedy prior uses the mean gradient, and the fixed prior the mean of the other examples'. */
static wide enumerated_kl(trial *t, const training_set *s, const batches *b, bool greedy,
                          aniso_kl_direction direction, const double *posterior_noise,
                          const double *prior_noise) {
  size_t d = s->d, size = aniso_kl_workspace(d);
  double *prior_step = blank(t, d), *work = blank(t, size), n = (double)s->n, kl = NAN;
  wide sum = 0;
  for (size_t v = 0; v < b->count; v++)
    for (size_t missing = 0; missing < s->n; missing++) {
      const double *step = b->steps + v * d, *own = s->gradients + missing * d;
      for (size_t j = 0; j < d; j++) {
        double stand_in = greedy ? s->mean[j] : (n * s->mean[j] - own[j]) / (n - 1);
        double change = b->eta * (own[j] - stand_in) / (double)b->size;
        prior_step[j] = step[j] + (b->members[v] >> missing & 1 ? change : 0);
      }
      const double *means[] = {step, prior_step}, *covs[] = {posterior_noise, prior_noise};
      size_t p = direction == ANISO_POSTERIOR_FROM_PRIOR ? 0 : 1;
      EXPECT_OK(t, aniso_kl(d, means[p], covs[p], means[1 - p], covs[1 - p],
                            ANISO_DEFAULT_TOLERANCE, &kl, work, size));
      sum += kl;
    }
  return sum / (b->count * s->n);
}

static void batches_give_the_step_kl(trial *t) {
  training_set s = choose_small_set(t);
  batches b = enumerate_batches(t, &s);
  noise c = any_noise(t, &s);
  aniso_kl_direction direction = (aniso_kl_direction)choose(t, 2);
  bool greedy = t->variant;
  double kl = NAN, kappa = NAN, sigma = choose_decades(t, -3, 1), *prior_noise = c.dense;
  if (greedy) {
    EXPECT_OK(t, aniso_step_kl(b.eta, b.size, s.n, cost_of(t, &s, &c), &kl));
  } else {
    EXPECT_OK(t, aniso_fixed_prior_kappa(b.eta, b.size, s.n, &kappa));
    EXPECT_OK(t, aniso_fixed_prior_step_kl(direction, s.d, s.k, s.values, s.rest, c.levels, c.floor,
                                           kappa, sigma, &kl));
    prior_noise = diagonal_matrix(t, s.d, filled(t, s.d, sigma));
  }
  wide wanted = enumerated_kl(t, &s, &b, greedy, direction, c.dense, prior_noise);
  /* The gap of two steps is a difference of terms b times the size of a gradient. */
  wide cancellation = b.size * largest_gradient(t, &s) / sqrtl(s.values[0]);
  expect_ratio(t, "relative error / (d ε κ)", kl - wanted,
               rounding_with(t, s.d, c.dense) * cancellation * wanted);
}

static void sample_costs_average_to_the_noise_cost(trial *t) {
  size_t d = t->size + 1;
  training_set s = choose_training_set(t, 2 * d + 2, d, choose_up_to(t, d));
  noise c = any_noise(t, &s);
  double *costs = blank(t, s.n), wanted = cost_of(t, &s, &c);
  EXPECT_OK(t, aniso_sample_costs(s.n, d, s.gradients, s.mean, s.k, s.directions, c.levels, c.floor,
                                  costs, WORK(t, aniso_sample_costs_workspace(s.n, d, s.k))));
  expect_ratio(t, "relative error / (d ε κ)", sum_of(s.n, costs) / s.n - wanted,
               rounding_with(t, d, c.dense) * wanted);
}

/* Example i has the risk gᵢ·w + wᵀHw/2, and we stand at w = 0. With H = βI the lemma is an equality. */
static void descent_bound_holds_on_quadratics(trial *t) {
  training_set s = choose_small_set(t);
  batches b = enumerate_batches(t, &s);
  noise c = any_noise(t, &s);
  size_t d = s.d;
  bool tight = choose(t, 2);
  double *h = tight ? diagonal_matrix(t, d, filled(t, d, choose_decades(t, -2, 2)))
                    : definite_matrix(t, d, 3);
  wide *curvature = widen(t, d * d, h), *mean = widen(t, d, s.mean),
       *dense = widen(t, d * d, c.dense);
  wide change = *row_products(t, 1, d * d, 1, curvature, dense) / 2;
  for (size_t v = 0; v < b.count; v++) {
    wide *step = widen(t, d, b.steps + v * d), *bent = product(t, 1, d, d, step, curvature);
    for (size_t j = 0; j < d; j++) change += step[j] * (mean[j] + bent[j] / 2) / b.count;
  }
  double beta = (double)eigenvalues_by_bisection(t, d, h)[0], bound = NAN;
  double gradient_trace = (double)sum_of(d, s.values), noise_trace = (double)trace_of(d, dense);
  EXPECT_OK(t, aniso_descent_bound(b.eta, b.size, s.n, beta, (double)powl(norm_of(d, mean), 2),
                                   gradient_trace, noise_trace, &bound));
  wide size = (1 + beta * b.eta) * b.eta * powl(largest_gradient(t, &s), 2) + beta * noise_trace;
  expect_ratio(t, "excess / (d ε size)", !tight && change <= bound ? 0 : change - bound,
               d * EPS * size);
}

/* Two random walks with the same steps' covariance and different drifts, taken as wholes. */
static void trajectories_add_their_steps(trial *t) {
  size_t steps = t->size, d = 1 + choose(t, 3), whole = steps * d;
  EXPECT(t, d > 0);
  double *c = definite_matrix(t, d, 1), *drifts = normals(t, whole), *step_kls = blank(t, steps);
  double *path = copy_of(t, whole, drifts), *joint = blank(t, whole * whole);
  for (size_t i = 0; i < whole; i++) {
    if (i >= d) path[i] += path[i - d];
    for (size_t j = 0; j < whole; j++)
      joint[i * whole + j] = (double)(1 + smaller(i / d, j / d)) * c[i % d * d + j % d];
  }
  for (size_t i = 0; i < steps; i++)
    step_kls[i] = (double)quadratic_form_by_lu(t, d, c, drifts + i * d) / 2;
  double kl = NAN, bound = NAN;
  EXPECT_OK(t, aniso_kl(whole, path, joint, NULL, joint, ANISO_DEFAULT_TOLERANCE, &kl,
                        WORK(t, aniso_kl_workspace(whole))));
  EXPECT_OK(t, aniso_generalization_bound(steps, step_kls, 2, &bound));
  expect_ratio(t, "relative error / (d ε κ)", bound - 2 * sqrtl(kl / 2),
               whole * EPS * equilibrated_condition(t, whole, joint, whole) * bound);
}

static const property properties[] = {
    {"law.theorem_2", no_covariance_beats_srec, 6, 34, 0},
    {"law.theorem_2_floor", no_levels_and_floor_beat_srec, 6, 34, 0},
    {"law.theorem_2_diagonal", no_diagonal_beats_the_diagonal_shape, 6, 20, 0},
    {"law.theorem_3", no_covariance_beats_the_fixed_prior_optimum, 6, 34, 0},
    {"law.sgd_covariance", batches_have_sgds_covariance, 5, 8, 0},
    {"law.greedy_step_kl", batches_give_the_step_kl, 4, 6, true},
    {"law.fixed_step_kl", batches_give_the_step_kl, 4, 6, false},
    {"law.sample_costs", sample_costs_average_to_the_noise_cost, 8, 34, 0},
    {"law.lemma_1", trajectories_add_their_steps, 6, 14, 0},
    {"law.lemma_2", descent_bound_holds_on_quadratics, 4, 6, 0},
};

PROPERTY_MAIN(properties)
