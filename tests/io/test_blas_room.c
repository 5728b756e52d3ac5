/* The restarts that program/blas_room.c makes before main. This program stands in for OpenBLAS, and
   runs itself to report the settings that it ends up with. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/cmocka.h"

enum { MIB = 1 << 20, ON_PTHREADS = 1, ON_OPENMP = 2 };

static char *program;

/* The environment cannot be read this early, so the limit on CPU time says which build this is. */
int openblas_get_parallel(void) {
  struct rlimit limit;
  getrlimit(RLIMIT_CPU, &limit);
  return limit.rlim_cur == 1000 + ON_OPENMP ? ON_OPENMP : ON_PTHREADS;
}

char *openblas_get_corename(void) {
  char *chosen = getenv("OPENBLAS_CORETYPE") ? getenv("OPENBLAS_CORETYPE") : getenv("CHOSEN");
  return chosen ? chosen : "Zen";
}

/* What the program prints when asked for the setting `name`. */
static const char *started(int build, rlim_t mebibytes, char *setting, char *name) {
  static char output[256];
  int ends[2];
  assert_int_equal(pipe(ends), 0);
  pid_t child = fork();
  if (child == 0) {
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    setrlimit(RLIMIT_CPU, &(struct rlimit){1000 + (rlim_t)build, 1000 + (rlim_t)build});
    if (mebibytes) setrlimit(RLIMIT_AS, &(struct rlimit){mebibytes * MIB, mebibytes * MIB});
    execve(program, (char *[]){program, name, NULL},
           (char *[]){setting, "OMP_NUM_THREADS=64", NULL});
    _exit(EXIT_FAILURE);
  }
  close(ends[1]);
  waitpid(child, NULL, 0);
  ssize_t length = read(ends[0], output, sizeof output - 1);
  close(ends[0]);
  output[length > 0 ? length : 0] = '\0';
  return output;
}

static void threads_fit_the_limit(void **state) {
  (void)state;
#ifdef TESTS_SANITIZED
  skip();
#endif
  char *own = "OPENBLAS_NUM_THREADS", *openmp = "OMP_NUM_THREADS";
  assert_string_equal(started(ON_PTHREADS, 0, "OPENBLAS_NUM_THREADS=8", own), "8");
  assert_string_equal(started(ON_PTHREADS, 1000, "OPENBLAS_NUM_THREADS=8", own), "2");
  assert_string_equal(started(ON_PTHREADS, 1000, "OPENBLAS_NUM_THREADS=1", own), "1");
  assert_string_equal(started(ON_PTHREADS, 100, "A=1", own), "1");
  assert_string_equal(started(ON_PTHREADS, 100, "A=1", openmp), "64");
  assert_string_equal(started(ON_OPENMP, 293, "OPENBLAS_NUM_THREADS=1", openmp), "1");
  assert_non_null(strstr(started(ON_OPENMP, 150, "A=1", openmp), "ulimit -v"));
}

static const char *best_kernels(void) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl")) return "SkylakeX";
  if (__builtin_cpu_supports("avx2")) return "Haswell";
#endif
  return "unset";
}

static void fallback_kernels_are_replaced(void **state) {
  (void)state;
  char *name = "OPENBLAS_CORETYPE";
  assert_string_equal(started(ON_PTHREADS, 0, "CHOSEN=Prescott", name), best_kernels());
  assert_string_equal(started(ON_PTHREADS, 0, "CHOSEN=Barcelona", name), best_kernels());
  assert_string_equal(started(ON_PTHREADS, 0, "CHOSEN=Cooperlake", name), "unset");
  assert_string_equal(started(ON_PTHREADS, 0, "OPENBLAS_CORETYPE=Prescott", name), "Prescott");
}

int main(int argc, char **argv) {
  if (argc > 1) return fputs(getenv(argv[1]) ? getenv(argv[1]) : "unset", stdout) < 0;
  program = argv[0];
  const struct CMUnitTest tests[] = {cmocka_unit_test(threads_fit_the_limit),
                                     cmocka_unit_test(fallback_kernels_are_replaced)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
