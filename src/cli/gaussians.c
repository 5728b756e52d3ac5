/* aniso kl and aniso distance: functions of two Gaussians. */
#include "cli/gaussians.h"

#include <math.h>

#include "cli/commands.h"
#include "cli/error_file.h"
#include "cli/precision.h"
#include "cli/tolerance.h"

typedef enum { DENSE, DIAGONAL, LOW_RANK, NO_FORM } covariance_form;

typedef struct {
  const char *cov_flag, *variances_flag, *factor_flag, *floor_flag, *mean_flag;
} gaussian_flags;

static const gaussian_flags P_FLAGS = {"cov-p", "variances-p", "factor-p", "floor-p", "mean-p"};
static const gaussian_flags Q_FLAGS = {"cov-q", "variances-q", "factor-q", "floor-q", "mean-q"};

typedef struct {
  covariance_form form;
  cli_input spread, mean; /* each is zeroed if it was not given */
  double floor_level;
} gaussian;

static bool read_form(cli_job *job, const gaussian_flags *flags, gaussian *g) {
  *g = (gaussian){.form = job_has(job, flags->cov_flag)         ? DENSE
                          : job_has(job, flags->variances_flag) ? DIAGONAL
                          : job_has(job, flags->floor_flag)     ? LOW_RANK
                                                                : NO_FORM};
  return job_excludes(job, flags->cov_flag, flags->variances_flag) &&
         job_excludes(job, flags->cov_flag, flags->floor_flag) &&
         job_excludes(job, flags->variances_flag, flags->floor_flag) &&
         job_needs(job, flags->factor_flag, flags->floor_flag) &&
         job_positive(job, flags->floor_flag, &g->floor_level) &&
         (g->form != NO_FORM ||
          io_fail(job->error, "give --%s, --%s, or --%s with --%s", flags->cov_flag,
                  flags->variances_flag, flags->factor_flag, flags->floor_flag));
}

static bool read_if_given(cli_job *job, const char *flag,
                          bool (*read)(cli_job *, const char *, cli_input *), cli_input *input) {
  const char *path = io_flag_text(job->arguments, flag);
  return !path || read(job, path, input);
}

static bool read_files(cli_job *job, const gaussian_flags *flags, gaussian *g) {
  return read_if_given(job, flags->cov_flag, job_read_square, &g->spread) &&
         read_if_given(job, flags->variances_flag, job_read_vector, &g->spread) &&
         read_if_given(job, flags->factor_flag, job_read, &g->spread) &&
         read_if_given(job, flags->mean_flag, job_read_vector, &g->mean);
}

static bool read_pair(cli_job *job, gaussian *p, gaussian *q, size_t *d, double *tolerance) {
  if (!tolerance_read(job, tolerance) || !read_form(job, &P_FLAGS, p) ||
      !read_form(job, &Q_FLAGS, q)) {
    return false;
  }
  if (p->form != q->form) return io_fail(job->error, "give both covariances in the same form");
  if (!read_files(job, &P_FLAGS, p) || !read_files(job, &Q_FLAGS, q)) return false;
  /* A mean without names follows its own covariance. */
  if (!JOB_ALIGN(job, &p->spread, &p->mean) || !JOB_ALIGN(job, &q->spread, &q->mean) ||
      !JOB_ALIGN(job, &p->spread, &p->mean, &q->spread, &q->mean)) {
    return false;
  }
  const cli_input *inputs[] = {&p->spread, &q->spread, &p->mean, &q->mean};
  for (size_t i = 0; i < sizeof inputs / sizeof(const cli_input *); i++) {
    *d = inputs[i]->columns;
    if (inputs[i]->values) return true;
  }
  return io_fail(job->error, "floors alone have no dimension; give a factor or a mean");
}

typedef aniso_status dense_kernel(size_t d, const double *mean_p, const double *cov_p,
                                  const double *mean_q, const double *cov_q, double tolerance,
                                  double *result, double *work, size_t work_size);

/* One call on two dense covariances, and what the rule found in each. */
typedef struct {
  const cli_input *p, *q;
  double tolerance, *work;
  size_t work_size;
  aniso_finding found_p, found_q;
} comparison;

