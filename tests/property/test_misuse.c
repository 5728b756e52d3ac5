/* Calls that the contracts rule out: arrays that overlap, and rounding that is not to-nearest.
   Every kernel must refuse them before it writes, or give the answer of a proper call. */
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "aniso.h"
#include "support/calls.h"
#include "support/catalogue.h"
#include "support/runner.h"

static const char *const slot_names[SLOTS] = {[X] = "x",
                                              [WEIGHTS] = "weights",
                                              [COV_P] = "cov_p",
                                              [COV_Q] = "cov_q",
                                              [MEAN_P] = "mean_p",
                                              [MEAN_Q] = "mean_q",
                                              [VARIANCES_P] = "variances_p",
                                              [VARIANCES_Q] = "variances_q",
                                              [DIRECTIONS] = "directions",
                                              [FACTOR_Q] = "factor_q",
                                              [VALUES] = "values",
                                              [LEVELS] = "levels",
                                              [NORMALS] = "normals",
                                              [LAYERED_NOISE] = "noise",
                                              [STEP_KLS] = "step_kls",
                                              [ANY_SQUARE] = "a",
                                              [GAUSSIAN] = "gaussian",
                                              [OTHER_STATE] = "other",
                                              [STATE] = "state",
                                              [RESULT] = "result 1",
                                              [SECOND_RESULT] = "result 2",
                                              [THIRD_RESULT] = "result 3",
                                              [SCRATCH] = "work"};

/* An output may lie anyhow across an input, but for these pairs. Some of them must still work when
   both arrays start at the same cell. */
static const struct {
  const char *kernel;
  slot written, input;
  bool same_start_works;
} exceptions[] = {
    {"stream_merge", STATE, OTHER_STATE, true},
    {"stream_mean", RESULT, STATE, true},
    {"stream_covariance", RESULT, STATE, false},
    {"spectrum", RESULT, X, false},
    {"scale", RESULT, COV_P, true},
    {"sqrt_batch", RESULT, COV_P, true},
    {"kl_batch", RESULT, COV_P, false},
    {"kl_batch", RESULT, COV_Q, false},
    {"kl_batch", RESULT, MEAN_P, false},
    {"kl_batch", RESULT, MEAN_Q, false},
    {"covariance_batch", RESULT, X, false},
    {"gaussian_fit", RESULT, MEAN_P, false},
    {"gaussian_draw", RESULT, GAUSSIAN, false},
    {"gaussian_whiten", RESULT, GAUSSIAN, false},
    {"gaussian_mahalanobis", RESULT, GAUSSIAN, false},
    {"gaussian_log_density", RESULT, GAUSSIAN, false},
    {"noise_draw", RESULT, X, true},
    {"noise_draw", RESULT, DIRECTIONS, false},
    {"noise_draw_diagonal", RESULT, X, true},
    {"noise_draw_diagonal", RESULT, VARIANCES_P, false},
};

static bool must_work(const kernel *f, slot written, slot other, ptrdiff_t offset) {
  for (size_t i = 0; i < COUNT(exceptions); i++)
    if (strcmp(exceptions[i].kernel, f->name) == 0 && exceptions[i].written == written &&
        exceptions[i].input == other)
      return exceptions[i].same_start_works && offset == 0;
  return written != SCRATCH && other < STATE;
}

static bool is_array_of(const kernel *f, slot place) {
  return slot_names[place] && takes(f, (int)place);
}

static bool is_written(const kernel *f, slot place) {
  return place == STATE ? !takes(f, RESULT) : place > STATE;
}

/* The same call on copies of its arrays, which are therefore apart. */
static call on_copies(trial *t, const kernel *f, call c) {
  for (slot place = 0; place < SLOTS; place++)
    if (is_array_of(f, place)) c.at[place] = copy_of(t, c.count[place], c.at[place]);
  return c;
}

/* Moves two arrays into one block, with `written` starting `offset` cells after `other`. */
static call overlaid(trial *t, call c, slot written, slot other, ptrdiff_t offset) {
  double *start = blank(t, 2 * c.count[written] + c.count[other]) + c.count[written];
  c.at[other] = memcpy(start, c.at[other], c.count[other] * sizeof *start);
  if (written == STATE) memcpy(start + offset, c.at[STATE], c.count[STATE] * sizeof *start);
  c.at[written] = start + offset;
  return c;
}

static bool nothing_changed(const kernel *f, const call *c, const call *before) {
  for (slot place = 0; place < SCRATCH; place++)
    if (is_array_of(f, place) && !same_bits(c->count[place], c->at[place], before->at[place]))
      return false;
  return c->rank == before->rank;
}

/* Not bit for bit: OpenBLAS may round otherwise at another alignment. */
static bool outputs_agree(const kernel *f, const call *c, const call *proper) {
  for (slot place = STATE; place < SCRATCH; place++) {
    if (!is_array_of(f, place) || !is_written(f, place)) continue;
    const double *got = c->at[place], *wanted = proper->at[place];
    double size = 0;
    for (size_t e = 0; e < c->count[place]; e++) size = fmax(size, fabs(wanted[e]));
    for (size_t e = 0; e < c->count[place]; e++)
      if (got[e] != wanted[e] && !(fabs(got[e] - wanted[e]) <= 1e-11 * size)) return false;
  }
  return c->rank == proper->rank;
}

typedef enum { RIGHT, REFUSED, WRONG, REFUSED_LATE } outcome;

