#include "python/extension/own_blas.h"

#include <string.h>

#include "program/blas_kernels.h"

int openblas_get_num_threads(void) __attribute__((weak));
void openblas_set_num_threads(int threads) __attribute__((weak));
void gotoblas_dynamic_quit(void) __attribute__((weak));
void gotoblas_dynamic_init(void) __attribute__((weak));

static char *kernels;

/* The linker sends this copy's calls of getenv here, so that no other library sees its settings.
   Its idle threads spin for 2^18 cycles and not 2^28, which they would take from PyTorch's. */
char *__real_getenv(const char *name);
char *__wrap_getenv(const char *name) {
  char *setting = __real_getenv(name);
  if (setting) return setting;
  if (strcmp(name, "OPENBLAS_THREAD_TIMEOUT") == 0) return "18";
  return strcmp(name, "OPENBLAS_CORETYPE") == 0 ? kernels : NULL;
}

void own_blas_start(void) {
  kernels = (char *)io_better_blas_kernels();
  if (!kernels || !gotoblas_dynamic_init) return;
  gotoblas_dynamic_quit();
  gotoblas_dynamic_init();
}

int own_blas_set_threads(int threads) {
  if (!openblas_set_num_threads) return 1;
  int before = openblas_get_num_threads();
  if (threads > 0) openblas_set_num_threads(threads);
  return before;
}
