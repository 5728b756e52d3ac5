/* aniso cov and aniso merge. */
#include <stdint.h>

#include "cli/commands.h"
#include "cli/error_file.h"
#include "cli/samples.h"
#include "cli/state.h"

static bool write_variances(cli_job *job, const char *name, const io_matrix *x,
                            const cli_stream *stream) {
  size_t d = x->columns, work_size = aniso_variances_workspace(d);
  bool trace = stream->part == PART_TRACE;
  double *result, *work;
  return JOB_TAKE(job, "the variances", {&result, cells(1, d)}, {&work, cells(1, work_size)}) &&
         job_check(job, name,
                   (trace ? aniso_total_variance : aniso_variances)(
                       x->rows, d, x->values, stream->ddof, result, work, work_size)) &&
         stream_write_part(job, stream, result);
}

/* Each column is a stream of its own. */
static bool find_mean(cli_job *job, const char *name, size_t rows, size_t d, const double *x,
                      const double *weights, double **mean) {
  size_t work_size = aniso_stream_workspace(1);
  double *column, *state, *work;
  if (!JOB_TAKE(job, "the mean", {mean, cells(1, d)}, {&column, cells(1, rows)},
                {&state, cells(1, aniso_stream_size(1))}, {&work, cells(1, work_size)})) {
    return false;
  }
  aniso_status status = ANISO_OK;
  for (size_t j = 0; status == ANISO_OK && j < d; j++) {
    for (size_t i = 0; i < rows; i++) column[i] = x[i * d + j];
    status = aniso_stream_init(1, state);
    if (status == ANISO_OK)
      status = aniso_stream_update(rows, 1, column, weights, state, work, work_size);
    if (status == ANISO_OK) status = aniso_stream_mean(1, state, *mean + j);
  }
  return job_check(job, name, status);
}

static bool write_held(cli_job *job, const char *name, const io_matrix *x, cli_stream *stream) {
  double *mean;
  stream->d = x->columns;
  stream->names = x->names;
  if (stream->part != PART_MEAN) return write_variances(job, name, x, stream);
  return find_mean(job, name, x->rows, x->columns, x->values, NULL, &mean) &&
         stream_write_part(job, stream, mean);
}

static bool finish(cli_job *job, const char *name, const cli_stream *stream) {
  return (stream->part == PART_STATE ? state_write : stream_finish)(job, name, stream);
}

/* The mean, the diagonal and the trace need no matrix, so rows are held for as long as they take
   less room than a stream would. */
static bool summarise(cli_job *job, const char *name, io_reader *reader, io_matrix *held,
                      cli_stream *stream) {
  size_t d = io_reader_columns(reader);
  if (stream->part != PART_MATRIX && stream->part != PART_STATE && !job_has(job, "weights")) {
    size_t enough = d <= ANISO_MAX_ORDER ? 2 * d + samples_block_rows(d) : SIZE_MAX;
    if (!io_reader_some(reader, enough, held, job->error)) return false;
    if (held->rows < enough) return write_held(job, name, held, stream);
  }
  return samples_stream(job, name, held, reader, stream) && finish(job, name, stream);
}

static bool cov_streamed(cli_job *job, const char *path, cli_stream *stream) {
  io_matrix held = {0};
  io_reader *reader = samples_open(job, path);
  bool done = reader && summarise(job, io_input_name(path), reader, &held, stream);
  io_matrix_free(&held);
  io_reader_close(reader);
  return done;
}

