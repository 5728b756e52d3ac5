/* The noise and the bound against their definitions, by plain sums over per-example gradients. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "aniso/account.h"
#include "config/config.h"
#include "dynamics/bound.h"
#include "dynamics/trainer.h"
#include "model/softmax.h"
#include "program/random.h"
#include "support/cmocka.h"
#include "tight/poisson.h"

/* Each mean is one example and the means cover the training set, so Σ has no sampling error. */
enum { EXAMPLES = 12, IMAGES = 3 * EXAMPLES };
/* CONVNET's parameters, which size the arrays here. */
enum { DIMENSION = 11330 };
static const char BASE[] =
    "train_examples=12 test_examples=4 means=12 group=1 rank=4 batch=4 steps=400 refresh=400 "
    "evaluate_every=400 eta=0.5";
#define ETA 0.5

static uint8_t images[IMAGES * NETWORK_PIXELS], labels[IMAGES];
static const dataset DATA = {{images, labels, IMAGES}, {images, labels, IMAGES}, {0}};
static run_settings settings;
static run_state state;
static trainer *training;
static float gradients[EXAMPLES][DIMENSION];

#define assert_near(got, expected, tolerance)                                    \
  do {                                                                           \
    double ratio = (got) / (expected);                                           \
    if (!(fabs(ratio - 1) <= (tolerance))) fail_msg("the ratio is %.9g", ratio); \
  } while (0)

static int make_data(void **unused) {
  (void)unused;
  for (size_t i = 0; i < sizeof images; i++) images[i] = (uint8_t)io_random_bits(0, 0, i);
  for (size_t i = 0; i < IMAGES; i++) labels[i] = (uint8_t)(i % NETWORK_CLASSES);
  return 0;
}

static int finish(void **unused) {
  (void)unused;
  trainer_destroy(training);
  training = NULL;
  state_free(&state);
  return 0;
}

static void take_gradients(size_t first) {
  network_group_gradients(training->bench.net, state.parameters,
                          dataset_slice(&DATA.train, first, EXAMPLES), 1, gradients[0]);
}

static void configure(const char *changes) {
  finish(NULL);
  io_error error;
  char text[256];
  snprintf(text, sizeof text, "%s %s", BASE, changes);
  settings = settings_defaults();
  for (char *change = strtok(text, " "); change; change = strtok(NULL, " ")) {
    assert_true(config_override(change, &settings, &error));
  }
  assert_true(settings_resolve(&settings, &error));
}

/* A run at step 0, with C built. */
static void begin(const char *changes) {
  io_error error;
  configure(changes);
  assert_true(state_create(&state, settings.model, &error));
  state_draw_parameters(&state, &settings);
  /* Larger weights than the first ones give every layer a gradient. */
  for (size_t i = 0; i < DIMENSION; i++) state.parameters[i] *= 5;
  training = trainer_create(&settings, &DATA, &state, NULL, 1, &error);
  assert_non_null(training);
  assert_int_equal(noise_refresh(&training->noise, &training->bench, 0, 0), ANISO_OK);
  take_gradients(0);
}

static double centred(size_t example, size_t i) {
  double sum = 0;
  for (size_t e = 0; e < EXAMPLES; e++) sum += gradients[e][i];
  return gradients[example][i] - sum / EXAMPLES;
}

static double covariance_trace(void) {
  double sum = 0;
  for (size_t e = 0; e < EXAMPLES; e++) {
    for (size_t i = 0; i < DIMENSION; i++) sum += pow(centred(e, i), 2);
  }
  return sum / (EXAMPLES - 1);
}

static double dot(const double *a, const double *b) {
  double sum = 0;
  for (size_t i = 0; i < DIMENSION; i++) sum += a[i] * b[i];
  return sum;
}

/* vᵀΣv */
static double variance_along(const double *v) {
  double sum = 0, squares = 0;
  for (size_t e = 0; e < EXAMPLES; e++) {
    double projection = 0;
    for (size_t i = 0; i < DIMENSION; i++) projection += gradients[e][i] * v[i];
    sum += projection;
    squares += projection * projection;
  }
  return (squares - sum * sum / EXAMPLES) / (EXAMPLES - 1);
}

static const double *direction(size_t k) {
  return training->noise.sampler.directions + k * DIMENSION;
}

