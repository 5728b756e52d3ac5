#include "dynamics/noise.h"

#include <math.h>
#include <stdlib.h>

#include "aniso/bounds.h"
#include "aniso/covariance.h"
#include "dynamics/curvature.h"
#include "program/memory.h"
#include "program/random.h"
#include "tight/kronecker.h"

static bool has_directions(const run_settings *s) {
  return s->noise != NOISE_NONE && s->noise != NOISE_ISO;
}

static bool is_kronecker(const run_settings *s) { return s->noise == NOISE_KRONECKER; }

static size_t most_directions(const run_settings *s) {
  if (!has_directions(s)) return 0;
  return s->rank < s->model->parameter_count ? s->rank : s->model->parameter_count;
}

/* A large block reads the directions seldom. Without them, one draw at a time stays in cache. */
static size_t block_size(const run_settings *s) { return has_directions(s) ? 100 : 1; }

bool noise_estimates_covariance(const run_settings *s) {
  return s->noise != NOISE_NONE && (s->trace != TRACE_REPLAY || has_directions(s));
}

/* The paper's noise follows the means that it has seen, so nothing is validated. */
static aniso_fit fit_of(const run_settings *s) {
  aniso_fit_extent extent = has_directions(s)        ? ANISO_FIT_DIRECTIONS
                            : s->trace == TRACE_ROOT ? ANISO_FIT_VALUES
                                                     : ANISO_FIT_AXES;
  bool floored = s->floor || s->noise == NOISE_FIXED_PRIOR;
  return (aniso_fit){.rank = s->rank,
                     .floor = floored ? ANISO_FLOOR_POPULATION : ANISO_FLOOR_NONE,
                     .extent = extent,
                     .ddof = noise_estimates_covariance(s)};
}

/* Noise that does not depend on Σ is fitted to any one row. */
static size_t fitted_rows(const run_settings *s) {
  return noise_estimates_covariance(s) ? s->means : 1;
}

static size_t work_size(const run_settings *s) {
  if (is_kronecker(s)) return kronecker_size(s, block_size(s));
  return aniso_sampler_workspace(fitted_rows(s), s->model->parameter_count, fit_of(s),
                                 block_size(s));
}

void noise_needs(const run_settings *s, workbench_needs *needs) {
  if (is_kronecker(s)) {
    workbench_need(needs, s->means, aniso_variances_workspace(s->model->parameter_count));
  } else {
    workbench_need_floats(needs, fitted_rows(s));
  }
  if (s->trace == TRACE_HESSIAN) curvature_needs(s, needs);
}

double noise_bytes(const run_settings *s) {
  size_t block = block_size(s) * (most_directions(s) + s->model->parameter_count);
  return ((double)work_size(s) + (double)block) * sizeof(double);
}

bool noise_create(noise_source *noise, const run_settings *s, io_error *error) {
  *noise = (noise_source){.work = io_allocate(noise_bytes(s), 1, "the noise", error)};
  if (!noise->work) return false;
  noise->draws = noise->work + work_size(s);
  noise->normals = noise->draws + block_size(s) * s->model->parameter_count;
  return true;
}

void noise_free(noise_source *noise) { free(noise->work); }

/* A variance of the fit as one of Σ, which is `group` times the covariance of the means. */
static double per_example(const noise_source *noise, const run_settings *s, double variance) {
  return (double)s->group * variance / noise->sampler.scale / noise->sampler.scale;
}

static network_examples examples_of_means(workbench *bench, uint64_t step) {
  const run_settings *s = bench->settings;
  return picker_choose(&bench->picker, STREAM_MEANS, step, bench->estimation, s->means * s->group);
}

static aniso_status fit(noise_source *noise, workbench *bench, uint64_t step) {
  const run_settings *s = bench->settings;
  /* Kronecker noise is fitted once its trace is known. */
  if (is_kronecker(s)) {
    workbench_means(bench, examples_of_means(bench, step), s->group);
    return workbench_trace(bench, s->means, s->group, &noise->gradient_trace);
  }
  bool estimates = noise_estimates_covariance(s);
  if (estimates) workbench_float_means(bench, examples_of_means(bench, step), s->group);
  aniso_status status = aniso_sampler_fit_f32(
      &noise->sampler, fitted_rows(s), bench->dimension, bench->chunk, bench->dimension, fit_of(s),
      workbench_tolerance(bench, s->means), noise->work, work_size(s));
  if (status == ANISO_OK && estimates)
    noise->gradient_trace = per_example(noise, s, noise->sampler.total);
  return status;
}

static double root_trace(const noise_source *noise, const run_settings *s) {
  double sum = 0;
  for (size_t i = 0; i < s->rank && i < noise->sampler.rank; i++) {
    sum += sqrt(per_example(noise, s, noise->sampler.values[i]));
  }
  return sum;
}

