/* Many threads in the kernels at once. OpenBLAS crashes when its callers outnumber its buffers,
   which on few cores is rare, so the linker's --wrap makes each product linger, and counts them. */
#include <cblas.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "aniso.h"
#include "support/catalogue.h"
#include "support/cmocka.h"
#include "support/runner.h"

enum { CALLERS = 600, ORDER = 20, CELLS = ORDER * ORDER, STACK_BYTES = 1 << 19 };

static atomic_int inside, most_inside;

__typeof__(cblas_dgemm) __real_cblas_dgemm, __wrap_cblas_dgemm;

void __wrap_cblas_dgemm(enum CBLAS_ORDER layout, enum CBLAS_TRANSPOSE turn_a,
                        enum CBLAS_TRANSPOSE turn_b, int m, int n, int k, double alpha,
                        const double *a, int lda, const double *b, int ldb, double beta, double *c,
                        int ldc) {
  int now = ++inside, most = most_inside;
  while (now > most && !atomic_compare_exchange_weak(&most_inside, &most, now)) continue;
  nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
  __real_cblas_dgemm(layout, turn_a, turn_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
  inside--;
}

typedef struct {
  pthread_t thread;
  const double *a;
  double *root, *work;
  aniso_status status;
} caller;

static pthread_barrier_t start, finish;

static void take_root(caller *c) {
  c->status = aniso_sqrt(ORDER, c->a, ANISO_DEFAULT_TOLERANCE, c->root, c->work,
                         aniso_power_workspace(ORDER));
}

static void *call_with_the_others(void *c) {
  pthread_barrier_wait(&start);
  take_root(c);
  pthread_barrier_wait(&finish);
  return NULL;
}

static caller caller_on(trial *t, const double *a) {
  return (caller){.a = a, .root = blank(t, CELLS), .work = blank(t, aniso_power_workspace(ORDER))};
}

static void do_nothing(int signal_number) { (void)signal_number; }

static int most_threads_of_openblas(void) {
  const char *setting = strstr(openblas_get_config(), "MAX_THREADS=");
  return setting ? (int)strtol(strchr(setting, '=') + 1, NULL, 10) : 1;
}

static void many_callers_get_the_lone_answer(trial *t) {
  double *a = catalogue_matrix(t, ORDER, MATRIX_EVEN, 10);
  caller alone = caller_on(t, a), *callers = allocate(t, CALLERS * sizeof *callers);
  take_root(&alone);
  EXPECT_OK(t, alone.status);

  pthread_attr_t small_stack;
  pthread_attr_init(&small_stack);
  pthread_attr_setstacksize(&small_stack, STACK_BYTES);
  pthread_barrier_init(&start, NULL, CALLERS + 1);
  pthread_barrier_init(&finish, NULL, CALLERS + 1);
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = do_nothing}, NULL);
  for (caller *c = callers; c < callers + CALLERS; c++) {
    *c = caller_on(t, a);
    EXPECT(t, pthread_create(&c->thread, &small_stack, call_with_the_others, c) == 0);
  }
  pthread_attr_destroy(&small_stack);
  pthread_barrier_wait(&start);
  /* A signal must not let a waiting caller in. */
  for (caller *c = callers; c < callers + CALLERS; c++) pthread_kill(c->thread, SIGUSR1);
  pthread_barrier_wait(&finish);
  for (caller *c = callers; c < callers + CALLERS; c++) pthread_join(c->thread, NULL);

  for (caller *c = callers; c < callers + CALLERS; c++) {
    EXPECT_OK(t, c->status);
    expect_ratio(t, "gap / (d ε)", error_of(t, CELLS, c->root, widen(t, CELLS, alone.root)),
                 ORDER * EPS);
  }
  describe(t, "%d callers were inside at once\n", most_inside);
  EXPECT(t, most_inside <= most_threads_of_openblas());
}

int main(void) {
  const struct CMUnitTest tests[] = {SINGLE_TRIAL(many_callers_get_the_lone_answer)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
