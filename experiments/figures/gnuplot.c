#include "figures/gnuplot.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/output.h"

extern char **environ;

static FILE *scratch_file(io_error *error) {
  FILE *file = tmpfile();
  if (!file) io_describe(error, "cannot make a temporary file: %s", strerror(errno));
  return file;
}

static bool start(FILE *script, const int image[2], FILE *log, pid_t *child, io_error *error) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, fileno(script), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, image[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, fileno(log), STDERR_FILENO);
  posix_spawn_file_actions_addclose(&files, image[0]);
  char *const arguments[] = {"gnuplot", "--default-settings", NULL};
  signal(SIGCHLD, SIG_DFL);
  int fault = posix_spawnp(child, arguments[0], &files, NULL, arguments, environ);
  posix_spawn_file_actions_destroy(&files);
  return fault == 0 || io_fail(error,
                               "cannot run gnuplot (%s); install it with 'make setup' or "
                               "'apt-get install gnuplot-nox'",
                               strerror(fault));
}

static bool succeeded(pid_t child, FILE *log, io_error *error) {
  int status = 0;
  if (waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0) {
    return true;
  }
  char line[512], last[512] = "no message";
  for (bool more = fseek(log, 0, SEEK_SET) == 0; more && fgets(line, sizeof line, log);) {
    line[strcspn(line, "\n")] = '\0';
    if (*line) snprintf(last, sizeof last, "%s", line + strspn(line, " "));
  }
  return io_fail(error, "gnuplot failed: %s", last);
}

/* The image comes through a pipe, since gnuplot does not report a write that fails. */
static bool run_logged(FILE *script, FILE *image, FILE *log, io_error *error) {
  int ends[2];
  if (fflush(script) != 0 || ferror(script) || fseek(script, 0, SEEK_SET) != 0 || pipe(ends) != 0) {
    return io_fail(error, "cannot pass gnuplot its script: %s", strerror(errno));
  }
  pid_t child = 0;
  bool started = start(script, ends, log, &child, error);
  close(ends[1]);
  char block[1 << 14];
  for (ssize_t size = 0; started && (size = read(ends[0], block, sizeof block)) > 0;) {
    if (image) fwrite(block, 1, (size_t)size, image);
  }
  close(ends[0]);
  return started && succeeded(child, log, error);
}

/* Closes the script. */
static bool run(FILE *script, FILE *image, io_error *error) {
  FILE *log = scratch_file(error);
  bool done = log && run_logged(script, image, log, error);
  if (log) fclose(log);
  fclose(script);
  return done;
}

bool gnuplot_check(io_error *error) {
  FILE *script = scratch_file(error);
  if (!script) return false;
  fputs("set terminal pngcairo\n", script);
  return run(script, NULL, error);
}

bool gnuplot_draw(const plot *figure, image_format format, const char *path, io_error *error) {
  io_output output;
  if (!io_output_open(&output, path, error)) return false;
  FILE *script = scratch_file(error);
  if (script) script_write(figure, format, script);
  if (script && run(script, output.stream, error)) return io_output_commit(&output, error);
  io_output_discard(&output);
  return io_fail(error, "%s: %s", path, error->text);
}
