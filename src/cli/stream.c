#include "cli/stream.h"

#include <math.h>
#include <stdint.h>
#include <string.h>
#include <zlib.h>

/* A stored state is a vector: these four numbers, then the library's state. The version must rise
   whenever the library lays its state out anew. */
enum { AT_SIGNATURE, AT_VERSION, AT_ORDER, AT_CHECKSUM, HEADER_SIZE };
static const double SIGNATURE = 0x616E69736F; /* "aniso" */
enum { FORMAT_VERSION = 1 };

/* CRC-32 of the little-endian bytes. */
static double checksum(size_t count, const double *values) {
  uLong sum = 0;
  for (size_t i = 0; i < count; i++) {
    uint64_t bits;
    unsigned char bytes[sizeof bits];
    memcpy(&bits, &values[i], sizeof bits);
    for (size_t j = 0; j < sizeof bytes; j++) bytes[j] = (unsigned char)(bits >> 8 * j);
    sum = crc32(sum, bytes, sizeof bytes);
  }
  return (double)sum;
}

bool stream_read_flags(cli_job *job, cli_stream *stream) {
  static const char *const parts[] = {"mean", "diagonal", "trace", "state", NULL};
  size_t part = PART_MATRIX;
  *stream = (cli_stream){.ddof = 1};
  if (!io_flag_choice(job->arguments, "only", parts, &part, job->error)) return false;
  stream->part = (cli_part)part;
  return job_count(job, "ddof", 0, 1, &stream->ddof);
}

bool stream_start(cli_job *job, const char *name, size_t d, cli_stream *stream) {
  stream->d = d;
  stream->work_size = aniso_stream_workspace(d);
  if (!job_check_order(job, name, d) ||
      !JOB_TAKE(job, "the covariance",
                {&stream->stored, cells(1, HEADER_SIZE + aniso_stream_size(d))},
                {&stream->result, cells(d, d)}, {&stream->work, cells(1, stream->work_size)})) {
    return false;
  }
  stream->state = stream->stored + HEADER_SIZE;
  return job_check(job, name, aniso_stream_init(d, stream->state));
}

bool stream_add(cli_job *job, const char *name, size_t rows, const double *x, const double *weights,
                cli_stream *stream) {
  return job_check(job, name,
                   aniso_stream_update(rows, stream->d, x, weights, stream->state, stream->work,
                                       stream->work_size));
}

static bool check_stored(const char *name, const io_matrix *file, size_t *d, io_error *error) {
  const double *stored = file->values;
  if (file->columns != 1 || file->rows < HEADER_SIZE || stored[AT_SIGNATURE] != SIGNATURE) {
    return io_fail(error, "%s: this is not a state; make one with 'aniso cov X --only state'",
                   name);
  }
  if (stored[AT_VERSION] != FORMAT_VERSION) {
    return io_fail(error, "%s: the state has format %g, and this program reads format %d", name,
                   stored[AT_VERSION], FORMAT_VERSION);
  }
  size_t size = file->rows - HEADER_SIZE;
  *d = (size_t)fmin(fmax(stored[AT_ORDER], 1), ANISO_MAX_ORDER);
  return (stored[AT_ORDER] == (double)*d && size == aniso_stream_size(*d) &&
          stored[AT_CHECKSUM] == checksum(size, stored + HEADER_SIZE)) ||
         io_fail(error, "%s: the state is damaged", name);
}

static bool merge_stored(cli_job *job, const char *name, const io_matrix *file,
                         cli_stream *stream) {
  size_t d;
  if (!check_stored(name, file, &d, job->error)) return false;
  if (!stream->state && !stream_start(job, name, d, stream)) return false;
  if (d != stream->d) {
    return io_fail(job->error, "%s: the state has %zu columns, but those before it have %zu", name,
                   d, stream->d);
  }
  return job_check(job, name,
                   aniso_stream_merge(d, file->values + HEADER_SIZE, stream->state, stream->work,
                                      stream->work_size));
}

bool stream_merge_file(cli_job *job, const char *path, cli_stream *stream) {
  io_matrix file = {0};
  io_reader *reader = job_open(job, path);
  bool done = reader && io_reader_rest(reader, &file, job->error) &&
              merge_stored(job, io_input_name(path), &file, stream);
  io_reader_close(reader);
  io_matrix_free(&file);
  return done;
}

static bool write_state(cli_job *job, cli_stream *stream) {
  size_t size = aniso_stream_size(stream->d);
  stream->stored[AT_SIGNATURE] = SIGNATURE;
  stream->stored[AT_VERSION] = FORMAT_VERSION;
  stream->stored[AT_ORDER] = (double)stream->d;
  stream->stored[AT_CHECKSUM] = checksum(size, stream->state);
  return job_write(job, HEADER_SIZE + size, IO_VECTOR, stream->stored);
}

bool stream_finish(cli_job *job, const char *name, cli_stream *stream) {
  size_t d = stream->d;
  double *result = stream->result, trace = 0;
  if (stream->part == PART_STATE) return write_state(job, stream);
  if (stream->part == PART_MEAN) {
    return job_check(job, name, aniso_stream_mean(d, stream->state, result)) &&
           job_write(job, d, IO_VECTOR, result);
  }
  if (!job_check(job, name, aniso_stream_covariance(d, stream->state, stream->ddof, result))) {
    return false;
  }
  if (stream->part == PART_MATRIX) return job_write(job, d, d, result);
  for (size_t i = 0; i < d; i++) {
    result[i] = result[i * d + i];
    trace += result[i];
  }
  if (stream->part == PART_DIAGONAL) return job_write(job, d, IO_VECTOR, result);
  return job_check(job, name, isfinite(trace) ? ANISO_OK : ANISO_OVERFLOW) &&
         job_write(job, 1, IO_VECTOR, &trace);
}
