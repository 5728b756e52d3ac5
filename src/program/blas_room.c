#include "program/blas_room.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

int openblas_get_num_threads(void) __attribute__((weak));

int io_blas_threads(void) { return openblas_get_num_threads ? openblas_get_num_threads() : 0; }

static double limit_of(int resource) {
  struct rlimit limit;
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return INFINITY;
  return (double)limit.rlim_cur;
}

double io_address_limit(void) { return fmin(limit_of(RLIMIT_AS), limit_of(RLIMIT_DATA)); }

int io_threads_within_limit(void) {
  return (int)fmin(fmax(1, io_address_limit() / 3 / IO_BLAS_THREAD_BYTES), INT_MAX);
}

#ifdef __GLIBC__
static const char THREADS_SETTING[] = "OPENBLAS_NUM_THREADS=";

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static long threads_wanted(char **environment) {
  const char *const settings[] = {THREADS_SETTING, "GOTO_NUM_THREADS=", "OMP_NUM_THREADS="};
  for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
    for (char **entry = environment; *entry; entry++) {
      if (!starts_with(*entry, settings[i])) continue;
      long threads = strtol(*entry + strlen(settings[i]), NULL, 10);
      if (threads > 0) return threads;
    }
  }
  return sysconf(_SC_NPROCESSORS_ONLN);
}

/* OpenBLAS starts a thread for each core as it loads, so under a tight limit a large machine hangs
   before main. This runs earlier still, and restarts the program with threads that fit. The C
   library has no environment yet, so setenv would not do. */
static void fit_threads_to_limit(int argc, char **argv, char **environment) {
  (void)argc;
  long allowed = io_threads_within_limit();
  if (!openblas_get_num_threads || allowed == INT_MAX || threads_wanted(environment) <= allowed)
    return;
  size_t count = 0, kept = 0;
  while (environment[count]) count++;
  char setting[64], *changed[count + 2];
  snprintf(setting, sizeof setting, "%s%ld", THREADS_SETTING, allowed);
  changed[kept++] = setting;
  for (size_t i = 0; i < count; i++) {
    if (!starts_with(environment[i], THREADS_SETTING)) changed[kept++] = environment[i];
  }
  changed[kept] = NULL;
  execve("/proc/self/exe", argv, changed);
}

__attribute__((used, section(".preinit_array"))) static void (*const before_libraries)(
    int, char **, char **) = fit_threads_to_limit;
#endif
