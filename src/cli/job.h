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
  {"header", "yes|no|LINE", "whether CSV inputs have a header, or the line on which it ends", 0}, \
  {"index", "LIST|none", "the columns that label the rows, by name or by number from 1", 0}, \
  {"columns", "LIST", "the columns to take, as in age,bmi or 2-5", 0}, \
  {"missing", "refuse|drop", "what to do with a sample that has a missing cell", 0}, \
  {"decimal", "point|comma", "the decimal mark of CSV inputs, where that is ambiguous", 0}, \
  {"encoding", "NAME", "the encoding of CSV inputs, such as latin1 (default UTF-8)", 0}, \
  {0}
/* clang-format on */

enum { JOB_MOST_HELD = 128 };

typedef struct {
  const io_arguments *arguments;
  io_error *error;
  const char *out;
  unsigned read_options;
  io_reading reading; /* less its options */
  bool writes_npz;    /* set by a command whose --out may be NPZ */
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

/* `options` are the job's read_options, as this input needs them. Returns null on failure. The
   caller closes the reader. */
io_reader *job_open(cli_job *job, const char *path, unsigned options);
bool job_read(cli_job *job, const char *path, cli_input *input);
bool job_read_square(cli_job *job, const char *path, cli_input *input);

/* Takes a row or a column, and gives it as one row. */
bool job_read_vector(cli_job *job, const char *path, cli_input *input);

/* JOB_ALIGN(job, &a, &b, ...) gives inputs the same columns: it reorders those with names to match
   the first of them, and hands its names to those with none. Refuses different dimensions or sets
   of names. Zeroed inputs are passed over. */
#define JOB_ALIGN(job, ...) job_align(job, (cli_input *[]){__VA_ARGS__, NULL})
bool job_align(cli_job *job, cli_input *const *inputs);

/* Fails, for an input that cannot tell which of several orders it has. */
bool job_refuse_unnamed(cli_job *job, const char *name);

/* Puts a square matrix's rows in the order of its columns, if their `labels` are the same names. */
bool job_align_rows(cli_job *job, const char *const *labels, cli_input *input);

/* Fails if a dense matrix of this order is past the library's limit. */
bool job_check_order(cli_job *job, const char *name, size_t order);

/* Frees `memory` at the end of the job, and returns it. */
void *job_hold(cli_job *job, void *memory);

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
