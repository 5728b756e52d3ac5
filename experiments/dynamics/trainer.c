#include "dynamics/trainer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "aniso/covariance.h"
#include "dynamics/bound.h"
#include "dynamics/spectra.h"
#include "program/memory.h"
#include "tight/poisson.h"

/* A run whose noise does not need Σ logs tr Σ from this many means. */
enum { LOGGED_MEANS = 50 };

static workbench_needs needs_of(const run_settings *settings) {
  workbench_needs needs = {.rows = LOGGED_MEANS,
                           .work = aniso_variances_workspace(settings->model->parameter_count)};
  noise_needs(settings, &needs);
  bound_needs(settings, &needs);
  spectra_needs(settings, &needs);
  return needs;
}

double trainer_bytes(const run_settings *settings) {
  double rows = (double)settings->steps / (double)settings->evaluate_every;
  return workbench_bytes(needs_of(settings), settings->model->parameter_count) +
         noise_bytes(settings) + 4 * rows * METRIC_COLUMNS * sizeof(double);
}

static double spectrum_cost(uint64_t means, uint64_t group) {
  double n = (double)means;
  return n * (5 * (double)group + 40 + 0.3 * n + 1e-4 * n * n);
}

double trainer_cost(const run_settings *s) {
  double step = 5 * (double)s->batch + 60;
  step += 3 * (double)(s->train_examples + s->test_examples) / (double)s->evaluate_every;
  if (s->noise == NOISE_ISO && s->trace != TRACE_ROOT) {
    step += 7 * (double)(s->means * s->group) / (double)s->refresh;
  } else if (s->noise != NOISE_NONE) {
    double fits = s->noise == NOISE_KRONECKER ? 2 : 1;
    step += fits * spectrum_cost(s->means, s->group) / (double)s->refresh;
  }
  if (s->spectrum_every) {
    step += spectrum_cost(s->spectrum_means, s->spectrum_group) / (double)s->spectrum_every;
  }
  return step * (double)(s->steps + 1) +
         (s->exact_spectrum ? spectrum_cost(s->train_examples, 1) : 0);
}

trainer *trainer_create(const run_settings *settings, const dataset *data, run_state *state,
                        const table *replayed, int threads, io_error *error) {
  trainer *training = io_allocate(1, sizeof *training, "the run", error);
  if (!training) return NULL;
  training->state = state;
  training->replayed = replayed;
  training->gradient =
      io_allocate((double)state->parameter_count, sizeof(float), "the gradient", error);
  if (training->gradient &&
      workbench_create(&training->bench, settings, data, state->parameters, needs_of(settings),
                       threads, error) &&
      noise_create(&training->noise, settings, error)) {
    return training;
  }
  trainer_destroy(training);
  return NULL;
}

void trainer_destroy(trainer *training) {
  if (!training) return;
  workbench_free(&training->bench);
  noise_free(&training->noise);
  free(training->gradient);
  free(training);
}

/* Numbers that leave the range of floats end the run as diverged. Any other refusal is a fault. */
static bool settle(trainer *training, aniso_status status, io_error *error) {
  if (status == ANISO_NAN || status == ANISO_INFINITE || status == ANISO_OVERFLOW) {
    training->state->status = RUN_DIVERGED;
  } else if (status != ANISO_OK) {
    return io_fail(error, "step %" PRIu64 ": %s", training->state->step, aniso_strerror(status));
  }
  return true;
}

static bool refresh(trainer *training, io_error *error) {
  run_state *state = training->state;
  const run_settings *settings = training->bench.settings;
  double replayed = 0;
  if (settings->trace == TRACE_REPLAY) {
    size_t row = state->schedule.rows;
    if (row >= training->replayed->rows) {
      return io_fail(error, "the SREC run diverged, so step %" PRIu64 " has no trace to replay",
                     state->step);
    }
    replayed = *table_row(training->replayed, row);
  }
  aniso_status status = noise_refresh(&training->noise, &training->bench, state->step, replayed);
  if (status != ANISO_OK) return settle(training, status, error);
  return table_append(&state->schedule, 1, &training->noise.trace, error);
}

static double batch_gradient(trainer *training) {
  workbench *bench = &training->bench;
  uint64_t step = training->state->step;
  if (bench->settings->batches == BATCHES_POISSON) {
    return poisson_gradient(bench, step, training->gradient);
  }
  network_examples batch =
      picker_choose(&bench->picker, STREAM_BATCH, step, bench->train, bench->settings->batch);
  if (bench->settings->bound == BOUND_THEOREM_1) {
    return bound_prior_gradient(bench, step, batch, training->gradient);
  }
  return network_gradient(bench->net, bench->parameters, batch, training->gradient);
}

static void move(trainer *training, const double *draw) {
  run_state *state = training->state;
  float *parameters = state->parameters, eta = (float)training->bench.settings->eta;
  const float *gradient = training->gradient;
  size_t count = state->parameter_count;
  if (!draw) {
    for (size_t i = 0; i < count; i++) parameters[i] -= eta * gradient[i];
    return;
  }
  double length = 0;
#pragma omp simd reduction(+ : length) simdlen(4)
  for (size_t i = 0; i < count; i++) {
    parameters[i] += (float)draw[i] - eta * gradient[i];
    length += draw[i] * draw[i];
  }
  state->sums.noise_trace += training->noise.trace;
  state->sums.realised_trace += length;
}

