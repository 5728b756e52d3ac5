#include "cli/stream.h"

#include <math.h>

#include "cli/statistics.h"
#include "io/names.h"

static const char *const PARTS[] = {"mean", "diagonal", "trace", "state", NULL};

bool stream_read_flags(cli_job *job, cli_stream *stream) {
  size_t part = PART_MATRIX;
  *stream = (cli_stream){.ddof = 1};
  if (!io_flag_choice(job->arguments, "only", PARTS, &part, job->error)) return false;
  stream->part = (cli_part)part;
  job->writes_npz = part == PART_MATRIX && io_has_extension(job->out, "npz");
  if (part == PART_STATE && job_has(job, "labels")) {
    return io_fail(job->error, "a state keeps its names without --labels");
  }
  return job_count(job, "ddof", 0, 1, &stream->ddof);
}

bool stream_start(cli_job *job, const char *name, size_t d, cli_stream *stream) {
  stream->d = d;
  stream->work_size = aniso_stream_workspace(d);
  return job_check_order(job, name, d) &&
         JOB_TAKE(job, "the covariance", {&stream->state, cells(1, aniso_stream_size(d))},
                  {&stream->result, cells(d + 1, d)},
                  {&stream->work, cells(1, stream->work_size)}) &&
         job_check(job, name, aniso_stream_init(d, stream->state));
}

bool stream_add(cli_job *job, const char *name, size_t rows, const double *x, const double *weights,
                cli_stream *stream) {
  return job_check(job, name,
                   aniso_stream_update(rows, stream->d, x, weights, stream->state, stream->work,
                                       stream->work_size));
}

bool stream_gaussian(cli_job *job, const char *name, const cli_stream *stream, cli_input *mean,
                     cli_input *cov) {
  size_t d = stream->d;
  *mean = *cov = (cli_input){.name = name,
                             .rows = 1,
                             .columns = d,
                             .values = stream->result,
                             .storage = {.float_size = sizeof(double)},
                             .names = stream->names};
  mean->values += d * d;
  cov->rows = d;
  cov->is_square = true;
  return job_check(job, name,
                   aniso_stream_covariance(d, stream->state, stream->ddof, cov->values)) &&
         job_check(job, name, aniso_stream_mean(d, stream->state, mean->values));
}

bool stream_write_matrix(cli_job *job, const double *mean, const cli_input *cov) {
  size_t d = cov->columns;
  if (!job->writes_npz) {
    return job_write_labelled(job, d, d, cov->values, (io_labels){cov->names, cov->names});
  }
  return io_names_check(cov->name, d, cov->names, job->error) &&
         statistics_write(job, d, mean, cov->values, cov->names);
}

bool stream_write_part(cli_job *job, const cli_stream *stream, const double *values) {
  bool trace = stream->part == PART_TRACE;
  const char *column = stream->part == PART_DIAGONAL ? "variance" : PARTS[stream->part];
  return job_write_labelled(job, trace ? 1 : stream->d, IO_VECTOR, values,
                            (io_labels){trace ? NULL : stream->names, &column});
}

bool stream_finish(cli_job *job, const char *name, const cli_stream *stream) {
  size_t d = stream->d;
  double *result = stream->result, trace = 0;
  cli_input mean, cov;
  if (stream->part == PART_MEAN) {
    return job_check(job, name, aniso_stream_mean(d, stream->state, result)) &&
           stream_write_part(job, stream, result);
  }
  if (!stream_gaussian(job, name, stream, &mean, &cov)) return false;
  if (stream->part == PART_MATRIX) return stream_write_matrix(job, mean.values, &cov);
  for (size_t i = 0; i < d; i++) {
    result[i] = result[i * d + i];
    trace += result[i];
  }
  if (stream->part == PART_DIAGONAL) return stream_write_part(job, stream, result);
  return job_check(job, name, isfinite(trace) ? ANISO_OK : ANISO_OVERFLOW) &&
         stream_write_part(job, stream, &trace);
}
