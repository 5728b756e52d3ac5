/* What the kernels do when an iteration fails. No known input makes one fail, so the linker's --wrap
   puts a failure in place of a chosen call. */
#include "aniso.h"
#include "linalg/polar.h"
#include "support/calls.h"
#include "support/catalogue.h"
#include "support/cmocka.h"
#include "support/runner.h"

static int calls_made, failing_call;
/* What multiplies the largest eigenvalue that aniso_eigenvalues finds. */
static double distortion = 1;
/* Whether the spectrum's finer routes get their first two eigenvectors the wrong way round. */
static bool swaps_vectors;
/* Whether aniso_eigenvalues finds its last value with the wrong sign. */
static bool negates_last;
/* The largest order at which aniso_cholesky succeeds. */
static size_t factored_order = SIZE_MAX;

static bool survives(void) { return ++calls_made != failing_call; }

bool __real_aniso_eigen(size_t n, double *a, bool relative, double *v, double *work);
bool __real_aniso_eigenvalues(size_t n, double *a, double *values, double *work);
bool __real_aniso_polar(size_t n, double *m, double *work);
bool __real_aniso_cholesky(size_t n, const double *a, double *l);

bool __wrap_aniso_cholesky(size_t n, const double *a, double *l) {
  return __real_aniso_cholesky(n, a, l) && n <= factored_order;
}

bool __wrap_aniso_eigen(size_t n, double *a, bool relative, double *v, double *work) {
  bool converged = __real_aniso_eigen(n, a, relative, v, work);
  for (size_t j = 0; swaps_vectors && relative && j < n; j++) {
    double first = v[j];
    v[j] = v[n + j];
    v[n + j] = first;
  }
  return converged && survives();
}

