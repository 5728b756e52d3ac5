/* aniso spectrum. */
#include "cli/commands.h"
#include "cli/gradients.h"

static bool spectrum(cli_job *job) {
  const char *path = io_flag_text(job->arguments, "directions");
  cli_gradients gradients;
  const cli_input *g = &gradients.g;
  if (!gradients_read(job, &gradients)) return false;
  size_t n = g->rows, d = g->columns, order = smaller(n, d), rank = 0;
  size_t count = gradients.fit.rank ? gradients.fit.rank : order, k = path ? count : 0;
  size_t work_size = aniso_spectrum_workspace_at(n, d, k, gradients.tolerance);
  double *values, *directions, *work;
  if (!job_check_order(job, g->name, order) ||
      !JOB_TAKE(job, "the spectrum", {&values, cells(1, count > order ? count : order)},
                {&directions, cells(k, d)}, {&work, cells(1, work_size)}) ||
      !job_check(
          job, g->name,
          aniso_spectrum_leading(n, d, g->values, gradients.fit.precision, gradients.fit.ddof, k,
                                 gradients.fit.rank, gradients.tolerance, values, directions, &rank,
                                 work, work_size))) {
    return false;
  }
  if (rank < count) {
    io_note("the numerical rank is %zu; the eigenvalues past it count as zero", rank);
  } else if (!gradients.fit.rank) {
    io_note("the numerical rank is %zu", rank);
  }
  return (!path || job_write_to(job, path, k, d, directions, (io_labels){NULL, g->names})) &&
         job_write_labelled(job, count, IO_VECTOR, values,
                            (io_labels){NULL, (const char *[]){"eigenvalue"}});
}

JOB_ENTRY(spectrum)

const io_command spectrum_command = {
    .name = "spectrum",
    .usage = "G [--rank K] [--directions FILE]",
    .summary = "The eigenvalues of the covariance of G's rows, largest first.",
    .details =
        "It gives the numerical rank on standard error; with --rank, only if that is below K.",
    .example = "aniso spectrum gradients.npy --rank 100 --directions top.npy",
    .flags =
        (const io_flag[]){
            {"rank", "K", "print the K largest alone", 0},
            {"directions", "FILE", "also write their eigenvectors, one a row", 0},
            {"ddof", "0|1", "the divisor is the number of rows less this (default 0)", 0},
            RANK_TOLERANCE_FLAG,
            JOB_FLAGS},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_spectrum};
