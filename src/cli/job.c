#include "cli/job.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "program/memory.h"

static bool names_output(const io_setting *setting) {
  return setting->flag->value && strcmp(setting->flag->value, "FILE") == 0;
}

static bool check_outputs(const cli_job *job) {
  const io_setting *settings = job->arguments->settings;
  for (const io_setting *a = settings; a < settings + job->arguments->setting_count; a++) {
    for (const io_setting *b = settings; names_output(a) && b < a; b++) {
      if (!names_output(b) || !io_output_same_file(a->value, b->value)) continue;
      return io_fail(job->error, "--%s and --%s are the same file, %s", b->flag->name,
                     a->flag->name, a->value);
    }
  }
  return true;
}

static bool reads_standard_input_once(const cli_job *job) {
  const io_arguments *arguments = job->arguments;
  size_t uses = 0;
  for (size_t i = 0; i < arguments->operand_count; i++) {
    uses += strcmp(arguments->operands[i], "-") == 0;
  }
  for (size_t i = 0; i < arguments->setting_count; i++) {
    const io_setting *setting = &arguments->settings[i];
    uses += strcmp(setting->value, "-") == 0 && !names_output(setting);
  }
  return uses <= 1 || io_fail(job->error, "only one input can be -, the standard input");
}

static bool read_common_flags(cli_job *job) {
  static const char *const headers[] = {"yes", "no", NULL}, *const marks[] = {"point", "comma",
                                                                              NULL};
  static const unsigned header_options[] = {IO_READ_HEADER, IO_READ_NO_HEADER, 0};
  static const unsigned mark_options[] = {IO_READ_POINT, IO_READ_COMMA, 0};
  size_t header = 2, mark = 2;
  if (!io_flag_choice(job->arguments, "header", headers, &header, job->error) ||
      !io_flag_choice(job->arguments, "decimal", marks, &mark, job->error)) {
    return false;
  }
  job->read_options = IO_READ_FINITE | header_options[header] | mark_options[mark];
  job->out = job_has(job, "out") ? io_flag_text(job->arguments, "out") : "-";
  return reads_standard_input_once(job) && check_outputs(job);
}

int job_run(const io_arguments *arguments, io_error *error, bool (*body)(cli_job *job)) {
  cli_job job = {.arguments = arguments, .error = error};
  bool done = read_common_flags(&job) && body(&job);
  for (size_t i = 0; i < job.held_count; i++) free(job.held[i]);
  return done ? IO_EXIT_DONE : job.opened_input ? IO_EXIT_REFUSED : IO_EXIT_USAGE;
}

bool job_has(const cli_job *job, const char *flag) {
  return io_flag_text(job->arguments, flag) != NULL;
}

bool job_positive(cli_job *job, const char *flag, double *value) {
  return io_flag_double(job->arguments, flag, value, job->error) &&
         (!job_has(job, flag) || *value > 0 || io_fail(job->error, "--%s must be positive", flag));
}

bool job_not_negative(cli_job *job, const char *flag, double *value) {
  return io_flag_double(job->arguments, flag, value, job->error) &&
         (!job_has(job, flag) || *value >= 0 ||
          io_fail(job->error, "--%s must not be negative", flag));
}

bool job_count(cli_job *job, const char *flag, size_t least, size_t most, size_t *value) {
  uint64_t wide = *value;
  if (!io_flag_count(job->arguments, flag, least, most, &wide, job->error)) return false;
  *value = (size_t)wide;
  return true;
}

bool job_needs(cli_job *job, const char *flag, const char *needed) {
  return !job_has(job, flag) || job_has(job, needed) ||
         io_fail(job->error, "--%s needs --%s", flag, needed);
}

bool job_excludes(cli_job *job, const char *flag, const char *other) {
  return !job_has(job, flag) || !job_has(job, other) ||
         io_fail(job->error, "--%s cannot be combined with --%s", flag, other);
}

static void hold(cli_job *job, void *memory) {
  assert(job->held_count < JOB_MOST_HELD);
  job->held[job->held_count++] = memory;
}

