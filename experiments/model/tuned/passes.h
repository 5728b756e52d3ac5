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
  conv1_state conv1;
  conv2_state conv2;
  pooled_maps pooled; /* values going forward, and slopes coming back */
  vec features[FEATURE_QUADS], feature_slopes[FEATURE_QUADS];
  vec hidden[HIDDEN], hidden_slopes[HIDDEN];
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

/* A batch's images are scattered through memory, and a block is long enough to fetch the next. */
INLINE void prefetch_images(const network_examples *examples, block_members members) {
  const uint8_t *images[SLOTS];
  find_images(examples, members, images);
  for (size_t slot = 0; slot < SLOTS; slot++) {
    for (size_t i = 0; i < NETWORK_PIXELS; i += 64) __builtin_prefetch(images[slot] + i, 0, 2);
  }
}

INLINE void forward(const tuned_weights *weights, tuned_scratch *s,
                    const network_examples *examples, block_members members, size_t place,
                    bool record, float (*logits)[CLASSES]) {
  const uint8_t *images[SLOTS];
  find_images(examples, members, images);
  conv1_load(images, &s->conv1);
  (record ? conv1_forward : conv1_infer)(&weights->conv1, &s->conv1, s->pooled);
  conv2_forward(&weights->conv2, s->pooled, &s->conv2, place, s->features);
  dense_forward(weights->parameters, s->features, s->hidden, logits);
}

/* Both passes for one block, which then waits at `place` in the chunk. Returns the summed loss. */
STAGE double train_block(const tuned_weights *weights, tuned_scratch *s, const gradient_task *task,
                         block_members members, size_t place) {
  dense_record *records = s->records + place * SLOTS;
  float logits[SLOTS][CLASSES];
  double loss = 0;
  forward(weights, s, &task->examples, members, place, true, logits);
  for (size_t slot = 0; slot < SLOTS; slot++) {
    if (slot < members.used) {
      size_t label = example_label(&task->examples, members.first + slot * members.step);
      loss += softmax_slopes(logits[slot], label, task->weight, records[slot].logit_slopes);
    } else {
      memset(records[slot].logit_slopes, 0, sizeof records[slot].logit_slopes);
    }
  }
  dense2_backward(weights->parameters, records, s->hidden, s->hidden_slopes);
  dense1_backward(weights->parameters, s->hidden_slopes, s->feature_slopes);
  dense_remember(s->features, s->hidden, s->hidden_slopes, records);
  conv2_backward(&weights->conv2, s->feature_slopes, &s->conv2, place, &s->sums2, s->pooled);
  conv1_backward(&s->conv1, s->pooled, &s->sums1);
  return loss;
}

STAGE void accumulate_chunk(tuned_scratch *s, const gradient_task *task, size_t blocks,
                            bool fresh) {
  conv2_accumulate(&s->conv2, blocks, fresh, &s->sums2);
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
  size_t blocks = task_blocks(task), chunks = (blocks + CHUNK - 1) / CHUNK;
  double loss = 0;
  memset(&s->sums1, 0, sizeof s->sums1);
  memset(s->sums2.biases, 0, sizeof s->sums2.biases);
  for (size_t chunk = 0; chunk < chunks; chunk++) {
    size_t start = blocks * chunk / chunks, end = blocks * (chunk + 1) / chunks;
    for (size_t block = start; block < end; block++) {
      if (block + 1 < blocks) prefetch_images(&task->examples, task_block(task, block + 1));
      loss += train_block(weights, s, task, task_block(task, block), block - start);
    }
    accumulate_chunk(s, task, end - start, chunk == 0);
  }
  conv1_write(&s->sums1, task);
  conv2_write(&s->sums2, task);
  return loss;
}

STAGE void tuned_logits(const void *weights, void *scratch, const network_examples *examples,
                        size_t first, size_t count, float (*logits)[CLASSES]) {
  forward(weights, scratch, examples, (block_members){first, 1, count}, 0, false, logits);
}

#define TUNED_METHODS(path_name)                                                                 \
  {                                                                                              \
    .name = (path_name), .slots = SLOTS, .weights_size = sizeof(tuned_weights),                  \
    .scratch_size = sizeof(tuned_scratch), .prepare = tuned_prepare, .gradient = tuned_gradient, \
    .logits = tuned_logits                                                                       \
  }

#endif