static bool check_comparison(cli_job *job, const comparison *c, dense_kernel *kernel,
                             aniso_status status) {
  if (is_beyond_tolerance(status)) {
    /* The user's tolerance finds nothing, but P against itself shows whether P is at fault. */
    double unused;
    bool p_fails = c->tolerance < 0
                       ? c->found_p.violation > c->found_p.allowed
                       : kernel(c->p->rows, NULL, c->p->values, NULL, c->p->values, c->tolerance,
                                &unused, c->work, c->work_size) == status;
    return tolerance_refuse(job, p_fails ? c->p : c->q, status, c->tolerance,
                            p_fails ? c->found_p : c->found_q);
  }
  if (!job_check(job, "P and Q", status)) return false;
  tolerance_note(c->p, c->tolerance, c->found_p);
  tolerance_note(c->q, c->tolerance, c->found_q);
  return true;
}

bool gaussians_distance(cli_job *job, const cli_input *mean_p, const cli_input *cov_p,
                        const cli_input *mean_q, const cli_input *cov_q, double tolerance,
                        double *distance) {
  size_t d = cov_p->rows;
  comparison c = {
      .p = cov_p, .q = cov_q, .tolerance = tolerance, .work_size = aniso_distance_workspace(d)};
  return JOB_TAKE(job, "the comparison", {&c.work, cells(1, c.work_size)}) &&
         check_comparison(job, &c, aniso_distance,
                          aniso_distance_rounded(
                              d, mean_p->values, cov_p->values, input_precision(cov_p),
                              mean_q->values, cov_q->values, input_precision(cov_q), tolerance,
                              distance, &c.found_p, &c.found_q, c.work, c.work_size));
}

static bool kl_dense(cli_job *job, size_t d, const gaussian *p, const gaussian *q, double tolerance,
                     double *kl) {
  static const char *const reasons[] = {
      [ANISO_RANKS_DIFFER] = "P and Q have different ranks",
      [ANISO_SPANS_DIFFER] = "P and Q vary along different directions",
      [ANISO_MEANS_APART] = "the means differ along a direction in which neither P nor Q varies"};
  comparison c = {
      .p = &p->spread, .q = &q->spread, .tolerance = tolerance, .work_size = aniso_kl_workspace(d)};
  aniso_supports supports;
  if (!JOB_TAKE(job, "the comparison", {&c.work, cells(1, c.work_size)}) ||
      !check_comparison(
          job, &c, aniso_kl,
          aniso_kl_rounded(d, p->mean.values, c.p->values, input_precision(c.p), q->mean.values,
                           c.q->values, input_precision(c.q), tolerance, kl, &c.found_p, &c.found_q,
                           &supports, c.work, c.work_size))) {
    return false;
  }
  if (supports != ANISO_SUPPORTS_SAME) io_note("the KL is infinite, since %s", reasons[supports]);
  return true;
}

static bool check_variances(cli_job *job, const cli_input *variances) {
  for (size_t i = 0; i < variances->columns; i++) {
    if (variances->values[i] >= 0) continue;
    return io_fail(job->error, "%s: variance %zu is negative, at %.6g", variances->name, i + 1,
                   variances->values[i]);
  }
  return true;
}

static void note_lone_constant(size_t d, const gaussian *p, const gaussian *q) {
  for (size_t i = 0; i < d; i++) {
    bool p_varies = p->spread.values[i] > 0, q_varies = q->spread.values[i] > 0;
    bool apart =
        (p->mean.values ? p->mean.values[i] : 0) != (q->mean.values ? q->mean.values[i] : 0);
    if (p_varies == q_varies && (p_varies || !apart)) continue;
    io_note("the KL is infinite, since variance %zu is zero in %s", i + 1,
            p_varies   ? "Q alone"
            : q_varies ? "P alone"
                       : "both, and the means differ there");
    return;
  }
}

static bool kl_diagonal(cli_job *job, size_t d, const gaussian *p, const gaussian *q, double *kl) {
  if (!check_variances(job, &p->spread) || !check_variances(job, &q->spread) ||
      !job_check(job, "P and Q",
                 aniso_kl_diagonal(d, p->mean.values, p->spread.values, q->mean.values,
                                   q->spread.values, kl))) {
    return false;
  }
  if (isinf(*kl)) note_lone_constant(d, p, q);
  return true;
}

static bool kl_low_rank(cli_job *job, size_t d, const gaussian *p, const gaussian *q, double *kl) {
  size_t k_p = p->spread.rows, k_q = q->spread.rows;
  size_t work_size = aniso_kl_low_rank_workspace(d, k_p, k_q);
  double *work;
  return JOB_TAKE(job, "the comparison", {&work, cells(1, work_size)}) &&
         job_check(job, "P and Q",
                   aniso_kl_low_rank(d, p->mean.values, k_p, p->spread.values, p->floor_level,
                                     q->mean.values, k_q, q->spread.values, q->floor_level, kl,
                                     work, work_size));
}

