/* aniso cov and aniso merge. */
#include <stdint.h>

#include "cli/commands.h"
#include "cli/stream.h"

enum { BLOCK_CELLS = 1 << 18, FEWEST_BLOCK_ROWS = 256 };

static size_t block_rows(size_t d) { return BLOCK_CELLS / d + FEWEST_BLOCK_ROWS; }

/* Weights in a column are read in step with the samples. A row of them is read whole. */
typedef struct {
  const char *name;
  io_reader *reader;
  double *values;
  size_t left; /* of a row */
  bool is_row, any_positive;
} weight_source;

static bool open_weights(cli_job *job, const char *path, size_t block, weight_source *weights) {
  weights->name = io_input_name(path);
  weights->reader = job_open(job, path);
  if (!weights->reader) return false;
  size_t columns = io_reader_columns(weights->reader), rows;
  weights->is_row = columns > 1;
  weights->left = columns;
  if (!JOB_TAKE(job, "the weights",
                {&weights->values, cells(2, weights->is_row ? columns : block)})) {
    return false;
  }
  if (!weights->is_row) return true;
  return io_reader_next(weights->reader, 2, weights->values, &rows, job->error) &&
         (rows == 1 || io_fail(job->error, "%s: expected one row or one column", weights->name));
}

/* Gives the weights of a block that holds `rows` of its `capacity`. */
static bool next_weights(cli_job *job, weight_source *weights, size_t capacity, size_t rows,
                         const double **block) {
  size_t count = smaller(capacity, weights->left);
  *block = weights->values;
  if (weights->is_row) {
    weights->values += count;
    weights->left -= count;
  } else if (!io_reader_next(weights->reader, capacity, weights->values, &count, job->error)) {
    return false;
  }
  if (count != rows) {
    return io_fail(job->error, "%s: there are %s weights than samples", weights->name,
                   count < rows ? "fewer" : "more");
  }
  for (size_t i = 0; i < count; i++) {
    if ((*block)[i] < 0) return job_check(job, weights->name, ANISO_BAD_WEIGHTS);
    weights->any_positive |= (*block)[i] > 0;
  }
  return true;
}

/* Streams the rows that are `held` already, and then the reader's. */
static bool stream_rows(cli_job *job, const char *name, const io_matrix *held, io_reader *reader,
                        weight_source *weights, cli_stream *stream) {
  const char *weights_path = io_flag_text(job->arguments, "weights");
  size_t d = io_reader_columns(reader), capacity = block_rows(d);
  double *block;
  if (!stream_start(job, name, d, stream) ||
      !JOB_TAKE(job, "a block of rows", {&block, cells(capacity, d)}) ||
      (weights_path && !open_weights(job, weights_path, capacity, weights)) ||
      !stream_add(job, name, held->rows, held->values, NULL, stream)) {
    return false;
  }
  for (size_t rows = capacity; rows == capacity;) {
    const double *block_weights = NULL;
    if (!io_reader_next(reader, capacity, block, &rows, job->error) ||
        (weights_path && !next_weights(job, weights, capacity, rows, &block_weights)) ||
        !stream_add(job, name, rows, block, block_weights, stream)) {
      return false;
    }
  }
  /* One shard of many may weigh nothing. */
  bool weightless = weights_path && !weights->any_positive && stream->part != PART_STATE;
  return !weightless || job_check(job, weights->name, ANISO_BAD_WEIGHTS);
}

static bool write_variances(cli_job *job, const char *name, const io_matrix *x,
                            const cli_stream *stream) {
  size_t d = x->columns, work_size = aniso_variances_workspace(d);
  bool trace = stream->part == PART_TRACE;
  double *result, *work;
  return JOB_TAKE(job, "the variances", {&result, cells(1, d)}, {&work, cells(1, work_size)}) &&
         job_check(job, name,
                   (trace ? aniso_total_variance : aniso_variances)(
                       x->rows, d, x->values, stream->ddof, result, work, work_size)) &&
         job_write(job, trace ? 1 : d, IO_VECTOR, result);
}

