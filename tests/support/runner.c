#include "support/runner.h"

#include <errno.h>
#include <fnmatch.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/cmocka.h"

enum { DEFAULT_SEED = 1, DEFAULT_CASES = 250, MOST_PROPERTIES = 64 };

static const size_t block_sizes[] = {8,  16,  24,  32,  48,   64,   80,
                                     96, 128, 256, 512, 1024, 2048, 4096};

static const char *suite_name = "property";
static run_settings suite_settings;
/* The command for the case under way, ready for a crash to print; empty between cases. */
static char replay_command[384];

static uint64_t hash_of(const char *text) {
  uint64_t hash = 0;
  for (; *text; text++) hash = hash * 1000003 + (unsigned char)*text;
  return hash;
}

static size_t scheduled_size(const property *p, const trial *t) {
  if (t->index <= p->usual) return t->index;
  size_t rung = p->usual;
  for (size_t i = 0; i < 2 * COUNT(block_sizes); i++) {
    size_t size = block_sizes[i / 2] + i % 2;
    if (size > p->usual && size < p->largest && ++rung == t->index) return size;
  }
  if (++rung == t->index) return p->largest;

  trial dice = {.index = t->index, .key = {t->key[0], ~t->key[1]}};
  if (random_below(&dice, 4) > 0) return random_below(&dice, p->usual + 1);
  /* The chance of passing a size falls as its square, which keeps cubic work affordable. */
  return (size_t)fmin((double)(p->usual + 1) / sqrt(uniform(&dice)), (double)p->largest);
}

static void write_replay_command(const property *p, const trial *t) {
  snprintf(replay_command, sizeof replay_command,
           "replay: make test SUITE=%s FILTER=%s SEED=%zu CASE=%zu SIZE=%zu\n", suite_name, p->name,
           (size_t)t->key[0], t->index, t->size);
}

static verdict run_at_size(const property *p, trial *t, size_t size) {
  t->size = size;
  write_replay_command(p, t);
  return run_trial(t, p->check);
}

/* Climbs from 0 in growing steps to the first size that fails, then steps down while it still does. */
static size_t smallest_failing_size(const property *p, trial *t) {
  size_t failing = t->size;
  for (size_t size = 0; size < failing; size += 1 + size / 8)
    if (run_at_size(p, t, size) == TRIAL_FAILED) failing = size;
  while (failing > 0 && run_at_size(p, t, failing - 1) == TRIAL_FAILED) failing--;
  return failing;
}

static void explain_failure(const property *p, trial *t, bool shrink, run_result *result) {
  size_t first_size = t->size;
  t->measures = NULL;
  size_t size = shrink ? smallest_failing_size(p, t) : first_size;
  t->narrated = true;
  run_at_size(p, t, size);
  snprintf(result->complaint, sizeof result->complaint,
           "%s failed at size %zu (first at %zu)\n%s\n%s", p->name, size, first_size, t->story,
           replay_command);
}

void run_property(const property *p, const run_settings *settings, run_result *result) {
  *result = (run_result){.held = true};
  trial t = {.variant = p->variant,
             .with_peer = settings->with_peer,
             .key = {settings->seed, hash_of(p->name)},
             .measures = result->measures};
  bool one_case = settings->only_case != NOT_SET, one_size = settings->only_size != NOT_SET;
  for (size_t i = 0; result->held && i < (one_case ? 1 : settings->cases); i++) {
    t.index = one_case ? settings->only_case : i;
    verdict outcome = run_at_size(p, &t, one_size ? settings->only_size : scheduled_size(p, &t));
    result->passed += outcome == TRIAL_PASSED;
    result->skipped += outcome == TRIAL_SKIPPED;
    result->held = outcome != TRIAL_FAILED;
    if (!result->held) explain_failure(p, &t, !one_size, result);
  }
  replay_command[0] = '\0';
  if (result->held && result->passed <= result->skipped) {
    result->held = false;
    snprintf(result->complaint, sizeof result->complaint, "%s: %zu cases passed, %zu skipped\n",
             p->name, result->passed, result->skipped);
  }
}

static bool read_count(const char *variable, size_t *value) {
  const char *text = getenv(variable);
  if (!text || !*text) return true;
  errno = 0;
  *value = strtoul(text, NULL, 10);
  if (errno == 0 && text[strspn(text, "0123456789")] == '\0') return true;
  fprintf(stderr, "%s is '%s'; it must be a whole number\n", variable + strlen("ANISO_"), text);
  return false;
}

bool read_settings(run_settings *settings) {
  *settings =
      (run_settings){DEFAULT_SEED, DEFAULT_CASES, NOT_SET, NOT_SET, getenv("ANISO_REPORT") != NULL};
  return read_count("ANISO_SEED", &settings->seed) && read_count("ANISO_CASES", &settings->cases) &&
         read_count("ANISO_CASE", &settings->only_case) &&
         read_count("ANISO_SIZE", &settings->only_size);
}

static void test_property(void **state) {
  const property *p = *state;
  run_result result;
  run_property(p, &suite_settings, &result);
  printf("%zu cases\n", result.passed);
  for (size_t i = 0; suite_settings.with_peer && i < MOST_MEASURES; i++) {
    const measure *m = &result.measures[i];
    if (m->name)
      printf("ratio\t%s\t%s\t%s\t%g\t%g\n", aniso_backend(), p->name, m->name, m->ours, m->peer);
  }
  fputs(result.complaint, stdout);
  fflush(stdout);
  if (!result.held) fail();
}

void run_single_trial(void **state) {
  const property *p = *state;
  trial t = {.narrated = true};
  if (run_trial(&t, p->check) != TRIAL_PASSED) fail_msg("%s", t.story);
}

static void print_unfinished_case(int signal_number) {
  (void)signal_number;
  if (write(STDOUT_FILENO, replay_command, strlen(replay_command)) >= 0) replay_command[0] = '\0';
}

/* cmocka catches a segmentation fault and comes here. */
static int after_property(void **state) {
  (void)state;
  print_unfinished_case(0);
  return 0;
}

static bool is_chosen(const char *name) {
  const char *filter = getenv("ANISO_FILTER");
  char pattern[256];
  snprintf(pattern, sizeof pattern, "*%s*", filter ? filter : "");
  return fnmatch(pattern, name, 0) == 0;
}

int run_properties(const char *program, const property *properties, size_t count) {
  const char *slash = strrchr(program, '/');
  suite_name = slash ? slash + 1 : program;
  if (count > MOST_PROPERTIES || !read_settings(&suite_settings)) return EXIT_FAILURE;
  /* The sanitizers end in abort. */
  sigaction(SIGABRT, &(struct sigaction){.sa_handler = print_unfinished_case}, NULL);

  struct CMUnitTest tests[MOST_PROPERTIES];
  size_t chosen = 0;
  for (const property *p = properties; p < properties + count; p++)
    if (is_chosen(p->name))
      tests[chosen++] =
          (struct CMUnitTest){p->name, test_property, NULL, after_property, (void *)p};
  return _cmocka_run_group_tests(suite_name, tests, chosen, NULL, NULL) != 0;
}
