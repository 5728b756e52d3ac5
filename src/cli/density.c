/* aniso draw and aniso density: one Gaussian, fitted once, and many rows. */
#include <math.h>

#include "cli/commands.h"
#include "cli/precision.h"
#include "cli/seed.h"
#include "cli/tolerance.h"
#include "program/random.h"

enum { BLOCK_CELLS = 1 << 15, FEWEST_BLOCK_ROWS = 256 };

typedef struct {
  cli_input cov;
  size_t d, block, work_size;
  double *fitted, *work; /* the workspace serves a block of rows */
} gaussian;

/* The covariance sets the order of the columns. `x` may be zeroed. */
static bool fit(cli_job *job, double tolerance, cli_input *x, gaussian *g) {
  const char *mean_path = io_flag_text(job->arguments, "mean");
  cli_input mean = {0};
  if (!job_read_square(job, io_flag_text(job->arguments, "cov"), &g->cov) ||
      (mean_path && !job_read_vector(job, mean_path, &mean)) ||
      !JOB_ALIGN(job, &g->cov, &mean, x)) {
    return false;
  }
  size_t d = g->d = g->cov.rows, fit_size = aniso_factor_workspace(d);
  g->block = BLOCK_CELLS / d + FEWEST_BLOCK_ROWS;
  g->work_size = aniso_gaussian_workspace(g->block, d);
  if (g->work_size < fit_size) g->work_size = fit_size;
  if (!JOB_TAKE(job, "the Gaussian", {&g->fitted, cells(1, aniso_gaussian_size(d))},
                {&g->work, cells(1, g->work_size)})) {
    return false;
  }
  aniso_finding finding = {0};
  aniso_status status = aniso_gaussian_fit(d, mean.values, g->cov.values, input_precision(&g->cov),
                                           tolerance, g->fitted, &finding, g->work, g->work_size);
  return tolerance_check(job, &g->cov, status, tolerance, &finding);
}

static bool put_draws(cli_job *job, const gaussian *g, size_t count, uint64_t seed,
                      io_writer *writer) {
  double *rows;
  if (!JOB_TAKE(job, "a block of draws", {&rows, cells(g->block, g->d)})) return false;
  for (size_t done = 0, m; done < count; done += m) {
    m = smaller(g->block, count - done);
    io_random_normals(seed, 0, (uint64_t)done * g->d, m * g->d, rows);
    if (!job_check(job, g->cov.name,
                   aniso_gaussian_draw(m, g->d, g->fitted, rows, rows, g->work, g->work_size)) ||
        !io_writer_put(writer, m, rows, job->error)) {
      return false;
    }
  }
  return true;
}

static bool draw(cli_job *job) {
  size_t count = 1;
  uint64_t seed = 0;
  double tolerance;
  gaussian g;
  if (!job_count(job, "draws", 1, SIZE_MAX, &count) || !seed_read(job, &seed) ||
      !tolerance_read(job, &tolerance) || !fit(job, tolerance, &(cli_input){0}, &g) ||
      !seed_choose(job, &seed)) {
    return false;
  }
  io_writer writer;
  bool done = job_open_writer(job, job->out, count, g.d, (io_labels){NULL, g.cov.names}, &writer) &&
              put_draws(job, &g, count, seed, &writer) && io_writer_commit(&writer, job->error);
  io_writer_discard(&writer);
  return done;
}

typedef aniso_status row_kernel(size_t n, size_t d, const double *gaussian, const double *x,
                                double *result, double *work, size_t work_size);

/* `result` has `width` cells for each row, and may be x itself. */
static bool apply(cli_job *job, const gaussian *g, row_kernel *kernel, const cli_input *x,
                  size_t width, double *result) {
  aniso_status status = ANISO_OK;
  for (size_t done = 0; status == ANISO_OK && done < x->rows; done += g->block) {
    status = kernel(smaller(g->block, x->rows - done), g->d, g->fitted, x->values + done * g->d,
                    result + done * width, g->work, g->work_size);
  }
  return job_check(job, x->name, status);
}

static void note_strays(const cli_input *x, const double *scores) {
  size_t strays = 0, first = 0;
  for (size_t k = 0; k < x->rows; k++) {
    if (isinf(scores[k]) && strays++ == 0) first = k;
  }
  if (strays == 0) return;
  io_note("%s: off the support: %zu of %zu samples, the first being number %zu", x->name, strays,
          x->rows, first + 1);
}

static bool density(cli_job *job) {
  enum { MAHALANOBIS, WHITENED, LOG_DENSITY };
  static const char *const parts[] = {"mahalanobis", "whitened", NULL};
  size_t part = LOG_DENSITY;
  double tolerance, *scores;
  cli_input x;
  gaussian g;
  if (!io_flag_choice(job->arguments, "only", parts, &part, job->error) ||
      !tolerance_read(job, &tolerance) || !job_read(job, job->arguments->operands[0], &x) ||
      !fit(job, tolerance, &x, &g) || !JOB_TAKE(job, "the result", {&scores, cells(1, x.rows)})) {
    return false;
  }
  bool full_rank = ANISO_GAUSSIAN_RANK(g.fitted) == (double)g.d;
  row_kernel *score = part == LOG_DENSITY ? aniso_gaussian_log_density : aniso_gaussian_mahalanobis;
  if (part != WHITENED || !full_rank) {
    if (!apply(job, &g, score, &x, 1, scores)) return false;
    note_strays(&x, scores);
  }
  /* A singular Gaussian's whitened columns follow its pivots, and not the names. */
  if (part == WHITENED) {
    return apply(job, &g, aniso_gaussian_whiten, &x, g.d, x.values) &&
           job_write_labelled(job, x.rows, g.d, x.values,
                              (io_labels){NULL, full_rank ? x.names : NULL});
  }
  const char *name = part == LOG_DENSITY ? "log-density" : parts[part];
  return job_write_labelled(job, x.rows, IO_VECTOR, scores, (io_labels){NULL, &name});
}

JOB_ENTRY(draw)
JOB_ENTRY(density)

/* clang-format off */
#define GAUSSIAN_FLAGS \
  {"cov", "C", "the covariance, which may be singular", IO_FLAG_REQUIRED}, \
  {"mean", "M", "the mean, as a row or a column (default zero)", 0}
/* clang-format on */

const io_command draw_command = {
    .name = "draw",
    .usage = "--cov C [--mean M] [--draws N] [--seed S]",
    .summary = "Draws from a Gaussian, one a row.",
    .example = "aniso draw --cov stats.npz:sigma --mean stats.npz:mu --draws 1000 --seed 1",
    .flags = (const io_flag[]){GAUSSIAN_FLAGS,
                               {"draws", "N", "how many (default 1)", 0},
                               SEED_FLAG,
                               TOLERANCE_FLAG,
                               JOB_FLAGS},
    .run = run_draw};

const io_command density_command = {
    .name = "density",
    .usage = "X --cov C [--mean M] [--only mahalanobis|whitened]",
    .summary = "The log-density of each sample, its Mahalanobis distance or its whitened form.",
    .details =
        "A singular Gaussian has a density on its support. Off it, the log-density is -inf and\n"
        "the distance, which is not squared, is inf. Whitening undoes 'aniso draw': it solves\n"
        "with the Cholesky factor, in the order of C's columns.",
    .example = "aniso density samples.csv --cov cov.csv --mean mean.csv --only mahalanobis",
    .flags = (const io_flag[]){GAUSSIAN_FLAGS,
                               {"only", "PART", "mahalanobis or whitened", 0},
                               TOLERANCE_FLAG,
                               JOB_FLAGS},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_density};
