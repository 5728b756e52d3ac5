/* What every command does: read flags and inputs, take memory, call kernels and write a result. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "aniso.h"
#include "io/reader.h"
#include "io/writer.h"
#include "program/flags.h"

/* Ends the flags of every command. A flag whose value is called FILE names an output, and the job
   refuses one that cannot be written, is another output, or is an input. */
/* clang-format off */
#define JOB_FLAGS \
  {"out", "FILE", "write to FILE (.csv or .npy) in place of standard output", 0}, \
  {"labels", NULL, "write the names of the result's rows and columns too", 0}, \
  {"header", "yes|no", "whether CSV inputs have a header, where that is ambiguous", 0}, \
  {"decimal", "point|comma", "the decimal mark of CSV inputs, where that is ambiguous", 0}, \
  {0}
/* clang-format on */

enum { JOB_MOST_HELD = 64 };

typedef struct {
  const io_arguments *arguments;
  io_error *error;
  const char *out;
  unsigned read_options;
  /* A command checks all its flags first, so a failure is wrong usage until an input is opened. */
  bool opened_input;
  void *held[JOB_MOST_HELD];
  size_t held_count;
} cli_job;

/* Runs `body`, frees what it took, and returns the exit status. */
int job_run(const io_arguments *arguments, io_error *error, bool (*body)(cli_job *job));

/* Defines run_BODY, for an io_command. */
#define JOB_ENTRY(body)                                                   \
  static int run_##body(const io_arguments *arguments, io_error *error) { \
    return job_run(arguments, error, body);                               \
  }

/* Flags. Those that take a value leave it alone if the flag was not given. */
bool job_has(const cli_job *job, const char *flag);
bool job_positive(cli_job *job, const char *flag, double *value);
bool job_not_negative(cli_job *job, const char *flag, double *value);
bool job_count(cli_job *job, const char *flag, size_t least, size_t most, size_t *value);
bool job_needs(cli_job *job, const char *flag, const char *needed);
bool job_excludes(cli_job *job, const char *flag, const char *other);

/* An input, whose values last as long as the job. */
typedef struct {
  const char *name;
  size_t rows, columns;
  double *values;
  io_storage storage;
  const char **names; /* of the columns, or of a vector's cells; null if it has none */
  bool is_square;     /* read by job_read_square, so its rows are its columns */
} cli_input;

/* Returns null on failure. The caller closes the reader. */
io_reader *job_open(cli_job *job, const char *path);
bool job_read(cli_job *job, const char *path, cli_input *input);
bool job_read_square(cli_job *job, const char *path, cli_input *input);

/* Takes a row or a column, and gives it as one row. */
bool job_read_vector(cli_job *job, const char *path, cli_input *input);

/* JOB_ALIGN(job, &a, &b, ...) gives inputs the same columns: it reorders those with names to match
   the first of them, and hands its names to those with none. Refuses different dimensions or sets
   of names. Zeroed inputs are passed over. */
#define JOB_ALIGN(job, ...) job_align(job, (cli_input *[]){__VA_ARGS__, NULL})
bool job_align(cli_job *job, cli_input *const *inputs);

/* Fails if a dense matrix of this order is past the library's limit. */
bool job_check_order(cli_job *job, const char *name, size_t order);

typedef struct {
  double **array;
  double count;
} cli_array;

/* Allocates zeroed arrays that last as long as the job, or refuses them all at once:
   JOB_TAKE(job, "the root", {&root, cells(d, d)}, {&work, cells(1, work_size)}). */
#define JOB_TAKE(job, what, ...) job_take(job, what, (cli_array[]){__VA_ARGS__, {0}})
bool job_take(cli_job *job, const char *what, const cli_array *arrays);

static inline double cells(size_t rows, size_t columns) { return (double)rows * (double)columns; }

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* Turns a kernel's refusal into a message about `name`. */
bool job_check(cli_job *job, const char *name, aniso_status status);

/* Results. `labels` are written under --labels, and numbers stand in for those that are null:
   job_write_labelled(job, d, d, root, (io_labels){a.names, a.names}). */
bool job_write(cli_job *job, size_t rows, size_t columns, const double *values);
bool job_write_labelled(cli_job *job, size_t rows, size_t columns, const double *values,
                        io_labels labels);
bool job_write_to(cli_job *job, const char *path, size_t rows, size_t columns, const double *values,
                  io_labels labels);

/* For a result that is written in blocks. Discard the writer whether or not this succeeds. */
bool job_open_writer(cli_job *job, const char *path, size_t rows, size_t columns, io_labels labels,
                     io_writer *writer);

#endif
