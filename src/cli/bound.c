/* aniso bound: the KL of one step, for each shape of noise. */
#include <math.h>

#include "cli/commands.h"
#include "cli/gradients.h"

enum { MOST_SHAPES = SHAPE_FIXED_PRIOR + 1 };
enum { GREEDY_ROW, POSTERIOR_ROW, PRIOR_ROW, MOST_ROWS };

/* Gradients that the noise was not estimated from, to be taken about G's mean. */
typedef struct {
  cli_input h;
  double *centre, *second_moments, *costs, *work;
  size_t work_size;
} held_out;

/* The costs are then in H's scale, which replaces G's exponent: the shapes do not depend on it. */
static bool read_held_out(cli_job *job, const char *path, cli_gradients *gradients,
                          held_out *held) {
  const cli_input *g = &gradients->g, *h = &held->h;
  double *own_mean;
  if (!job_read(job, path, &held->h)) return false;
  if (h->columns != g->columns) {
    return io_fail(job->error, "%s has %zu columns, but %s has %zu", h->name, h->columns, g->name,
                   g->columns);
  }
  int exponent = gradients_rescale(&held->h, gradients->origin, gradients->exponent);
  held->work_size = aniso_sample_costs_workspace(h->rows, h->columns, gradients->k);
  if (!gradients_find_mean(job, g, &held->centre) || !gradients_find_mean(job, h, &own_mean) ||
      !gradients_find_variances(job, h, &held->second_moments) ||
      !JOB_TAKE(job, "the costs", {&held->costs, cells(1, h->rows)},
                {&held->work, cells(1, held->work_size)})) {
    return false;
  }
  for (size_t j = 0; j < h->columns; j++) {
    /* With the origin gone from both, this is the part of G's mean that the origin rounded off. */
    held->centre[j] = ldexp(held->centre[j], gradients->exponent - exponent);
    held->second_moments[j] += pow(own_mean[j] - held->centre[j], 2);
  }
  gradients->exponent = exponent;
  return true;
}

static aniso_status held_out_cost(const cli_gradients *gradients, const held_out *held,
                                  cli_shape shape, const cli_noise *noise, double *cost) {
  size_t n = held->h.rows, d = held->h.columns;
  if (shape == SHAPE_DIAGONAL) {
    return aniso_noise_cost(d, d, held->second_moments, 0, noise->levels, 0, cost);
  }
  bool singular = (noise->k < d ? noise->floor_level : noise->levels[d - 1]) == 0;
  *cost = singular ? INFINITY : 0;
  if (singular) return ANISO_OK;
  aniso_status status = aniso_sample_costs(n, d, held->h.values, held->centre, noise->k,
                                           gradients->directions, noise->levels, noise->floor_level,
                                           held->costs, held->work, held->work_size);
  for (size_t i = 0; i < n; i++) *cost += held->costs[i] / (double)n;
  return status;
}

/* Fills one column of the table, whose rows are `stride` apart. */
static bool find_kls(cli_job *job, const cli_gradients *gradients, const held_out *held,
                     cli_shape shape, size_t stride, double *column) {
  const char *name = gradients->g.name;
  size_t d = gradients->g.columns;
  /* Against diagonal noise, only the diagonal of the covariance enters either KL. */
  const double *values = shape == SHAPE_DIAGONAL ? gradients->variances : gradients->values;
  double rest = shape == SHAPE_DIAGONAL ? 0 : gradients->rest, cost, kappa;
  cli_noise noise;
  if (!gradients_shape_noise(job, gradients, shape, &noise)) return false;
  aniso_status status =
      held ? held_out_cost(gradients, held, shape, &noise, &cost)
           : aniso_noise_cost(d, noise.k, values, rest, noise.levels, noise.floor_level, &cost);
  if (!job_check(job, name, status) ||
      !job_check(
          job, name,
          aniso_step_kl(gradients->eta, gradients->batch, gradients->samples, cost, column))) {
    return false;
  }
  if (!job_has(job, "sigma")) return true;
  if (!gradients_kappa(job, gradients, &kappa)) return false;
  for (size_t row = POSTERIOR_ROW; status == ANISO_OK && row <= PRIOR_ROW; row++) {
    status = aniso_fixed_prior_step_kl(
        row == POSTERIOR_ROW ? ANISO_POSTERIOR_FROM_PRIOR : ANISO_PRIOR_FROM_POSTERIOR, d, noise.k,
        values, rest, noise.levels, noise.floor_level, kappa, gradients->sigma,
        column + row * stride);
  }
  return job_check(job, name, status);
}

