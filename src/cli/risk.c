/* aniso gap and aniso descent: what the noise costs in generalisation and in training. */
#include <math.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/gradients.h"
#include "cli/poisson.h"

enum { MOST_RUNS = 32, MOST_ROWS = 4 };

typedef struct {
  double loss_range, train_loss;
  aniso_kl_direction direction;
  size_t steps, examples; /* 0 examples: each row is a mean over them */
  size_t run_count;
  cli_input runs[MOST_RUNS];
  double *column; /* room for a column of any run */
} gap_request;

static bool read_gap_flags(cli_job *job, gap_request *request) {
  *request = (gap_request){.loss_range = 1, .steps = 1, .run_count = job->arguments->operand_count};
  return job_not_negative(job, "loss-range", &request->loss_range) &&
         job_not_negative(job, "train-error", &request->train_loss) &&
         job_count(job, "steps", 1, SIZE_MAX, &request->steps) &&
         job_count(job, "examples", 2, SIZE_MAX, &request->examples) &&
         job_needs(job, "train-error", "kl") && job_needs(job, "kl", "train-error") &&
         poisson_read_direction(job, &request->direction) &&
         (request->train_loss <= request->loss_range ||
          io_fail(job->error, "--train-error must be at most the loss's range, %g",
                  request->loss_range));
}

static bool check_run(cli_job *job, const cli_input *kls, size_t examples) {
  for (size_t e = 0; e < kls->rows * kls->columns; e++) {
    if (kls->values[e] >= 0) continue;
    return io_fail(job->error, "%s, row %zu, column %zu: a KL cannot be %s", kls->name,
                   e / kls->columns + 1, e % kls->columns + 1,
                   isnan(kls->values[e]) ? "NaN" : "negative");
  }
  return !examples || kls->rows % examples == 0 ||
         io_fail(job->error, "%s: %zu rows are not whole blocks of %zu examples", kls->name,
                 kls->rows, examples);
}

static bool read_runs(cli_job *job, gap_request *request) {
  cli_input *inputs[MOST_RUNS + 1] = {0};
  size_t most_rows = 0;
  job->read_options &= ~(unsigned)IO_READ_FINITE;
  for (size_t run = 0; run < request->run_count; run++) {
    cli_input *kls = inputs[run] = request->runs + run;
    if (!job_read(job, job->arguments->operands[run], kls) ||
        !check_run(job, kls, request->examples)) {
      return false;
    }
    if (kls->rows > most_rows) most_rows = kls->rows;
  }
  return job_align(job, inputs) &&
         JOB_TAKE(job, "the bounds", {&request->column, cells(1, most_rows)});
}

/* Rows at the same place in their blocks add up first, as they may be of the same example. */
static aniso_status account_for(const gap_request *request, const cli_input *kls, size_t j,
                                aniso_account *account) {
  size_t n = request->examples ? request->examples : 1;
  double *totals = memset(request->column, 0, n * sizeof *totals);
  for (size_t i = 0; i < kls->rows; i++) {
    totals[i % n] += (double)request->steps * kls->values[i * kls->columns + j];
  }
  *account = (aniso_account){.kl = request->examples ? 0 : totals[0]};
  return request->examples ? aniso_account_add(account, n, totals) : ANISO_OK;
}

static aniso_status bound_column(const gap_request *request, size_t j, aniso_bounds *bounds) {
  aniso_account account = {0};
  double kls[MOST_RUNS];
  for (size_t run = 0; run < request->run_count; run++) {
    aniso_status status = account_for(request, request->runs + run, j, &account);
    if (status != ANISO_OK) return status;
    kls[run] = account.kl;
  }
  if (request->run_count > 1) {
    account = (aniso_account){0};
    aniso_status status = aniso_account_add(&account, request->run_count, kls);
    if (status != ANISO_OK) return status;
  }
  return aniso_account_bounds(account, request->direction, request->loss_range, request->train_loss,
                              bounds);
}

/* The gap of one run, one step a row. It holds a sum beyond the largest double, and a range of 0. */
static aniso_status plain_gap(const gap_request *request, size_t j, aniso_bounds *bounds) {
  const cli_input *kls = request->runs;
  for (size_t i = 0; i < kls->rows; i++) request->column[i] = kls->values[i * kls->columns + j];
  return aniso_generalization_bound(kls->rows, request->column, request->loss_range, &bounds->gap);
}

static bool gap(cli_job *job) {
  static const char *const names[MOST_ROWS] = {"gap", "gap_error", "risk", "risk_error"};
  gap_request request;
  if (!read_gap_flags(job, &request)) return false;
  bool has_error = request.examples || request.run_count > 1,
       has_risk = job_has(job, "train-error");
  bool plain = !has_error && !has_risk && request.steps == 1;
  const bool wanted[MOST_ROWS] = {true, has_error, has_risk, has_risk && has_error};
  const cli_input *first = request.runs;
  double *table;
  if ((!plain && !job_positive(job, "loss-range", &request.loss_range)) ||
      !read_runs(job, &request) ||
      !JOB_TAKE(job, "the bounds", {&table, cells(MOST_ROWS, first->columns)})) {
    return false;
  }
  const char *labels[MOST_ROWS] = {0};
  size_t rows = 0;
  for (size_t j = 0; j < first->columns; j++) {
    aniso_bounds b = {0};
    if (!job_check(job, first->name, (plain ? plain_gap : bound_column)(&request, j, &b)))
      return false;
    const double found[MOST_ROWS] = {b.gap, b.gap_error, b.risk, b.risk_error};
    rows = 0;
    for (size_t kind = 0; kind < MOST_ROWS; kind++) {
      if (!wanted[kind]) continue;
      labels[rows] = names[kind];
      table[rows++ * first->columns + j] = found[kind];
    }
  }
  return job_write_labelled(job, rows, first->columns, table, (io_labels){labels, first->names});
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
    .usage = "KLS... [--steps K] [--examples M] [--train-error T --kl WHICH]",
    .summary = "The bound on the generalisation gap, from the KL of every step.",
    .details =
        "KLS holds one step a row, as 'aniso bound' prints them; with its --sigma, give --kl too.\n"
        "Each column gets the bound R * sqrt(sum / 2).\n"
        "Several files, up to 32, are independent runs, whose KLs are averaged before the root.\n"
        "The rows are the gap and, with --train-error, the risk. With several files or\n"
        "--examples, each is followed by its standard error.",
    .example = "aniso gap step-kls.csv",
    .flags =
        (const io_flag[]){
            {"loss-range", "R", "the largest loss less the smallest (default 1)", 0},
            {"steps", "K", "each row stands for K steps (default 1)", 0},
            {"examples", "M", "each step is a block of M rows, as from 'bound --per-example'", 0},
            {"train-error", "T", "bound the true error too, for this mean training error or loss",
             0},
            {"kl", "WHICH",
             "with --train-error, what KLS holds: posterior (over training examples) or prior "
             "(over held-out ones)",
             0},
            JOB_FLAGS},
    .min_operands = 1,
    .max_operands = MOST_RUNS,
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
