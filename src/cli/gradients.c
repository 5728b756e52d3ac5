#include "cli/gradients.h"

#include <stdint.h>

#include "cli/tolerance.h"

const char *const SHAPE_NAMES[] = {"iso", "diagonal", "ec", "srec", "fixed-prior", NULL};

static bool read_flags(cli_job *job, cli_gradients *gradients) {
  *gradients = (cli_gradients){0};
  return tolerance_read(job, &gradients->tolerance) && job_needs(job, "floor", "rank") &&
         job_count(job, "ddof", 0, 1, &gradients->ddof) &&
         job_count(job, "rank", 1, UINT32_MAX, &gradients->wanted_rank) &&
         job_count(job, "batch", 1, SIZE_MAX, &gradients->batch) &&
         job_count(job, "samples", 1, SIZE_MAX, &gradients->samples) &&
         job_not_negative(job, "trace", &gradients->trace) &&
         job_positive(job, "eta", &gradients->eta) && job_positive(job, "sigma", &gradients->sigma);
}

bool gradients_read(cli_job *job, cli_gradients *gradients) {
  const cli_input *g = &gradients->g;
  if (!read_flags(job, gradients) || !job_read(job, job->arguments->operands[0], &gradients->g)) {
    return false;
  }
  if (!gradients->samples) gradients->samples = g->rows;
  if (gradients->wanted_rank > g->columns) {
    return io_fail(job->error, "--rank %zu exceeds the %zu columns of %s", gradients->wanted_rank,
                   g->columns, g->name);
  }
  return gradients->batch <= gradients->samples ||
         io_fail(job->error, "--batch %zu exceeds the %zu training examples (--samples sets them)",
                 gradients->batch, gradients->samples);
}

bool gradients_decompose(cli_job *job, bool with_directions, cli_gradients *gradients) {
  const cli_input *g = &gradients->g;
  size_t n = g->rows, d = g->columns, order = smaller(n, d);
  size_t wanted = gradients->wanted_rank ? gradients->wanted_rank : order;
  size_t directions = with_directions ? wanted : 0;
  size_t work_size = aniso_spectrum_workspace(n, d, directions);
  double *work;
  if (!job_check_order(job, g->name, order) ||
      !JOB_TAKE(job, "the spectrum",
                {&gradients->values, cells(1, wanted > order ? wanted : order)},
                {&gradients->directions, cells(directions, d)}, {&work, cells(1, work_size)}) ||
      !job_check(job, g->name,
                 aniso_spectrum(n, d, g->values, gradients->ddof, directions, gradients->tolerance,
                                gradients->values, gradients->directions, &gradients->rank, work,
                                work_size))) {
    return false;
  }
  gradients->k = smaller(wanted, gradients->rank);
  for (size_t i = gradients->rank; i-- > gradients->k;) gradients->rest += gradients->values[i];
  return true;
}

bool gradients_find_variances(cli_job *job, const cli_input *g, double **variances) {
  size_t work_size = aniso_variances_workspace(g->columns);
  double *work;
  return JOB_TAKE(job, "the variances", {variances, cells(1, g->columns)},
                  {&work, cells(1, work_size)}) &&
         job_check(job, g->name,
                   aniso_variances(g->rows, g->columns, g->values, 0, *variances, work, work_size));
}

bool gradients_find_mean(cli_job *job, const cli_input *g, double **mean) {
  size_t d = g->columns;
  if (!JOB_TAKE(job, "the mean", {mean, cells(1, d)})) return false;
  /* Summing gaps from the first row keeps a large offset out of the sum. */
  for (size_t i = 1; i < g->rows; i++) {
    for (size_t j = 0; j < d; j++) {
      (*mean)[j] += (g->values[i * d + j] - g->values[j]) / (double)g->rows;
    }
  }
  for (size_t j = 0; j < d; j++) (*mean)[j] += g->values[j];
  return true;
}

bool gradients_kappa(cli_job *job, const cli_gradients *gradients, double *kappa) {
  return job_check(
      job, "the fixed prior",
      aniso_fixed_prior_kappa(gradients->eta, gradients->batch, gradients->samples, kappa));
}

static bool shape_for_fixed_prior(cli_job *job, const cli_gradients *gradients, cli_noise *noise,
                                  double *work, size_t work_size) {
  size_t d = gradients->g.columns;
  double kappa, total = gradients->rest;
  if (!gradients_kappa(job, gradients, &kappa)) return false;
  aniso_status status = aniso_noise_fixed_prior(
      d, noise->k, gradients->values, gradients->rest, kappa, gradients->sigma, gradients->trace,
      noise->levels, &noise->floor_level, NULL, work, work_size);
  if (status != ANISO_TRACE_OUT_OF_RANGE) return job_check(job, gradients->g.name, status);
  for (size_t i = 0; i < noise->k; i++) total += gradients->values[i];
  return io_fail(job->error, "%s, which ends at %.9g", aniso_strerror(status),
                 (double)d * gradients->sigma + kappa * total);
}

bool gradients_shape_noise(cli_job *job, const cli_gradients *gradients, cli_shape shape,
                           cli_noise *noise) {
  static const aniso_noise_shape kernel_shapes[] = {[SHAPE_ISO] = ANISO_NOISE_ISOTROPIC,
                                                    [SHAPE_EC] = ANISO_NOISE_EC,
                                                    [SHAPE_SREC] = ANISO_NOISE_SREC};
  size_t d = gradients->g.columns;
  *noise = (cli_noise){.k = shape == SHAPE_DIAGONAL ? d : gradients->k};
  size_t work_size = aniso_noise_levels_workspace(noise->k);
  double *work, rest = job_has(job, "floor") ? gradients->rest : 0;
  if (!JOB_TAKE(job, "the noise", {&noise->levels, cells(1, noise->k)},
                {&work, cells(1, work_size)})) {
    return false;
  }
  if (shape == SHAPE_FIXED_PRIOR)
    return shape_for_fixed_prior(job, gradients, noise, work, work_size);
  aniso_status status =
      shape == SHAPE_DIAGONAL
          ? aniso_noise_diagonal(d, gradients->variances, gradients->trace, noise->levels, work,
                                 work_size)
          : aniso_noise_levels(kernel_shapes[shape], d, noise->k, gradients->values, rest,
                               gradients->trace, noise->levels, &noise->floor_level, work,
                               work_size);
  if (status != ANISO_ZERO_TRACE) return job_check(job, gradients->g.name, status);
  return io_fail(job->error, "%s: the gradients do not vary, so they give %s noise no shape",
                 gradients->g.name, SHAPE_NAMES[shape]);
}
