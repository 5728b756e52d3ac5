/* aniso scale and aniso sqrt: functions of one matrix and one number. */
#include "cli/commands.h"
#include "cli/error_file.h"
#include "cli/precision.h"
#include "cli/tolerance.h"

typedef aniso_status matrix_kernel(size_t d, const double *a, aniso_precision precision,
                                   double number, double tolerance, double *result,
                                   aniso_finding *finding, double *work, size_t work_size);

/* Fills `bounds` for the kernel's result. */
typedef bool matrix_bound(cli_job *job, const cli_input *a, double number, const double *result,
                          double *bounds);

static bool apply(cli_job *job, matrix_kernel *kernel, size_t (*workspace)(size_t),
                  matrix_bound *bound, double number) {
  cli_input a;
  double tolerance, *result, *work, *bounds;
  if (!error_file_check(job) || !tolerance_read(job, &tolerance) ||
      !job_read_square(job, job->arguments->operands[0], &a)) {
    return false;
  }
  size_t d = a.rows, work_size = workspace(d);
  if (!JOB_TAKE(job, "the result", {&result, cells(d, d)}, {&work, cells(1, work_size)})) {
    return false;
  }
  aniso_finding finding = {0};
  aniso_status status = kernel(d, a.values, input_precision(&a), number, tolerance, result,
                               &finding, work, work_size);
  if (!tolerance_check(job, &a, status, tolerance, &finding)) return false;
  io_labels labels = {a.names, a.names};
  if (!job_has(job, "error")) return job_write_labelled(job, d, d, result, labels);
  return JOB_TAKE(job, "the bound", {&bounds, cells(d, d)}) &&
         bound(job, &a, number, result, bounds) &&
         error_file_write(job, d, d, result, bounds, labels);
}

static bool bound_scaled(cli_job *job, const cli_input *a, double trace, const double *scaled,
                         double *bounds) {
  size_t work_size = aniso_scale_error_workspace(a->rows);
  double *work;
  return JOB_TAKE(job, "the bound", {&work, cells(1, work_size)}) &&
         error_file_proved(
             job, a->name,
             aniso_scale_error(a->rows, a->values, trace, scaled, bounds, work, work_size),
             "the result nearly overflows");
}

static bool scale(cli_job *job) {
  double trace = 0;
  return job_not_negative(job, "trace", &trace) &&
         apply(job, aniso_scale_rounded, aniso_scale_workspace, bound_scaled, trace);
}

static aniso_status root_or_power(size_t d, const double *a, aniso_precision precision,
                                  double power, double tolerance, double *result,
                                  aniso_finding *finding, double *work, size_t work_size) {
  return power == 0.5
             ? aniso_sqrt_rounded(d, a, precision, tolerance, result, finding, work, work_size)
             : aniso_power_rounded(d, a, precision, power, tolerance, result, finding, work,
                                   work_size);
}

/* One number bounds every cell. */
static bool bound_root(cli_job *job, const cli_input *a, double power, const double *root,
                       double *bounds) {
  (void)power;
  size_t d = a->rows, work_size = aniso_root_error_workspace(d);
  double *work;
  if (!JOB_TAKE(job, "the bound", {&work, cells(1, work_size)}) ||
      !error_file_proved(job, a->name,
                         aniso_root_error(d, a->values, root, bounds, work, work_size),
                         "the matrix nearly overflows")) {
    return false;
  }
  for (size_t e = 1; e < d * d; e++) bounds[e] = bounds[0];
  return true;
}

static bool root(cli_job *job) {
  double power = 0.5;
  return io_flag_double(job->arguments, "power", &power, job->error) &&
         error_file_excludes(job, power != 0.5, "a power other than 0.5") &&
         apply(job, root_or_power, aniso_power_workspace, bound_root, power);
}

JOB_ENTRY(scale)
JOB_ENTRY(root)

const io_command scale_command = {
    .name = "scale",
    .usage = "A --trace C",
    .summary = "The multiple of a covariance that has a given trace.",
    .example = "aniso scale cov.csv --trace 1",
    .flags = (const io_flag[]){{"trace", "C", "the trace of the result", IO_FLAG_REQUIRED},
                               TOLERANCE_FLAG,
                               ERROR_FLAG,
                               JOB_FLAGS},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_scale};

const io_command sqrt_command = {
    .name = "sqrt",
    .usage = "A [--power P]",
    .summary = "The symmetric square root of a covariance, or any real power.",
    .details = "A power that is not positive acts on the support, as a pseudo-inverse does.",
    .example = "aniso cov samples.csv | aniso sqrt - --power -0.5",
    .flags =
        (const io_flag[]){
            {"power", "P", "the power (default 0.5)", 0}, TOLERANCE_FLAG, ERROR_FLAG, JOB_FLAGS},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_root};
