/* Subcommands, flags, help and spelling suggestions, for both programs. */
#ifndef PROGRAM_FLAGS_H
#define PROGRAM_FLAGS_H

#include <stddef.h>
#include <stdint.h>

#include "program/error.h"

typedef struct {
  const char *name;  /* without the dashes */
  const char *value; /* what help calls its value, or null for a switch */
  const char *help;
  unsigned traits;
} io_flag;

enum { IO_FLAG_REQUIRED = 1, IO_FLAG_REPEATS = 2 };

typedef struct {
  const io_flag *flag;
  const char *value; /* "" for a switch */
} io_setting;

/* A command line, checked against its command's flags. */
typedef struct {
  size_t operand_count, setting_count;
  const char **operands;
  io_setting *settings;
} io_arguments;

typedef struct {
  const char *name;
  const char *usage;    /* what follows the name: "CONFIG.ini [--set key=value]... --out DIR" */
  const char *summary;  /* one line, for the list of commands */
  const char *details;  /* more lines for the command's own help, or null */
  const char *example;  /* whole command lines */
  const io_flag *flags; /* ends with a null name */
  size_t min_operands, max_operands;
  /* Returns an exit status. With any but IO_EXIT_DONE, io_main prints the error. */
  int (*run)(const io_arguments *arguments, io_error *error);
} io_command;

typedef struct {
  const char *name, *version, *summary;
  const io_command *const *commands; /* ends with null */
} io_program;

/* All of main: io_start_program, --help, --version, parsing through argp, the command, its
   error message and a last check of standard output. Returns the exit status. */
int io_main(const io_program *program, int argc, char **argv);

/* The value of a flag, or null if it was not given. */
const char *io_flag_text(const io_arguments *arguments, const char *name);

/* The value of a repeating flag's occurrence `index`, or null past the last. */
const char *io_flag_nth(const io_arguments *arguments, const char *name, size_t index);

/* These leave `value` alone if the flag was not given. Their failures are wrong usage. */
bool io_flag_double(const io_arguments *arguments, const char *name, double *value,
                    io_error *error);
bool io_flag_count(const io_arguments *arguments, const char *name, uint64_t least, uint64_t most,
                   uint64_t *value, io_error *error);
bool io_flag_choice(const io_arguments *arguments, const char *name, const char *const *choices,
                    size_t *value, io_error *error);

#endif
