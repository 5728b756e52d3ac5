#include "runs/path.h"

#include <stdio.h>
#include <unistd.h>

path_text path_in(const char *folder, const char *name) {
  path_text path;
  snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
  return path;
}

bool path_exists(const char *folder, const char *name) {
  return access(path_in(folder, name).text, F_OK) == 0;
}
