/* Which OpenBLAS may be used, and by how many threads at once. The shared library that is loaded
   need not be the one that the build saw. */
#include "linalg/openblas/entry.h"

#include <lapacke.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "aniso/status.h"

_Static_assert(sizeof(lapack_int) == sizeof(int), "aniso needs a LAPACKE with 32-bit integers");

/* For instance "OpenBLAS 0.3.21 DYNAMIC_ARCH Haswell MAX_THREADS=64". */
char *openblas_get_config(void);

static pthread_once_t examined = PTHREAD_ONCE_INIT;
static bool usable;
static unsigned most_callers;
static sem_t room;

/* Before 0.3.21, products are wrong on processors with AVX512-BF16. */
static bool is_usable(const char *config) {
  unsigned major = 0, minor = 0, patch = 0;
  sscanf(config, "OpenBLAS %3u.%3u.%3u", &major, &minor, &patch);
  return (major * 1000 + minor) * 1000 + patch >= 3021 && !strstr(config, "USE64BITINT");
}

/* OpenBLAS has 2·MAX_THREADS buffers, and may crash when they run out. Its own threads take up to
   half, and a quarter is left to the rest of the program. A serial build may have no locks. */
static unsigned callers_allowed(const char *config) {
  const char *setting = strstr(config, "MAX_THREADS=");
  long callers = setting ? (strtol(strchr(setting, '=') + 1, NULL, 10) + 1) / 2 : 1;
  /* In the OpenMP build callers spin for one another, so each needs a core. */
  long cores = strstr(config, "USE_OPENMP") ? sysconf(_SC_NPROCESSORS_ONLN) : callers;
  return (unsigned)(cores < callers ? cores : callers);
}

static void empty_the_room(void) { sem_init(&room, 0, most_callers); }

static void examine(void) {
  const char *config = openblas_get_config();
  usable = is_usable(config);
  most_callers = callers_allowed(config);
  empty_the_room();
  /* The threads that were inside do not exist in a child. */
  pthread_atfork(NULL, NULL, empty_the_room);
}

static bool may_use_blas(void) {
  pthread_once(&examined, examine);
  return usable;
}

const char *aniso_backend(void) { return may_use_blas() ? "openblas" : "portable"; }

bool aniso_enter_blas(void) {
  if (!may_use_blas()) return false;
  /* A signal ends the wait early. */
  while (sem_wait(&room) != 0) continue;
  return true;
}

void aniso_leave_blas(void) { sem_post(&room); }