static outcome try_overlaid(trial *t, const kernel *f, const call *valid, slot written, slot other,
                            ptrdiff_t offset) {
  call c = overlaid(t, on_copies(t, f, *valid), written, other, offset);
  call before = on_copies(t, f, c), proper = on_copies(t, f, c);
  aniso_status status = f->invoke(&c);
  if (status == ANISO_OVERLAP) return nothing_changed(f, &c, &before) ? REFUSED : REFUSED_LATE;
  /* A state that is laid over an input may spoil it, and then both calls refuse. */
  if (status != f->invoke(&proper)) return WRONG;
  return status != ANISO_OK || outputs_agree(f, &c, &proper) ? RIGHT : WRONG;
}

static void expect_of_pair(trial *t, const kernel *f, const call *valid, slot written, slot other) {
  static const char *const faults[] = {[REFUSED] = "was refused, but must work",
                                       [WRONG] = "gave a wrong answer or status",
                                       [REFUSED_LATE] = "was refused after it wrote"};
  ptrdiff_t first = -(ptrdiff_t)valid->count[written], last = (ptrdiff_t)valid->count[other];
  ptrdiff_t between = first + 1 + (ptrdiff_t)random_below(t, (size_t)(last - first - 1));
  /* At `first` and `last` the arrays only touch. The cases take the offsets in turn. */
  const ptrdiff_t offsets[] = {0, first + 1, last - 1, first, last, 1, -1, between};
  ptrdiff_t offset = offsets[(t->index + written + other) % COUNT(offsets)];
  outcome found = try_overlaid(t, f, valid, written, other, offset);
  bool wanted = offset == first || offset == last || must_work(f, written, other, offset);
  if (found == RIGHT || (found == REFUSED && !wanted)) return;
  fail_trial(t, "aniso_%s, with %s (%td cells) starting %td cells after %s (%td cells), %s",
             f->name, slot_names[written], -first, offset, slot_names[other], last, faults[found]);
}

static void expect_of_overlaps(trial *t, const kernel *f, const call *valid) {
  for (slot written = STATE; written < SLOTS; written++) {
    if (!is_array_of(f, written) || !is_written(f, written)) continue;
    for (slot other = 0; other < written; other++)
      if (is_array_of(f, other)) expect_of_pair(t, f, valid, written, other);
  }
}

typedef struct {
  const char *name;
  int mode;
  unsigned vector_mode;
} rounding;

static const rounding roundings[] = {
    {"FE_UPWARD", FE_UPWARD, 0},
    {"FE_DOWNWARD", FE_DOWNWARD, 0},
    {"FE_TOWARDZERO", FE_TOWARDZERO, 0},
#ifdef __x86_64__
    /* Doubles follow MXCSR, while fegetround reads the x87 unit. */
    {"_MM_ROUND_UP", FE_TONEAREST, _MM_ROUND_UP},
    {"_MM_ROUND_DOWN", FE_TONEAREST, _MM_ROUND_DOWN},
    {"_MM_ROUND_TOWARD_ZERO", FE_TONEAREST, _MM_ROUND_TOWARD_ZERO},
#endif
};

static aniso_status invoke_under(const rounding *r, const kernel *f, call *c) {
  fesetround(r->mode);
#ifdef __x86_64__
  if (r->vector_mode) _MM_SET_ROUNDING_MODE(r->vector_mode);
#endif
  aniso_status status = f->invoke(c);
  fesetround(FE_TONEAREST);
  return status;
}

static void expect_of_roundings(trial *t, const kernel *f, const call *valid) {
  call proper = on_copies(t, f, *valid);
  expect_status(t, f->invoke(&proper), ANISO_OK, f->name);
  for (const rounding *r = roundings; r < roundings + COUNT(roundings); r++) {
    call c = on_copies(t, f, *valid);
    aniso_status status = invoke_under(r, f, &c);
    if (status == ANISO_ROUNDING_MODE ? nothing_changed(f, &c, valid)
                                      : status == ANISO_OK && same_outputs(&c, &proper))
      continue;
    fail_trial(t, "aniso_%s under %s gave status %d (%s) and other outputs", f->name, r->name,
               status, aniso_strerror(status));
  }
}

static call choose_call(trial *t, const kernel *f) {
  /* The low-rank KL takes the rows as a factor, and is cubic in their number. */
  bool few_rows = choose(t, 16) || strstr(f->name, "low_rank");
  size_t d = t->size + 2, n = 2 + choose_up_to(t, few_rows ? 2 * d : 600);
  size_t k = 1 + choose(t, smaller(d - 1, n));
  describe(t, "n %zu, d %zu, k %zu\n", n, d, k);
  return with_fresh_outputs(t, f, valid_inputs(t, n, d, k));
}

static void misuse_is_refused_or_harmless(trial *t) {
  const kernel *f = kernels + t->variant;
  call valid = choose_call(t, f);
  expect_of_roundings(t, f, &valid);
  expect_of_overlaps(t, f, &valid);
}

int main(int argc, char **argv) {
  (void)argc;
  property properties[kernel_count];
  char names[kernel_count][48];
  for (size_t i = 0; i < kernel_count; i++) {
    snprintf(names[i], sizeof names[i], "misuse.%s", kernels[i].name);
    properties[i] = (property){names[i], misuse_is_refused_or_harmless, 3, 10, (int)i};
  }
  return run_properties(argv[0], properties, kernel_count);
}
