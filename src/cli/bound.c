/* aniso bound: the KL of one step, for each shape of noise. */
#include "cli/commands.h"
#include "cli/layered.h"
#include "cli/poisson.h"

enum { FEWEST_ROWS = 3 };

static const char *const ROW_NAMES[] = {"greedy", "posterior", "prior", NULL};

typedef struct {
  size_t shapes;
  double kls[ANISO_NOISE_SHAPES * ANISO_KLS];
  double ec_floor, srec_floor;
} comparison;

static bool find_floors(cli_job *job, cli_gradients *gradients, comparison *found) {
  if (!gradients_shape(job, gradients, ANISO_NOISE_EC)) return false;
  found->ec_floor = gradients->sampler.floor_level;
  if (!gradients_shape(job, gradients, ANISO_NOISE_SREC)) return false;
  found->srec_floor = gradients->sampler.floor_level;
  return true;
}

static bool cross_validate(cli_job *job, cli_gradients *gradients, comparison *found) {
  const cli_input *g = &gradients->g;
  if (g->rows < FEWEST_ROWS) {
    return io_fail(job->error,
                   "%s: cross-validation needs %d rows; --population takes fewer, as all the "
                   "gradients there are",
                   g->name, FEWEST_ROWS);
  }
  gradients->fit.floor = ANISO_FLOOR_VALIDATED;
  return gradients_reserve(job, gradients,
                           aniso_cross_validate_workspace(g->rows, g->columns, gradients->fit)) &&
         gradients_fit(job, gradients, false) && find_floors(job, gradients, found) &&
         gradients_check(
             job, gradients,
             aniso_cross_validate(g->rows, g->columns, g->values, gradients->fit,
                                  gradients->tolerance, gradients->step, gradients->trace,
                                  found->kls, gradients->work, gradients->work_size));
}

/* On the rows of `held_path`, or if that is null on G's own. */
static bool judge_one_fit(cli_job *job, cli_gradients *gradients, const char *held_path,
                          comparison *found) {
  cli_input *g = &gradients->g, held = {0};
  if (!held_path) gradients->fit.extent = ANISO_FIT_VALUES;
  if ((held_path && !(job_read(job, held_path, &held) && JOB_ALIGN(job, g, &held))) ||
      !gradients_reserve(job, gradients,
                         aniso_sampler_workspace(g->rows, g->columns, gradients->fit, 0)) ||
      !gradients_fit(job, gradients, true) || !find_floors(job, gradients, found)) {
    return false;
  }
  for (size_t column = 0; column < found->shapes; column++) {
    double *kls = found->kls + (size_t)SHAPES[column] * ANISO_KLS;
    if (!gradients_shape(job, gradients, SHAPES[column]) ||
        !job_check(
            job, g->name,
            aniso_sampler_kls(&gradients->sampler, gradients->step, held.rows, held.values, kls))) {
      return false;
    }
  }
  return true;
}

static void describe(const cli_gradients *gradients, const comparison *found, size_t rows) {
  io_note("the columns are iso, diagonal, ec, srec%s",
          found->shapes == ANISO_NOISE_SHAPES ? ", fixed-prior" : "");
  if (rows > 1) {
    io_note(
        "the rows are the greedy prior's KL, then the fixed prior's KL(posterior || prior) and "
        "KL(prior || posterior); 'aniso gap' wants one of them, which --kl picks");
  }
  gradients_note_rank(gradients, true);
  if (gradients->fit.floor != ANISO_FLOOR_VALIDATED) return;
  io_note(
      "the noise has rank %zu, and a floor of %.9g for srec and %.9g for ec; 'aniso noise "
      "--cross-validated' gives it, with the same G and flags",
      gradients->sampler.kept, found->srec_floor, found->ec_floor);
}

static bool write_table(cli_job *job, const comparison *found, size_t first_row, size_t rows) {
  double table[ANISO_KLS * ANISO_NOISE_SHAPES];
  for (size_t row = 0; row < rows; row++) {
    for (size_t column = 0; column < found->shapes; column++) {
      table[row * found->shapes + column] =
          found->kls[(size_t)SHAPES[column] * ANISO_KLS + first_row + row];
    }
  }
  return job_write_labelled(job, rows, found->shapes, table,
                            (io_labels){ROW_NAMES + first_row, SHAPE_NAMES});
}

static bool bound(cli_job *job) {
  if (job_has(job, "poisson")) return poisson_bound(job);
  if (!job_needs(job, "layers", "poisson") || !job_needs(job, "per-example", "poisson"))
    return false;
  const char *held_path = io_flag_text(job->arguments, "held-out");
  bool has_prior = job_has(job, "sigma");
  size_t first_row = ANISO_KL_GREEDY, rows = has_prior && !job_has(job, "kl") ? ANISO_KLS : 1;
  comparison found = {.shapes = has_prior ? ANISO_NOISE_SHAPES : ANISO_NOISE_SHAPES - 1};
  cli_gradients gradients;
  if (!io_flag_choice(job->arguments, "kl", ROW_NAMES, &first_row, job->error) ||
      !job_needs(job, "kl", "sigma") || !gradients_read(job, &gradients) ||
      !(held_path || job_has(job, "population") ? judge_one_fit(job, &gradients, held_path, &found)
                                                : cross_validate(job, &gradients, &found))) {
    return false;
  }
  describe(&gradients, &found, rows);
  return write_table(job, &found, first_row, rows);
}

JOB_ENTRY(bound)

const io_command bound_command = {
    .name = "bound",
    .usage = "G --trace C --eta E --batch B [--samples N] [--sigma S | --poisson H]",
    .summary = "The expected KL of one SGLD step, for each shape of noise.",
    .details =
        "Prints one row, for the greedy prior, with the columns iso, diagonal, ec and srec.\n"
        "--sigma adds the column fixed-prior, and two rows for the fixed prior:\n"
        "KL(posterior || prior) and KL(prior || posterior). --kl keeps one of the three rows.\n"
        "Unless --population or --held-out is given, each fifth of G is judged under the\n"
        "--cross-validated noise of the other four.\n"
        "With --poisson, each example joins a batch with probability B/N, and the batches stay\n"
        "hidden, which gives a far smaller KL. G then holds spare gradients, which shape the "
        "noise,\n"
        "and H those of single examples: training ones for --kl posterior (the default), held-out\n"
        "ones for --kl prior. It needs --samples, and adds the column layered.",
    .example = "aniso bound gradients.npy --trace 0.1 --eta 0.07 --batch 20 --samples 10000",
    .flags =
        (const io_flag[]){
            TRACE_FLAG,
            STEP_FLAGS(IO_FLAG_REQUIRED),
            SIGMA_FLAG,
            {"kl", "ROW", "with --sigma or --poisson, which KL: greedy, posterior or prior", 0},
            RANK_FLAGS,
            {"held-out", "H", "shape the noise on G, but average over the gradients H", 0},
            {"poisson", "H", "draw Poisson batches, and average over the gradients H", 0},
            {"per-example", NULL,
             "with --poisson, a row for each row of H, for 'aniso gap --examples'", 0},
            LAYERS_FLAG,
            JOB_FLAGS},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_bound};
