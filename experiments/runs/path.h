/* Paths of the files in a folder. */
#ifndef LAB_PATH_H
#define LAB_PATH_H

#include <limits.h>
#include <stdbool.h>

/* Larger than the system allows, so a path that does not fit fails to open and is never cut to
   another. Use it within one expression: path_in(folder, "run.json").text. */
typedef struct {
  char text[PATH_MAX + 256];
} path_text;

path_text path_in(const char *folder, const char *name);
bool path_exists(const char *folder, const char *name);

#endif
