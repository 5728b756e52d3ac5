#include "dynamics/noise.h"

#include <stdlib.h>

#include "aniso/bounds.h"
#include "aniso/covariance.h"
#include "aniso/noise.h"
#include "aniso/spectrum.h"
#include "dynamics/curvature.h"
#include "program/memory.h"
#include "program/random.h"

static bool has_directions(const run_settings *s) {
  return s->noise != NOISE_NONE && s->noise != NOISE_ISO;
}

static bool has_floor(const run_settings *s) {
  return s->floor || s->noise == NOISE_ISO || s->noise == NOISE_FIXED_PRIOR;
}

static bool needs_eigenvalues(const run_settings *s) {
  return has_directions(s) || s->trace == TRACE_ROOT;
}

static size_t most_directions(const run_settings *s) {
  if (!has_directions(s)) return 0;
  return s->rank < s->model->parameter_count ? s->rank : s->model->parameter_count;
}

/* A large block reads the directions seldom. Without them, one draw at a time stays in cache. */
static size_t block_size(const run_settings *s) { return has_directions(s) ? 100 : 1; }

bool noise_estimates_covariance(const run_settings *s) {
  return s->noise != NOISE_NONE && (s->trace != TRACE_REPLAY || has_directions(s));
}

void noise_needs(const run_settings *s, workbench_needs *needs) {
  size_t k = most_directions(s);
  workbench_need(needs, 0, aniso_noise_levels_workspace(k));
  workbench_need(needs, 0, aniso_noise_draw_workspace(block_size(s), k));
  if (!noise_estimates_covariance(s)) return;
  workbench_need(needs, s->means, aniso_variances_workspace(s->model->parameter_count));
  if (needs_eigenvalues(s)) {
    workbench_need(needs, s->means,
                   aniso_spectrum_workspace(s->means, s->model->parameter_count, k));
  }
  if (s->trace == TRACE_HESSIAN) curvature_needs(s, needs);
}

double noise_bytes(const run_settings *s) {
  size_t k = most_directions(s), m = block_size(s);
  return (double)((k * (s->model->parameter_count + 1) + m * (k + 2 * s->model->parameter_count)) *
                  sizeof(double));
}

bool noise_create(noise_source *noise, const run_settings *s, io_error *error) {
  size_t k = most_directions(s), m = block_size(s);
  *noise = (noise_source){.directions = io_allocate(noise_bytes(s), 1, "the noise", error)};
  if (!noise->directions) return false;
  noise->z_floor = noise->directions + k * s->model->parameter_count;
  noise->draws = noise->z_floor + m * s->model->parameter_count;
  noise->z_directions = noise->draws + m * s->model->parameter_count;
  noise->levels = noise->z_directions + m * k;
  return true;
}

void noise_free(noise_source *noise) { free(noise->directions); }

static aniso_status estimate_covariance(noise_source *noise, workbench *bench, uint64_t step) {
  const run_settings *s = bench->settings;
  workbench_means(
      bench,
      picker_choose(&bench->picker, STREAM_MEANS, step, bench->estimation, s->means * s->group),
      s->group);
  if (!needs_eigenvalues(s)) {
    return workbench_trace(bench, s->means, s->group, &noise->gradient_trace);
  }
  size_t k = most_directions(s), rank = 0;
  aniso_status status =
      workbench_spectrum(bench, s->means, s->group, 1, k, noise->directions, &rank);
  noise->rank = k < rank ? k : rank;
  noise->gradient_trace = workbench_sum(bench, 0, s->means);
  return status;
}

static aniso_status apply_trace_rule(noise_source *noise, workbench *bench, uint64_t step) {
  const run_settings *s = bench->settings;
  double size = noise->gradient_trace;
  aniso_status status = ANISO_OK;
  if (s->trace == TRACE_ROOT) size = workbench_root_sum(bench, s->rank);
  if (s->trace == TRACE_HESSIAN) {
    status = curvature_variance(bench, step, &size);
    size *= (double)s->model->parameter_count;
  }
  noise->trace = s->scale * s->eta * s->eta / (double)s->group * size;
  return status;
}

