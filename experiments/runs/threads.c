#include "runs/threads.h"

#include <limits.h>
#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

#include "program/blas_room.h"
#include "program/error.h"

/* Null with the portable back end. */
void openblas_set_num_threads(int count) __attribute__((weak));

void threads_restart_without_spinning(char **argv) {
  if (!openblas_set_num_threads || getenv("OPENBLAS_THREAD_TIMEOUT")) return;
  char program[PATH_MAX] = "";
  if (readlink("/proc/self/exe", program, sizeof program - 1) <= 0) return;
  /* Spin for 2^18 cycles, which bridges the calls within one factorisation. Start no threads until
     a run asks for them. */
  if (setenv("OPENBLAS_THREAD_TIMEOUT", "18", 1) == 0 &&
      setenv("OPENBLAS_NUM_THREADS", "1", 1) == 0 && setenv("GOMP_SPINCOUNT", "10000", 0) == 0) {
    execv(program, argv);
  }
}

int threads_available(void) { return omp_get_max_threads(); }

int threads_use(int count) {
  if (count == 0) count = threads_available();
  if (count > io_threads_within_limit()) {
    count = io_threads_within_limit();
    io_note("the process's limit (ulimit -v or -d) leaves room for %d thread%s", count,
            count == 1 ? "" : "s");
  }
  if (openblas_set_num_threads) openblas_set_num_threads(count);
  return count;
}
