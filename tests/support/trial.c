#include "support/trial.h"

#include <Random123/threefry.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under AddressSanitizer a fence would hide reads that it can catch. */
#ifdef TESTS_SANITIZED
enum { FENCE = 0 };
#else
enum { FENCE = 64 };
#endif
/* Eight of these make a NaN, so reading a fence is noticed as well. */
enum { FENCE_BYTE = 0xff, MOST_CELLS_SHOWN = 36 };
enum { CHOICES, DATA };

struct block {
  struct block *next;
  size_t bytes;
  unsigned char *memory;
};

static uint64_t next_bits(trial *t, int stream) {
  threefry2x64_ctr_t counter = {{2 * t->index + (uint64_t)stream, t->drawn[stream]++}};
  threefry2x64_key_t key = {{t->key[0], t->key[1]}};
  return threefry2x64(counter, key).v[0];
}

/* Strictly between 0 and 1. */
static double next_fraction(trial *t, int stream) {
  return ((double)(next_bits(t, stream) >> 12) + 0.5) * 0x1p-52;
}

size_t choose(trial *t, size_t count) {
  return (size_t)(next_fraction(t, CHOICES) * (double)count);
}

size_t choose_up_to(trial *t, size_t most) { return choose(t, most + 1); }

int choose_int(trial *t, int least, int most) {
  return least + (int)choose_up_to(t, (size_t)most - (size_t)least);
}

double choose_real(trial *t, double least, double most) {
  return least + (most - least) * next_fraction(t, CHOICES);
}

double choose_decades(trial *t, double least, double most) {
  return pow(10, choose_real(t, least, most));
}

double uniform(trial *t) { return next_fraction(t, DATA); }

double normal(trial *t) {
  double radius = sqrt(-2 * log(uniform(t)));
  return radius * cos(2 * M_PI * uniform(t));
}

size_t random_below(trial *t, size_t count) { return (size_t)(uniform(t) * (double)count); }

int random_int(trial *t, int least, int most) {
  return least + (int)random_below(t, (size_t)most - (size_t)least + 1);
}

void *allocate(trial *t, size_t bytes) {
  size_t whole = FENCE + bytes + FENCE;
  struct block *block = malloc(sizeof *block);
  unsigned char *memory = malloc(whole ? whole : 1);
  if (!block || !memory) abort();
  memset(memory, FENCE_BYTE, whole);
  *block = (struct block){t->blocks, bytes, memory};
  t->blocks = block;
  return memory + FENCE;
}

double *blank(trial *t, size_t count) { return allocate(t, count * sizeof(double)); }

double *filled(trial *t, size_t count, double value) {
  double *x = blank(t, count);
  for (size_t i = 0; i < count; i++) x[i] = value;
  return x;
}

double *copy_of(trial *t, size_t count, const double *x) {
  double *copy = blank(t, count);
  for (size_t i = 0; i < count; i++) copy[i] = x[i];
  return copy;
}

/* Returns whether every fence was intact. */
static bool release_blocks(trial *t) {
  bool intact = true;
  while (t->blocks) {
    struct block *block = t->blocks;
    const unsigned char *after = block->memory + FENCE + block->bytes;
    for (int i = 0; i < FENCE; i++)
      intact = intact && block->memory[i] == FENCE_BYTE && after[i] == FENCE_BYTE;
    t->blocks = block->next;
    free(block->memory);
    free(block);
  }
  return intact;
}

static void narrate(trial *t, const char *format, va_list arguments) {
  if (!t->narrated) return;
  size_t used = strlen(t->story);
  vsnprintf(t->story + used, sizeof t->story - used, format, arguments);
}

void describe(trial *t, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  narrate(t, format, arguments);
  va_end(arguments);
}

void describe_matrix(trial *t, const char *name, size_t rows, size_t columns, const double *x) {
  if (!t->narrated || !x) return;
  describe(t, "%s (%zu x %zu)", name, rows, columns);
  for (size_t i = 0; rows * columns <= MOST_CELLS_SHOWN && i < rows * columns; i++)
    describe(t, "%s %.17g", i == 0 ? ":" : i % columns ? "," : ";", x[i]);
  describe(t, "\n");
}

void fail_trial(trial *t, const char *format, ...) {
  /* The reason must fit, however long the story has grown. */
  t->story[STORY_LENGTH - 512] = '\0';
  va_list arguments;
  va_start(arguments, format);
  narrate(t, format, arguments);
  va_end(arguments);
  t->verdict = TRIAL_FAILED;
  longjmp(t->escape, 1);
}

void skip_trial(trial *t) {
  t->verdict = TRIAL_SKIPPED;
  longjmp(t->escape, 1);
}

void expect_status(trial *t, aniso_status got, aniso_status wanted, const char *call) {
  if (got == wanted) return;
  fail_trial(t, "%.*s gave status %d (%s), not %d", (int)strcspn(call, "("), call, got,
             aniso_strerror(got), wanted);
}

static double ratio_of(long double error, long double unit) {
  if (error == 0) return 0;
  long double ratio = fabsl(error) / unit;
  return ratio >= 0 && ratio < 1e300L ? (double)ratio : INFINITY;
}

static measure *find_measure(trial *t, const char *name) {
  for (measure *m = t->measures; m < t->measures + MOST_MEASURES; m++) {
    if (!m->name) *m = (measure){name, -1, -1};
    if (strcmp(m->name, name) == 0) return m;
  }
  fail_trial(t, "a property may have only %d measures", MOST_MEASURES);
}

void expect_ratio(trial *t, const char *name, long double error, long double unit) {
  double ratio = ratio_of(error, unit);
  if (t->measures) {
    measure *m = find_measure(t, name);
    m->ours = fmax(m->ours, ratio);
  }
  if (ratio >= RATIO_LIMIT)
    fail_trial(t, "%s: ratio %.3g (error %.3Lg, unit %.3Lg)", name, ratio, error, unit);
}

void note_peer(trial *t, const char *name, long double error, long double unit) {
  if (!t->measures) return;
  measure *m = find_measure(t, name);
  m->peer = fmax(m->peer, ratio_of(error, unit));
}

verdict run_trial(trial *t, void (*check)(trial *)) {
  t->drawn[CHOICES] = t->drawn[DATA] = 0;
  t->story[0] = '\0';
  t->verdict = TRIAL_PASSED;
  if (setjmp(t->escape) == 0) check(t);
  if (!release_blocks(t)) {
    describe(t, "\nsomething wrote outside an array");
    t->verdict = TRIAL_FAILED;
  }
  return t->verdict;
}
