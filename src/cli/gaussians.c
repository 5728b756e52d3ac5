/* aniso kl and aniso distance: functions of two Gaussians. */
#include <math.h>

#include "cli/commands.h"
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
  const cli_input *inputs[] = {&p->spread, &q->spread, &p->mean, &q->mean}, *first = NULL;
  for (size_t i = 0; i < sizeof inputs / sizeof(const cli_input *); i++) {
    if (!inputs[i]->values) continue;
    if (!first) first = inputs[i];
    if (inputs[i]->columns == first->columns) continue;
    return io_fail(job->error, "%s has dimension %zu, but %s has %zu", inputs[i]->name,
                   inputs[i]->columns, first->name, first->columns);
  }
  if (!first) return io_fail(job->error, "floors alone have no dimension; give a factor or a mean");
  *d = first->columns;
  return true;
}

typedef aniso_status dense_kernel(size_t d, const double *mean_p, const double *cov_p,
                                  const double *mean_q, const double *cov_q, double tolerance,
                                  double *result, double *work, size_t work_size);

/* A pair shares one tolerance, but the rounding of one matrix is no excuse for the other. */
static bool check_alone(cli_job *job, dense_kernel *kernel, const cli_input *a, double *work,
                        size_t work_size) {
  double tolerance = ANISO_DEFAULT_TOLERANCE, unused;
  aniso_status status;
  do {
    status = kernel(a->rows, NULL, a->values, NULL, a->values, tolerance, &unused, work, work_size);
  } while (tolerance_loosen(status, a->rows, tolerance_rounding(a), &tolerance));
  return status == ANISO_OK || tolerance_check(job, a->name, status, tolerance);
}

static bool apply_dense(cli_job *job, dense_kernel *kernel, size_t work_size, const gaussian *p,
                        const gaussian *q, double tolerance, double *result) {
  size_t d = p->spread.columns;
  const double *cov_p = p->spread.values, *cov_q = q->spread.values;
  double *work;
  if (!JOB_TAKE(job, "the comparison", {&work, cells(1, work_size)})) return false;
  aniso_status status;
  do {
    status =
        kernel(d, p->mean.values, cov_p, q->mean.values, cov_q, tolerance, result, work, work_size);
  } while (tolerance_loosen(
      status, d, fmax(tolerance_rounding(&p->spread), tolerance_rounding(&q->spread)), &tolerance));
  bool loosened = status == ANISO_OK && tolerance >= 0 && !job_has(job, "tolerance");
  if (loosened && tolerance_rounding(&p->spread) != tolerance_rounding(&q->spread)) {
    const gaussian *finer = tolerance_rounding(&p->spread) < tolerance_rounding(&q->spread) ? p : q;
    if (!check_alone(job, kernel, &finer->spread, work, work_size)) return false;
  }
  const char *name = "P and Q";
  if (status == ANISO_ASYMMETRIC || status == ANISO_INDEFINITE) {
    /* The status does not say which matrix is at fault, but P against itself does. */
    bool p_fails =
        kernel(d, NULL, cov_p, NULL, cov_p, tolerance, result, work, work_size) == status;
    name = p_fails ? p->spread.name : q->spread.name;
  }
  return tolerance_check(job, name, status, tolerance);
}

static bool check_variances(cli_job *job, const cli_input *variances) {
  for (size_t i = 0; i < variances->columns; i++) {
    if (variances->values[i] >= 0) continue;
    return io_fail(job->error, "%s: variance %zu is negative", variances->name, i + 1);
  }
  return true;
}

static bool kl_diagonal(cli_job *job, size_t d, const gaussian *p, const gaussian *q, double *kl) {
  return check_variances(job, &p->spread) && check_variances(job, &q->spread) &&
         job_check(job, "P and Q",
                   aniso_kl_diagonal(d, p->mean.values, p->spread.values, q->mean.values,
                                     q->spread.values, kl));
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

static bool kl(cli_job *job) {
  gaussian p, q;
  size_t d;
  double tolerance, result;
  if (!read_pair(job, &p, &q, &d, &tolerance)) return false;
  bool done = p.form == DIAGONAL ? kl_diagonal(job, d, &p, &q, &result)
              : p.form == LOW_RANK
                  ? kl_low_rank(job, d, &p, &q, &result)
                  : apply_dense(job, aniso_kl, aniso_kl_workspace(d), &p, &q, tolerance, &result);
  return done && job_write(job, 1, IO_VECTOR, &result);
}

static bool distance(cli_job *job) {
  gaussian p, q;
  size_t d;
  double tolerance, result;
  return read_pair(job, &p, &q, &d, &tolerance) &&
         apply_dense(job, aniso_distance, aniso_distance_workspace(d), &p, &q, tolerance,
                     &result) &&
         job_write(job, 1, IO_VECTOR, &result);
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