static void shapes_follow_the_covariance_at_one_trace(void **unused) {
  (void)unused;
  begin("noise=iso scale=3");
  double trace = ETA * ETA * covariance_trace();
  assert_near(training->noise.sampler.floor_level * DIMENSION, 3 * trace, 1e-5);
  for (int root = 0; root <= 1; root++) {
    begin(root ? "noise=srec" : "noise=ec");
    double weights[4], total = 0;
    for (size_t k = 0; k < 4; k++) {
      weights[k] = pow(variance_along(direction(k)), root ? 0.5 : 1);
      total += weights[k];
    }
    for (size_t k = 0; k < 4; k++) {
      assert_near(training->noise.sampler.levels[k], trace * weights[k] / total, 1e-5);
    }
    assert_true(training->noise.sampler.floor_level == 0);
  }
}

static void the_root_rule_sums_the_leading_roots(void **unused) {
  (void)unused;
  begin("noise=srec trace=root");
  double sum = 0;
  for (size_t k = 0; k < 4; k++) sum += sqrt(variance_along(direction(k)));
  assert_near(training->noise.trace, ETA * ETA * sum, 1e-5);
  begin("noise=iso trace=root");
  assert_near(training->noise.trace, ETA * ETA * sum, 1e-5);
}

static void means_of_groups_estimate_one_examples_covariance(void **unused) {
  (void)unused;
  begin("noise=iso means=6 group=2");
  double mean = 0;
  for (uint64_t step = 0; step < 20; step++) {
    assert_int_equal(noise_refresh(&training->noise, &training->bench, step, 0), ANISO_OK);
    mean += training->noise.trace / 20;
  }
  assert_near(mean, ETA * ETA / 2 * covariance_trace(), 0.1);
}

static void theorem_3_keeps_the_trace_and_flattens_the_spectrum(void **unused) {
  (void)unused;
  begin("noise=fixed-prior");
  const aniso_sampler *noise = &training->noise.sampler;
  double trace = (DIMENSION - 4) * noise->floor_level;
  for (size_t k = 0; k < 4; k++) trace += noise->levels[k];
  assert_near(trace, ETA * ETA * covariance_trace(), 1e-5);
  assert_true(noise->levels[0] > noise->levels[3] && noise->levels[3] > noise->floor_level);
  assert_true(noise->levels[0] / noise->levels[3] <
              variance_along(direction(0)) / variance_along(direction(3)));
}

/* H is the mean over the examples of Σ_c p_c g_c g_cᵀ, g_c being the gradient for label c. */
static void the_hessian_rule_matches_the_gauss_newton_matrix(void **unused) {
  (void)unused;
  begin("noise=iso trace=hessian");
  static float gradient[DIMENSION];
  static double widened[DIMENSION];
  double weighted = 0, curvature = 0, mean = 0;
  for (size_t e = 0; e < EXAMPLES; e++) {
    float probabilities[NETWORK_CLASSES];
    network_examples one = dataset_slice(&DATA.train, e, 1);
    network_probabilities(training->bench.net, state.parameters, one, probabilities);
    for (uint8_t label = 0; label < (uint8_t)NETWORK_CLASSES; label++) {
      one.labels = &label;
      network_gradient(training->bench.net, state.parameters, one, gradient);
      for (size_t i = 0; i < DIMENSION; i++) widened[i] = gradient[i];
      weighted += probabilities[label] * variance_along(widened);
      curvature += probabilities[label] * dot(widened, widened);
    }
  }
  for (uint64_t step = 0; step < 4; step++) {
    assert_int_equal(noise_refresh(&training->noise, &training->bench, step, 0), ANISO_OK);
    mean += training->noise.sampler.floor_level / 4;
  }
  assert_near(mean, ETA * ETA * weighted / curvature, 0.1);
}

/* 400 draws give a variance to 7%. */
static void draws_have_the_covariance_of_the_noise(void **unused) {
  (void)unused;
  begin("noise=ec floor=true");
  double length = 0, first = 0, last = 0;
  for (uint64_t step = 0; step < 400; step++) {
    const double *draw = NULL;
    assert_int_equal(noise_draw(&training->noise, &training->bench, step, &draw), ANISO_OK);
    length += dot(draw, draw) / 400;
    first += pow(dot(draw, direction(0)), 2) / 400;
    last += pow(dot(draw, direction(3)), 2) / 400;
  }
  assert_near(length, training->noise.trace, 0.1);
  assert_near(first, training->noise.sampler.levels[0], 0.25);
  assert_near(last, training->noise.sampler.levels[3], 0.25);
}

