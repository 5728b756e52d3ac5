#include "cli/gradients.h"

#include <math.h>
#include <stdint.h>

#include "cli/precision.h"
#include "cli/tolerance.h"

const char *const SHAPE_NAMES[] = {"iso", "diagonal", "ec", "srec", "fixed-prior", "layered", NULL};
const aniso_noise_shape SHAPES[] = {ANISO_NOISE_ISOTROPIC, ANISO_NOISE_DIAGONAL, ANISO_NOISE_EC,
                                    ANISO_NOISE_SREC, ANISO_NOISE_FIXED_PRIOR};

static bool read_flags(cli_job *job, cli_gradients *gradients) {
  aniso_step *step = &gradients->step;
  *gradients = (cli_gradients){.step.group = 1};
  gradients->fit.floor = job_has(job, "cross-validated") ? ANISO_FLOOR_VALIDATED
                         : job_has(job, "floor")         ? ANISO_FLOOR_POPULATION
                                                         : ANISO_FLOOR_NONE;
  return tolerance_read(job, &gradients->tolerance) && job_needs(job, "floor", "rank") &&
         job_excludes(job, "cross-validated", "population") &&
         job_count(job, "ddof", 0, 1, &gradients->fit.ddof) &&
         job_count(job, "rank", 1, UINT32_MAX, &gradients->fit.rank) &&
         job_count(job, "batch", 1, SIZE_MAX, &step->batch) &&
         job_count(job, "samples", 1, SIZE_MAX, &step->samples) &&
         job_count(job, "group", 1, UINT32_MAX, &step->group) &&
         job_not_negative(job, "trace", &gradients->trace) &&
         job_positive(job, "eta", &step->eta) && job_positive(job, "sigma", &step->sigma);
}

bool gradients_read(cli_job *job, cli_gradients *gradients) {
  const cli_input *g = &gradients->g;
  aniso_step *step = &gradients->step;
  if (!read_flags(job, gradients) || !job_read(job, job->arguments->operands[0], &gradients->g)) {
    return false;
  }
  gradients->fit.precision = input_rounding(g);
  if (!step->samples && __builtin_mul_overflow(g->rows, step->group, &step->samples)) {
    return io_fail(job->error, "%s holds too many gradients to count: give --samples", g->name);
  }
  if (gradients->fit.rank > g->columns) {
    return io_fail(job->error, "--rank %zu exceeds the %zu columns of %s", gradients->fit.rank,
                   g->columns, g->name);
  }
  return step->batch <= step->samples ||
         io_fail(job->error, "--batch %zu exceeds the %zu training examples (--samples sets them)",
                 step->batch, step->samples);
}

bool gradients_reserve(cli_job *job, cli_gradients *gradients, size_t work_size) {
  const cli_input *g = &gradients->g;
  gradients->work_size = work_size;
  return (gradients->fit.extent == ANISO_FIT_AXES ||
          job_check_order(job, g->name, smaller(g->rows, g->columns))) &&
         JOB_TAKE(job, "the fit", {&gradients->work, cells(1, work_size)});
}

bool gradients_fit(cli_job *job, cli_gradients *gradients, bool needs_floor) {
  const cli_input *g = &gradients->g;
  aniso_fit *fit = &gradients->fit;
  bool may_validate = needs_floor && !job_has(job, "population");
  if (may_validate && g->rows <= g->columns) fit->floor = ANISO_FLOOR_VALIDATED;
  aniso_status status =
      aniso_sampler_fit(&gradients->sampler, g->rows, g->columns, g->values, *fit,
                        gradients->tolerance, gradients->work, gradients->work_size);
  if (!job_check(job, g->name, status)) return false;
  if (!may_validate || fit->floor == ANISO_FLOOR_VALIDATED || gradients->sampler.rank == g->columns)
    return true;
  fit->floor = ANISO_FLOOR_VALIDATED;
  return gradients_fit(job, gradients, false);
}

/* dσ + κ tr Σ, for a message. */
static double largest_trace(const cli_gradients *gradients) {
  const aniso_sampler *s = &gradients->sampler;
  const aniso_step *step = &gradients->step;
  double kappa = 0, total = (double)step->group * (s->total + fmax(s->rest - s->tail, 0));
  aniso_fixed_prior_kappa(step->eta / s->scale, step->batch, step->samples, &kappa);
  return (double)s->d * step->sigma + kappa * total;
}

bool gradients_check(cli_job *job, const cli_gradients *gradients, aniso_status status) {
  const char *name = gradients->g.name;
  if (status == ANISO_ZERO_TRACE) {
    return io_fail(job->error, "%s: the gradients do not vary, so they give the noise no shape",
                   name);
  }
  if (status != ANISO_TRACE_OUT_OF_RANGE) return job_check(job, name, status);
  double end = largest_trace(gradients);
  return io_fail(job->error, "%s, which ends at %.9g%s", aniso_strerror(status), end,
                 gradients->trace <= end ? ", and sooner when some rows are left out" : "");
}

bool gradients_shape(cli_job *job, cli_gradients *gradients, aniso_noise_shape shape) {
  aniso_sampler *s = &gradients->sampler;
  return gradients_check(job, gradients,
                         shape == ANISO_NOISE_FIXED_PRIOR
                             ? aniso_sampler_shape_for_prior(s, gradients->step, gradients->trace)
                             : aniso_sampler_shape(s, shape, gradients->trace));
}

void gradients_note_rank(const cli_gradients *gradients, bool of_noise) {
  const aniso_sampler *s = &gradients->sampler;
  size_t possible = smaller(gradients->g.rows - 1, s->d);
  if (s->rank < possible) {
    io_note("%s has numerical rank %zu of a possible %zu (--tolerance sets the threshold)",
            gradients->g.name, s->rank, possible);
  }
  if (of_noise && s->kept < s->d && s->rest == 0) {
    io_note(
        "ec and srec noise spans %zu of %zu dimensions, and a gradient outside them makes the KL "
        "infinite; --cross-validated gives it a floor",
        s->kept, s->d);
  }
}
