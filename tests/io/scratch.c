#include "scratch.h"

#include <dirent.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[PATH_MAX], origin[PATH_MAX];

int scratch_enter(void **state) {
  (void)state;
  const char *root = getenv("TMPDIR");
  snprintf(folder, sizeof folder, "%s/aniso-XXXXXX", root ? root : P_tmpdir);
  return getcwd(origin, sizeof origin) && mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
  (void)status, (void)type, (void)walk;
  return remove(path);
}

int scratch_leave(void **state) {
  (void)state;
  return chdir(origin) || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void scratch_write(const char *path, const void *bytes, size_t size) {
  FILE *file = fopen(path, "wb");
  assert_non_null(file);
  assert_int_equal(fwrite(bytes, 1, size, file), size);
  assert_int_equal(fclose(file), 0);
}

size_t scratch_count(void) {
  DIR *listing = opendir(".");
  size_t count = 0;
  while (listing && readdir(listing)) count++;
  if (listing) closedir(listing);
  return count - 2;
}

void assert_file_holds(const char *path, const char *text) {
  char held[256] = "";
  FILE *file = fopen(path, "rb");
  assert_non_null(file);
  held[fread(held, 1, sizeof held - 1, file)] = '\0';
  fclose(file);
  assert_string_equal(held, text);
}

void assert_says(const io_error *error, const char *words) {
  if (!strstr(error->text, words)) fail_msg("expected \"%s\" in \"%s\"", words, error->text);
}