io_reader *job_open(cli_job *job, const char *path) {
  job->opened_input = true;
  const io_setting *settings = job->arguments->settings;
  for (const io_setting *s = settings; s < settings + job->arguments->setting_count; s++) {
    if (!names_output(s)) continue;
    if (!io_output_check_path(s->value, job->error)) return NULL;
    if (!io_output_same_file(s->value, strcmp(path, "-") == 0 ? "/dev/stdin" : path)) continue;
    io_describe(job->error, "--%s would overwrite the input %s", s->flag->name, s->value);
    return NULL;
  }
  return io_reader_open(path, job->read_options, job->error);
}

static bool read_input(cli_job *job, const char *path, bool dense, cli_input *input) {
  const char *name = io_input_name(path);
  io_reader *reader = job_open(job, path);
  io_matrix matrix;
  bool done = reader && (!dense || job_check_order(job, name, io_reader_columns(reader))) &&
              io_reader_rest(reader, &matrix, job->error);
  io_reader_close(reader);
  if (!done) return false;
  hold(job, matrix.names);
  hold(job, matrix.values);
  *input = (cli_input){name,           matrix.rows,  matrix.columns, matrix.values,
                       matrix.storage, matrix.names, dense};
  return true;
}

bool job_read(cli_job *job, const char *path, cli_input *input) {
  return read_input(job, path, false, input);
}

static bool wrong_shape(cli_job *job, const cli_input *input, const char *wanted) {
  return io_fail(job->error, "%s: expected %s, but there are %zu rows of %zu columns", input->name,
                 wanted, input->rows, input->columns);
}

bool job_read_square(cli_job *job, const char *path, cli_input *input) {
  return read_input(job, path, true, input) &&
         (input->rows == input->columns || wrong_shape(job, input, "a square matrix"));
}

bool job_read_vector(cli_job *job, const char *path, cli_input *input) {
  if (!job_read(job, path, input)) return false;
  if (input->rows > 1 && input->columns > 1)
    return wrong_shape(job, input, "one row or one column");
  if (input->columns == 1) input->names = NULL;
  input->columns *= input->rows;
  input->rows = 1;
  return true;
}

bool job_check_order(cli_job *job, const char *name, size_t order) {
  return order <= ANISO_MAX_ORDER ||
         io_fail(job->error, "%s: a dense matrix of order %zu is too large; the limit is %d", name,
                 order, ANISO_MAX_ORDER);
}

bool job_take(cli_job *job, const char *what, const cli_array *arrays) {
  double total = 0;
  for (const cli_array *part = arrays; part->array; part++) total += part->count;
  /* Always checked: even a small job must leave room for OpenBLAS's buffer. */
  if (!io_memory_check(total * sizeof(double), what, job->error)) return false;
  double *next = io_allocate(total, sizeof(double), what, job->error);
  if (!next) return false;
  hold(job, next);
  for (const cli_array *part = arrays; part->array; part++) {
    *part->array = next;
    next += (size_t)part->count;
  }
  return true;
}

bool job_check(cli_job *job, const char *name, aniso_status status) {
  return status == ANISO_OK || io_fail(job->error, "%s: %s", name, aniso_strerror(status));
}

bool job_write(cli_job *job, size_t rows, size_t columns, const double *values) {
  return job_write_labelled(job, rows, columns, values, (io_labels){0});
}

bool job_write_labelled(cli_job *job, size_t rows, size_t columns, const double *values,
                        io_labels labels) {
  return job_write_to(job, job->out, rows, columns, values, labels);
}

bool job_write_to(cli_job *job, const char *path, size_t rows, size_t columns, const double *values,
                  io_labels labels) {
  io_writer writer;
  bool done = job_open_writer(job, path, rows, columns, labels, &writer) &&
              io_writer_put(&writer, rows, values, job->error) &&
              io_writer_commit(&writer, job->error);
  io_writer_discard(&writer);
  return done;
}

bool job_open_writer(cli_job *job, const char *path, size_t rows, size_t columns, io_labels labels,
                     io_writer *writer) {
  return io_writer_open(writer, path, IO_FLOAT64, rows, columns, job->error) &&
         (!job_has(job, "labels") || io_writer_label(writer, labels, job->error));
}
