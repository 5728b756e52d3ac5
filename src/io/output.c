#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_OPEN = 32, NAME_ATTEMPTS = 1000 };

/* Static, so that a signal handler on any thread can read the names. */
static char unfinished[MAX_OPEN][PATH_MAX];
static atomic_bool in_use[MAX_OPEN];

static void remove_unfinished(int signal_number) {
  for (size_t slot = 0; slot < MAX_OPEN; slot++) {
    if (in_use[slot]) unlink(unfinished[slot]);
  }
  raise(signal_number);
}

void io_output_clean_on_signals(void) {
  static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU};
  struct sigaction cleaner = {.sa_handler = remove_unfinished, .sa_flags = (int)SA_RESETHAND};
  sigemptyset(&cleaner.sa_mask);
  for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
    struct sigaction current;
    /* A signal that nohup or the shell ignores stays ignored. */
    if (sigaction(fatal[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL) {
      sigaction(fatal[i], &cleaner, NULL);
    }
  }
}

static void release_slot(const char *temporary) {
  for (size_t slot = 0; slot < MAX_OPEN; slot++) {
    if (temporary == unfinished[slot]) in_use[slot] = false;
  }
}

/* The length of a path's folder, with its last slash. */
static int folder_length(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? (int)(slash - path) + 1 : 0;
}

/* Returns a descriptor, or -1 with errno set. */
static int create_temporary(io_output *output) {
  static unsigned serial;
  size_t slot = 0;
  while (slot < MAX_OPEN && in_use[slot]) slot++;
  errno = EMFILE;
  for (int attempt = 0; slot < MAX_OPEN && attempt < NAME_ATTEMPTS; attempt++) {
    int length = snprintf(unfinished[slot], PATH_MAX, "%.*s.aniso-%ld-%u.part",
                          folder_length(output->target), output->target, (long)getpid(), serial++);
    errno = ENAMETOOLONG;
    if (length >= PATH_MAX) break;
    int descriptor = open(unfinished[slot], O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0) {
      in_use[slot] = true;
      output->temporary = unfinished[slot];
    }
    if (descriptor >= 0 || errno != EEXIST) return descriptor;
  }
  return -1;
}

/* `earlier` describes the file that will be replaced, if there is one. */
static FILE *open_replacement(io_output *output, const char *path, const struct stat *earlier) {
  if (earlier && access(path, W_OK) != 0) return NULL;
  /* Renaming onto a symbolic link would replace the link, and leave its file stale. */
  output->target = earlier ? realpath(path, NULL) : strdup(path);
  int descriptor = output->target ? create_temporary(output) : -1;
  if (descriptor < 0) return NULL;
  if (earlier) fchmod(descriptor, earlier->st_mode & 0777);
  FILE *stream = fdopen(descriptor, "wb");
  if (!stream) close(descriptor);
  return stream;
}

static bool is_same(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_standard_output(const struct stat *file) {
  struct stat standard;
  return fstat(STDOUT_FILENO, &standard) == 0 && is_same(&standard, file);
}

static FILE *open_stream(io_output *output, const char *path) {
  struct stat file;
  if (strcmp(path, "-") == 0) return stdout;
  if (stat(path, &file) != 0) {
    return errno == ENOENT && *path ? open_replacement(output, path, NULL) : NULL;
  }
  if (is_standard_output(&file)) return stdout;
  return S_ISREG(file.st_mode) ? open_replacement(output, path, &file) : fopen(path, "wb");
}

static bool cannot_write(const char *name, io_error *error) {
  return io_fail(error, "cannot write %s: %s", name, strerror(errno ? errno : EIO));
}

static const char *folder_of(const char *path, char folder[PATH_MAX + 1]) {
  snprintf(folder, PATH_MAX + 1, "%.*s.", folder_length(path), path);
  return folder;
}

bool io_output_check_path(const char *path, io_error *error) {
  char folder[PATH_MAX + 1];
  return strcmp(path, "-") == 0 || access(path, W_OK) == 0 ||
         (errno == ENOENT && access(folder_of(path, folder), W_OK) == 0) ||
         cannot_write(path, error);
}

bool io_output_same_file(const char *path, const char *other) {
  char folder[PATH_MAX + 1];
  struct stat a, b;
  if (strcmp(path, "-") == 0 || strcmp(other, "-") == 0) return false;
  if (stat(path, &a) == 0) return S_ISREG(a.st_mode) && stat(other, &b) == 0 && is_same(&a, &b);
  return strcmp(path + folder_length(path), other + folder_length(other)) == 0 &&
         stat(folder_of(path, folder), &a) == 0 && stat(folder_of(other, folder), &b) == 0 &&
         is_same(&a, &b);
}

bool io_output_open(io_output *output, const char *path, io_error *error) {
  *output = (io_output){.name = strdup(strcmp(path, "-") == 0 ? "standard output" : path)};
  if (output->name) output->stream = open_stream(output, path);
  if (output->stream) return true;
  cannot_write(path, error);
  io_output_discard(output);
  return false;
}

bool io_output_check(const io_output *output, io_error *error) {
  return !ferror(output->stream) || cannot_write(output->name, error);
}

/* Makes the rename outlast a power cut. Some file systems refuse, and the file is whole anyway. */
static void sync_folder(const char *path) {
  char folder[PATH_MAX + 1];
  int descriptor = open(folder_of(path, folder), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

static bool put_in_place(io_output *output) {
  if (fsync(fileno(output->stream)) != 0 && errno != EINVAL) return false;
  FILE *stream = output->stream;
  output->stream = NULL;
  if (fclose(stream) != 0 || rename(output->temporary, output->target) != 0) return false;
  release_slot(output->temporary);
  output->temporary = NULL;
  sync_folder(output->target);
  return true;
}

bool io_output_commit(io_output *output, io_error *error) {
  bool done = fflush(output->stream) == 0 && !ferror(output->stream) &&
              (!output->target || put_in_place(output));
  if (!done) cannot_write(output->name, error);
  io_output_discard(output);
  return done;
}

void io_output_discard(io_output *output) {
  if (output->stream && output->stream != stdout) fclose(output->stream);
  if (output->temporary) unlink(output->temporary);
  release_slot(output->temporary);
  free(output->name);
  free(output->target);
  *output = (io_output){0};
}

bool io_write_file(const char *path, const void *bytes, size_t size, io_error *error) {
  io_output output;
  if (!io_output_open(&output, path, error)) return false;
  if (size > 0) fwrite(bytes, 1, size, output.stream);
  return io_output_commit(&output, error);
}
