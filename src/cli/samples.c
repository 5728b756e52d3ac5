#include "cli/samples.h"

enum { BLOCK_CELLS = 1 << 18, FEWEST_BLOCK_ROWS = 256 };

size_t samples_block_rows(size_t d) { return BLOCK_CELLS / d + FEWEST_BLOCK_ROWS; }

/* A row with a gap is dropped only once it has met its weight. */
static unsigned options_in_step(const cli_job *job) {
  return job->read_options & ~(unsigned)(job_has(job, "weights") ? IO_READ_DROP : 0);
}

io_reader *samples_open(cli_job *job, const char *path) {
  return job_open(job, path, options_in_step(job));
}

/* Weights in a column are read in step with the samples. A row of them is read whole. */
typedef struct {
  const char *name;
  io_reader *reader;
  double *values;
  size_t left; /* of a row */
  bool is_row, any_positive;
  size_t kept, dropped;
} weight_source;

static bool open_weights(cli_job *job, const char *path, size_t block, weight_source *weights) {
  weights->name = io_input_name(path);
  weights->reader = job_open(job, path, options_in_step(job) | IO_READ_SHAPED);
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
                         double **block) {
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
  }
  return true;
}

/* Returns how many rows are left, once those with a gap are dropped. */
static size_t weigh(size_t rows, size_t d, double *block, double *values, weight_source *weights) {
  size_t kept = io_drop_gaps(rows, d, block, values);
  for (size_t i = 0; i < kept; i++) weights->any_positive |= values[i] > 0;
  weights->kept += kept;
  weights->dropped += rows - kept;
  return kept;
}

static bool stream_rows(cli_job *job, const char *name, const io_matrix *held, io_reader *reader,
                        weight_source *weights, cli_stream *stream) {
  const char *weights_path = io_flag_text(job->arguments, "weights");
  size_t d = io_reader_columns(reader), capacity = samples_block_rows(d);
  double *block;
  if (!stream_start(job, name, d, stream) ||
      !JOB_TAKE(job, "a block of rows", {&block, cells(capacity, d)}) ||
      (weights_path && !open_weights(job, weights_path, capacity, weights)) ||
      !stream_add(job, name, held->rows, held->values, NULL, stream)) {
    return false;
  }
  for (size_t rows = capacity; rows == capacity;) {
    double *block_weights = NULL;
    if (!io_reader_next(reader, capacity, block, &rows, job->error) ||
        (weights_path && !next_weights(job, weights, capacity, rows, &block_weights)) ||
        !stream_add(job, name, weights_path ? weigh(rows, d, block, block_weights, weights) : rows,
                    block, block_weights, stream)) {
      return false;
    }
  }
  /* One shard of many may weigh nothing. */
  bool weightless = weights_path && !weights->any_positive && stream->part != PART_STATE;
  return io_report_gaps(name, weights->dropped, weights->kept, job->error) &&
         (!weightless || job_check(job, weights->name, ANISO_BAD_WEIGHTS));
}

bool samples_stream(cli_job *job, const char *name, const io_matrix *held, io_reader *reader,
                    cli_stream *stream) {
  weight_source weights = {0};
  if (!io_reader_names(reader, &stream->names, job->error)) return false;
  job_hold(job, stream->names);
  bool done = stream_rows(job, name, held, reader, &weights, stream);
  io_reader_close(weights.reader);
  return done;
}

bool samples_read(cli_job *job, const char *path, cli_input *x, double **weights) {
  const char *weights_path = io_flag_text(job->arguments, "weights");
  unsigned options = job->read_options;
  job->read_options = options_in_step(job);
  bool done = job_read(job, path, x);
  job->read_options = options;
  *weights = NULL;
  if (!done || !weights_path) return done;
  weight_source source = {0};
  /* Room for one more shows that there are too many. */
  done = open_weights(job, weights_path, x->rows + 1, &source) &&
         next_weights(job, &source, x->rows + 1, x->rows, weights);
  io_reader_close(source.reader);
  if (!done) return false;
  x->rows = weigh(x->rows, x->columns, x->values, *weights, &source);
  return io_report_gaps(x->name, source.dropped, source.kept, job->error) &&
         (source.any_positive || job_check(job, source.name, ANISO_BAD_WEIGHTS));
}
