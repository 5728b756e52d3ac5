#include "program/blas_kernels.h"

#include <string.h>

#ifdef __x86_64__
char *openblas_get_corename(void) __attribute__((weak));

/* On a processor that is newer than itself, OpenBLAS 0.3.21 falls back to kernels for SSE3, at a
   third of the speed. No processor that those are meant for has AVX2. */
const char *io_better_blas_kernels(void) {
  if (!openblas_get_corename) return NULL;
  const char *chosen = openblas_get_corename();
  if (strcmp(chosen, "Prescott") != 0 && strcmp(chosen, "Barcelona") != 0) return NULL;
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return NULL;
  return __builtin_cpu_supports("avx512vl") ? "SkylakeX" : "Haswell";
}
#else
const char *io_better_blas_kernels(void) { return NULL; }
#endif
