/* What every kernel promises: a distinct status for each bad input with the outputs untouched,
   results that owe nothing to the workspace's contents, and safety from several threads. */
#include <pthread.h>
#include <string.h>

#include "aniso.h"
#include "support/calls.h"
#include "support/catalogue.h"
#include "support/runner.h"

#ifdef TESTS_COUNTED
enum { THREADS = 1 }; /* more would race on the coverage counters */
#else
enum { THREADS = 3 };
#endif

#define EACH_KERNEL(f) for (const kernel *(f) = kernels; (f) < kernels + kernel_count; (f)++)

static bool is(const kernel *f, const char *name) { return strcmp(f->name, name) == 0; }

static call choose_inputs(trial *t) {
  size_t d = t->size + 2, n = 2 + choose_up_to(t, 2 * d), k = 1 + choose(t, smaller(d - 1, n));
  describe(t, "n %zu, d %zu, k %zu\n", n, d, k);
  return valid_inputs(t, n, d, k);
}

/* `spoilt` is a call from with_fresh_outputs with something changed. */
static void expect_outcome(trial *t, const kernel *f, const call *valid, call spoilt,
                           aniso_status wanted, const char *fault, int place) {
  aniso_status status = f->invoke(&spoilt);
  if (status != wanted)
    fail_trial(t, "aniso_%s with %s (slot %d) gave status %d (%s), not %d", f->name, fault, place,
               status, aniso_strerror(status), wanted);
  if (wanted == ANISO_OK) return;
  call untouched = with_fresh_outputs(t, f, *valid);
  for (slot out = STATE; out <= THIRD_RESULT; out++)
    if (!spoilt.at[out]) spoilt.at[out] = untouched.at[out];
  if (!same_outputs(&untouched, &spoilt))
    fail_trial(t, "aniso_%s refused %s (slot %d) but changed an output", f->name, fault, place);
}

