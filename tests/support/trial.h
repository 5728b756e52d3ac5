/* One case of a property: its size, its random numbers, its memory and its verdict. */
#ifndef TESTS_SUPPORT_TRIAL_H
#define TESTS_SUPPORT_TRIAL_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "aniso/status.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* LAPACK's threshold for an error that is divided by size, norm and epsilon. */
#define RATIO_LIMIT 30

enum { MOST_MEASURES = 8, STORY_LENGTH = 4096 };

typedef enum { TRIAL_PASSED, TRIAL_FAILED, TRIAL_SKIPPED } verdict;

/* The worst ratio of one measure, ours and the peer's; negative until one is seen. */
typedef struct {
  const char *name;
  double ours, peer;
} measure;

typedef struct {
  size_t size;
  size_t index;
  int variant;
  bool with_peer; /* the accuracy report wants LAPACKE's ratios too */
  bool narrated;  /* `story` is wanted, as it is once a case has failed */
  uint64_t key[2];
  measure *measures; /* MOST_MEASURES of them, or null */
  char story[STORY_LENGTH];

  uint64_t drawn[2];
  struct block *blocks;
  verdict verdict;
  jmp_buf escape;
} trial;

verdict run_trial(trial *t, void (*check)(trial *));

/* Choices shape a case. They have their own stream, so a case keeps its kind as it shrinks. */
size_t choose(trial *t, size_t count);
size_t choose_up_to(trial *t, size_t most);
int choose_int(trial *t, int least, int most);
double choose_real(trial *t, double least, double most);
/* 10^x, x being uniform between the two. */
double choose_decades(trial *t, double least, double most);

/* Data fills it. */
double uniform(trial *t);
double normal(trial *t);
size_t random_below(trial *t, size_t count);
int random_int(trial *t, int least, int most);

/* Memory that lives until the case ends. A write just outside it fails the case. */
void *allocate(trial *t, size_t bytes);
/* Filled with NaN, so that a cell that is read before it is written spoils the result. */
double *blank(trial *t, size_t count);
/* The last two arguments of a kernel: a blank workspace of exactly this size. */
#define WORK(t, size) blank(t, size), (size)
double *filled(trial *t, size_t count, double value);
double *copy_of(trial *t, size_t count, const double *x);

/* These add to the story that a failure prints. Large matrices are left out. */
void describe(trial *t, const char *format, ...) PRINTF_LIKE(2);
void describe_matrix(trial *t, const char *name, size_t rows, size_t columns, const double *x);

_Noreturn void fail_trial(trial *t, const char *format, ...) PRINTF_LIKE(2);
/* For a case that does not apply. It counts as no pass. */
_Noreturn void skip_trial(trial *t);

#define EXPECT(t, condition) \
  ((condition) ? (void)0 : fail_trial(t, "%s:%d: %s is false", __FILE__, __LINE__, #condition))
#define EXPECT_STATUS(t, call, wanted) expect_status(t, call, wanted, #call)
#define EXPECT_OK(t, call) expect_status(t, call, ANISO_OK, #call)
void expect_status(trial *t, aniso_status got, aniso_status wanted, const char *call);

/* Fails unless error / unit is under RATIO_LIMIT. No error at all passes even with a unit of 0. */
void expect_ratio(trial *t, const char *name, long double error, long double unit);
/* Records the same ratio for the peer, which cannot fail. */
void note_peer(trial *t, const char *name, long double error, long double unit);

#endif
