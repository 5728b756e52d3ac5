#include "io/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool make_one(const char *path) {
  if (mkdir(path, 0777) == 0) return true;
  int cause = errno;
  struct stat found;
  if (stat(path, &found) == 0 && S_ISDIR(found.st_mode)) return true;
  errno = cause == EEXIST ? ENOTDIR : cause;
  return false;
}

static bool make_all(const char *path) {
  char prefix[PATH_MAX];
  errno = ENAMETOOLONG;
  if (snprintf(prefix, sizeof prefix, "%s", path) >= PATH_MAX) return false;
  for (char *slash = strchr(prefix, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    if (slash != prefix && !make_one(prefix)) return false;
    *slash = '/';
  }
  return make_one(path);
}

bool io_make_folder(const char *path, io_error *error) {
  return make_all(path) || io_fail(error, "cannot make the folder %s: %s", path, strerror(errno));
}

bool io_lock_folder(const char *path, bool wait, int *lock, io_error *error) {
  char name[PATH_MAX];
  errno = ENAMETOOLONG;
  bool fits = snprintf(name, sizeof name, "%s/.lock", path) < PATH_MAX;
  *lock = fits ? open(name, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
  if (*lock >= 0 && flock(*lock, LOCK_EX | (wait ? 0 : LOCK_NB)) == 0) return true;
  int cause = errno;
  io_unlock_folder(*lock);
  *lock = -1;
  if (cause == EWOULDBLOCK) return io_fail(error, "another job is using the folder %s", path);
  return io_fail(error, "cannot lock the folder %s: %s", path, strerror(cause));
}

void io_unlock_folder(int lock) {
  if (lock >= 0) close(lock);
}