static bool bound_kl(cli_job *job, size_t d, const gaussian *p, const gaussian *q, double kl,
                     double *bound) {
  size_t work_size = aniso_kl_error_workspace(d);
  double *work;
  return JOB_TAKE(job, "the bound", {&work, cells(1, work_size)}) &&
         error_file_proved(job, "P and Q",
                           isinf(kl)
                               ? ANISO_NO_BOUND
                               : aniso_kl_error(d, p->mean.values, p->spread.values, q->mean.values,
                                                q->spread.values, kl, bound, work, work_size),
                           "a covariance is singular or nearly so, or the KL nearly overflows");
}

static bool kl(cli_job *job) {
  gaussian p, q;
  size_t d;
  double tolerance, result, bound;
  bool dense = job_has(job, P_FLAGS.cov_flag) || job_has(job, Q_FLAGS.cov_flag);
  if (!error_file_excludes(job, !dense, "a KL without --cov-p and --cov-q") ||
      !error_file_check(job) || !read_pair(job, &p, &q, &d, &tolerance)) {
    return false;
  }
  bool done = p.form == DIAGONAL   ? kl_diagonal(job, d, &p, &q, &result)
              : p.form == LOW_RANK ? kl_low_rank(job, d, &p, &q, &result)
                                   : kl_dense(job, d, &p, &q, tolerance, &result);
  if (!done) return false;
  io_labels labels = {.columns = (const char *[]){"kl"}};
  if (!job_has(job, "error")) return job_write_labelled(job, 1, IO_VECTOR, &result, labels);
  return bound_kl(job, d, &p, &q, result, &bound) &&
         error_file_write(job, 1, IO_VECTOR, &result, &bound, labels);
}

static bool distance(cli_job *job) {
  gaussian p, q;
  size_t d;
  double tolerance, result;
  return read_pair(job, &p, &q, &d, &tolerance) &&
         gaussians_distance(job, &p.mean, &p.spread, &q.mean, &q.spread, tolerance, &result) &&
         job_write_labelled(job, 1, IO_VECTOR, &result,
                            (io_labels){.columns = (const char *[]){"distance"}});
}

JOB_ENTRY(kl)
JOB_ENTRY(distance)

/* clang-format off */
#define DENSE_FLAGS(traits) \
  {"cov-p", "P", "the covariance of P", traits}, \
  {"cov-q", "Q", "the covariance of Q", traits}, \
  {"mean-p", "M", "the mean of P, as a row or a column (default zero)", 0}, \
  {"mean-q", "M", "the mean of Q", 0}
/* clang-format on */

const io_command kl_command = {
    .name = "kl",
    .usage = "--cov-p P --cov-q Q [--mean-p M] [--mean-q M]",
    .summary = "KL(P || Q) of two Gaussians, in nats, or inf.",
    .details =
        "Both covariances may instead be diagonal, or both F'F + floor * I with F of k rows and d\n"
        "columns. Neither form needs a d by d matrix. A floor without a factor is isotropic.",
    .example =
        "aniso kl --cov-p p.csv --cov-q q.csv --mean-p mean.csv\n"
        "aniso kl --factor-p f.npy --floor-p 0.01 --floor-q 1",
    .flags = (const io_flag[]){DENSE_FLAGS(0),
                               {"variances-p", "V", "the diagonal of P's covariance", 0},
                               {"variances-q", "V", "the diagonal of Q's covariance", 0},
                               {"factor-p", "F", "the low-rank factor of P's covariance", 0},
                               {"factor-q", "F", "the low-rank factor of Q's covariance", 0},
                               {"floor-p", "S", "the variance added in every direction of P", 0},
                               {"floor-q", "S", "the variance added in every direction of Q", 0},
                               TOLERANCE_FLAG,
                               ERROR_FLAG,
                               JOB_FLAGS},
    .run = run_kl};

const io_command distance_command = {
    .name = "distance",
    .usage = "--cov-p P --cov-q Q [--mean-p M] [--mean-q M]",
    .summary = "The Bures-Wasserstein distance of two Gaussians.",
    .details = "Its square is the Frechet distance that FID reports.",
    .example = "aniso distance --cov-p real.npy --cov-q generated.npy",
    .flags = (const io_flag[]){DENSE_FLAGS(IO_FLAG_REQUIRED), TOLERANCE_FLAG, JOB_FLAGS},
    .run = run_distance};