/* Runs f with `change`, a statement about the call c, and expects `wanted`. */
#define EXPECT_AFTER(change, wanted)                      \
  do {                                                    \
    call c = with_fresh_outputs(t, f, valid);             \
    change;                                               \
    expect_outcome(t, f, &valid, c, wanted, #change, -1); \
  } while (0)

static void expect_with_cell(trial *t, const kernel *f, const call *valid, slot place, double value,
                             aniso_status wanted) {
  call c = with_fresh_outputs(t, f, *valid);
  size_t count = c.count[place], where = random_below(t, 3);
  c.at[place] = copy_of(t, count, c.at[place]);
  c.at[place][where == 0 ? 0 : where == 1 ? count - 1 : random_below(t, count)] = value;
  const char *fault = isnan(value) ? "a NaN" : isinf(value) ? "an infinity" : "a bad value";
  expect_outcome(t, f, valid, c, wanted, fault, (int)place);
}

static void nan_and_infinity_are_told_apart(trial *t) {
  call valid = choose_inputs(t);
  slot first = t->variant ? FIRST_SCALAR : 0, end = t->variant ? INPUTS : FIRST_SCALAR;
  EACH_KERNEL(f) {
    for (slot place = first; place < end; place++) {
      if (!takes(f, (int)place)) continue;
      /* An infinite cost or KL is a result of another kernel, and passes through. */
      bool may_be_infinite = place == COST || place == STEP_KLS;
      double infinity = may_be_infinite || random_below(t, 2) ? INFINITY : -INFINITY;

      expect_with_cell(t, f, &valid, place, NAN, ANISO_NAN);
      expect_with_cell(t, f, &valid, place, infinity, may_be_infinite ? ANISO_OK : ANISO_INFINITE);
    }
  }
}

static aniso_status status_for_negative(slot place) {
  const uint64_t variances = BIT(VARIANCES_P) | BIT(VARIANCES_Q) | BIT(VALUES) | BIT(LEVELS) |
                             BIT(REST) | BIT(FLOOR) | BIT(FLOOR_Q);
  if (BIT(place) & variances) return ANISO_INDEFINITE;
  if (place == WEIGHTS) return ANISO_BAD_WEIGHTS;
  return place == STEP_KLS || place >= TRACE ? ANISO_BAD_ARGUMENT : ANISO_OK;
}

static void negative_amounts_are_refused(trial *t) {
  call valid = choose_inputs(t);
  double value = -choose_decades(t, -5, 5);
  EACH_KERNEL(f) {
    for (slot place = 0; place < INPUTS; place++)
      if (takes(f, (int)place) && status_for_negative(place) != ANISO_OK)
        expect_with_cell(t, f, &valid, place, value, status_for_negative(place));
  }
}

static void null_is_refused_unless_optional(trial *t) {
  call valid = choose_inputs(t);
  EACH_KERNEL(f) {
    for (slot place = 0; place < SLOTS; place++) {
      bool pointer = place < FIRST_SCALAR || place >= INPUTS;
      if (!pointer || !takes(f, (int)place)) continue;
      call c = with_fresh_outputs(t, f, valid);
      c.at[place] = NULL;
      expect_outcome(t, f, &valid, c, f->optional & BIT(place) ? ANISO_OK : ANISO_NULL_POINTER,
                     "a null pointer", (int)place);
    }
    if (is(f, "spectrum")) EXPECT_AFTER(c.without_rank = true, ANISO_NULL_POINTER);
  }
}

static void a_short_workspace_is_refused(trial *t) {
  call valid = choose_inputs(t);
  EACH_KERNEL(f) {
    if (!f->workspace) continue;
    EXPECT_AFTER(c.count[SCRATCH]--, ANISO_WORKSPACE_TOO_SMALL);
    EXPECT_AFTER(c.count[SCRATCH] = 0, ANISO_WORKSPACE_TOO_SMALL);
  }
}

/* The arrays stay small, so a kernel that trusted such a size would run off them. */
static void huge_sizes_are_refused(trial *t) {
  static const size_t sizes[] = {ANISO_MAX_CELLS + 1, SIZE_MAX / 8 + 1, SIZE_MAX / 2 + 1, SIZE_MAX};
  /* Each is allowed alone, but their product wraps around to 0. */
  const size_t half = (size_t)1 << 4 * sizeof(size_t), huge = sizes[choose(t, COUNT(sizes))];
  call valid = choose_inputs(t);
  EACH_KERNEL(f) {
    bool holds_d_cells = !takes(f, VALUES) && takes(f, SIZE_D);
    if (takes(f, SIZE_N)) EXPECT_AFTER(c.n = huge, ANISO_TOO_LARGE);
    if (holds_d_cells) EXPECT_AFTER(c.d = huge, ANISO_TOO_LARGE);
    if (takes(f, SQUARE)) EXPECT_AFTER(c.d = ANISO_MAX_ORDER + 1, ANISO_TOO_LARGE);
    if (takes(f, X)) EXPECT_AFTER(c.n = c.d = half, ANISO_TOO_LARGE);
    if (takes(f, DIRECTIONS)) EXPECT_AFTER(c.k = c.d = half, ANISO_TOO_LARGE);
    if (takes(f, SIZE_K)) EXPECT_AFTER(c.k = c.d = huge, ANISO_TOO_LARGE);
    if (is(f, "spectrum")) EXPECT_AFTER(c.n = c.d = ANISO_MAX_ORDER + 1, ANISO_TOO_LARGE);
    if (f->workspace) EXPECT(t, f->workspace(&(call){.n = huge, .d = huge, .k = huge}) == 0);
  }
  EXPECT(t, aniso_stream_size(ANISO_MAX_ORDER + 1) == 0 && aniso_stream_size(ANISO_MAX_ORDER) > 0);
}

static void sizes_and_options_must_agree(trial *t) {
  call valid = choose_inputs(t);
  EACH_KERNEL(f) {
    if (takes(f, OPTION)) EXPECT_AFTER(c.option = 3, ANISO_BAD_ARGUMENT);
    if (takes(f, VALUES) || takes(f, LEVELS)) EXPECT_AFTER(c.d = c.k - 1, ANISO_BAD_ARGUMENT);
    if (takes(f, BATCH)) EXPECT_AFTER(c.batch = 0, ANISO_BAD_ARGUMENT);
    if (takes(f, BATCH)) EXPECT_AFTER(c.batch = c.n + 1, ANISO_BAD_ARGUMENT);
    if (takes(f, ETA)) expect_with_cell(t, f, &valid, ETA, 0, ANISO_BAD_ARGUMENT);
    if (takes(f, SIGMA)) expect_with_cell(t, f, &valid, SIGMA, 0, ANISO_BAD_ARGUMENT);
    if (takes(f, FLOOR_Q)) expect_with_cell(t, f, &valid, FLOOR_Q, 0, ANISO_BAD_ARGUMENT);
    if (takes(f, FLOOR_Q) || is(f, "sample_costs"))
      expect_with_cell(t, f, &valid, FLOOR, 0, ANISO_BAD_ARGUMENT);
    if (is(f, "sample_costs") || is(f, "noise_dense") || is(f, "noise_draw"))
      expect_with_cell(t, f, &valid, LEVELS, 0, ANISO_BAD_ARGUMENT);
    if (is(f, "noise_fixed_prior")) {
      expect_with_cell(t, f, &valid, TRACE, 0, ANISO_BAD_ARGUMENT);
      double range = 0.001 * (double)(valid.d + sum_of(valid.k, valid.at[VALUES]) + 0.001);
      expect_with_cell(t, f, &valid, TRACE, range * (1 - 1e-12), ANISO_OK);
      expect_with_cell(t, f, &valid, TRACE, range * (1 + 1e-12), ANISO_TRACE_OUT_OF_RANGE);
    }
  }
}

static void too_little_data_is_refused(trial *t) {
  call valid = choose_inputs(t);
  double *zeros = filled(t, valid.n + valid.d * valid.d, 0), *lone = filled(t, valid.n, 0);
  lone[choose(t, valid.n)] = choose_decades(t, -300, 300);
  EACH_KERNEL(f) {
    if (takes(f, DDOF)) EXPECT_AFTER(c.ddof = c.n, ANISO_TOO_FEW_SAMPLES);
    if (takes(f, DDOF)) EXPECT_AFTER(c.ddof = SIZE_MAX, ANISO_TOO_FEW_SAMPLES);
    if ((takes(f, DDOF) && takes(f, X)) || strstr(f->name, "covariance_shrunk"))
      EXPECT_AFTER(c.n = c.k = 0, ANISO_TOO_FEW_SAMPLES);
    if (is(f, "fixed_prior_kappa")) EXPECT_AFTER(c.n = c.batch = 1, ANISO_TOO_FEW_SAMPLES);
    if (is(f, "covariance_weighted")) {
      EXPECT_AFTER(c.at[WEIGHTS] = zeros, ANISO_BAD_WEIGHTS);
      EXPECT_AFTER((c.at[WEIGHTS] = lone, c.ddof = 1), ANISO_TOO_FEW_SAMPLES);
    }
    if (is(f, "scale")) EXPECT_AFTER(c.at[COV_P] = zeros, ANISO_ZERO_TRACE);
    if (is(f, "noise_diagonal")) EXPECT_AFTER(c.at[VARIANCES_P] = zeros, ANISO_ZERO_TRACE);
    if (is(f, "noise_levels"))
      EXPECT_AFTER((c.at[VALUES] = c.at[REST] = zeros, c.option = ANISO_NOISE_SREC),
                   ANISO_ZERO_TRACE);
  }
}

/* Each kernel of a matrix, with `a` as each of its matrices in turn. */
static void expect_of_matrix(trial *t, call valid, double *a, double tolerance,
                             aniso_status wanted) {
  describe_matrix(t, "A", valid.d, valid.d, a);
  describe(t, "tolerance %g\n", tolerance);
  valid.at[TOLERANCE] = &tolerance;
  EACH_KERNEL(f) {
    if (takes(f, COV_P)) EXPECT_AFTER(c.at[COV_P] = a, wanted);
    if (takes(f, COV_Q)) EXPECT_AFTER(c.at[COV_Q] = a, wanted);
  }
}

static void choose_scale(trial *t, size_t d, double *a) {
  if (choose(t, 2)) scale_by_power_of_two(d * d, a, choose_int(t, -900, 900));
}

static void asymmetry_is_refused_past_the_tolerance(trial *t) {
  call valid = choose_inputs(t);
  size_t d = valid.d, i = choose(t, d), j = (i + 1 + choose(t, d - 1)) % d;
  double *a = definite_matrix(t, d, 2), flaw = choose_decades(t, -10, -4);
  double unit = sqrt(a[i * d + i] * a[j * d + j]), *rounded = copy_of(t, d * d, a);
  rounded[i * d + j] += 2 * DBL_EPSILON * unit;
  a[i * d + j] += flaw * unit;
  choose_scale(t, d, a);
  expect_of_matrix(t, valid, rounded, ANISO_DEFAULT_TOLERANCE, ANISO_OK);
  /* By default, what the caller's own arithmetic may have caused is repaired: up to √ε. */
  if (flaw < 1e-8) expect_of_matrix(t, valid, a, ANISO_DEFAULT_TOLERANCE, ANISO_OK);
  if (flaw > 2e-8) expect_of_matrix(t, valid, a, ANISO_DEFAULT_TOLERANCE, ANISO_ASYMMETRIC);
  expect_of_matrix(t, valid, a, flaw / 2, ANISO_ASYMMETRIC);
  expect_of_matrix(t, valid, a, flaw * 2, ANISO_OK);
}

static void indefinite_matrices_are_refused_past_the_tolerance(trial *t) {
  call valid = choose_inputs(t);
  size_t d = valid.d, negatives = 1 + choose(t, smaller(d - 1, 2));
  double *values = falling_values(t, d, 1), flaw = choose_decades(t, -7.5, -1);
  for (size_t i = d - negatives; i < d; i++) values[i] = -flaw;
  double *a = with_spectrum(t, d, values), least = INFINITY;
  for (size_t i = 0; i < d; i++) least = fmin(least, a[i * d + i]);
  choose_scale(t, d, a);
  expect_of_matrix(t, valid, a, ANISO_DEFAULT_TOLERANCE, ANISO_INDEFINITE);
  /* The KL scales the diagonal to 1 first, which magnifies the flaw by up to 1 / least. */
  double lenient = 10 * (double)d * flaw / least;
  if (lenient > 0 && lenient < 1e-4) expect_of_matrix(t, valid, a, lenient, ANISO_OK);
}

/* Forms that a check of the diagonal, of the determinant or of the pivots alone would let through. */
static void disguised_indefinite_matrices_are_refused(trial *t) {
  call valid = choose_inputs(t);
  size_t d = valid.d, i = choose(t, d), j = (i + 1 + choose(t, d - 1)) % d, form = choose(t, 5);
  double *a = filled(t, d * d, 0), rest = (double)choose(t, 2);
  for (size_t e = 0; e < d * d; e += d + 1) a[e] = form == 0 ? -1 : rest;
  if (form == 1) a[i * d + i] = -1;
  if (form >= 2) {
    a[i * d + i] = a[j * d + j] = form == 2 ? 0 : form == 3 ? 0.5 : 1e-300;
    a[i * d + j] = a[j * d + i] = form == 4 ? 1e300 : -1;
  }
  if (form < 4) choose_scale(t, d, a);
  expect_of_matrix(t, valid, a, ANISO_DEFAULT_TOLERANCE, ANISO_INDEFINITE);
}

static void covariances_of_few_samples_are_accepted(trial *t) {
  call valid = choose_inputs(t);
  size_t d = valid.d, n = 2 + choose(t, d - 1);
  double *x = catalogue_samples(t, n, d, choose(t, 2) ? SAMPLES_PLAIN : SAMPLES_OFFSET);
  double *cov = blank(t, d * d);
  if (choose(t, 2)) scale_columns(n, d, x, choose_units(t, d, 40));
  EXPECT_OK(t, aniso_covariance(n, d, x, 1, cov, WORK(t, aniso_covariance_workspace(n, d))));
  if (all_equal(d * d, cov, 0)) skip_trial(t);
  expect_of_matrix(t, valid, cov, ANISO_DEFAULT_TOLERANCE, ANISO_OK);
}

static void results_depend_on_the_inputs_alone(trial *t) {
  call valid = choose_inputs(t), saved = valid;
  for (slot place = 0; place <= OTHER_STATE; place++)
    saved.at[place] = copy_of(t, valid.count[place], valid.at[place]);
  EACH_KERNEL(f) {
    call first = with_fresh_outputs(t, f, valid), second = with_fresh_outputs(t, f, valid);
    second.count[SCRATCH] += 5;
    second.at[SCRATCH] = filled(t, second.count[SCRATCH], 3);
    expect_status(t, f->invoke(&first), ANISO_OK, f->name);
    expect_status(t, f->invoke(&second), ANISO_OK, f->name);
    if (!same_outputs(&first, &second)) fail_trial(t, "aniso_%s depends on its workspace", f->name);
  }
  for (slot place = 0; place <= OTHER_STATE; place++)
    EXPECT(t, same_bits(valid.count[place], valid.at[place], saved.at[place]));
}

typedef struct {
  call *calls; /* one for each kernel */
  pthread_barrier_t *start;
  size_t failures;
} worker;

static void *call_every_kernel(void *argument) {
  worker *w = argument;
  if (w->start) pthread_barrier_wait(w->start);
  for (size_t i = 0; i < kernel_count; i++)
    w->failures += kernels[i].invoke(w->calls + i) != ANISO_OK;
  return NULL;
}

static void threads_get_the_same_bits(trial *t) {
  call valid = choose_inputs(t);
  pthread_barrier_t start;
  pthread_t threads[THREADS];
  worker workers[THREADS + 1], *alone = &workers[THREADS];
  for (worker *w = workers; w <= alone; w++) {
    *w = (worker){allocate(t, kernel_count * sizeof(call)), w == alone ? NULL : &start, 0};
    for (size_t i = 0; i < kernel_count; i++)
      w->calls[i] = with_fresh_outputs(t, kernels + i, valid);
  }
  call_every_kernel(alone);
  EXPECT(t, pthread_barrier_init(&start, NULL, THREADS) == 0);
  for (size_t i = 0; i < THREADS; i++)
    EXPECT(t, pthread_create(threads + i, NULL, call_every_kernel, workers + i) == 0);
  for (size_t i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  pthread_barrier_destroy(&start);
  for (worker *w = workers; w < alone; w++) {
    EXPECT(t, w->failures == 0);
    for (size_t i = 0; i < kernel_count; i++)
      if (!same_outputs(w->calls + i, alone->calls + i))
        fail_trial(t, "aniso_%s differs between threads", kernels[i].name);
  }
}

static const property properties[] = {
    {"refusal.nan_in_arrays", nan_and_infinity_are_told_apart, 6, 40, false},
    {"refusal.nan_in_scalars", nan_and_infinity_are_told_apart, 2, 2, true},
    {"refusal.negative", negative_amounts_are_refused, 6, 20, 0},
    {"refusal.null", null_is_refused_unless_optional, 2, 2, 0},
    {"refusal.workspace", a_short_workspace_is_refused, 6, 40, 0},
    {"refusal.too_large", huge_sizes_are_refused, 2, 2, 0},
    {"refusal.arguments", sizes_and_options_must_agree, 4, 4, 0},
    {"refusal.too_little", too_little_data_is_refused, 4, 4, 0},
    {"refusal.asymmetric", asymmetry_is_refused_past_the_tolerance, 5, 40, 0},
    {"refusal.indefinite", indefinite_matrices_are_refused_past_the_tolerance, 6, 40, 0},
    {"refusal.disguised", disguised_indefinite_matrices_are_refused, 6, 40, 0},
    {"accepts.few_samples", covariances_of_few_samples_are_accepted, 8, 70, 0},
    {"calls.pure", results_depend_on_the_inputs_alone, 6, 70, 0},
    {"calls.threads", threads_get_the_same_bits, 4, 70, 0},
};

PROPERTY_MAIN(properties)
