/* An OpenBLAS that must not be used is never called. The linker's --wrap changes what the loaded
   one says of itself. The library asks once, so each case runs in a child. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "linalg/polar.h"
#include "linalg/portable/portable.h"
#include "support/catalogue.h"
#include "support/cmocka.h"
#include "support/runner.h"

/* Past every hand-over to the portable routines. */
enum { N = 40, CELLS = N * N };

/* Null in the portable build. */
bool aniso_enter_blas(void) __attribute__((weak));

static const char *claimed;

const char *__wrap_openblas_get_config(void) { return claimed; }

/* Makes a call on both back ends, each with its own x, which starts as a copy of `start`. */
#define EXPECT_PORTABLE(start, routine, ...)                                  \
  do {                                                                        \
    double *x = copy_of(t, CELLS, start), *ours = x;                          \
    aniso_##routine(__VA_ARGS__);                                             \
    x = copy_of(t, CELLS, start);                                             \
    aniso_portable_##routine(__VA_ARGS__);                                    \
    if (!same_bits(CELLS, ours, x)) fail_trial(t, #routine " used OpenBLAS"); \
  } while (0)

static void every_routine_is_portable(trial *t) {
  double *a = catalogue_matrix(t, N, MATRIX_EVEN, 10), *b = normals(t, CELLS), *l = blank(t, CELLS);
  double *other = blank(t, CELLS), *work = blank(t, ANISO_EIGENVALUES_WORK((size_t)N));
  EXPECT(t, strcmp(aniso_backend(), "portable") == 0 && aniso_portable_cholesky(N, a, l));
  EXPECT_PORTABLE(a, gemm, N, N, N, a, b, ANISO_ADD, x);
  EXPECT_PORTABLE(a, gemm_rows, N, N, N, a, b, ANISO_ADD, x);
  EXPECT_PORTABLE(a, gemm_columns, N, N, N, a, b, ANISO_ADD, x);
  EXPECT_PORTABLE(a, syrk_rows, N, N, b, ANISO_ADD, x);
  EXPECT_PORTABLE(a, syrk_columns, N, N, b, ANISO_ADD, x);
  EXPECT_PORTABLE(a, cholesky, N, a, x);
  EXPECT_PORTABLE(a, cholesky_pivoted, N, a, 0, x, other, work);
  EXPECT_PORTABLE(b, solve, N, N, l, x);
  EXPECT_PORTABLE(l, solve_triangular, N, l, x);
  EXPECT_PORTABLE(a, eigen, N, x, false, other, work);
  EXPECT_PORTABLE(a, eigenvalues, N, x, other, work);
  EXPECT_PORTABLE(b, polar, N, x, work);
}

static void openblas_is_used(trial *t) {
  EXPECT(t, strcmp(aniso_backend(), aniso_enter_blas ? "openblas" : "portable") == 0);
  double two = 2, square = 0;
  aniso_gemm(1, 1, 1, &two, &two, ANISO_STORE, &square);
  EXPECT(t, square == 4);
}

static void check_in_a_child(const char *config, void (*check)(trial *)) {
  fflush(NULL);
  pid_t child = fork();
  if (child == 0) {
    claimed = config;
    trial t = {.narrated = true};
    bool passed = run_trial(&t, check) == TRIAL_PASSED;
    if (!passed) fprintf(stderr, "%s: %s\n", config, t.story);
    exit(!passed);
  }
  int status = -1;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
}

static void old_or_wide_ones_are_left_alone(void **state) {
  (void)state;
  static const char *const configs[] = {
      "OpenBLAS 0.3.20 NO_LAPACKE DYNAMIC_ARCH NO_AFFINITY Cooperlake MAX_THREADS=64",
      "OpenBLAS 0.3.9.dev Haswell MAX_THREADS=8", "DYNAMIC_ARCH NO_AFFINITY Haswell",
      "OpenBLAS 0.3.28  USE64BITINT DYNAMIC_ARCH NO_AFFINITY Zen MAX_THREADS=64"};
  for (size_t i = 0; i < COUNT(configs); i++)
    check_in_a_child(configs[i], every_routine_is_portable);
}

static void later_ones_are_used(void **state) {
  (void)state;
  static const char *const configs[] = {"OpenBLAS 0.3.21 DYNAMIC_ARCH Zen SINGLE_THREADED",
                                        "OpenBLAS 0.4.0 Zen MAX_THREADS=1",
                                        "OpenBLAS 1.0.0.dev USE_OPENMP Zen MAX_THREADS=128"};
  for (size_t i = 0; i < COUNT(configs); i++) check_in_a_child(configs[i], openblas_is_used);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(old_or_wide_ones_are_left_alone),
                                     cmocka_unit_test(later_ones_are_used)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
