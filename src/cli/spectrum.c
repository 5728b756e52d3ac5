/* aniso spectrum. */
#include "cli/commands.h"
#include "cli/gradients.h"

static bool spectrum(cli_job *job) {
  const char *directions = io_flag_text(job->arguments, "directions");
  cli_gradients gradients;
  if (directions && io_output_same_file(directions, job->out)) {
    return io_fail(job->error, "--directions and --out are the same file, %s", directions);
  }
  if (!gradients_read(job, &gradients) ||
      (directions && !io_output_check_path(directions, job->error)) ||
      !gradients_decompose(job, directions != NULL, &gradients)) {
    return false;
  }
  size_t d = gradients.g.columns;
  size_t count = gradients.wanted_rank ? gradients.wanted_rank : smaller(gradients.g.rows, d);
  io_note("the numerical rank is %zu%s", gradients.rank,
          gradients.rank < count ? "; the eigenvalues past it count as zero" : "");
  return (!directions ||
          io_matrix_write(directions, IO_FLOAT64, count, d, gradients.directions, job->error)) &&
         job_write(job, count, IO_VECTOR, gradients.values);
}

JOB_ENTRY(spectrum)

const io_command spectrum_command = {
    .name = "spectrum",
    .usage = "G [--rank K] [--directions FILE]",
    .summary = "The eigenvalues of the covariance of G's rows, largest first.",
    .details =
        "It works on the smaller of the covariance and Gram matrices, and gives the numerical "
        "rank\n"
        "on standard error.",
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
