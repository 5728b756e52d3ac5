/* The tuned path: runs blocks of SLOTS examples through the layers. One source serves every vector
   width; lanes.h lists what the including file supplies. */
#ifndef ANISO_MODEL_TUNED_PASSES_H
#define ANISO_MODEL_TUNED_PASSES_H

#include "model/softmax.h"
#include "model/tuned/dense.h"

typedef struct {
  conv1_weights conv1;
  conv2_weights conv2;
  const float *parameters;
} tuned_weights;

typedef struct {
  conv1_state conv1[ABREAST];
  conv2_half halves[ABREAST];
  pooled_maps pooled; /* values going forward, and slopes coming back */
  dense_state dense;
  conv2_chunk chunk;
  dense_record records[CHUNK * SLOTS];
  conv1_sums sums1;
  conv2_sums sums2;
} tuned_scratch;

/* The examples in a block's first `used` slots. An idle slot repeats the first, with no weight. */
typedef struct {
  size_t first, step, used;
} block_members;

/* A lone row spreads its examples over the slots. Otherwise each row has a slot to itself. */
static size_t task_blocks(const gradient_task *task) {
  return task->row_count == 1 ? (task->group + SLOTS - 1) / SLOTS : task->group;
}

static block_members task_block(const gradient_task *task, size_t block) {
  if (task->row_count > 1)
    return (block_members){task->first + block, task->group, task->row_count};
  size_t done = block * SLOTS;
  return (block_members){task->first + done, 1, smaller(SLOTS, task->group - done)};
}

static void find_images(const network_examples *examples, block_members members,
                        const uint8_t *images[SLOTS]) {
  for (size_t slot = 0; slot < SLOTS; slot++) {
    size_t offset = slot < members.used ? slot * members.step : 0;
    images[slot] = example_image(examples, members.first + offset);
  }
}

/* A batch's images are scattered through memory, so they are fetched a step ahead. */
INLINE void prefetch_images(const gradient_task *task, size_t block) {
  if (block >= task_blocks(task)) return;
  const uint8_t *images[SLOTS];
  find_images(&task->examples, task_block(task, block), images);
  for (size_t slot = 0; slot < SLOTS; slot++) {
    for (size_t i = 0; i < NETWORK_PIXELS; i += 64) __builtin_prefetch(images[slot] + i, 0, 2);
  }
}

/* Runs the task's blocks from `first` on, abreast. They then wait in the chunk from `place` on. */
INLINE void forward(const tuned_weights *weights, tuned_scratch *s, const gradient_task *task,
                    size_t first, size_t blocks, size_t place, float (*logits)[CLASSES]) {
  for (size_t b = 0; b < blocks; b++) {
    const uint8_t *images[SLOTS];
    find_images(&task->examples, task_block(task, first + b), images);
    conv1_load(images, &s->conv1[b]);
    prefetch_images(task, first + b + 1);
    (task->rows ? conv1_forward : conv1_infer)(&weights->conv1, &s->conv1[b], s->pooled);
    conv2_enter(s->pooled, &s->halves[b]);
  }
  conv2_mix(&weights->conv2, s->halves, blocks, &s->chunk, place);
  for (size_t b = 0; b < blocks; b++) {
    conv2_leave(&weights->conv2, &s->halves[b], s->dense.features[b]);
  }
  dense_forward(weights->parameters, &s->dense, blocks, logits);
}

INLINE void backward(const tuned_weights *weights, tuned_scratch *s, size_t blocks, size_t place) {
  dense_backward(weights->parameters, s->records + place * SLOTS, blocks, &s->dense);
  for (size_t b = 0; b < blocks; b++) {
    dense_remember(&s->dense, b, s->records + (place + b) * SLOTS);
    conv2_leave_back(s->dense.feature_slopes[b], &s->halves[b], &s->sums2);
  }
  conv2_mix_back(&weights->conv2, s->halves, blocks, &s->chunk, place);
  for (size_t b = 0; b < blocks; b++) {
    conv2_enter_back(&s->halves[b], s->pooled);
    conv1_backward(&s->conv1[b], s->pooled, &s->sums1);
  }
}

/* Both passes. Returns the summed loss. */
STAGE double train_blocks(const tuned_weights *weights, tuned_scratch *s, const gradient_task *task,
                          size_t first, size_t blocks, size_t place) {
  float logits[ABREAST * SLOTS][CLASSES];
  double loss = 0;
  forward(weights, s, task, first, blocks, place, logits);
  for (size_t i = 0; i < blocks * SLOTS; i++) {
    block_members members = task_block(task, first + i / SLOTS);
    float *slopes = s->records[place * SLOTS + i].logit_slopes;
    if (i % SLOTS < members.used) {
      size_t label = example_label(&task->examples, members.first + i % SLOTS * members.step);
      loss += softmax_slopes(logits[i], label, task->weight, slopes);
    } else {
      memset(slopes, 0, CLASSES * sizeof *slopes);
    }
  }
  backward(weights, s, blocks, place);
  return loss;
}

STAGE void accumulate_chunk(tuned_scratch *s, const gradient_task *task, size_t blocks,
                            bool fresh) {
  conv2_accumulate(&s->chunk, blocks, fresh, &s->sums2);
  for (size_t row = 0; row < task->row_count; row++) {
    record_list records = task->row_count == 1 ? (record_list){s->records, blocks * SLOTS, 1}
                                               : (record_list){s->records + row, blocks, SLOTS};
    dense1_accumulate(records, fresh, task->rows + row * NETWORK_PARAMETERS);
    dense2_accumulate(records, fresh, task->rows + row * NETWORK_PARAMETERS);
  }
}

STAGE void tuned_prepare(const float *parameters, void *storage) {
  tuned_weights *weights = storage;
  weights->parameters = parameters;
  conv1_prepare(parameters, &weights->conv1);
  conv2_prepare(parameters, &weights->conv2);
}

STAGE double tuned_gradient(const void *weights, void *scratch, const gradient_task *task) {
  tuned_scratch *s = scratch;
  size_t blocks = task_blocks(task);
  double loss = 0;
  memset(&s->sums1, 0, sizeof s->sums1);
  memset(s->sums2.biases, 0, sizeof s->sums2.biases);
  for (size_t start = 0; start < blocks; start += CHUNK) {
    size_t length = smaller(CHUNK, blocks - start);
    for (size_t place = 0; place < length; place += ABREAST) {
      loss +=
          train_blocks(weights, s, task, start + place, smaller(ABREAST, length - place), place);
    }
    accumulate_chunk(s, task, length, start == 0);
  }
  conv1_write(&s->sums1, task);
  conv2_write(&s->sums2, task);
  return loss;
}

STAGE void tuned_logits(const void *weights, void *scratch, const network_examples *examples,
                        size_t first, size_t count, float (*logits)[CLASSES]) {
  gradient_task task = {.examples = *examples, .first = first, .group = count, .row_count = 1};
  size_t blocks = task_blocks(&task);
  for (size_t block = 0; block < blocks; block += ABREAST) {
    forward(weights, scratch, &task, block, smaller(ABREAST, blocks - block), 0,
            logits + block * SLOTS);
  }
}

#define TUNED_METHODS(path_name)                                                                 \
  {                                                                                              \
    .name = (path_name), .slots = SLOTS, .weights_size = sizeof(tuned_weights),                  \
    .scratch_size = sizeof(tuned_scratch), .prepare = tuned_prepare, .gradient = tuned_gradient, \
    .logits = tuned_logits                                                                       \
  }

#endif