static bool cov_shrunk(cli_job *job, const char *path, size_t ddof) {
  static const char *const methods[] = {
      [ANISO_LEDOIT_WOLF] = "ledoit-wolf", [ANISO_OAS] = "oas", NULL};
  size_t method = 0;
  cli_input x;
  double *weights;
  if (ddof != 0 && job_has(job, "ddof")) {
    return io_fail(job->error, "--shrink divides by the number of rows, so --ddof can only be 0");
  }
  if (!job_excludes(job, "shrink", "only") ||
      !io_flag_choice(job->arguments, "shrink", methods, &method, job->error) ||
      !samples_read(job, path, &x, &weights) || !job_check_order(job, x.name, x.columns)) {
    return false;
  }
  size_t d = x.columns, work_size = aniso_covariance_workspace(x.rows, d);
  double *result, *work, *mean = NULL, intensity;
  if (!JOB_TAKE(job, "the covariance", {&result, cells(d, d)}, {&work, cells(1, work_size)}) ||
      !job_check(
          job, x.name,
          aniso_covariance_shrunk_weighted(x.rows, d, x.values, weights, (aniso_shrinkage)method,
                                           result, &intensity, work, work_size))) {
    return false;
  }
  io_note("the shrinkage intensity is %.6g", intensity);
  cli_input shrunk = {.name = x.name, .rows = d, .columns = d, .values = result, .names = x.names};
  return (!job->writes_npz || find_mean(job, x.name, x.rows, d, x.values, weights, &mean)) &&
         stream_write_matrix(job, mean, &shrunk);
}

static bool cov_bounded(cli_job *job, const char *path, const cli_stream *stream) {
  cli_input x;
  if (!error_file_excludes(job, job_has(job, "weights"), "a weighted covariance") ||
      !error_file_excludes(job, job_has(job, "shrink"), "a shrunk covariance") ||
      !error_file_excludes(job, job_has(job, "only"), "--only; ask for the whole matrix") ||
      !error_file_excludes(job, job->writes_npz, "the mean, which an NPZ result holds") ||
      !error_file_check(job) || !job_read(job, path, &x) ||
      !job_check_order(job, x.name, x.columns)) {
    return false;
  }
  size_t d = x.columns, work_size = aniso_covariance_error_workspace(x.rows, d);
  double *result, *bounds, *work;
  return JOB_TAKE(job, "the covariance", {&result, cells(d, d)}, {&bounds, cells(d, d)},
                  {&work, cells(1, work_size)}) &&
         error_file_proved(job, x.name,
                           aniso_covariance_bounded(x.rows, d, x.values, stream->ddof, result,
                                                    bounds, work, work_size),
                           "the covariance overflows, or nearly does") &&
         error_file_write(job, d, d, result, bounds, (io_labels){x.names, x.names});
}

static bool cov(cli_job *job) {
  const char *path = job->arguments->operands[0];
  cli_stream stream;
  if (!stream_read_flags(job, &stream)) return false;
  if (job_has(job, "error")) return cov_bounded(job, path, &stream);
  return job_has(job, "shrink") ? cov_shrunk(job, path, stream.ddof)
                                : cov_streamed(job, path, &stream);
}

static bool merge(cli_job *job) {
  cli_stream stream;
  if (job_has(job, "columns") || job_has(job, "index")) {
    return io_fail(job->error, "states are merged whole; give --columns and --index to cov");
  }
  return stream_read_flags(job, &stream) && state_merge_all(job, &stream) &&
         finish(job, "the merged states", &stream);
}

JOB_ENTRY(cov)
JOB_ENTRY(merge)

const io_command cov_command = {
    .name = "cov",
    .usage = "X [--ddof 0|1] [--weights W] [--shrink ledoit-wolf|oas] [--only PART]",
    .summary = "The covariance of samples, one a row.",
    .details =
        "X is read in blocks, so memory does not grow with the number of rows, except with\n"
        "--shrink or --error. The unweighted mean, diagonal and trace take any number of columns.\n"
        "--out FILE.npz writes the mean and the covariance as mu and sigma, for 'aniso fid'.",
    .example = "aniso cov samples.csv --out cov.npy",
    .flags = (const io_flag[]){STREAM_FLAGS,
                               {"weights", "W", "one weight a sample, as NumPy's aweights", 0},
                               {"shrink", "METHOD",
                                "ledoit-wolf or oas, as in scikit-learn (ddof 0)", 0},
                               ERROR_FLAG,
                               JOB_FLAGS},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_cov};

const io_command merge_command = {
    .name = "merge",
    .usage = "STATE... [--ddof 0|1] [--only PART]",
    .summary = "The covariance of all the shards whose states are given.",
    .example =
        "aniso cov part1.csv --only state --out 1.npy\n"
        "aniso cov part2.csv --only state --out 2.npy\n"
        "aniso merge 1.npy 2.npy",
    .flags = (const io_flag[]){STREAM_FLAGS, JOB_FLAGS},
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run_merge};