/* The mean of all the steps so far, until the rate falls to 1 / average. */
static void follow_average(run_state *state, uint64_t average) {
  float rate = 1 / (float)(state->step < average ? state->step : average);
  for (size_t i = 0; i < state->parameter_count; i++) {
    state->average[i] += rate * (state->parameters[i] - state->average[i]);
  }
}

static aniso_status take_step(trainer *training) {
  run_state *state = training->state;
  aniso_status status = ANISO_OK;
  if (training->bench.settings->bound != BOUND_NONE) {
    status = bound_accumulate(&training->bench, &training->noise, state->step, &state->sums);
  }
  if (status != ANISO_OK) return status;
  if (!isfinite(batch_gradient(training))) return ANISO_NAN;
  const double *draw = NULL;
  status = noise_draw(&training->noise, &training->bench, state->step, &draw);
  if (status != ANISO_OK) return status;
  move(training, draw);
  state->step++;
  if (state->average) follow_average(state, training->bench.settings->average);
  return ANISO_OK;
}

static aniso_status measure_traces(trainer *training, double *row) {
  workbench *bench = &training->bench;
  const run_settings *s = bench->settings;
  const run_state *state = training->state;
  aniso_status status = ANISO_OK;
  row[METRIC_GRADIENT_TRACE] = training->noise.gradient_trace;
  if (state->step == 0 || !noise_estimates_covariance(s)) {
    network_examples examples = picker_choose(&bench->picker, STREAM_MEANS, state->step,
                                              bench->estimation, LOGGED_MEANS * s->group);
    workbench_means(bench, examples, s->group);
    status =
        workbench_trace(bench, examples.count / s->group, s->group, &row[METRIC_GRADIENT_TRACE]);
  }
  if (s->noise == NOISE_NONE) {
    /* SGD's noise is that of its batches. */
    double n = (double)s->train_examples, b = (double)s->batch;
    row[METRIC_NOISE_TRACE] = row[METRIC_REALISED_TRACE] =
        s->eta * s->eta * (n - b) / (b * (n - 1)) * row[METRIC_GRADIENT_TRACE];
  } else if (state->step > 0) {
    double steps = (double)state->step - table_last(&state->metrics)[METRIC_STEP];
    row[METRIC_NOISE_TRACE] = state->sums.noise_trace / steps;
    row[METRIC_REALISED_TRACE] = state->sums.realised_trace / steps;
    row[METRIC_TOP_SHARE] = noise_top_share(&training->noise);
  }
  return status;
}

static bool log_metrics(trainer *training, io_error *error) {
  workbench *bench = &training->bench;
  run_state *state = training->state;
  network_score train = network_evaluate(bench->net, state_output(state), bench->train);
  network_score test = network_evaluate(bench->net, state_output(state), bench->test);
  if (!isfinite(train.loss + test.loss)) return settle(training, ANISO_NAN, error);
  double row[METRIC_COLUMNS] = {
      [METRIC_STEP] = (double)state->step,
      [METRIC_TRAIN_LOSS] = train.loss,
      [METRIC_TRAIN_ERROR] = (double)train.errors / (double)bench->train.count,
      [METRIC_TEST_LOSS] = test.loss,
      [METRIC_TEST_ERROR] = (double)test.errors / (double)bench->test.count,
      [METRIC_KL] = state->sums.kl,
      [METRIC_KL_ERROR] = isfinite(state->sums.kl) ? sqrt(state->sums.kl_variance) : INFINITY};
  aniso_status status = measure_traces(training, row);
  if (status != ANISO_OK) return settle(training, status, error);
  state->sums.noise_trace = state->sums.realised_trace = 0;
  return table_append(&state->metrics, 1, row, error);
}

static bool bound_just_reached_one(const run_state *state) {
  return state->step > 0 && state->step % BOUND_WINDOW == 0 && bound_from_kl(state->sums.kl) >= 1 &&
         bound_from_kl(table_last(&state->metrics)[METRIC_KL]) < 1;
}

static bool observe(trainer *training, io_error *error) {
  const run_settings *settings = training->bench.settings;
  run_state *state = training->state;
  bool reached = bound_just_reached_one(state);
  bool last = state->step == settings->steps || (reached && settings->stop_at_bound);
  if (last || reached || state->step % settings->evaluate_every == 0) {
    if (!log_metrics(training, error)) return false;
    if (state->status == RUN_DIVERGED) return true;
  }
  spectra_rows measured = {.eigenvalues = last ? &state->eigenvalues : NULL};
  aniso_status status = spectra_measure(&training->bench, state->step, &measured);
  if (status != ANISO_OK) return settle(training, status, error);
  if (measured.failed) return io_fail(error, "out of memory for the eigenvalues");
  if (last) state->status = RUN_FINISHED;
  return table_append(&state->spectra, measured.count, measured.rows, error);
}

bool trainer_advance(trainer *training, io_error *error) {
  const run_settings *settings = training->bench.settings;
  run_state *state = training->state;
  if (state->metrics.rows == 0) return observe(training, error);
  bool stale =
      settings->noise != NOISE_NONE && settings_next_refresh(settings, state->step) == state->step;
  if (stale && !refresh(training, error)) return false;
  if (state->status == RUN_UNFINISHED && !settle(training, take_step(training), error))
    return false;
  return state->status == RUN_DIVERGED || observe(training, error);
}
