#include "cli/state.h"

#include <stdint.h>
#include <stdlib.h>
#include <zlib.h>

#include "io/names.h"
#include "program/memory.h"

/* A state without names is the library's export. One with names has these cells before it, and
   then a cell for each byte of the names. */
enum { AT_SIGNATURE, AT_FORMAT, AT_SIZE, AT_CHECKSUM, HEADER_SIZE };
static const double SIGNATURE = 0x616E69736F; /* "aniso" */
enum { NAMED_FORMAT = 2 };

static double checksum(size_t size, const void *bytes) { return (double)crc32_z(0, bytes, size); }

bool state_write(cli_job *job, const char *name, const cli_stream *stream) {
  size_t d = stream->d, size = stream->names ? io_names_join(d, stream->names, NULL) : 0;
  size_t start = size ? HEADER_SIZE + size : 0, count = start + aniso_stream_export_size(d);
  char *bytes = job_hold(job, io_allocate((double)size, 1, "the names", job->error));
  double *stored;
  if (!bytes || !io_names_check(name, d, stream->names, job->error) ||
      !JOB_TAKE(job, "the state", {&stored, cells(1, count)})) {
    return false;
  }
  if (size) {
    io_names_join(d, stream->names, bytes);
    stored[AT_SIGNATURE] = SIGNATURE;
    stored[AT_FORMAT] = NAMED_FORMAT;
    stored[AT_SIZE] = (double)size;
    stored[AT_CHECKSUM] = checksum(size, bytes);
    for (size_t i = 0; i < size; i++) stored[HEADER_SIZE + i] = (unsigned char)bytes[i];
  }
  return job_check(job, name, aniso_stream_export(d, stream->state, stored + start)) &&
         job_write(job, count, IO_VECTOR, stored);
}

typedef struct {
  const char *file;
  io_matrix stored;
  size_t d, start; /* the export starts at this cell */
  const char **names;
} shard;

static bool damaged(const shard *s, io_error *error) {
  return io_fail(error, "%s: the state is damaged", s->file);
}

static bool unwrap(shard *s, io_error *error) {
  const double *stored = s->stored.values;
  size_t count = s->stored.rows;
  if (s->stored.columns != 1 || count < HEADER_SIZE || stored[AT_SIGNATURE] != SIGNATURE) {
    return io_fail(error, "%s: this is not a state; make one with 'aniso cov X --only state'",
                   s->file);
  }
  if (stored[AT_FORMAT] > NAMED_FORMAT) {
    return io_fail(error, "%s: the state has format %g, and this program reads up to format %d",
                   s->file, stored[AT_FORMAT], NAMED_FORMAT);
  }
  if (stored[AT_FORMAT] == NAMED_FORMAT) {
    if (stored[AT_SIZE] < 1 || stored[AT_SIZE] > (double)(count - HEADER_SIZE)) {
      return damaged(s, error);
    }
    s->start = HEADER_SIZE + (size_t)stored[AT_SIZE];
  }
  if (aniso_stream_stored_dimension(count - s->start, stored + s->start, &s->d) != ANISO_OK ||
      s->d == 0) {
    return damaged(s, error);
  }
  if (!s->start) return true;
  size_t size = s->start - HEADER_SIZE;
  s->names = io_names_from_cells(s->file, s->d, size, stored + HEADER_SIZE, error);
  return s->names && (checksum(size, s->names[0]) == stored[AT_CHECKSUM] || damaged(s, error));
}

typedef struct {
  cli_stream *stream;
  double *other, *reordered;
  size_t *order;
  const char *named, *unnamed; /* a file of each kind */
  bool moved;
} merger;

static bool start_merger(cli_job *job, const shard *s, merger *m) {
  double size = cells(1, aniso_stream_size(s->d));
  m->order = job_hold(job, io_allocate((double)s->d, sizeof *m->order, s->file, job->error));
  return m->order && stream_start(job, s->file, s->d, m->stream) &&
         JOB_TAKE(job, "the states", {&m->other, size}, {&m->reordered, size});
}

/* The first state with names lends them to the stream, and sets the order. */
static bool align(cli_job *job, shard *s, merger *m, const double **state) {
  bool moves = false;
  if (!s->names) {
    m->unnamed = s->file;
  } else if (!m->named) {
    m->named = s->file;
    m->stream->names = job_hold(job, s->names);
    s->names = NULL;
  } else {
    if (!io_names_match(s->d, (io_named){m->named, m->stream->names}, (io_named){s->file, s->names},
                        m->order, job->error)) {
      return false;
    }
    for (size_t j = 0; j < s->d; j++) moves |= m->order[j] != j;
  }
  m->moved |= moves;
  if (m->moved && m->unnamed) return job_refuse_unnamed(job, m->unnamed);
  *state = moves ? m->reordered : m->other;
  return !moves ||
         job_check(job, s->file, aniso_stream_reorder(s->d, m->order, m->other, m->reordered));
}

static bool merge_shard(cli_job *job, shard *s, merger *m) {
  cli_stream *stream = m->stream;
  const double *state = NULL;
  if (!unwrap(s, job->error) || (!m->order && !start_merger(job, s, m))) return false;
  if (s->d != stream->d) {
    return io_fail(job->error, "%s: the state has %zu columns, but those before it have %zu",
                   s->file, s->d, stream->d);
  }
  if (aniso_stream_import(s->d, s->stored.rows - s->start, s->stored.values + s->start, m->other) !=
      ANISO_OK) {
    return damaged(s, job->error);
  }
  return align(job, s, m, &state) &&
         job_check(job, s->file,
                   aniso_stream_merge(s->d, state, stream->state, stream->work, stream->work_size));
}

bool state_merge_all(cli_job *job, cli_stream *stream) {
  merger m = {.stream = stream};
  bool done = true;
  for (size_t i = 0; done && i < job->arguments->operand_count; i++) {
    const char *path = job->arguments->operands[i];
    shard s = {.file = io_input_name(path)};
    io_reader *reader = job_open(job, path, IO_READ_FINITE | IO_READ_SHAPED);
    done = reader && io_reader_some(reader, SIZE_MAX, &s.stored, job->error) &&
           merge_shard(job, &s, &m);
    io_reader_close(reader);
    io_matrix_free(&s.stored);
    free(s.names);
  }
  return done;
}
