/* aniso matrix: the other forms of one matrix. */
#include "cli/commands.h"
#include "cli/precision.h"
#include "cli/tolerance.h"

enum { CHOLESKY, CORRELATION, LOG_DETERMINANT, NEAREST };

static const char *const FORMS[] = {[CHOLESKY] = "cholesky",
                                    [CORRELATION] = "correlation",
                                    [LOG_DETERMINANT] = "logdet",
                                    [NEAREST] = "nearest",
                                    NULL};

typedef aniso_status form_kernel(size_t d, const double *a, aniso_precision precision,
                                 double tolerance, double *result, aniso_finding *finding,
                                 double *work, size_t work_size);

static bool find_form(cli_job *job, const cli_input *a, size_t form, double tolerance,
                      double *result) {
  static form_kernel *const kernels[] = {[CHOLESKY] = aniso_cholesky_factor,
                                         [CORRELATION] = aniso_correlation,
                                         [LOG_DETERMINANT] = aniso_log_determinant};
  size_t d = a->rows;
  size_t work_size = form == NEAREST ? aniso_nearest_workspace(d) : aniso_factor_workspace(d);
  double *work;
  if (!JOB_TAKE(job, "the workspace", {&work, cells(1, work_size)})) return false;
  if (form == NEAREST) {
    return job_check(job, a->name,
                     aniso_nearest_semidefinite(d, a->values, result, work, work_size));
  }
  aniso_finding finding = {0};
  aniso_status status =
      kernels[form](d, a->values, input_precision(a), tolerance, result, &finding, work, work_size);
  return tolerance_check(job, a, status, tolerance, &finding);
}

static bool matrix(cli_job *job) {
  size_t form = 0;
  double tolerance, *result;
  cli_input a;
  if (!io_flag_choice(job->arguments, "to", FORMS, &form, job->error) ||
      !tolerance_read(job, &tolerance)) {
    return false;
  }
  if (form == NEAREST && job_has(job, "tolerance")) {
    return io_fail(job->error, "--to nearest takes any square matrix, and so no --tolerance");
  }
  if (!job_read_square(job, job->arguments->operands[0], &a)) return false;
  size_t order = form == LOG_DETERMINANT ? 1 : a.rows;
  if (!JOB_TAKE(job, "the result", {&result, cells(order, order)}) ||
      !find_form(job, &a, form, tolerance, result)) {
    return false;
  }
  return form == LOG_DETERMINANT
             ? job_write_labelled(job, 1, IO_VECTOR, result, (io_labels){NULL, FORMS + form})
             : job_write_labelled(job, order, order, result, (io_labels){a.names, a.names});
}

JOB_ENTRY(matrix)

const io_command matrix_command = {
    .name = "matrix",
    .usage = "A --to cholesky|correlation|logdet|nearest",
    .summary = "A Cholesky factor, correlations, a log-determinant or the nearest covariance.",
    .details =
        "The forms, of which the first three take a covariance, singular or not:\n"
        "  cholesky     the lower triangular L with L L' = A\n"
        "  correlation  the correlations; a constant is uncorrelated with the others\n"
        "  logdet       the log of the product of the eigenvalues that are not zero\n"
        "  nearest      the semidefinite matrix nearest to any A, in the Frobenius norm",
    .example = "aniso cov samples.csv | aniso matrix - --to correlation",
    .flags =
        (const io_flag[]){
            {"to", "FORM", "one of the forms above", IO_FLAG_REQUIRED}, TOLERANCE_FLAG, JOB_FLAGS},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_matrix};
