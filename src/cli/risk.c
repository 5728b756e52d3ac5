/* aniso gap and aniso descent: what the noise costs in generalisation and in training. */
#include <math.h>

#include "cli/commands.h"
#include "cli/gradients.h"

static bool gap(cli_job *job) {
  cli_input kls;
  double loss_range = 1, *column, *bounds;
  job->read_options &= ~(unsigned)IO_READ_FINITE;
  if (!job_not_negative(job, "loss-range", &loss_range) ||
      !job_read(job, job->arguments->operands[0], &kls) ||
      !JOB_TAKE(job, "the bounds", {&column, cells(1, kls.rows)},
                {&bounds, cells(1, kls.columns)})) {
    return false;
  }
  for (size_t j = 0; j < kls.columns; j++) {
    for (size_t i = 0; i < kls.rows; i++) {
      column[i] = kls.values[i * kls.columns + j];
      if (column[i] >= 0) continue;
      return io_fail(job->error, "%s, row %zu, column %zu: a KL cannot be %s", kls.name, i + 1,
                     j + 1, isnan(column[i]) ? "NaN" : "negative");
    }
    if (!job_check(job, kls.name,
                   aniso_generalization_bound(kls.rows, column, loss_range, bounds + j))) {
      return false;
    }
  }
  return job_write_labelled(job, 1, kls.columns, bounds,
                            (io_labels){(const char *[]){"gap"}, kls.names});
}

static bool descent(cli_job *job) {
  cli_gradients gradients;
  const cli_input *g = &gradients.g;
  double smoothness = 0, result;
  if (!job_not_negative(job, "smoothness", &smoothness) || !gradients_read(job, &gradients)) {
    return false;
  }
  gradients.fit.extent = ANISO_FIT_AXES;
  return gradients_reserve(job, &gradients,
                           aniso_sampler_workspace(g->rows, g->columns, gradients.fit, 0)) &&
         gradients_fit(job, &gradients, false) &&
         job_check(job, g->name,
                   aniso_sampler_descent(&gradients.sampler, gradients.step, smoothness,
                                         gradients.trace, &result)) &&
         job_write_labelled(job, 1, IO_VECTOR, &result,
                            (io_labels){NULL, (const char *[]){"descent"}});
}

JOB_ENTRY(gap)
JOB_ENTRY(descent)

const io_command gap_command = {
    .name = "gap",
    .usage = "KLS [--loss-range R]",
    .summary = "The bound on the generalisation gap, from the KL of every step.",
    .details =
        "KLS holds one step a row, as 'aniso bound' prints them; with its --sigma, give --kl too.\n"
        "Each column gets the bound R * sqrt(sum / 2).",
    .example = "aniso gap step-kls.csv",
    .flags =
        (const io_flag[]){{"loss-range", "R", "the largest loss less the smallest (default 1)", 0},
                          JOB_FLAGS},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_gap};

const io_command descent_command = {
    .name = "descent",
    .usage = "G --trace C --eta E --batch B --smoothness BETA [--samples N]",
    .summary = "The bound on the expected change of the training risk in one step.",
    .details = "The mean of G's rows is the full gradient. A negative result guarantees descent.",
    .example = "aniso descent gradients.npy --trace 0.1 --eta 0.07 --batch 20 --smoothness 10",
    .flags = (const io_flag[]){TRACE_FLAG,
                               STEP_FLAGS(IO_FLAG_REQUIRED),
                               {"smoothness", "BETA",
                                "the Lipschitz constant of the risk's gradient", IO_FLAG_REQUIRED},
                               JOB_FLAGS},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_descent};
