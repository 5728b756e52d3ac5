#include "cli/statistics.h"

#include "io/names.h"
#include "io/npy/npz.h"
#include "program/memory.h"

static const char MEAN[] = "mu", COVARIANCE[] = "sigma", NAMES[] = "name_bytes";

bool statistics_are_in(const char *path) {
  return io_npz_has(path, MEAN) || io_npz_has(path, COVARIANCE);
}

static bool read_array(cli_job *job, const char *path, const char *key,
                       bool (*read)(cli_job *, const char *, cli_input *), cli_input *input) {
  /* --index and --columns are meant for a table of features beside the statistics. */
  const io_reading given = job->reading;
  job->reading = (io_reading){.key = key};
  bool done = read(job, path, input);
  job->reading = given;
  return done;
}

bool statistics_read(cli_job *job, const char *path, cli_input *mean, cli_input *cov) {
  cli_input bytes;
  if (!read_array(job, path, MEAN, job_read_vector, mean) ||
      !read_array(job, path, COVARIANCE, job_read_square, cov)) {
    return false;
  }
  if (io_npz_has(path, NAMES)) {
    if (!read_array(job, path, NAMES, job_read_vector, &bytes)) return false;
    cov->names = io_names_from_cells(path, cov->columns, bytes.columns, bytes.values, job->error);
    if (!job_hold(job, cov->names)) return false;
  }
  return JOB_ALIGN(job, cov, mean);
}

bool statistics_write(cli_job *job, size_t d, const double *mean, const double *cov,
                      const char *const *names) {
  size_t size = names ? io_names_join(d, names, NULL) : 0;
  char *bytes = job_hold(job, io_allocate((double)size, 1, "the names", job->error));
  if (!bytes) return false;
  if (names) io_names_join(d, names, bytes);
  const io_npz_array arrays[] = {{MEAN, "f8", d, IO_VECTOR, mean},
                                 {COVARIANCE, "f8", d, d, cov},
                                 {NAMES, "u1", size, IO_VECTOR, bytes}};
  return io_memory_check(cells(d, d) * sizeof *cov, job->out, job->error) &&
         io_npz_write(job->out, names ? 3 : 2, arrays, job->error);
}
