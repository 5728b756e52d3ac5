/* What the kernels do when an iteration fails. No known input makes one fail, so the linker's --wrap
   puts a failure in place of a chosen call. */
#include "linalg/polar.h"
#include "support/calls.h"
#include "support/catalogue.h"
#include "support/cmocka.h"
#include "support/runner.h"

static int calls_made, failing_call;

static bool survives(void) { return ++calls_made != failing_call; }

bool __real_aniso_eigen(size_t n, double *a, bool relative, double *v, double *work);
bool __real_aniso_eigenvalues(size_t n, double *a, double *values, double *work);
bool __real_aniso_polar(size_t n, double *m, double *work);

bool __wrap_aniso_eigen(size_t n, double *a, bool relative, double *v, double *work) {
  return __real_aniso_eigen(n, a, relative, v, work) && survives();
}

bool __wrap_aniso_eigenvalues(size_t n, double *a, double *values, double *work) {
  return __real_aniso_eigenvalues(n, a, values, work) && survives();
}

bool __wrap_aniso_polar(size_t n, double *m, double *work) {
  return __real_aniso_polar(n, m, work) && survives();
}

/* Fails each of f's iterations in turn, and returns how many there were. */
static int fail_each_iteration(trial *t, const kernel *f, const call *valid) {
  for (failing_call = 1;; failing_call++) {
    call c = with_fresh_outputs(t, f, *valid), untouched = with_fresh_outputs(t, f, *valid);
    calls_made = 0;
    aniso_status status = f->invoke(&c);
    bool failed = calls_made >= failing_call;
    expect_status(t, status, failed ? ANISO_NOT_CONVERGED : ANISO_OK, f->name);
    if (!failed) return calls_made;
    EXPECT(t, same_outputs(&c, &untouched));
  }
}

static void a_failed_iteration_is_reported(trial *t) {
  call valid = valid_inputs(t, 6, 4, 2);
  /* A near pair would have one more iteration, which only refines the distance and may fail. */
  scale_by_power_of_two(valid.count[COV_Q], valid.at[COV_Q], 6);
  int iterations = 0;
  for (size_t i = 0; i < kernel_count; i++) {
    iterations += fail_each_iteration(t, kernels + i, &valid);
    call values_alone = valid;
    values_alone.k = 0;
    if (takes(kernels + i, DDOF)) iterations += fail_each_iteration(t, kernels + i, &values_alone);
  }
  /* The root, the power, the spectrum in both forms, and three in the distance. */
  EXPECT(t, iterations >= 7);
}

int main(void) {
  const struct CMUnitTest tests[] = {SINGLE_TRIAL(a_failed_iteration_is_reported)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