static void advance(size_t calls) {
  io_error error;
  for (size_t i = 0; i < calls; i++) assert_true(trainer_advance(training, &error));
}

static void a_step_adds_the_noise_that_it_logs(void **unused) {
  (void)unused;
  static double moved[DIMENSION];
  begin("noise=iso batch=all noise_every=2 evaluate_every=1");
  for (size_t i = 0; i < DIMENSION; i++) {
    moved[i] = ETA * (gradients[0][i] - centred(0, i)) - state.parameters[i];
  }
  advance(2);
  for (size_t i = 0; i < DIMENSION; i++) moved[i] += state.parameters[i];
  assert_near(table_last(&state.metrics)[METRIC_REALISED_TRACE], dot(moved, moved), 1e-4);
  assert_near(table_last(&state.metrics)[METRIC_NOISE_TRACE], dot(moved, moved), 0.05);
  advance(1);
  assert_true(table_last(&state.metrics)[METRIC_REALISED_TRACE] == 0);
}

/* With 36 images, the three sets are the three dozens, and every sample takes a whole set. */
static void each_bound_averages_over_its_own_examples(void **unused) {
  (void)unused;
  static double centre[DIMENSION];
  for (size_t theorem = 0; theorem <= 1; theorem++) {
    begin(theorem ? "noise=iso bound=theorem-1" : "noise=iso bound=proposition-1");
    take_gradients(EXAMPLES);
    double level = ETA * ETA * covariance_trace() / DIMENSION, cost = 0;
    for (size_t i = 0; i < DIMENSION; i++) centre[i] = gradients[0][i] - centred(0, i);
    take_gradients(theorem * 2 * EXAMPLES);
    for (size_t e = 0; e < EXAMPLES; e++) {
      for (size_t i = 0; i < DIMENSION; i++) {
        cost += pow(gradients[e][i] - centre[i], 2) / level / EXAMPLES;
      }
    }
    for (uint64_t step = 0; step < 30; step++) {
      assert_int_equal(bound_accumulate(&training->bench, &training->noise, step, &state.sums),
                       ANISO_OK);
    }
    assert_near(state.sums.kl, 30 * ETA * ETA / (2 * 4 * EXAMPLES) * cost, 1e-4);
  }
}

static void the_prior_ignores_exactly_one_example(void **unused) {
  (void)unused;
  static float before[DIMENSION];
  begin("noise=iso bound=theorem-1 batch=all");
  workbench *bench = &training->bench;
  size_t ignored = 0;
  for (size_t e = 0; e <= EXAMPLES; e++) {
    if (e > 0) bench->labels[e - 1] ^= 1;
    bound_prior_gradient(bench, 0,
                         picker_choose(&bench->picker, STREAM_BATCH, 0, bench->train, EXAMPLES),
                         training->gradient);
    bool same = true;
    for (size_t i = 0; i < DIMENSION; i++) same = same && before[i] == training->gradient[i];
    ignored += same;
    memcpy(before, training->gradient, sizeof before);
  }
  assert_int_equal(ignored, 1);
}

static void a_run_can_stop_where_its_bound_reaches_one(void **unused) {
  (void)unused;
  begin("noise=iso bound=proposition-1 stop_at_bound=true eta=0.01");
  advance(1 + BOUND_WINDOW);
  assert_int_equal(state.status, RUN_FINISHED);
  assert_true(bound_from_kl(table_last(&state.metrics)[METRIC_KL]) >= 1);
}

static void batches_are_uniform_and_without_replacement(void **unused) {
  (void)unused;
  begin("noise=iso random_labels=6");
  workbench *bench = &training->bench;
  double counts[EXAMPLES] = {0};
  for (uint64_t step = 0; step < 6000; step++) {
    network_examples batch = picker_choose(&bench->picker, STREAM_BATCH, step, bench->train, 4);
    unsigned seen = 0;
    for (size_t i = 0; i < 4; i++) {
      seen |= 1U << batch.indices[i];
      counts[batch.indices[i]]++;
    }
    assert_int_equal(__builtin_popcount(seen), 4);
  }
  size_t relabelled = 0;
  for (size_t e = 0; e < EXAMPLES; e++) {
    assert_near(counts[e], 2000, 0.08);
    relabelled += bench->train.labels[e] != labels[e];
  }
  assert_in_range(relabelled, 1, 6);
}

