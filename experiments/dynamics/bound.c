#include "dynamics/bound.h"

#include <math.h>

#include "aniso/account.h"
#include "program/random.h"

enum { STAND_IN_EXAMPLES = 200, KL_EXAMPLES = 32 };

void bound_needs(const run_settings *settings, workbench_needs *needs) {
  if (settings->bound == BOUND_NONE) return;
  /* One more row holds the centre. */
  workbench_need(
      needs, KL_EXAMPLES + 1,
      aniso_sample_costs_workspace(KL_EXAMPLES, settings->model->parameter_count, settings->rank));
}

static const float *stand_in(workbench *bench, uint64_t step) {
  network_examples examples =
      picker_choose(&bench->picker, STREAM_STAND_IN, step, bench->estimation, STAND_IN_EXAMPLES);
  network_gradient(bench->net, bench->parameters, examples, bench->chunk);
  return bench->chunk;
}

uint64_t bound_missing_example(const run_settings *settings) {
  return io_random_below(settings->seed, STREAM_MISSING, 0, settings->train_examples);
}

double bound_prior_gradient(workbench *bench, uint64_t step, network_examples batch,
                            float *gradient) {
  uint64_t missing = bound_missing_example(bench->settings);
  size_t place = 0;
  while (place < batch.count && batch.indices[place] != missing) place++;
  if (place == batch.count) return network_gradient(bench->net, bench->parameters, batch, gradient);

  double weight = 1 / (double)batch.count;
  bench->picker.chosen[place] = batch.indices[--batch.count];
  double loss = network_gradient(bench->net, bench->parameters, batch, gradient);
  const float *substitute = stand_in(bench, step);
  for (size_t i = 0; i < bench->dimension; i++) {
    gradient[i] = (float)((1 - weight) * gradient[i] + weight * substitute[i]);
  }
  return loss;
}

/* The posterior has seen the missing example, so Proposition 1 samples training examples. The prior
   has not, so Theorem 1 samples examples that it never met. `count` receives how many. */
static aniso_status sample_costs(workbench *bench, const noise_source *noise, uint64_t step,
                                 const double *centre, double *costs, size_t *count) {
  network_examples set = bench->settings->bound == BOUND_THEOREM_1 ? bench->held_out : bench->train;
  network_examples examples =
      picker_choose(&bench->picker, STREAM_KL_EXAMPLES, step, set, KL_EXAMPLES);
  workbench_means(bench, examples, 1);
  *count = examples.count;
  return noise_costs(noise, bench, examples.count, centre, costs);
}

static aniso_status charge_fixed(workbench *bench, const noise_source *noise, uint64_t step,
                                 uint64_t length, running_sums *sums) {
  const run_settings *s = bench->settings;
  double *centre = bench->rows + (size_t)KL_EXAMPLES * bench->dimension, costs[KL_EXAMPLES];
  const float *substitute = stand_in(bench, step);
  for (size_t i = 0; i < bench->dimension; i++) centre[i] = substitute[i];
  size_t count = 0;
  double cost = 0, kl = INFINITY;
  aniso_status status = sample_costs(bench, noise, step, centre, costs, &count);
  for (size_t i = 0; status == ANISO_OK && i < count; i++) cost += costs[i] / (double)count;
  if (status == ANISO_OK && isfinite(cost)) {
    status = aniso_step_kl(s->eta, s->batch, s->train_examples, cost, &kl);
  }
  if (status != ANISO_OK) return status;
  kl *= (double)length;
  /* Successive differences give the variance of one sample a window, erring high on a trend. */
  double change = kl - sums->last_window_kl;
  if (step >= BOUND_WINDOW) sums->kl_variance += change * change / 2;
  sums->last_window_kl = kl;
  sums->kl += kl;
  return ANISO_OK;
}

static aniso_status charge_poisson(workbench *bench, const noise_source *noise, uint64_t step,
                                   uint64_t length, running_sums *sums) {
  const run_settings *s = bench->settings;
  double costs[KL_EXAMPLES], totals[KL_EXAMPLES] = {0};
  size_t count = 0;
  aniso_account account = {sums->kl, sums->kl_variance};
  aniso_status status = sample_costs(bench, noise, step, NULL, costs, &count);
  if (status == ANISO_OK) {
    status = aniso_account_charge(bound_direction(s), s->eta, s->batch, s->train_examples, length,
                                  count, costs, totals);
  }
  if (status == ANISO_OK) status = aniso_account_add(&account, count, totals);
  sums->kl = account.kl;
  sums->kl_variance = account.variance;
  return status;
}

aniso_status bound_accumulate(workbench *bench, const noise_source *noise, uint64_t step,
                              running_sums *sums) {
  const run_settings *s = bench->settings;
  uint64_t window = step / BOUND_WINDOW, length = s->steps - window * BOUND_WINDOW;
  if (length > BOUND_WINDOW) length = BOUND_WINDOW;
  /* A fixed offset would favour or slight the steps just after a refresh, where C fits best. */
  if (step % BOUND_WINDOW != io_random_below(s->seed, STREAM_KL_STEP, window, length)) {
    return ANISO_OK;
  }
  return (s->batches == BATCHES_POISSON ? charge_poisson : charge_fixed)(bench, noise, step, length,
                                                                         sums);
}

aniso_kl_direction bound_direction(const run_settings *settings) {
  return settings->bound == BOUND_THEOREM_1 ? ANISO_PRIOR_FROM_POSTERIOR
                                            : ANISO_POSTERIOR_FROM_PRIOR;
}

double bound_from_kl(double kl) {
  double bound = NAN;
  aniso_generalization_bound(1, &kl, 1, &bound);
  return bound;
}
