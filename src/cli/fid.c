/* aniso fid. */
#include <math.h>

#include "cli/commands.h"
#include "cli/gaussians.h"
#include "cli/samples.h"
#include "cli/statistics.h"
#include "cli/tolerance.h"

static bool read_gaussian(cli_job *job, const char *path, cli_input *mean, cli_input *cov) {
  if (statistics_are_in(path)) return statistics_read(job, path, mean, cov);
  const char *name = io_input_name(path);
  cli_stream stream = {.part = PART_MATRIX, .ddof = 1};
  io_reader *reader = samples_open(job, path);
  bool done = reader && samples_stream(job, name, &(io_matrix){0}, reader, &stream);
  io_reader_close(reader);
  return done && stream_gaussian(job, name, &stream, mean, cov);
}

static bool fid(cli_job *job) {
  const char **paths = job->arguments->operands;
  cli_input mean_a, cov_a, mean_b, cov_b;
  double tolerance, distance;
  if ((job_has(job, "columns") || job_has(job, "index")) && statistics_are_in(paths[0]) &&
      statistics_are_in(paths[1])) {
    return io_fail(job->error, "--columns and --index are for features, and both are statistics");
  }
  if (!tolerance_read(job, &tolerance) || !read_gaussian(job, paths[0], &mean_a, &cov_a) ||
      !read_gaussian(job, paths[1], &mean_b, &cov_b) ||
      !JOB_ALIGN(job, &cov_a, &mean_a, &cov_b, &mean_b) ||
      !gaussians_distance(job, &mean_a, &cov_a, &mean_b, &cov_b, tolerance, &distance)) {
    return false;
  }
  double square = distance * distance;
  return job_check(job, "A and B", isfinite(square) ? ANISO_OK : ANISO_OVERFLOW) &&
         job_write_labelled(job, 1, IO_VECTOR, &square,
                            (io_labels){.columns = (const char *[]){"fid"}});
}

JOB_ENTRY(fid)

const io_command fid_command = {
    .name = "fid",
    .usage = "A B",
    .summary = "The Frechet distance of two sets of features, as FID reports it.",
    .details =
        "Each of A and B holds features, one sample a row, or is an .npz file with mu and sigma.\n"
        "The result is the square of 'aniso distance', with the means.",
    .example =
        "aniso cov real.npy --out real.npz\n"
        "aniso fid real.npz generated.npy",
    .flags = (const io_flag[]){TOLERANCE_FLAG, JOB_FLAGS},
    .min_operands = 2,
    .max_operands = 2,
    .run = run_fid};
