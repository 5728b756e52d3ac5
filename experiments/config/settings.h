/* The settings of one run. docs/experiments.md explains each key. */
#ifndef LAB_SETTINGS_H
#define LAB_SETTINGS_H

#include <jansson.h>
#include <stdint.h>

#include "model/network.h"
#include "program/error.h"

enum { NOISE_NONE, NOISE_ISO, NOISE_EC, NOISE_SREC, NOISE_FIXED_PRIOR, NOISE_KRONECKER };
enum { TRACE_COVARIANCE, TRACE_HESSIAN, TRACE_ROOT, TRACE_REPLAY };
enum { BOUND_NONE, BOUND_PROPOSITION_1, BOUND_THEOREM_1 };
enum { BATCHES_FIXED, BATCHES_POISSON };

/* The KL of a bound is sampled once in this many steps. */
enum { BOUND_WINDOW = 10 };

/* Choices and switches are stored as counts, so that one table describes every key. */
typedef struct {
  const network_model *model; /* no key chooses it, since there is one */
  uint64_t noise, trace, steps, batch, seed;
  double eta, scale, prior_scale;
  uint64_t means, group, rank, floor, refresh, noise_every;
  uint64_t train_examples, test_examples, random_labels, evaluate_every;
  uint64_t bound, stop_at_bound;
  uint64_t spectrum_every, spectrum_means, spectrum_group, spectrum_index;
  uint64_t spectrum_roundoff, exact_spectrum;
  uint64_t batches, redraw_split, average, early_steps, early_refresh;
  double deviation;
} run_settings;

/* The values of the `paper` preset. Stored runs rely on them, so they never change. */
run_settings settings_defaults(void);

bool settings_set(run_settings *settings, const char *key, const char *value, io_error *error);

/* Fills in the values that depend on other keys, and refuses keys that contradict each other. */
bool settings_resolve(run_settings *settings, io_error *error);

/* Fails with "KEY is A there and B here" at the first key that differs. */
bool settings_match(const run_settings *there, const run_settings *here, io_error *error);

/* Extends a CRC-32 by the keys that differ from their defaults, so that a key added in a later
   version leaves the checksums of stored runs as they are. */
uint32_t settings_checksum(const run_settings *settings, uint32_t checksum);

/* The first step from `step` on at which the noise is rebuilt. It depends on no data. */
uint64_t settings_next_refresh(const run_settings *settings, uint64_t step);

/* The SREC run whose trace schedule `replay` follows. */
run_settings settings_leader(const run_settings *replay);
bool settings_can_lead(const run_settings *settings);

json_t *settings_to_json(const run_settings *settings);
bool settings_from_json(json_t *object, run_settings *settings, io_error *error);

#endif