static void poisson_batches_take_each_example_on_its_own(void **unused) {
  (void)unused;
  enum { STEPS = 6000 };
  for (size_t prior = 0; prior <= 1; prior++) {
    begin(prior ? "noise=iso batches=poisson bound=theorem-1"
                : "noise=iso batches=poisson bound=proposition-1");
    double counts[EXAMPLES] = {0}, squares = 0, joining = EXAMPLES - (double)prior;
    for (uint64_t step = 0; step < STEPS; step++) {
      network_examples batch = poisson_batch(&training->bench, step);
      for (size_t i = 0; i < batch.count; i++) counts[batch.indices[i]]++;
      squares += pow((double)batch.count - joining / 3, 2);
    }
    assert_near(squares / STEPS, joining * 2 / 9, 0.06);
    for (size_t e = 0; e < EXAMPLES; e++) {
      bool missing = prior && e == bound_missing_example(&settings);
      assert_near(counts[e] + 1, missing ? 1 : STEPS / 3.0, 0.08);
    }
  }
}

static void a_poisson_step_divides_by_the_expected_size(void **unused) {
  (void)unused;
  begin("noise=iso batches=poisson bound=proposition-1 batch=2");
  unsigned sizes = 0;
  for (uint64_t step = 0; step < 30; step++) {
    poisson_gradient(&training->bench, step, training->gradient);
    network_examples batch = poisson_batch(&training->bench, step);
    sizes |= 1U << batch.count;
    for (size_t i = 0; i < DIMENSION; i++) {
      double sum = 0;
      for (size_t e = 0; e < batch.count; e++) sum += gradients[batch.indices[e]][i];
      assert_true(fabs(training->gradient[i] - sum / 2) < 1e-5);
    }
  }
  assert_int_equal(sizes & 15, 15);
}

static void hidden_batches_charge_each_example_uncentred(void **unused) {
  (void)unused;
  for (size_t prior = 0; prior <= 1; prior++) {
    begin(prior ? "noise=iso batches=poisson scale=300 bound=theorem-1"
                : "noise=iso batches=poisson scale=300 bound=proposition-1");
    take_gradients(EXAMPLES);
    double level = 300 * ETA * ETA * covariance_trace() / DIMENSION, sum = 0;
    take_gradients(prior * 2 * EXAMPLES);
    for (size_t e = 0; e < EXAMPLES; e++) {
      double cost = 0, kl = 0;
      for (size_t i = 0; i < DIMENSION; i++) cost += pow(gradients[e][i], 2) / level;
      aniso_poisson_step_kl(prior ? ANISO_PRIOR_FROM_POSTERIOR : ANISO_POSTERIOR_FROM_PRIOR, ETA, 4,
                            EXAMPLES, cost, &kl);
      sum += kl;
    }
    for (uint64_t step = 0; step < 20; step++) {
      bound_accumulate(&training->bench, &training->noise, step, &state.sums);
    }
    assert_near(state.sums.kl, 20 * sum / EXAMPLES, 1e-4);
  }
}

/* A draw from C costs d on average under that same C. */
static void kronecker_draws_have_the_trace_and_cost_the_dimension(void **unused) {
  (void)unused;
  enum { DRAWS = 20 };
  static double centre[DIMENSION] = {1};
  begin("noise=kronecker bound=proposition-1");
  take_gradients(EXAMPLES);
  assert_near(training->noise.trace, ETA * ETA * covariance_trace(), 1e-5);
  double length = 0, costs[DRAWS], cost = 0, *rows = training->bench.rows;
  for (size_t step = 0; step < DRAWS; step++) {
    const double *draw = NULL;
    assert_int_equal(noise_draw(&training->noise, &training->bench, step, &draw), ANISO_OK);
    length += dot(draw, draw);
    for (size_t i = 0; i < DIMENSION; i++) rows[step * DIMENSION + i] = draw[i] + centre[i];
  }
  assert_int_equal(noise_costs(&training->noise, &training->bench, DRAWS, centre, costs), ANISO_OK);
  for (size_t i = 0; i < DRAWS; i++) cost += costs[i];
  assert_near(length / DRAWS, training->noise.trace, 0.05);
  assert_near(cost / DRAWS, DIMENSION, 0.015);
}

