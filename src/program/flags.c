#include "program/flags.h"

#include <argp.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "program/choice.h"
#include "program/number.h"

enum { MAX_NAMES = 64, NAME_SIZE = 64 };

/* argp's key for a command's first flag: past the characters, so that none has a short form. */
enum { FIRST_KEY = 256 };

const char *io_flag_nth(const io_arguments *arguments, const char *name, size_t index) {
  for (size_t i = 0; i < arguments->setting_count; i++) {
    const io_setting *setting = &arguments->settings[i];
    if (strcmp(setting->flag->name, name) == 0 && index-- == 0) return setting->value;
  }
  return NULL;
}

const char *io_flag_text(const io_arguments *arguments, const char *name) {
  return io_flag_nth(arguments, name, 0);
}

bool io_flag_double(const io_arguments *arguments, const char *name, double *value,
                    io_error *error) {
  const char *text = io_flag_text(arguments, name);
  return !text || io_parse_double(text, value) ||
         io_fail(error, "--%s takes a finite number, not '%s'", name, text);
}

bool io_flag_count(const io_arguments *arguments, const char *name, uint64_t least, uint64_t most,
                   uint64_t *value, io_error *error) {
  const char *text = io_flag_text(arguments, name);
  if (!text || (io_parse_count(text, value) && *value >= least && *value <= most)) return true;
  return io_fail(error, "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", name,
                 least, most, text);
}

bool io_flag_choice(const io_arguments *arguments, const char *name, const char *const *choices,
                    size_t *value, io_error *error) {
  const char *text = io_flag_text(arguments, name);
  char what[NAME_SIZE];
  snprintf(what, sizeof what, "--%s", name);
  return !text || io_choose(what, text, choices, value, error);
}

static void print_indented(const char *lines) {
  while (*lines) {
    size_t length = strcspn(lines, "\n");
    printf("  %.*s\n", (int)length, lines);
    lines += length + (lines[length] == '\n');
  }
}

/* Returns their number. argp sorts its help by group, so each flag has one of its own. */
static int list_options(const io_command *command, struct argp_option options[MAX_NAMES]) {
  int count = 0;
  for (const io_flag *flag = command->flags; flag && flag->name && count < MAX_NAMES; flag++) {
    options[count] =
        (struct argp_option){flag->name, FIRST_KEY + count, flag->value, 0, flag->help, count + 1};
    count++;
  }
  return count;
}

static int print_command_help(const io_program *program, const io_command *command) {
  printf("Usage: %s %s %s\n\n%s\n", program->name, command->name, command->usage, command->summary);
  if (command->details) printf("\n%s\n", command->details);
  printf("\nFlags:\n");
  struct argp_option options[MAX_NAMES + 2] = {0};
  int count = list_options(command, options);
  options[count] = (struct argp_option){.name = "help", .doc = "show this text", .group = -1};
  argp_help(&(struct argp){.options = options}, stdout, ARGP_HELP_LONG, NULL);
  printf("\nExample:\n");
  print_indented(command->example);
  return IO_EXIT_DONE;
}

static void print_program_help(const io_program *program, FILE *stream) {
  fprintf(stream, "Usage: %s COMMAND [ARGUMENT]...\n\n%s\n\nCommands:\n", program->name,
          program->summary);
  for (const io_command *const *command = program->commands; *command; command++) {
    fprintf(stream, "  %-12s%s\n", (*command)->name, (*command)->summary);
  }
  fprintf(stream, "\n'%s COMMAND --help' gives a command's flags and an example.\n", program->name);
  fprintf(stream, "'%s --version' gives the version.\n", program->name);
}

static const io_flag *find_flag(const io_command *command, const char *word, io_error *error) {
  char spelt[MAX_NAMES][NAME_SIZE], given[NAME_SIZE];
  const char *names[MAX_NAMES + 2] = {"--help"};
  for (size_t i = 0; i < MAX_NAMES && command->flags && command->flags[i].name; i++) {
    snprintf(spelt[i], NAME_SIZE, "--%s", command->flags[i].name);
    names[i + 1] = spelt[i];
  }
  snprintf(given, sizeof given, "%.*s", (int)strcspn(word, "="), word);
  size_t index;
  if (!io_choose("flag", given, names, &index, error)) return NULL;
  if (index == 0) io_describe(error, "--help takes no value");
  return index == 0 ? NULL : &command->flags[index - 1];
}

/* argp says neither why it refuses a word nor what was meant. Always false. */
static bool explain(const io_command *command, const char *word, io_error *error) {
  const io_flag *flag = find_flag(command, word, error);
  if (flag && flag->value)
    return io_fail(error, "--%s needs a value (%s)", flag->name, flag->value);
  return flag && io_fail(error, "--%s takes no value", flag->name);
}

/* Stricter than argp: a name is spelt in full, so that new flags break no script, and a flag is
   never taken for the value of the one before it. */
static bool take_flag(const io_command *command, char *const *word, const char *value,
                      io_arguments *arguments, io_error *error) {
  const io_flag *flag = find_flag(command, *word, error);
  if (!flag) return false;
  if (!(flag->traits & IO_FLAG_REPEATS) && io_flag_text(arguments, flag->name)) {
    return io_fail(error, "--%s is given twice", flag->name);
  }
  if (value && (!*value || (value == word[1] && strncmp(value, "--", 2) == 0))) {
    return explain(command, *word, error);
  }
  arguments->settings[arguments->setting_count++] = (io_setting){flag, value ? value : ""};
  return true;
}

