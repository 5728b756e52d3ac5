#include "io/folder.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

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