static size_t image_number(network_examples set, size_t i) {
  size_t n = 0;
  while (memcmp(set.images + i * NETWORK_PIXELS, images + n * NETWORK_PIXELS, NETWORK_PIXELS) != 0)
    n++;
  assert_int_equal(set.labels[i], labels[n]);
  return n;
}

static void each_seed_splits_the_images_anew(void **unused) {
  (void)unused;
  uint64_t trained[2] = {0};
  for (size_t seed = 0; seed < 2; seed++) {
    begin(seed ? "noise=iso bound=theorem-1 redraw_split=on seed=2"
               : "noise=iso bound=theorem-1 redraw_split=on");
    uint64_t spare = 0;
    for (size_t i = 0; i < EXAMPLES; i++) {
      trained[seed] |= 1ULL << image_number(training->bench.train, i);
      spare |= 1ULL << image_number(training->bench.estimation, i);
      spare |= 1ULL << image_number(training->bench.held_out, i);
    }
    assert_int_equal(__builtin_popcountll(trained[seed] | spare), IMAGES);
  }
  assert_int_not_equal(trained[0], trained[1]);
}

/* A second model: its logits are its only parameters. */
static void copy_logits(const float *parameters, void *weights) {
  memcpy(weights, parameters, CLASSES * sizeof *parameters);
}

static double logit_gradient(const void *weights, void *scratch, const gradient_task *task) {
  double loss = 0;
  memset(task->rows, 0, CLASSES * sizeof *task->rows);
  for (size_t i = task->first; i < task->first + task->group; i++) {
    loss += softmax_slopes(weights, example_label(&task->examples, i), task->weight, scratch);
    for (size_t k = 0; k < CLASSES; k++) task->rows[k] += ((float *)scratch)[k];
  }
  return loss;
}

static void repeat_logits(const void *weights, void *scratch, const network_examples *examples,
                          size_t first, size_t count, float (*logits)[CLASSES]) {
  (void)scratch, (void)examples, (void)first;
  for (size_t i = 0; i < count; i++) copy_logits(weights, logits[i]);
}

/* The best logits lose the entropy of the labels, which are 0 and 1 twice and the others once. */
static void a_model_of_another_size_trains(void **unused) {
  (void)unused;
  static const path_methods METHODS = {
      "plain",      1, sizeof(float[CLASSES]), sizeof(float[CLASSES]), copy_logits, logit_gradient,
      repeat_logits};
  static const network_model LOGITS = {.parameter_count = CLASSES, .plain = &METHODS};
  io_error error;
  configure("noise=srec floor=true trace=hessian batch=all refresh=50 scale=1e-6");
  settings.model = &LOGITS;
  assert_true(state_create(&state, &LOGITS, &error));
  training = trainer_create(&settings, &DATA, &state, NULL, 2, &error);
  assert_non_null(training);
  advance(1 + settings.steps);
  assert_near(table_last(&state.metrics)[METRIC_TRAIN_LOSS], log(6) / 3 + 2 * log(12) / 3, 1e-5);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(shapes_follow_the_covariance_at_one_trace),
      cmocka_unit_test(the_root_rule_sums_the_leading_roots),
      cmocka_unit_test(means_of_groups_estimate_one_examples_covariance),
      cmocka_unit_test(theorem_3_keeps_the_trace_and_flattens_the_spectrum),
      cmocka_unit_test(the_hessian_rule_matches_the_gauss_newton_matrix),
      cmocka_unit_test(draws_have_the_covariance_of_the_noise),
      cmocka_unit_test(a_step_adds_the_noise_that_it_logs),
      cmocka_unit_test(each_bound_averages_over_its_own_examples),
      cmocka_unit_test(the_prior_ignores_exactly_one_example),
      cmocka_unit_test(poisson_batches_take_each_example_on_its_own),
      cmocka_unit_test(a_poisson_step_divides_by_the_expected_size),
      cmocka_unit_test(hidden_batches_charge_each_example_uncentred),
      cmocka_unit_test(kronecker_draws_have_the_trace_and_cost_the_dimension),
      cmocka_unit_test(each_seed_splits_the_images_anew),
      cmocka_unit_test(a_run_can_stop_where_its_bound_reaches_one),
      cmocka_unit_test(a_model_of_another_size_trains),
      cmocka_unit_test(batches_are_uniform_and_without_replacement)};
  return cmocka_run_group_tests(tests, make_data, finish);
}
