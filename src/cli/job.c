#include "cli/job.h"

#include <assert.h>
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "io/names.h"
#include "io/npy/npz.h"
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

/* Adds to the read options those of the choice that `flag` makes. */
static bool choose(cli_job *job, const char *flag, const char *const *choices,
                   const unsigned *options) {
  size_t choice;
  if (!job_has(job, flag)) return true;
  if (!io_flag_choice(job->arguments, flag, choices, &choice, job->error)) return false;
  job->read_options |= options[choice];
  return true;
}

static bool read_header_flag(cli_job *job) {
  const char *header = io_flag_text(job->arguments, "header");
  return header && isdigit((unsigned char)*header)
             ? job_count(job, "header", 1, UINT32_MAX, &job->reading.header_line)
             : choose(job, "header", (const char *[]){"yes", "no", NULL},
                      (unsigned[]){IO_READ_HEADER, IO_READ_NO_HEADER});
}

static bool read_common_flags(cli_job *job) {
  const io_arguments *arguments = job->arguments;
  job->out = job_has(job, "out") ? io_flag_text(arguments, "out") : "-";
  job->read_options = IO_READ_FINITE;
  job->reading = (io_reading){.index = io_flag_text(arguments, "index"),
                              .columns = io_flag_text(arguments, "columns"),
                              .encoding = io_flag_text(arguments, "encoding")};
  return read_header_flag(job) &&
         choose(job, "decimal", (const char *[]){"point", "comma", NULL},
                (unsigned[]){IO_READ_POINT, IO_READ_COMMA}) &&
         choose(job, "missing", (const char *[]){"refuse", "drop", NULL},
                (unsigned[]){0, IO_READ_GAPS | IO_READ_DROP}) &&
         reads_standard_input_once(job) && check_outputs(job) &&
         (!job_has(job, "labels") || !io_has_extension(job->out, "npy") ||
          io_fail(job->error, "--labels needs CSV, and %s is NPY", job->out));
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

void *job_hold(cli_job *job, void *memory) {
  assert(job->held_count < JOB_MOST_HELD);
  return job->held[job->held_count++] = memory;
}

static bool check_can_write(cli_job *job, const char *input) {
  const io_setting *settings = job->arguments->settings, *s;
  const io_setting *end = settings + job->arguments->setting_count;
  for (s = settings; s < end; s++) {
    bool own_format = job->writes_npz && s->value == job->out;
    if (names_output(s) && !own_format && !io_writer_check_format(s->value, job->error)) {
      return false;
    }
  }
  job->opened_input = true;
  const char *key;
  char *file = io_npz_split_path(input, &key);
  io_output_protect(file ? file : input);
  free(file);
  for (s = settings; s < end; s++) {
    if (names_output(s) && !io_output_check_path(s->value, job->error)) return false;
  }
  return true;
}

io_reader *job_open(cli_job *job, const char *path, unsigned options) {
  io_reading reading = job->reading;
  reading.options = options;
  return check_can_write(job, path) ? io_reader_open(path, &reading, job->error) : NULL;
}

typedef enum { SAMPLES, SQUARE, VECTOR } input_shape;

static bool read_input(cli_job *job, const char *path, input_shape shape, cli_input *input,
                       const char ***labels) {
  const char *name = io_input_name(path);
  unsigned options = job->read_options;
  /* Only samples can do without a row. */
  if (shape != SAMPLES) {
    options =
        (options & ~(unsigned)(IO_READ_GAPS | IO_READ_DROP)) | IO_READ_SHAPED | IO_READ_LABELS;
  }
  io_reader *reader = job_open(job, path, options);
  io_matrix m;
  bool done = reader &&
              (shape != SQUARE || job_check_order(job, name, io_reader_columns(reader))) &&
              io_reader_some(reader, SIZE_MAX, &m, job->error);
  io_reader_close(reader);
  if (!done) return false;
  *input = (cli_input){.name = name,
                       .rows = m.rows,
                       .columns = m.columns,
                       .values = job_hold(job, m.values),
                       .storage = m.storage,
                       .names = job_hold(job, m.names),
                       .is_square = shape == SQUARE};
  *labels = job_hold(job, m.labels);
  return true;
}

bool job_read(cli_job *job, const char *path, cli_input *input) {
  const char **labels;
  return read_input(job, path, SAMPLES, input, &labels);
}

static bool wrong_shape(cli_job *job, const cli_input *input, const char *wanted) {
  bool near = input->is_square
                  ? input->columns + 1 == input->rows || input->rows + 1 == input->columns
                  : input->columns == 2 || input->rows == 2;
  return io_fail(job->error, "%s: expected %s, but there are %zu rows of %zu columns%s",
                 input->name, wanted, input->rows, input->columns,
                 near && input->storage.is_text ? "; --header and --index leave labels out" : "");
}

bool job_read_square(cli_job *job, const char *path, cli_input *input) {
  const char **labels;
  if (!read_input(job, path, SQUARE, input, &labels)) return false;
  if (input->rows != input->columns) return wrong_shape(job, input, "a square matrix");
  if (input->names && labels) return job_align_rows(job, labels, input);
  if (labels) input->names = labels;
  return true;
}

bool job_read_vector(cli_job *job, const char *path, cli_input *input) {
  const char **labels;
  if (!read_input(job, path, VECTOR, input, &labels)) return false;
  if (input->rows > 1 && input->columns > 1) {
    return wrong_shape(job, input, "one row or one column");
  }
  if (input->columns == 1) input->names = labels;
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
  job_hold(job, next);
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
  bool labelled = job_has(job, "labels");
  *writer = (io_writer){0};
  if (labelled &&
      (!io_names_check("the input", rows, labels.rows, job->error) ||
       !io_names_check("the input", columns ? columns : 1, labels.columns, job->error))) {
    return false;
  }
  return io_writer_open(writer, path, IO_FLOAT64, rows, columns, job->error) &&
         (!labelled || io_writer_label(writer, labels, job->error));
}