typedef struct {
  const io_command *command;
  io_arguments *arguments;
  io_error *error;
  char **word; /* the first that is not yet taken */
} parsing;

static error_t take_word(int key, char *value, struct argp_state *state) {
  parsing *line = state->input;
  if (key == ARGP_KEY_ARG) {
    line->arguments->operands[line->arguments->operand_count++] = value;
  } else if (key < FIRST_KEY || key >= FIRST_KEY + MAX_NAMES) {
    return ARGP_ERR_UNKNOWN;
  } else if (!take_flag(line->command, line->word, value, line->arguments, line->error)) {
    return EINVAL;
  }
  line->word = state->argv + state->next;
  return 0;
}

static bool check_complete(const io_command *command, const io_arguments *arguments,
                           io_error *error) {
  if (arguments->operand_count > command->max_operands) {
    return io_fail(error, "unexpected argument '%s'", arguments->operands[command->max_operands]);
  }
  if (arguments->operand_count < command->min_operands) {
    return io_fail(error, "an argument is missing: %s %s", command->name, command->usage);
  }
  for (const io_flag *flag = command->flags; flag && flag->name; flag++) {
    if ((flag->traits & IO_FLAG_REQUIRED) && !io_flag_text(arguments, flag->name)) {
      return io_fail(error, "%s needs --%s %s", command->name, flag->name, flag->value);
    }
  }
  return true;
}

/* `words` starts with the command's name. */
static bool parse(const io_command *command, size_t count, char **words, io_arguments *arguments,
                  io_error *error) {
  struct argp_option options[MAX_NAMES + 1] = {0};
  list_options(command, options);
  parsing line = {command, arguments, error, words + 1};
  if (argp_parse(&(struct argp){.options = options, .parser = take_word}, (int)count, words,
                 ARGP_IN_ORDER | ARGP_SILENT, NULL, &line) == 0) {
    return check_complete(command, arguments, error);
  }
  return !error->text[0] && *line.word && explain(command, *line.word, error);
}

static bool is_help(const char *word) {
  return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static int run_command(const io_program *program, const io_command *command, size_t count,
                       char **words) {
  for (size_t i = 1; i < count && strcmp(words[i], "--") != 0; i++) {
    if (is_help(words[i])) return print_command_help(program, command);
  }
  io_arguments arguments = {.operands = calloc(count, sizeof(char *)),
                            .settings = calloc(count, sizeof(io_setting))};
  io_error error = {"out of memory"};
  int status = IO_EXIT_REFUSED;
  if (arguments.operands && arguments.settings) {
    error.text[0] = '\0';
    status = parse(command, count, words, &arguments, &error) ? command->run(&arguments, &error)
                                                              : IO_EXIT_USAGE;
  }
  if (status != IO_EXIT_DONE && error.text[0]) io_note("%s", error.text);
  if (status == IO_EXIT_USAGE) {
    fprintf(stderr, "Try '%s %s --help'.\n", program->name, command->name);
  }
  free(arguments.operands);
  free(arguments.settings);
  return status;
}

static const io_command *find_command(const io_program *program, const char *word) {
  static const char *const own_flags[] = {"--help", "--version", NULL};
  const char *names[MAX_NAMES + 1] = {NULL};
  for (size_t i = 0; i < MAX_NAMES && program->commands[i]; i++) {
    names[i] = program->commands[i]->name;
  }
  io_error error;
  size_t index;
  if (word[0] != '-') {
    if (io_choose("command", word, names, &index, &error)) return program->commands[index];
  } else if (io_choose("flag", word, own_flags, &index, &error)) {
    io_describe(&error, "'%s' is not a command", word);
  }
  io_note("%s", error.text);
  fprintf(stderr, "Try '%s --help'.\n", program->name);
  return NULL;
}

static int dispatch(const io_program *program, int argc, char **argv) {
  if (argc < 2) {
    print_program_help(program, stderr);
    return IO_EXIT_USAGE;
  }
  if (strcmp(argv[1], "--version") == 0) {
    printf("%s %s\n", program->name, program->version);
    return IO_EXIT_DONE;
  }
  bool help = is_help(argv[1]) || strcmp(argv[1], "help") == 0;
  if (help && argc == 2) {
    print_program_help(program, stdout);
    return IO_EXIT_DONE;
  }
  const io_command *command = find_command(program, argv[help ? 2 : 1]);
  if (!command) return IO_EXIT_USAGE;
  if (help) return print_command_help(program, command);
  return run_command(program, command, (size_t)argc - 1, argv + 1);
}

int io_main(const io_program *program, int argc, char **argv) {
  io_start_program(program->name);
  int status = dispatch(program, argc, argv);
  if (status == IO_EXIT_DONE && (fflush(stdout) != 0 || ferror(stdout))) {
    io_note("cannot write standard output: %s", strerror(errno));
    return IO_EXIT_REFUSED;
  }
  return status;
}
