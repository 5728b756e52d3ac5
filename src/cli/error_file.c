#include "cli/error_file.h"

#include <math.h>
#include <string.h>

static const char *path_of(const cli_job *job) { return io_flag_text(job->arguments, "error"); }

bool error_file_check(cli_job *job) {
  return !job_has(job, "error") || strcmp(path_of(job), "-") != 0 || strcmp(job->out, "-") != 0 ||
         io_fail(job->error, "--error - needs --out, since the result goes to standard output");
}

bool error_file_excludes(cli_job *job, bool applies, const char *what) {
  return !applies || !job_has(job, "error") ||
         io_fail(job->error, "--error: there is no proved bound for %s", what);
}

bool error_file_proved(cli_job *job, const char *name, aniso_status status, const char *cause) {
  return status == ANISO_NO_BOUND
             ? io_fail(job->error, "%s: %s, since %s", name, aniso_strerror(status), cause)
             : job_check(job, name, status);
}

static double above(double x) { return nextafter(x, INFINITY); }

/* A double's shortest digits lie within half a step of it, be it a value or a bound. */
static void cover_digits(size_t count, const double *values, bool text_values, double *bounds,
                         bool text_bounds) {
  for (size_t e = 0; e < count; e++) {
    double size = fabs(values[e]);
    if (text_values) bounds[e] = above(bounds[e] + (size - nextafter(size, 0)));
    if (text_bounds) bounds[e] = above(bounds[e]);
  }
}

static bool put_all(cli_job *job, io_writer *writer, const double *values) {
  if (!io_writer_put(writer, writer->rows, values, job->error)) return false;
  fflush(writer->output.stream);
  return io_output_check(&writer->output, job->error);
}

bool error_file_write(cli_job *job, size_t rows, size_t columns, const double *values,
                      double *bounds, io_labels labels) {
  io_writer result = {0}, bound = {0};
  bool done = job_open_writer(job, path_of(job), rows, columns, labels, &bound) &&
              job_open_writer(job, job->out, rows, columns, labels, &result);
  if (done) {
    cover_digits(rows * result.columns, values, !result.npy, bounds, !bound.npy);
    /* What has gone down a stream cannot be taken back, so a file is filled first. */
    done = result.output.target ? put_all(job, &result, values) && put_all(job, &bound, bounds)
                                : put_all(job, &bound, bounds) && put_all(job, &result, values);
  }
  done = done && io_writer_commit(&bound, job->error) && io_writer_commit(&result, job->error);
  io_writer_discard(&bound);
  io_writer_discard(&result);
  return done;
}