static void describe_table(const cli_gradients *gradients, bool has_prior, size_t rows,
                           bool has_held_out) {
  io_note("the columns are iso, diagonal, ec, srec%s", has_prior ? ", fixed-prior" : "");
  if (rows > 1) {
    io_note(
        "the rows are the greedy prior's KL, then the fixed prior's KL(posterior || prior) and "
        "KL(prior || posterior); 'aniso gap' wants one of them, which --kl picks");
  }
  gradients_note_rank(gradients);
  if (!has_held_out && gradients->rank < gradients->g.columns && gradients->rest == 0) {
    io_note(
        "ec and srec noise spans %zu of %zu dimensions, and a gradient outside them makes the KL "
        "infinite; see --rank, --floor and --held-out",
        gradients->rank, gradients->g.columns);
  }
}

static bool bound(cli_job *job) {
  const char *held_path = io_flag_text(job->arguments, "held-out");
  static const char *const row_names[] = {"greedy", "posterior", "prior", NULL};
  bool has_prior = job_has(job, "sigma");
  size_t first_row = GREEDY_ROW, rows = has_prior && !job_has(job, "kl") ? MOST_ROWS : 1;
  cli_gradients gradients;
  held_out held;
  if (!io_flag_choice(job->arguments, "kl", row_names, &first_row, job->error) ||
      !job_needs(job, "kl", "sigma") || !job_excludes(job, "held-out", "sigma") ||
      !gradients_read(job, &gradients) || !gradients_normalise(job, &gradients) ||
      !gradients_decompose(job, held_path != NULL, &gradients) ||
      !gradients_find_variances(job, &gradients.g, &gradients.variances) ||
      (held_path && !read_held_out(job, held_path, &gradients, &held)) ||
      !gradients_balance(job, &gradients)) {
    return false;
  }
  size_t shapes = has_prior ? MOST_SHAPES : MOST_SHAPES - 1;
  double table[MOST_ROWS * MOST_SHAPES];
  for (size_t shape = 0; shape < shapes; shape++) {
    if (!find_kls(job, &gradients, held_path ? &held : NULL, (cli_shape)shape, shapes,
                  table + shape)) {
      return false;
    }
  }
  describe_table(&gradients, has_prior, rows, held_path != NULL);
  return job_write(job, rows, shapes, table + first_row * shapes);
}

JOB_ENTRY(bound)

const io_command bound_command = {
    .name = "bound",
    .usage = "G --trace C --eta E --batch B [--samples N] [--sigma S]",
    .summary = "The expected KL of one SGLD step, for each shape of noise.",
    .details =
        "Prints one row, for the greedy prior, with the columns iso, diagonal, ec and srec.\n"
        "--sigma adds the column fixed-prior, and two rows for the fixed prior:\n"
        "KL(posterior || prior) and KL(prior || posterior). --kl keeps one of the three rows.",
    .example = "aniso bound gradients.npy --trace 0.1 --eta 0.07 --batch 20 --samples 10000",
    .flags =
        (const io_flag[]){
            TRACE_FLAG,
            STEP_FLAGS(IO_FLAG_REQUIRED),
            SIGMA_FLAG,
            {"kl", "ROW", "with --sigma, one row alone: greedy, posterior or prior", 0},
            RANK_FLAGS,
            {"held-out", "H", "shape the noise on G, but average over the gradients H", 0},
            JOB_FLAGS},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_bound};
