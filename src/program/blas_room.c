#include "program/blas_room.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <sys/auxv.h>
#endif

#include "program/blas_kernels.h"

/* Null with the portable back end. */
int openblas_get_num_threads(void) __attribute__((weak));
int openblas_get_parallel(void) __attribute__((weak));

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

/* OpenBLAS reads its settings as it loads, so changing one takes a restart. */
#ifdef __GLIBC__
#define RUN_FROM(array, function)                                                          \
  __attribute__((used, section(array))) static void (*const call_##function)(int, char **, \
                                                                             char **) = function

/* openblas_get_parallel's answer for a build that uses OpenMP. */
enum { ON_OPENMP = 2 };

static bool sets(const char *entry, const char *name) {
  return strncmp(entry, name, strlen(name)) == 0 && entry[strlen(name)] == '=';
}

/* Before the libraries have started, the C library has no environment for getenv and setenv. */
static const char *setting_of(char **environment, const char *name) {
  for (char **entry = environment; *entry; entry++) {
    if (sets(*entry, name)) return *entry + strlen(name) + 1;
  }
  return "";
}

static void restart_with(char **argv, char **environment, const char *name, const char *value) {
  size_t count = 0, kept = 0;
  while (environment[count]) count++;
  char setting[64], *changed[count + 2];
  snprintf(setting, sizeof setting, "%s=%s", name, value);
  changed[kept++] = setting;
  for (size_t i = 0; i < count; i++) {
    if (!sets(environment[i], name)) changed[kept++] = environment[i];
  }
  changed[kept] = NULL;
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the path of the program is given. */
  execve((const char *)getauxval(AT_EXECFN), argv, changed);
}

static long threads_wanted(char **environment, const char *const *names) {
  for (; *names; names++) {
    long threads = strtol(setting_of(environment, *names), NULL, 10);
    if (threads > 0) return threads;
  }
  return sysconf(_SC_NPROCESSORS_CONF);
}

/* OpenBLAS takes a buffer for each core as it loads, so under a tight limit a large machine hangs
   before main. This runs earlier still. The OpenMP build reads the last setting alone, and takes a
   buffer even for one thread. */
static void fit_threads_to_limit(int argc, char **argv, char **environment) {
  (void)argc;
  static const char *const settings[] = {"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS",
                                         "OMP_NUM_THREADS", NULL};
  if (!openblas_get_parallel || isinf(io_address_limit())) return;
  bool on_openmp = openblas_get_parallel() == ON_OPENMP;
  if (on_openmp && io_address_limit() < IO_LIBRARY_BYTES + IO_BLAS_THREAD_BYTES) {
    dprintf(STDERR_FILENO,
            "%s: the OpenMP build of OpenBLAS needs %.0f MiB to load, more than the process's "
            "limit (ulimit -v or -d)\n",
            argv[0], (IO_LIBRARY_BYTES + IO_BLAS_THREAD_BYTES) / (1024 * 1024));
    _exit(EXIT_FAILURE);
  }
  const char *const *names = on_openmp ? settings + 2 : settings;
  if (threads_wanted(environment, names) <= io_threads_within_limit()) return;
  char allowed[16];
  snprintf(allowed, sizeof allowed, "%d", io_threads_within_limit());
  restart_with(argv, environment, names[0], allowed);
}
RUN_FROM(".preinit_array", fit_threads_to_limit);

static void choose_kernels(int argc, char **argv, char **environment) {
  (void)argc;
  const char *better = io_better_blas_kernels();
  if (!better || *setting_of(environment, "OPENBLAS_CORETYPE")) return;
  restart_with(argv, environment, "OPENBLAS_CORETYPE", better);
}
RUN_FROM(".init_array", choose_kernels);
#endif
