#define _GNU_SOURCE /* for sync_file_range */
#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/replace.h"
#include "io/temporary.h"

enum { NAME_ATTEMPTS = 1000, MOST_LINKS = 40 };

typedef struct {
  char text[PATH_MAX + 64];
} file_path;

/* Names, and not inode numbers: an input may be deleted in a long job, and its number reused. */
static char **inputs;
static size_t input_count;

static bool is_same(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_standard(const char *path) { return strcmp(path, "-") == 0; }

static bool names_file(const char *path, const struct stat *file) {
  struct stat named;
  return stat(path, &named) == 0 && is_same(&named, file);
}

static const char *base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

static file_path beside(const char *path, const char *name) {
  file_path sibling;
  snprintf(sibling.text, sizeof sibling.text, "%.*s%s", (int)(base_name(path) - path), path, name);
  return sibling;
}

/* The links in /proc stand for open files, and not for their names. */
static bool is_descriptor_link(const char *path) {
  struct stat link, proc;
  return lstat(path, &link) == 0 && S_ISLNK(link.st_mode) && lstat("/proc/self", &proc) == 0 &&
         link.st_dev == proc.st_dev;
}

/* The name at the end of a chain of symbolic links, whether or not a file has it. */
static file_path follow_links(const char *path) {
  file_path end;
  snprintf(end.text, sizeof end.text, "%s", path);
  for (int links = 0; links < MOST_LINKS && !is_descriptor_link(end.text); links++) {
    char next[PATH_MAX] = "";
    if (readlink(end.text, next, sizeof next - 1) < 0) break;
    end = beside(*next == '/' ? "" : end.text, next);
  }
  return end;
}

static FILE *stream_of(int descriptor) {
  FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
  if (descriptor >= 0 && !stream) close(descriptor);
  return stream;
}

/* `earlier` describes the file that will be replaced, if there is one. */
static FILE *open_replacement(io_output *output, const char *target, const struct stat *earlier) {
  static unsigned serial;
  if (earlier && access(target, W_OK) != 0) return NULL;
  output->target = strdup(target);
  int descriptor = -1;
  for (int attempt = 0; output->target && attempt < NAME_ATTEMPTS; attempt++) {
    char name[64];
    snprintf(name, sizeof name, ".aniso-%ld-%u.part", (long)getpid(), serial++);
    descriptor =
        io_temporary_create(beside(target, name).text, earlier ? 0600 : 0666, &output->temporary);
    if (descriptor >= 0 || errno != EEXIST) break;
  }
  output->copy_back =
      earlier && descriptor >= 0 && !io_copy_attributes(target, earlier, descriptor);
  return stream_of(descriptor);
}

static bool writes_to(int descriptor, const struct stat *file) {
  struct stat open;
  return fstat(descriptor, &open) == 0 && is_same(&open, file) &&
         (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

/* A copy of the descriptor shares its place in the file, as the shell's >&N does. */
static FILE *open_descriptor(const char *link, const struct stat *file) {
  int number = (int)strtol(base_name(link), NULL, 10);
  if (writes_to(number, file)) return stream_of(fcntl(number, F_DUPFD_CLOEXEC, 0));
  /* The link's own mode tells how another process opened the file. */
  struct stat opened;
  errno = EBADF;
  return lstat(link, &opened) == 0 && (opened.st_mode & S_IWUSR) ? fopen(link, "ab") : NULL;
}

static FILE *open_stream(io_output *output, const char *path) {
  if (is_standard(path)) return stdout;
  struct stat file;
  file_path end = follow_links(path);
  if (stat(path, &file) != 0) {
    return errno == ENOENT && *path ? open_replacement(output, end.text, NULL) : NULL;
  }
  if (writes_to(STDOUT_FILENO, &file)) return stdout;
  if (writes_to(STDERR_FILENO, &file)) return stream_of(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0));
  if (is_descriptor_link(end.text)) return open_descriptor(end.text, &file);
  return S_ISREG(file.st_mode) ? open_replacement(output, end.text, &file) : fopen(path, "wb");
}

static bool cannot_write(const char *name, io_error *error) {
  return io_fail(error, "cannot write %s: %s", name, strerror(errno ? errno : EIO));
}

void io_output_protect(const char *path) {
  char **grown = realloc(inputs, (input_count + 1) * sizeof *inputs);
  if (!grown) return;
  inputs = grown;
  inputs[input_count] = strdup(is_standard(path) ? "/dev/stdin" : path);
  input_count += inputs[input_count] != NULL;
}

static bool spares_inputs(const char *path, io_error *error) {
  for (size_t i = 0; i < input_count; i++) {
    if (io_output_same_file(inputs[i], path)) {
      return io_fail(error, "%s is also an input, and writing it would destroy that", path);
    }
  }
  return true;
}

bool io_output_check_path(const char *path, io_error *error) {
  if (!spares_inputs(path, error)) return false;
  file_path end = follow_links(path);
  return is_standard(path) || is_descriptor_link(end.text) || access(path, W_OK) == 0 ||
         (errno == ENOENT && access(beside(end.text, ".").text, W_OK) == 0) ||
         cannot_write(path, error);
}

bool io_output_same_file(const char *path, const char *other) {
  struct stat file;
  if (is_standard(path) || is_standard(other)) return false;
  if (stat(path, &file) == 0) return S_ISREG(file.st_mode) && names_file(other, &file);
  file_path a = follow_links(path), b = follow_links(other);
  return strcmp(base_name(a.text), base_name(b.text)) == 0 &&
         stat(beside(a.text, ".").text, &file) == 0 && names_file(beside(b.text, ".").text, &file);
}

bool io_output_open(io_output *output, const char *path, io_error *error) {
  *output = (io_output){0};
  if (!spares_inputs(path, error)) return false;
  output->name = strdup(is_standard(path) ? "standard output" : path);
  if (output->name) output->stream = open_stream(output, path);
  if (output->stream) return true;
  cannot_write(path, error);
  io_output_discard(output);
  return false;
}

bool io_output_check(const io_output *output, io_error *error) {
  return !ferror(output->stream) || cannot_write(output->name, error);
}

void io_output_start_saving(const io_output *output) {
  if (output->temporary) sync_file_range(fileno(output->stream), 0, 0, SYNC_FILE_RANGE_WRITE);
}

/* Makes the rename outlast a power cut. Some file systems refuse, and the file is whole anyway. */
static void sync_folder(const char *path) {
  int descriptor = open(beside(path, ".").text, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

static bool put_in_place(io_output *output) {
  FILE *stream = output->stream;
  if (fsync(fileno(stream)) != 0 && errno != EINVAL) return false;
  if (output->copy_back) return io_copy_contents(fileno(stream), output->target);
  output->stream = NULL;
  if (fclose(stream) != 0 || rename(output->temporary, output->target) != 0) return false;
  io_temporary_forget(output->temporary);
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
  io_temporary_remove(output->temporary);
  free(output->name);
  free(output->target);
  *output = (io_output){0};
}