/* Each column is a stream of its own. */
static bool write_mean(cli_job *job, const char *name, const io_matrix *x) {
  size_t work_size = aniso_stream_workspace(1);
  double *mean, *column, *state, *work;
  if (!JOB_TAKE(job, "the mean", {&mean, cells(1, x->columns)}, {&column, cells(1, x->rows)},
                {&state, cells(1, aniso_stream_size(1))}, {&work, cells(1, work_size)})) {
    return false;
  }
  aniso_status status = ANISO_OK;
  for (size_t j = 0; status == ANISO_OK && j < x->columns; j++) {
    for (size_t i = 0; i < x->rows; i++) column[i] = x->values[i * x->columns + j];
    status = aniso_stream_init(1, state);
    if (status == ANISO_OK)
      status = aniso_stream_update(x->rows, 1, column, NULL, state, work, work_size);
    if (status == ANISO_OK) status = aniso_stream_mean(1, state, mean + j);
  }
  return job_check(job, name, status) && job_write(job, x->columns, IO_VECTOR, mean);
}

/* The mean, the diagonal and the trace need no matrix, so rows are held for as long as they take
   less room than a stream would. */
static bool summarise(cli_job *job, const char *name, io_reader *reader, io_matrix *held,
                      weight_source *weights, cli_stream *stream) {
  size_t d = io_reader_columns(reader);
  if (stream->part != PART_MATRIX && stream->part != PART_STATE && !job_has(job, "weights")) {
    size_t enough = d <= ANISO_MAX_ORDER ? 2 * d + block_rows(d) : SIZE_MAX;
    if (!io_reader_some(reader, enough, held, job->error)) return false;
    if (held->rows < enough) {
      return stream->part == PART_MEAN ? write_mean(job, name, held)
                                       : write_variances(job, name, held, stream);
    }
  }
  return stream_rows(job, name, held, reader, weights, stream) && stream_finish(job, name, stream);
}

static bool cov_streamed(cli_job *job, const char *path, cli_stream *stream) {
  io_matrix held = {0};
  weight_source weights = {0};
  io_reader *reader = job_open(job, path);
  bool done = reader && summarise(job, io_input_name(path), reader, &held, &weights, stream);
  io_matrix_free(&held);
  io_reader_close(reader);
  io_reader_close(weights.reader);
  return done;
}

static bool cov_shrunk(cli_job *job, const char *path, size_t ddof) {
  static const char *const methods[] = {
      [ANISO_LEDOIT_WOLF] = "ledoit-wolf", [ANISO_OAS] = "oas", NULL};
  size_t method = 0;
  cli_input x;
  if (ddof != 0 && job_has(job, "ddof")) {
    return io_fail(job->error, "--shrink divides by the number of rows, so --ddof can only be 0");
  }
  if (!job_excludes(job, "shrink", "weights") || !job_excludes(job, "shrink", "only") ||
      !io_flag_choice(job->arguments, "shrink", methods, &method, job->error) ||
      !job_read(job, path, &x) || !job_check_order(job, x.name, x.columns)) {
    return false;
  }
  size_t d = x.columns, work_size = aniso_covariance_workspace(x.rows, d);
  double *result, *work, intensity;
  if (!JOB_TAKE(job, "the covariance", {&result, cells(d, d)}, {&work, cells(1, work_size)}) ||
      !job_check(job, x.name,
                 aniso_covariance_shrunk(x.rows, d, x.values, (aniso_shrinkage)method, result,
                                         &intensity, work, work_size))) {
    return false;
  }
  io_note("the shrinkage intensity is %.6g", intensity);
  return job_write(job, d, d, result);
}

static bool cov(cli_job *job) {
  const char *path = job->arguments->operands[0];
  cli_stream stream;
  if (!stream_read_flags(job, &stream)) return false;
  return job_has(job, "shrink") ? cov_shrunk(job, path, stream.ddof)
                                : cov_streamed(job, path, &stream);
}

static bool merge(cli_job *job) {
  cli_stream stream;
  if (!stream_read_flags(job, &stream)) return false;
  for (size_t i = 0; i < job->arguments->operand_count; i++) {
    if (!stream_merge_file(job, job->arguments->operands[i], &stream)) return false;
  }
  return stream_finish(job, "the merged states", &stream);
}

JOB_ENTRY(cov)
JOB_ENTRY(merge)

const io_command cov_command = {
    .name = "cov",
    .usage = "X [--ddof 0|1] [--weights W] [--shrink ledoit-wolf|oas] [--only PART]",
    .summary = "The covariance of samples, one a row.",
    .details =
        "X is read in blocks, so memory does not grow with the number of rows, except with\n"
        "--shrink. The unweighted mean, diagonal and trace take any number of columns.",
    .example = "aniso cov samples.csv --out cov.npy",
    .flags = (const io_flag[]){STREAM_FLAGS,
                               {"weights", "W", "one weight a sample, as NumPy's aweights", 0},
                               {"shrink", "METHOD",
                                "ledoit-wolf or oas, as in scikit-learn (ddof 0)", 0},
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
