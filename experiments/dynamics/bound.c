#include "dynamics/bound.h"

#include <math.h>

#include "aniso/bounds.h"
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

double bound_prior_gradient(workbench *bench, uint64_t step, network_examples batch,
                            float *gradient) {
  uint64_t missing = io_random_below(bench->settings->seed, STREAM_MISSING, 0, bench->train.count);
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

/* The mean of δᵀC⁻¹δ. The posterior has seen the missing example, so Proposition 1 averages over
   training examples. The prior has not, so Theorem 1 averages over examples that it never met. */
static aniso_status mean_cost(workbench *bench, const aniso_sampler *sampler, uint64_t step,
                              double *cost) {
  double *centre = bench->rows + (size_t)KL_EXAMPLES * bench->dimension, costs[KL_EXAMPLES];
  const float *substitute = stand_in(bench, step);
  for (size_t i = 0; i < bench->dimension; i++) centre[i] = substitute[i];
  network_examples set = bench->settings->bound == BOUND_THEOREM_1 ? bench->held_out : bench->train;
  network_examples examples =
      picker_choose(&bench->picker, STREAM_KL_EXAMPLES, step, set, KL_EXAMPLES);
  workbench_means(bench, examples, 1);
  aniso_status status = aniso_sample_costs(
      examples.count, bench->dimension, bench->rows, centre, sampler->k, sampler->directions,
      sampler->levels, sampler->floor_level, costs, bench->work, bench->work_size);
  *cost = 0;
  for (size_t i = 0; status == ANISO_OK && i < examples.count; i++) {
    *cost += costs[i] / (double)examples.count;
  }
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
  double cost = INFINITY, kl = INFINITY;
  aniso_status status = ANISO_OK;
  bool full_rank = noise->trace > 0 && noise->sampler.floor_level > 0;
  if (full_rank) status = mean_cost(bench, &noise->sampler, step, &cost);
  if (status == ANISO_OK && isfinite(cost)) {
    status = aniso_step_kl(s->eta, s->batch, s->train_examples, cost, &kl);
  }
  if (status != ANISO_OK) return status;
  kl *= (double)length;
  /* Successive differences give the variance of one sample a window, erring high on a trend. */
  double change = kl - sums->last_window_kl;
  if (window > 0) sums->kl_variance += change * change / 2;
  sums->last_window_kl = kl;
  sums->kl += kl;
  return ANISO_OK;
}

double bound_from_kl(double kl) {
  double bound = NAN;
  aniso_generalization_bound(1, &kl, 1, &bound);
  return bound;
}
