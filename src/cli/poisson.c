#include "cli/poisson.h"

#include <math.h>

#include "cli/layered.h"

enum { LAYERED = 4, COLUMNS };

static const char *const DIRECTION_NAMES[] = {"posterior", "prior", NULL};
static const char *const COLUMN_NAMES[] = {"iso", "diagonal", "ec", "srec", "layered", NULL};

typedef struct {
  aniso_kl_direction direction;
  cli_gradients gradients;
  cli_layered layered;
  cli_input moves; /* what each example adds to a step that it joins */
  double *costs, *kls, *work;
  size_t work_size;
} poisson_job;

bool poisson_read_direction(cli_job *job, aniso_kl_direction *direction) {
  size_t choice = *direction;
  bool known = io_flag_choice(job->arguments, "kl", DIRECTION_NAMES, &choice, job->error);
  *direction = (aniso_kl_direction)choice;
  return known;
}

static bool read_inputs(cli_job *job, poisson_job *p) {
  cli_gradients *gradients = &p->gradients;
  cli_input *moves = &p->moves;
  double trace;
  if (!job_excludes(job, "poisson", "held-out") || !job_excludes(job, "poisson", "population") ||
      !job_excludes(job, "poisson", "sigma") || !job_needs(job, "poisson", "samples") ||
      !job_positive(job, "trace", &trace) || !poisson_read_direction(job, &p->direction) ||
      !layered_read(job, &p->layered) || !gradients_read(job, gradients) ||
      !job_read(job, io_flag_text(job->arguments, "poisson"), moves) ||
      !JOB_ALIGN(job, &gradients->g, moves)) {
    return false;
  }
  if (moves->rows < 2 && !job_has(job, "per-example")) {
    return io_fail(job->error, "%s: a standard error needs 2 rows; --per-example takes one",
                   moves->name);
  }
  /* In the weights' units, a cost leaves the range of doubles only when the KL does. */
  double stride = gradients->step.eta / (double)gradients->step.batch;
  for (size_t e = 0; e < moves->rows * moves->columns; e++) {
    moves->values[e] *= stride;
    if (isinf(moves->values[e])) return job_check(job, moves->name, ANISO_OVERFLOW);
  }
  return true;
}

static bool fit_noise(cli_job *job, poisson_job *p) {
  cli_gradients *gradients = &p->gradients;
  const cli_input *g = &gradients->g;
  if (gradients->fit.floor == ANISO_FLOOR_NONE) gradients->fit.floor = ANISO_FLOOR_POPULATION;
  return gradients_reserve(job, gradients,
                           aniso_sampler_workspace(g->rows, g->columns, gradients->fit, 0)) &&
         gradients_fit(job, gradients, true) &&
         layered_fit(job, gradients, p->moves.rows, &p->layered);
}

static aniso_status find_costs(poisson_job *p, size_t column) {
  const aniso_sampler *s = &p->gradients.sampler;
  const cli_layered *layered = &p->layered;
  size_t n = p->moves.rows, d = s->d;
  if (column == LAYERED) {
    return aniso_layered_costs(layered->layout, layered->noise, n, p->moves.values, p->costs,
                               layered->work, layered->work_size);
  }
  if (!s->diagonal) {
    return aniso_sample_costs(n, d, p->moves.values, NULL, s->k, s->directions, s->levels,
                              s->floor_level, p->costs, p->work, p->work_size);
  }
  aniso_status status = ANISO_OK;
  /* A cost is twice the KL between the noise with that move and without it. */
  for (size_t i = 0; i < n && status == ANISO_OK; i++) {
    status =
        aniso_kl_diagonal(d, p->moves.values + i * d, s->levels, NULL, s->levels, p->costs + i);
    p->costs[i] *= 2;
  }
  return status;
}

/* Leaves each column's KLs as a row of p->kls. */
static bool find_kls(cli_job *job, poisson_job *p) {
  const aniso_step *step = &p->gradients.step;
  size_t n = p->moves.rows;
  p->work_size = aniso_sample_costs_workspace(n, p->moves.columns, p->gradients.sampler.kept);
  if (!JOB_TAKE(job, "the costs", {&p->costs, cells(1, n)}, {&p->kls, cells(COLUMNS, n)},
                {&p->work, cells(1, p->work_size)})) {
    return false;
  }
  for (size_t column = 0; column < COLUMNS; column++) {
    if ((column != LAYERED && !gradients_shape(job, &p->gradients, SHAPES[column])) ||
        !job_check(job, p->moves.name, find_costs(p, column)) ||
        !job_check(job, p->moves.name,
                   aniso_account_charge(p->direction, (double)step->batch, step->batch,
                                        step->samples, 1, n, p->costs, p->kls + column * n))) {
      return false;
    }
  }
  return true;
}

static bool write_examples(cli_job *job, const poisson_job *p) {
  size_t n = p->moves.rows;
  double *table;
  if (!JOB_TAKE(job, "the KLs", {&table, cells(n, COLUMNS)})) return false;
  for (size_t e = 0; e < n * COLUMNS; e++) table[e] = p->kls[e % COLUMNS * n + e / COLUMNS];
  return job_write_labelled(job, n, COLUMNS, table, (io_labels){NULL, COLUMN_NAMES});
}

static bool write_means(cli_job *job, const poisson_job *p) {
  size_t n = p->moves.rows;
  double means[COLUMNS], errors[COLUMNS];
  for (size_t column = 0; column < COLUMNS; column++) {
    aniso_account account = {0};
    if (!job_check(job, p->moves.name, aniso_account_add(&account, n, p->kls + column * n))) {
      return false;
    }
    means[column] = account.kl;
    errors[column] = sqrt(account.variance);
  }
  io_note("their standard errors are %.2g, %.2g, %.2g, %.2g and %.2g", errors[0], errors[1],
          errors[2], errors[3], errors[LAYERED]);
  return job_write_labelled(job, 1, COLUMNS, means,
                            (io_labels){DIRECTION_NAMES + p->direction, COLUMN_NAMES});
}

bool poisson_bound(cli_job *job) {
  poisson_job p = {.direction = ANISO_POSTERIOR_FROM_PRIOR};
  if (!read_inputs(job, &p) || !fit_noise(job, &p) || !find_kls(job, &p)) return false;
  gradients_note_rank(&p.gradients, false);
  io_note("the columns are iso, diagonal, ec, srec, layered");
  return job_has(job, "per-example") ? write_examples(job, &p) : write_means(job, &p);
}
