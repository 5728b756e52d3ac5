#include "cli/gradients.h"

#include <float.h>
#include <math.h>
#include <stdint.h>

#include "cli/tolerance.h"

/* 2^e and 2^-e are both normal up to the first. The second leaves some room on either side. */
enum { LARGEST_EXPONENT = 1 - DBL_MIN_EXP, WIDEST_BALANCE = 1000 };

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

int gradients_rescale(cli_input *x, const double *origin, int least) {
  size_t d = x->columns;
  double spread = ldexp(1, least);
  for (size_t i = 0; i < x->rows; i++) {
    for (size_t j = 0; j < d; j++) {
      double gap = fabs(x->values[i * d + j] - origin[j]);
      if (gap > spread) spread = gap;
    }
  }
  int exponent = ilogb(fmin(spread, ldexp(1, LARGEST_EXPONENT)));
  /* Shrinking before the subtraction, and growing after it, keeps either from overflowing. */
  double shrink = fmin(ldexp(1, -exponent), 1), grow = fmax(ldexp(1, -exponent), 1);
  for (size_t i = 0; i < x->rows; i++) {
    double *row = x->values + i * d;
    for (size_t j = 0; j < d; j++) row[j] = (row[j] * shrink - origin[j] * shrink) * grow;
  }
  return exponent;
}

bool gradients_normalise(cli_job *job, cli_gradients *gradients) {
  if (!gradients_find_mean(job, &gradients->g, &gradients->origin)) return false;
  gradients->exponent = gradients_rescale(&gradients->g, gradients->origin, -LARGEST_EXPONENT);
  return true;
}

bool gradients_balance(cli_job *job, cli_gradients *gradients) {
  /* The exponents of three lengths: the roots of trace and sigma, and a step. */
  double noise = gradients->trace > 0 ? logb(gradients->trace) / 2 : 0;
  double prior = gradients->sigma > 0 ? logb(gradients->sigma) / 2 : noise;
  double step = logb(gradients->eta) + gradients->exponent;
  /* A step far below the other two adds nothing, so it may underflow. */
  double low = fmin(noise, prior), high = fmax(fmax(noise, prior), step);
  if (high - low > WIDEST_BALANCE) return job_check(job, gradients->g.name, ANISO_OVERFLOW);
  int middle = (int)((low + high) / 2);
  gradients->noise_exponent = 2 * middle;
  gradients->trace = ldexp(gradients->trace, -2 * middle);
  gradients->sigma = ldexp(gradients->sigma, -2 * middle);
  gradients->eta = fmax(ldexp(gradients->eta, gradients->exponent - middle), DBL_MIN);
  return true;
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
  /* Summing gaps from the first row keeps a large offset out of the sum. They are halved, since a
     whole gap can overflow. */
  for (size_t i = 1; i < g->rows; i++) {
    for (size_t j = 0; j < d; j++) {
      (*mean)[j] += (g->values[i * d + j] / 2 - g->values[j] / 2) / (double)g->rows;
    }
  }
  for (size_t j = 0; j < d; j++) (*mean)[j] = 2 * ((*mean)[j] + g->values[j] / 2);
  return true;
}

void gradients_note_rank(const cli_gradients *gradients) {
  size_t possible = smaller(gradients->g.rows - 1, gradients->g.columns);
  if (gradients->rank >= possible) return;
  io_note(
      "%s has numerical rank %zu of a possible %zu, and any variance in the other directions "
      "counts as zero (--tolerance sets the threshold)",
      gradients->g.name, gradients->rank, possible);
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
                 ldexp((double)d * gradients->sigma + kappa * total, gradients->noise_exponent));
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
