/* A run's random choices. Each is a function of the seed, its purpose and the step, so no choice
   disturbs another, and a checkpoint needs no generator state. */
#ifndef LAB_PICKER_H
#define LAB_PICKER_H

#include "model/network.h"
#include "program/error.h"

/* Philox streams. Their numbers are part of what a seed means: add new ones at the end. */
typedef enum {
  STREAM_PARAMETERS,
  STREAM_BATCH,
  STREAM_MEANS,
  STREAM_DIRECTIONS,
  STREAM_FLOOR,
  STREAM_RELABELLED,
  STREAM_NEW_LABELS,
  STREAM_PROBES,
  STREAM_PROBE_LABELS,
  STREAM_SPECTRUM,
  STREAM_MISSING,
  STREAM_STAND_IN,
  STREAM_KL_STEP,
  STREAM_KL_EXAMPLES,
  STREAM_POISSON,
  STREAM_SPLIT
} random_stream;

typedef struct {
  uint64_t seed;
  uint32_t *order;  /* 0, 1, 2... between calls */
  uint32_t *chosen; /* the indices of the latest pick */
} example_picker;

/* `capacity` is the size of the largest set to pick from. */
bool picker_create(example_picker *picker, uint64_t seed, size_t capacity, io_error *error);
void picker_free(example_picker *picker);

/* The number of a step's draw `i` in its stream. */
uint64_t picker_index(uint64_t step, size_t i);

/* `count` examples of `set`, or all if it has fewer, without replacement and in random order. The
   result lasts until the next pick. */
network_examples picker_choose(example_picker *picker, random_stream stream, uint64_t step,
                               network_examples set, size_t count);

#endif
