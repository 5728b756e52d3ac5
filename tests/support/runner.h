/* Runs properties under cmocka: seeded cases, a smaller failing case, and the command to replay it. */
#ifndef TESTS_SUPPORT_RUNNER_H
#define TESTS_SUPPORT_RUNNER_H

#include "support/trial.h"

/* The first cases take each size up to `usual`, then the sizes on both sides of each likely block
   size up to `largest`. Of the rest, three in four are at most `usual`. */
typedef struct {
  const char *name;
  void (*check)(trial *);
  size_t usual, largest;
  int variant;
} property;

#define NOT_SET SIZE_MAX

typedef struct {
  size_t seed, cases;
  size_t only_case, only_size; /* or NOT_SET */
  bool with_peer;
} run_settings;

typedef struct {
  bool held;
  size_t passed, skipped;
  measure measures[MOST_MEASURES];
  char complaint[STORY_LENGTH + 512];
} run_result;

/* A property holds if no case fails and more cases pass than are skipped. */
void run_property(const property *p, const run_settings *settings, run_result *result);

/* Reads ANISO_SEED, ANISO_CASES, ANISO_CASE, ANISO_SIZE and ANISO_REPORT. False if one is bad. */
bool read_settings(run_settings *settings);

/* The main function of a suite. ANISO_FILTER, a glob, must match some part of a name. */
int run_properties(const char *program, const property *properties, size_t count);

/* A cmocka test that runs `check` once: for a unit test that wants a trial's helpers. */
void run_single_trial(void **state);
#define SINGLE_TRIAL(function)                                                   \
  {                                                                              \
#function, run_single_trial, NULL, NULL, &(property) { .check = (function) } \
  }

#define PROPERTY_MAIN(properties)                                  \
  int main(int argc, char **argv) {                                \
    (void)argc;                                                    \
    return run_properties(argv[0], properties, COUNT(properties)); \
  }

#endif