static aniso_status apply_trace_rule(noise_source *noise, workbench *bench, uint64_t step) {
  const run_settings *s = bench->settings;
  double size = s->trace == TRACE_ROOT ? root_trace(noise, s) : noise->gradient_trace;
  aniso_status status = ANISO_OK;
  if (s->trace == TRACE_HESSIAN) {
    status = curvature_variance(bench, step, &size);
    size *= (double)bench->dimension;
  }
  noise->trace = s->scale * s->eta * s->eta / (double)s->group * size;
  return status;
}

static aniso_status shape(noise_source *noise, const run_settings *s) {
  if (s->noise == NOISE_FIXED_PRIOR) {
    double sigma = s->prior_scale * noise->trace / (double)s->model->parameter_count;
    aniso_step step = {s->eta, s->batch, s->train_examples, s->group, sigma};
    return aniso_sampler_shape_for_prior(&noise->sampler, step, noise->trace);
  }
  aniso_noise_shape kind = s->noise == NOISE_ISO  ? ANISO_NOISE_ISOTROPIC
                           : s->noise == NOISE_EC ? ANISO_NOISE_EC
                                                  : ANISO_NOISE_SREC;
  return aniso_sampler_shape(&noise->sampler, kind, noise->trace);
}

aniso_status noise_refresh(noise_source *noise, workbench *bench, uint64_t step, double replayed) {
  const run_settings *s = bench->settings;
  noise->end_draw = 0;
  noise->trace = replayed;
  aniso_status status = fit(noise, bench, step);
  if (status == ANISO_OK && s->trace != TRACE_REPLAY) status = apply_trace_rule(noise, bench, step);
  if (status != ANISO_OK) return status;
  /* Gradients that all agree leave no shape to follow, and no noise to add. */
  bool agree = is_kronecker(s) ? noise->gradient_trace == 0 : noise->sampler.rank == 0;
  if (has_directions(s) && agree) noise->trace = 0;
  if (noise->trace == 0) return ANISO_OK;
  return is_kronecker(s) ? kronecker_fit(bench, noise->trace, noise->work) : shape(noise, s);
}

/* Draws from number `first` on, as far as C stays in force. */
static aniso_status draw_block(noise_source *noise, workbench *bench, uint64_t first) {
  const run_settings *s = bench->settings;
  uint64_t next_refresh = settings_next_refresh(s, first * s->noise_every + 1);
  size_t m = (next_refresh - 1) / s->noise_every + 1 - first;
  if (m > block_size(s)) m = block_size(s);
  size_t k = is_kronecker(s) ? most_directions(s) : noise->sampler.k;
  io_random_normals(s->seed, STREAM_DIRECTIONS, first * most_directions(s), m * k, noise->normals);
  /* The floor's normals become the draws, in place. */
  double *floor_normals = is_kronecker(s) || noise->sampler.floor_level > 0 ? noise->draws : NULL;
  if (floor_normals) {
    io_random_normals(s->seed, STREAM_FLOOR, first * bench->dimension, m * bench->dimension,
                      floor_normals);
  }
  noise->first_draw = first;
  noise->end_draw = first + m;
  if (is_kronecker(s)) return kronecker_draw(bench, m, noise->normals, noise->draws, noise->work);
  return aniso_sampler_draw(&noise->sampler, m, noise->normals, floor_normals, noise->draws);
}

aniso_status noise_draw(noise_source *noise, workbench *bench, uint64_t step, const double **draw) {
  *draw = NULL;
  if (noise->trace == 0 || step % bench->settings->noise_every != 0) return ANISO_OK;
  uint64_t number = step / bench->settings->noise_every;
  aniso_status status = number < noise->end_draw ? ANISO_OK : draw_block(noise, bench, number);
  *draw = noise->draws + (number - noise->first_draw) * bench->dimension;
  return status;
}

aniso_status noise_costs(const noise_source *noise, workbench *bench, size_t count,
                         const double *centre, double *costs) {
  const aniso_sampler *sampler = &noise->sampler;
  if (noise->trace > 0 && is_kronecker(bench->settings)) {
    return kronecker_costs(bench, count, centre, costs, noise->work);
  }
  if (noise->trace > 0 && sampler->floor_level > 0) {
    return aniso_sample_costs(count, bench->dimension, bench->rows, centre, sampler->k,
                              sampler->directions, sampler->levels, sampler->floor_level, costs,
                              bench->work, bench->work_size);
  }
  for (size_t i = 0; i < count; i++) costs[i] = INFINITY;
  return ANISO_OK;
}

double noise_top_share(const noise_source *noise) {
  if (noise->trace == 0) return 0;
  if (!noise->sampler.shaped) return NAN;
  const aniso_sampler *sampler = &noise->sampler;
  return (sampler->k ? sampler->levels[0] : sampler->floor_level) / noise->trace;
}
