/* The tuned path: runs blocks of SLOTS examples through the layers. One source serves every vector
   width; lanes.h lists what the including file supplies. */
#ifndef ANISO_MODEL_TUNED_PASSES_H
#define ANISO_MODEL_TUNED_PASSES_H

#include "model/softmax.h"
#include "model/tuned/dense.h"
#include "model/tuned/filters1.h"
#include "model/tuned/filters2.h"

/* Blocks whose records wait for one pass over the dense layers' gradients. */
enum { CHUNK = 8 };

typedef struct {
  conv1_weights conv1;
  conv2_weights conv2;
  const float *parameters;
} tuned_weights;

typedef struct {
  const uint8_t *images[ABREAST][SLOTS];
  union { /* the layers take turns with one stretch of cache */
    conv1_input points;
    patch_source image;
    filters2_input maps;
  } inputs;
  pooled_maps pooled[ABREAST]; /* values going forward, and slopes coming back */
  pooled_winners winners[ABREAST];
  conv2_half halves[ABREAST];
  dense_state dense;
  dense_record records[CHUNK * SLOTS];
  filters1_sums sums1;
  filters2_sums sums2;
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

/* Rows of per-example gradients are rarely in cache, and their stores would wait for memory. */
static errand fetch_rows(const gradient_task *task, size_t block) {
  size_t rows = block == 0 ? task->row_count : 0;
  return (errand){(const char *)task->rows, (const char *)(task->rows + rows * TENSORS_END)};
}

/* Runs the task's blocks from `first` on, abreast. */
INLINE void forward(const tuned_weights *weights, tuned_scratch *s, const gradient_task *task,
                    size_t first, size_t blocks, float (*logits)[CLASSES]) {
  for (size_t b = 0; b < blocks; b++) {
    find_images(&task->examples, task_block(task, first + b), s->images[b]);
    conv1_load(s->images[b], &s->inputs.points);
    prefetch_images(task, first + b + 1);
    if (task->rows) {
      conv1_forward(&weights->conv1, &s->inputs.points, s->pooled[b], s->winners[b],
                    fetch_rows(task, first + b));
    } else {
      conv1_infer(&weights->conv1, &s->inputs.points, s->pooled[b]);
    }
    conv2_enter(s->pooled[b], &s->halves[b]);
  }
  conv2_mix(&weights->conv2, s->halves, blocks);
  for (size_t b = 0; b < blocks; b++) {
    conv2_leave(&weights->conv2, &s->halves[b], s->dense.features[b]);
  }
  dense_forward(weights->parameters, &s->dense, blocks, logits);
}

/* The blocks' records wait in the chunk from `place` on. */
INLINE void backward(const tuned_weights *weights, tuned_scratch *s, const gradient_task *task,
                     size_t first, size_t blocks, size_t place) {
  dense_backward(weights->parameters, s->records + place * SLOTS, blocks, &s->dense);
  for (size_t b = 0; b < blocks; b++) {
    dense_remember(&s->dense, b, s->records + (place + b) * SLOTS);
    conv2_leave_back(s->dense.features[b], s->dense.feature_slopes[b], &s->halves[b],
                     s->sums2.biases);
  }
  for (size_t b = 0; b < blocks; b++) filters2_load(s->pooled[b], b, &s->inputs.maps);
  filters2_add(&s->inputs.maps, s->halves, blocks, task, first == 0, &s->sums2);
  conv2_mix_back(&weights->conv2, s->halves, blocks);
  for (size_t b = 0; b < blocks; b++) {
    conv2_enter_back(&s->halves[b], s->pooled[b], s->sums1.biases);
    for (size_t slot = 0; slot < task_block(task, first + b).used; slot++) {
      patches_load(s->images[b][slot], &s->inputs.image);
      patches_add(&s->inputs.image, s->pooled[b], s->winners[b], slot,
                  s->sums1.filters[row_of_slot(task, slot)]);
    }
  }
}

/* Both passes. Returns the summed loss. */
STAGE double train_blocks(const tuned_weights *weights, tuned_scratch *s, const gradient_task *task,
                          size_t first, size_t blocks, size_t place) {
  float logits[ABREAST * SLOTS][CLASSES];
  double loss = 0;
  forward(weights, s, task, first, blocks, logits);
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
  backward(weights, s, task, first, blocks, place);
  return loss;
}

STAGE void accumulate_chunk(tuned_scratch *s, const gradient_task *task, size_t blocks,
                            bool fresh) {
  for (size_t row = 0; row < task->row_count; row++) {
    record_list records = task->row_count == 1 ? (record_list){s->records, blocks * SLOTS, 1}
                                               : (record_list){s->records + row, blocks, SLOTS};
    dense1_accumulate(records, fresh, task->rows + row * TENSORS_END);
    dense2_accumulate(records, fresh, task->rows + row * TENSORS_END);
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
  filters1_write(&s->sums1, task);
  filters2_write(&s->sums2, task);
  return loss;
}

STAGE void tuned_logits(const void *weights, void *scratch, const network_examples *examples,
                        size_t first, size_t count, float (*logits)[CLASSES]) {
  gradient_task task = {.examples = *examples, .first = first, .group = count, .row_count = 1};
  size_t blocks = task_blocks(&task);
  for (size_t block = 0; block < blocks; block += ABREAST) {
    forward(weights, scratch, &task, block, smaller(ABREAST, blocks - block),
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