bool __wrap_aniso_eigenvalues(size_t n, double *a, double *values, double *work) {
  bool converged = __real_aniso_eigenvalues(n, a, values, work);
  if (n > 0) values[0] *= distortion;
  if (n > 0 && negates_last) values[n - 1] = -values[n - 1];
  return converged && survives();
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

enum { ROWS = 12, WIDTH = 4 };
enum { FIT, CROSS_VALIDATE, INSPECT, INVERT_SINGULAR, REPAIR, COMPOSITES };

/* The calls that iterate on behalf of a fit, or of the rule for rank. */
static aniso_status call_composite(trial *t, int which, const double *x) {
  aniso_fit fit = {0};
  aniso_sampler sampler;
  aniso_finding finding;
  double *out = blank(t, (size_t)ANISO_NOISE_SHAPES * ANISO_KLS);
  double a[] = {1, 1, 1, which == INVERT_SINGULAR ? 1 : 1 - 1e-10};
  if (which == FIT) {
    return aniso_sampler_fit(&sampler, ROWS, WIDTH, x, fit, ANISO_DEFAULT_TOLERANCE,
                             WORK(t, aniso_sampler_workspace(ROWS, WIDTH, fit, 0)));
  }
  if (which == CROSS_VALIDATE) {
    aniso_step step = {.eta = 1, .batch = 1, .samples = ROWS};
    return aniso_cross_validate(ROWS, WIDTH, x, fit, ANISO_DEFAULT_TOLERANCE, step, 1, out,
                                WORK(t, aniso_cross_validate_workspace(ROWS, WIDTH, fit)));
  }
  if (which == INSPECT)
    return aniso_inspect(2, a, (aniso_precision){0}, &finding, WORK(t, aniso_inspect_workspace(2)));
  return aniso_power(2, a, -1, ANISO_DEFAULT_TOLERANCE, out, WORK(t, aniso_power_workspace(2)));
}

static void a_failed_iteration_is_passed_on(trial *t) {
  const double *x = normals(t, (size_t)ROWS * WIDTH);
  for (int which = 0; which < COMPOSITES; which++) {
    bool failed = true;
    for (failing_call = 1; failed; failing_call++) {
      calls_made = 0;
      aniso_status status = call_composite(t, which, x);
      failed = calls_made >= failing_call;
      EXPECT_STATUS(t, status, failed ? ANISO_NOT_CONVERGED : ANISO_OK);
    }
    EXPECT(t, calls_made > 0);
  }
}

static void a_spectrum_that_misses_the_trace_is_refused(trial *t) {
  const double *x = normals(t, (size_t)ROWS * WIDTH);
  const double factors[] = {1 + 1e-9, 1 - 1e-9, NAN, 1};
  failing_call = 0;
  for (size_t i = 0; i < sizeof factors / sizeof *factors; i++) {
    double values[WIDTH] = {0};
    size_t rank = 0;
    distortion = factors[i];
    aniso_status status = aniso_spectrum(ROWS, WIDTH, x, 1, 0, 1e-6, values, NULL, &rank,
                                         WORK(t, aniso_spectrum_workspace(ROWS, WIDTH, 0)));
    distortion = 1;
    EXPECT_STATUS(t, status, factors[i] == 1 ? ANISO_OK : ANISO_NOT_CONVERGED);
    EXPECT(t, (values[0] > 0) == (status == ANISO_OK));
  }
}

static void directions_that_are_no_eigenvectors_are_refused(trial *t) {
  failing_call = 0;
  for (int dependent = 0; dependent < 2; dependent++) {
    double *x = normals(t, (size_t)ROWS * WIDTH);
    for (size_t e = 0; e < (size_t)ROWS * WIDTH; e += WIDTH)
      x[e] = dependent ? x[e + 1] : 1e-9 * x[e];
    for (int swapped = 1; swapped >= 0; swapped--) {
      double values[WIDTH] = {0}, directions[2 * WIDTH] = {0};
      size_t rank = 0;
      swaps_vectors = swapped;
      aniso_status status =
          aniso_spectrum(ROWS, WIDTH, x, 1, 2, ANISO_DEFAULT_TOLERANCE, values, directions, &rank,
                         WORK(t, aniso_spectrum_workspace(ROWS, WIDTH, 2)));
      EXPECT_STATUS(t, status, swapped ? ANISO_NOT_CONVERGED : ANISO_OK);
      EXPECT(t, (values[0] == 0 && directions[1] == 0 && rank == 0) == swapped);
    }
  }
}

/* Neither fault changes a value that the caller would receive, so only the rank would show it. */
static void a_rank_that_leaves_out_a_value_is_refused(trial *t) {
  failing_call = 0;
  double *x = normals(t, (size_t)ROWS * WIDTH);
  for (int faulty = 1; faulty >= 0; faulty--) {
    double values[WIDTH] = {0};
    size_t rank = 0;
    negates_last = faulty;
    aniso_status status = aniso_spectrum(ROWS, WIDTH, x, 1, 0, 1e-6, values, NULL, &rank,
                                         WORK(t, aniso_spectrum_workspace(ROWS, WIDTH, 0)));
    negates_last = false;
    EXPECT_STATUS(t, status, faulty ? ANISO_NOT_CONVERGED : ANISO_OK);
    EXPECT(t, rank == (faulty ? 0 : WIDTH));
  }
  for (size_t e = 0; e < (size_t)ROWS * WIDTH; e += WIDTH) x[e] = x[e + 1];
  for (int faulty = 1; faulty >= 0; faulty--) {
    double values[WIDTH] = {0}, directions[2 * WIDTH] = {0};
    size_t rank = 0;
    factored_order = faulty ? 1 : SIZE_MAX;
    aniso_status status =
        aniso_spectrum(ROWS, WIDTH, x, 1, 2, ANISO_DEFAULT_TOLERANCE, values, directions, &rank,
                       WORK(t, aniso_spectrum_workspace(ROWS, WIDTH, 2)));
    factored_order = SIZE_MAX;
    EXPECT_STATUS(t, status, faulty ? ANISO_NOT_CONVERGED : ANISO_OK);
    EXPECT(t, rank == (faulty ? 0 : WIDTH - 1) && (directions[1] == 0) == faulty);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {SINGLE_TRIAL(a_failed_iteration_is_reported),
                                     SINGLE_TRIAL(a_failed_iteration_is_passed_on),
                                     SINGLE_TRIAL(a_spectrum_that_misses_the_trace_is_refused),
                                     SINGLE_TRIAL(a_rank_that_leaves_out_a_value_is_refused),
                                     SINGLE_TRIAL(directions_that_are_no_eigenvectors_are_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