static aniso_status shape_for_fixed_prior(noise_source *noise, workbench *bench, double rest) {
  const run_settings *s = bench->settings;
  double kappa = 0, sigma = s->prior_scale * noise->trace / (double)s->model->parameter_count;
  aniso_status status = aniso_fixed_prior_kappa(s->eta, s->batch, s->train_examples, &kappa);
  if (status != ANISO_OK) return status;
  return aniso_noise_fixed_prior(s->model->parameter_count, noise->rank, bench->values, rest, kappa,
                                 sigma, noise->trace, noise->levels, &noise->floor_level, NULL,
                                 bench->work, bench->work_size);
}

static aniso_status shape(noise_source *noise, workbench *bench) {
  const run_settings *s = bench->settings;
  double rest = has_directions(s) && has_floor(s) ? workbench_sum(bench, noise->rank, s->means) : 0;
  if (s->noise == NOISE_FIXED_PRIOR) return shape_for_fixed_prior(noise, bench, rest);
  aniso_noise_shape kind = s->noise == NOISE_ISO  ? ANISO_NOISE_ISOTROPIC
                           : s->noise == NOISE_EC ? ANISO_NOISE_EC
                                                  : ANISO_NOISE_SREC;
  return aniso_noise_levels(kind, s->model->parameter_count, noise->rank, bench->values, rest,
                            noise->trace, noise->levels, &noise->floor_level, bench->work,
                            bench->work_size);
}

aniso_status noise_refresh(noise_source *noise, workbench *bench, uint64_t step, double replayed) {
  const run_settings *s = bench->settings;
  aniso_status status = ANISO_OK;
  noise->end_draw = 0;
  noise->trace = replayed;
  if (noise_estimates_covariance(s)) status = estimate_covariance(noise, bench, step);
  if (status == ANISO_OK && s->trace != TRACE_REPLAY) status = apply_trace_rule(noise, bench, step);
  if (status != ANISO_OK) return status;
  /* Gradients that all agree leave no shape to follow, and no noise to add. */
  if (has_directions(s) && noise->rank == 0) noise->trace = 0;
  if (noise->trace != 0) return shape(noise, bench);
  noise->rank = 0;
  noise->floor_level = 0;
  return ANISO_OK;
}

/* Draws from number `first` on, as far as C stays in force. */
static aniso_status draw_block(noise_source *noise, workbench *bench, uint64_t first) {
  const run_settings *s = bench->settings;
  uint64_t next_refresh = (first * s->noise_every / s->refresh + 1) * s->refresh;
  size_t m = (next_refresh - 1) / s->noise_every + 1 - first;
  if (m > block_size(s)) m = block_size(s);
  io_random_normals(s->seed, STREAM_DIRECTIONS, first * most_directions(s), m * noise->rank,
                    noise->z_directions);
  bool floored = noise->floor_level > 0;
  if (floored) {
    io_random_normals(s->seed, STREAM_FLOOR, first * s->model->parameter_count,
                      m * s->model->parameter_count, noise->z_floor);
  }
  noise->first_draw = first;
  noise->end_draw = first + m;
  return aniso_noise_draw(m, s->model->parameter_count, noise->rank, noise->directions,
                          noise->levels, noise->floor_level, noise->z_directions,
                          floored ? noise->z_floor : NULL, noise->draws, bench->work,
                          bench->work_size);
}

aniso_status noise_draw(noise_source *noise, workbench *bench, uint64_t step, const double **draw) {
  *draw = NULL;
  if (noise->trace == 0 || step % bench->settings->noise_every != 0) return ANISO_OK;
  uint64_t number = step / bench->settings->noise_every;
  aniso_status status = number < noise->end_draw ? ANISO_OK : draw_block(noise, bench, number);
  *draw = noise->draws + (number - noise->first_draw) * bench->dimension;
  return status;
}

double noise_top_share(const noise_source *noise) {
  if (noise->trace == 0) return 0;
  return (noise->rank ? noise->levels[0] : noise->floor_level) / noise->trace;
}
