/* aniso scale and aniso sqrt: functions of one matrix and one number. */
#include "cli/commands.h"
#include "cli/tolerance.h"

typedef aniso_status matrix_kernel(size_t d, const double *a, double number, double tolerance,
                                   double *result, double *work, size_t work_size);

static bool apply(cli_job *job, matrix_kernel *kernel, size_t (*workspace)(size_t), double number) {
  cli_input a;
  double tolerance, *result, *work;
  if (!tolerance_read(job, &tolerance) || !job_read_square(job, job->arguments->operands[0], &a)) {
    return false;
  }
  size_t d = a.rows, work_size = workspace(d);
  if (!JOB_TAKE(job, "the result", {&result, cells(d, d)}, {&work, cells(1, work_size)})) {
    return false;
  }
  aniso_status status;
  do {
    status = kernel(d, a.values, number, tolerance, result, work, work_size);
  } while (tolerance_loosen(status, d, tolerance_rounding(&a), &tolerance));
  return tolerance_check(job, a.name, status, tolerance) && job_write(job, d, d, result);
}

static bool scale(cli_job *job) {
  double trace = 0;
  return job_not_negative(job, "trace", &trace) &&
         apply(job, aniso_scale, aniso_scale_workspace, trace);
}

static aniso_status root_or_power(size_t d, const double *a, double power, double tolerance,
                                  double *result, double *work, size_t work_size) {
  return power == 0.5 ? aniso_sqrt(d, a, tolerance, result, work, work_size)
                      : aniso_power(d, a, power, tolerance, result, work, work_size);
}

static bool root(cli_job *job) {
  double power = 0.5;
  return io_flag_double(job->arguments, "power", &power, job->error) &&
         apply(job, root_or_power, aniso_power_workspace, power);
}

JOB_ENTRY(scale)
JOB_ENTRY(root)

const io_command scale_command = {
    .name = "scale",
    .usage = "A --trace C",
    .summary = "The multiple of a covariance that has a given trace.",
    .example = "aniso scale cov.csv --trace 1",
    .flags =
        (const io_flag[]){
            {"trace", "C", "the trace of the result", IO_FLAG_REQUIRED}, TOLERANCE_FLAG, JOB_FLAGS},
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
        (const io_flag[]){{"power", "P", "the power (default 0.5)", 0}, TOLERANCE_FLAG, JOB_FLAGS},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_root};
