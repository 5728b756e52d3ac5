/* Every public kernel behind one signature, for the properties that all of them share. */
#ifndef TESTS_SUPPORT_CALLS_H
#define TESTS_SUPPORT_CALLS_H

#include "support/trial.h"

/* The arguments that hold doubles. A scalar is an array of one. */
typedef enum {
  X,
  WEIGHTS,
  COV_P,
  COV_Q,
  ANY_SQUARE,
  MEAN_P,
  MEAN_Q,
  VARIANCES_P,
  VARIANCES_Q,
  DIRECTIONS,
  FACTOR_Q,
  VALUES,
  LEVELS,
  NORMALS,
  LAYERED_NOISE,
  STEP_KLS,
  FIRST_SCALAR,
  TOLERANCE = FIRST_SCALAR,
  POWER,
  TRACE,
  REST,
  FLOOR,
  FLOOR_Q,
  KAPPA,
  SIGMA,
  ETA,
  SMOOTHNESS,
  GRADIENT_NORM,
  GRADIENT_TRACE,
  COST,
  LOSS_RANGE,
  INPUTS,
  GAUSSIAN = INPUTS,
  OTHER_STATE,
  STATE,
  RESULT,
  SECOND_RESULT,
  THIRD_RESULT,
  SCRATCH,
  SLOTS
} slot;

/* Beside the slots, a kernel's mask names the sizes and options that it takes. */
enum { SIZE_N = SLOTS, SIZE_D, SIZE_K, DDOF, BATCH, OPTION, SQUARE };
#define BIT(place) ((uint64_t)1 << (place))

typedef struct {
  size_t n, d, k, ddof, batch, rank;
  int option;
  bool without_rank;
  double *at[SLOTS];
  size_t count[SLOTS];
} call;

/* The number of cells in a result. */
typedef enum {
  NO_CELLS,
  ONE,
  BY_N,
  BY_D,
  BY_K,
  LEAST_OF_N_D,
  N_BY_D,
  K_BY_D,
  D_BY_D,
  LAYERED,
  FITTED
} extent;

typedef struct {
  const char *name;
  aniso_status (*invoke)(call *);
  size_t (*workspace)(const call *); /* or null */
  uint64_t takes, optional;
  extent results[3];
} kernel;

extern const kernel kernels[];
extern const size_t kernel_count;

static inline bool takes(const kernel *f, int place) {
  if (place >= RESULT && place <= THIRD_RESULT) return f->results[place - RESULT] != NO_CELLS;
  return place == SCRATCH ? f->workspace != NULL : f->takes & BIT(place);
}

/* Inputs that every kernel accepts, for 1 ≤ k < d and k ≤ n. */
call valid_inputs(trial *t, size_t n, size_t d, size_t k);
/* The same call with blank results, a copy of the stream's state, and a workspace, of exact sizes. */
call with_fresh_outputs(trial *t, const kernel *f, call c);
/* Whether two calls have the same bits in their results and state. */
bool same_outputs(const call *a, const call *b);

#endif
